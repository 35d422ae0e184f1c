// Strings, and what is parsed from them.
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"

namespace tftidy::ops {
namespace {

void inferJoin(InferenceContext &c) {
  Dims shape;
  bool areScalars = true;
  for (int k = 0; k < c.inputCount(); ++k) {
    areScalars &= c.input(k).rank() == 0;
    if (c.input(k).rank() != 0)
      shape = c.merge(shape, c.input(k));
  }
  c.setOutput(0, areScalars ? Dims::scalar() : shape);
}

void inferSubstr(InferenceContext &c) {
  c.merge(c.input(1), c.input(2));
  c.setOutput(0, c.broadcast(c.input(0), c.input(1)));
}

void inferDecodeCsv(InferenceContext &c) {
  for (int k = 1; k < c.inputCount(); ++k)
    if (c.withRankAtMost(c.input(k), 1)[0].isAbove(1))
      c.wrongRank("takes at most one default for a column, but gets {}", {c.input(k)});
  c.setOutputs({0, c.outputCount()}, c.input(0));
}

void inferDecodePadded(InferenceContext &c) {
  c.setOutput(0, c.input(0) + Dims{c.sizeFrom(1) / c.bytesOf("out_type")});
}

void inferUnicodeDecode(InferenceContext &c) {
  c.setOutputs({0, c.outputCount()}, {Dim()});
  c.setOutput(0, {c.input(0).elementCount() + 1});
}

/// Sets the outputs of a parser, whose arguments come in runs for each kind of feature.
class FeatureOutputs {
public:
  FeatureOutputs(InferenceContext &c, Dims batch) : c(c), batch(std::move(batch)) {}

  /// `rank` is that of the features of one example.
  void addSparse(int rank) {
    Dim total = batch.hasRank() ? Dim(batch.rank() + rank) : Dim();
    add({Dim(), total});
    add({Dim()});
    add({total});
  }

  void addDense(llvm::StringRef key, const Dims &steps = Dims::scalar()) {
    PortRange range = c.outputsOf(next++);
    auto shapes = c.shapes(key);
    if (std::ssize(shapes) != range.count)
      return c.invalid("needs {} shapes in '{}', but has {}",
                       {range.count, key, std::ssize(shapes)});
    for (int k = 0; k < range.count; ++k)
      c.setOutput(range.first + k, batch + steps + shapes[k]);
  }

  void addRagged() {
    add({Dim()});
    add({batch.rank() == 1 ? batch[0] + 1 : Dim()});
  }

  void add(const Dims &shape) { c.setOutputs(c.outputsOf(next++), shape); }

private:
  InferenceContext &c;
  Dims batch;
  unsigned next = 0;
};

void parseExamples(InferenceContext &c, const Dims &batch) {
  FeatureOutputs outputs(c, batch);
  outputs.addSparse(1);
  outputs.addDense("dense_shapes");
  if (c.op.is(ParseExampleV2))
    outputs.addRagged();
}

void parseSequences(InferenceContext &c, const Dims &batch) {
  bool hasRagged = c.op.is(ParseSequenceExampleV2);
  FeatureOutputs outputs(c, batch);
  outputs.addSparse(1);
  outputs.addDense("context_dense_shapes");
  if (hasRagged)
    outputs.addRagged();
  outputs.addSparse(2);
  outputs.addDense("feature_list_dense_shapes", {Dim()});
  if (!c.op.is(ParseSingleSequenceExample))
    outputs.add(batch);
  if (hasRagged) {
    outputs.addRagged();
    outputs.add({Dim()});
  }
}

} // namespace

void defineStringShapes(SchemaTable &table) {
  table.infer({AsString, DecodeBase64, DecodeCompressed, DecodeJSONExample, EncodeBase64,
               StaticRegexFullMatch, StaticRegexReplace, StringLength, StringLower, StringStrip,
               StringToHashBucket, StringToHashBucketFast, StringToHashBucketStrong, StringToNumber,
               StringUpper, UnicodeScript, UnicodeTranscode},
              "S -> S");
  table.infer({RegexFullMatch, RegexReplace}, "S []+ -> S");
  table.infer({SerializeTensor, StringFormat}, "-> []");
  table.infer({StringJoin}, inferJoin);
  table.infer({StringSplit, StringSplitV2}, "[?] [] -> [?,2] [?] [2]");
  table.infer({StringNGrams}, "[?] [n] -> [?] [n]");
  table.infer({Substr}, inferSubstr);
  table.infer({UnicodeDecode, UnicodeDecodeWithOffsets}, inferUnicodeDecode);
  table.infer({UnicodeEncode}, [](InferenceContext &c) {
    c.setOutput(0, {c.subtract(match(c, "[?] [n] ->").size('n'), 1)});
  });

  table.infer({DecodeRaw}, "S -> [S,?]");
  table.infer({DecodePaddedRaw}, inferDecodePadded);
  table.infer({DecodeCSV}, inferDecodeCsv);
  table.infer({ParseTensor}, "-> *");
  table.infer({EncodeProto}, "* [B,?] -> B");
  table.infer({ParseExample}, [](InferenceContext &c) {
    c.input(1, 1);
    parseExamples(c, c.input(0, 1));
  });
  table.infer({ParseExampleV2}, [](InferenceContext &c) {
    c.withRankAtMost(c.input(1), 1);
    parseExamples(c, c.withRankAtMost(c.input(0), 1));
  });
  table.infer({ParseSingleExample}, [](InferenceContext &c) { parseExamples(c, c.input(0, 0)); });
  table.infer({ParseSequenceExample},
              [](InferenceContext &c) { parseSequences(c, c.input(0, 1)); });
  table.infer({ParseSequenceExampleV2},
              [](InferenceContext &c) { parseSequences(c, c.withRankAtMost(c.input(0), 1)); });
  table.infer({ParseSingleSequenceExample},
              [](InferenceContext &c) { parseSequences(c, c.input(0, 0)); });
}

} // namespace tftidy::ops
