// Checkpoints, files, readers and summaries.
#include "ops/shapes/Common.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::ops {
namespace {

/// The shape of a slice such as "8 4 0,2:-": the whole shape, and then a start and a length, or a
/// dash, for each axis (`ParseShapeAndSlice` in util/saved_tensor_slice_util.cc).
Dims shapeOfSlice(llvm::StringRef spec) {
  auto [whole, slice] = spec.rsplit(' ');
  if (slice.empty())
    return {};
  Dims shape = Dims::scalar();
  for (llvm::StringRef size : llvm::split(whole, ' ')) {
    auto [extent, rest] = slice.split(':');
    slice = rest;
    std::int64_t length = 0;
    if ((extent == "-" ? size : extent.split(',').second).getAsInteger(10, length))
      return {};
    shape.append(length);
  }
  return shape;
}

void setRestoredShapes(InferenceContext &c) {
  auto specs = mlir::dyn_cast_if_present<mlir::DenseStringElementsAttr>(c.literal(2));
  if (!specs)
    return;
  if (specs.size() != c.outputCount())
    return c.mismatch("has {} outputs, but is given slices of shape {}",
                      {c.outputCount(), c.input(2)});
  for (auto [index, spec] : llvm::enumerate(specs.getValues<llvm::StringRef>()))
    c.setOutput(static_cast<int>(index), shapeOfSlice(spec));
}

void save(InferenceContext &c, llvm::StringRef signature, unsigned tensorsArgument) {
  Dim named = match(c, signature).size('n');
  if (int count = c.inputsOf(tensorsArgument).count; named.differsFrom(count))
    c.mismatch("saves {} tensors, but has names for {}", {count, named});
}

} // namespace

void defineIoShapes(SchemaTable &table) {
  table.infer({Save}, [](InferenceContext &c) { save(c, "[] [n] ->", 2); });
  table.infer({SaveSlices, SaveV2}, [](InferenceContext &c) { save(c, "[] [n] [n] ->", 3); });
  table.infer({RestoreV2}, [](InferenceContext &c) {
    match(c, "[] [n] [n] ->");
    setRestoredShapes(c);
  });
  table.infer({RestoreSlice}, [](InferenceContext &c) {
    match(c, "[]+ ->");
    setRestoredShapes(c);
  });
  table.infer({Restore}, "[] [] ->");
  table.infer({MergeV2Checkpoints}, "[?] [] ->");
  table.infer({ReadFile, ShardedFilename, ShardedFilespec, WriteFile}, "[]+ -> []+");
  table.infer({MatchingFiles}, [](InferenceContext &c) {
    c.withRankAtMost(c.input(0), 1);
    c.setOutput(0, {Dim()});
  });

  table.infer({FixedLengthRecordReader, IdentityReader, LMDBReader, TFRecordReader, TextLineReader,
               WholeFileReader},
              "-> [2]");
  table.infer({FixedLengthRecordReaderV2, IdentityReaderV2, TFRecordReaderV2, TextLineReaderV2,
               WholeFileReaderV2},
              "-> []");
  table.infer({ReaderNumRecordsProduced, ReaderNumWorkUnitsCompleted, ReaderRead, ReaderReset,
               ReaderSerializeState},
              "[2]+ -> []+");
  table.infer({ReaderNumRecordsProducedV2, ReaderNumWorkUnitsCompletedV2, ReaderReadV2,
               ReaderResetV2, ReaderRestoreStateV2, ReaderSerializeStateV2},
              "[]+ -> []+");
  table.infer({ReaderReadUpTo}, "[?] [?] [] -> [?] [?]");
  table.infer({ReaderReadUpToV2}, "[]+ -> [?] [?]");

  table.infer({AudioSummary, AudioSummaryV2, HistogramSummary, ImageSummary, MergeSummary,
               ScalarSummary, SummaryWriter, TensorSummary, TensorSummaryV2, Timestamp},
              "-> []");
  table.infer({PrintV2}, "[] ->");
}

} // namespace tftidy::ops
