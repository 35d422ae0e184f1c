// The ops that reshape, join, split, pad or reorder tensors.
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"
#include "ops/shapes/Window.h"

#include "llvm/ADT/SmallBitVector.h"

namespace tftidy::ops {
namespace {

/// The product of the sizes that are known, and which are not.
struct Volume {
  explicit Volume(const Dims &shape) {
    for (auto [axis, size] : llvm::enumerate(shape)) {
      if (size.isKnown())
        known = known * size;
      else
        open.push_back(static_cast<int>(axis));
    }
  }

  Dim known = 1;
  llvm::SmallVector<int, 2> open;
};

void inferReshape(InferenceContext &c) {
  Dims input = c.input(0);
  Dims target = c.shapeFrom(1);
  Volume have(input);
  Volume want(target);
  bool isEmpty = have.known.is(0) || want.known.is(0);
  if (have.known.is(0))
    have.open.clear();
  if (input.hasRank() && target.hasRank() && have.known.isKnown() && want.known.isKnown() &&
      have.open.size() <= 1 && want.open.size() <= 1) {
    auto refuse = [&] { c.mismatch("cannot reshape {} to {}", {input, target}); };
    if (have.open.empty() && (want.open.empty() || want.known.is(0))) {
      if (have.known.differsFrom(want.known))
        refuse();
    } else if (have.open.empty()) {
      if (have.known.size % want.known.size != 0)
        refuse();
      target.set(want.open.front(), have.known / want.known);
    } else if (want.open.empty() && !isEmpty && want.known.size % have.known.size != 0) {
      refuse();
    }
  }
  c.setOutput(0, target);
  c.setValue(0, c.value(0));
}

void inferExpandDims(InferenceContext &c) {
  if (c.value(1).rank() > 1 || c.value(1).rank() == 0)
    c.invalid("needs one axis, but gets {}", {c.value(1)});
  if (std::optional<int> axis = c.axisOf(c.input(0), c.scalar(1), 1))
    c.setOutput(0, c.input(0).inserting(*axis, 1));
  c.setValue(0, c.value(0));
}

void inferSqueeze(InferenceContext &c) {
  Dims input = c.input(0);
  auto listed = c.integers("squeeze_dims");
  if (!input.hasRank())
    return;
  llvm::SmallBitVector isListed(input.rank());
  for (std::int64_t entry : listed)
    if (std::optional<int> axis = c.axisOf(input, entry))
      isListed.set(*axis);
  Dims kept = Dims::scalar();
  for (auto [axis, size] : llvm::enumerate(input)) {
    if (listed.empty() && !size.isKnown())
      return;
    if (isListed[axis] && size.differsFrom(1))
      c.mismatch("can squeeze only a size of 1, but gets {}", {size});
    if (listed.empty() ? !size.is(1) : !isListed[axis])
      kept.append(size);
  }
  c.setOutput(0, kept);
  c.setValue(0, c.value(0));
}

void inferTranspose(InferenceContext &c) {
  Dims input = c.input(0);
  Dims order = c.value(1);
  Dim count = c.input(1).elementCount();
  if (!input.hasRank() && !count.isAbove(1)) // It may be a scalar or a vector.

    return;
  input = c.withRank(input, input.hasRank() ? input.rank() : count.size);
  c.input(1, 1);
  if (count.differsFrom(input.rank()))
    return c.mismatch("has a permutation of length {} for {}", {count, input});
  Dims result = Dims::ofRank(input.rank());
  for (int k = 0; k < order.rank(); ++k)
    if (std::optional<int> axis = c.axisOf(input, order[k]))
      result.set(k, input[*axis]);
  c.setOutput(0, result);
  if (input.rank() <= 1)
    c.setValue(0, c.value(0));
}

void inferInvertPermutation(InferenceContext &c) {
  match(c, "[n] -> [n]");
  Dims order = c.value(0);
  Dims inverse = Dims::ofRank(order.rank());
  for (int k = 0; k < order.rank(); ++k)
    if (order[k].isAbove(-1))
      inverse.set(order[k].size, k);
  c.setValue(0, inverse);
}

void inferPack(InferenceContext &c) {
  Dims element;
  for (int k = 0; k < c.inputCount(); ++k)
    element = c.merge(element, c.input(k));
  std::optional<int> axis = c.axisOf(element, c.integer("axis"), 1);
  if (!axis)
    return;
  c.setOutput(0, element.inserting(*axis, c.inputCount()));
  if (*axis != 0 || !(element.elementCount() * c.inputCount()).isBelow(mostKnownElements))
    return;

  bool isConstant = c.mayExceedImporter() || c.canFold();
  if (!isConstant && element.rank() != 0)
    return;
  Dims elements = Dims::scalar();
  for (int k = 0; k < c.inputCount(); ++k) {
    Dims part = c.value(k).hasRank() ? c.value(k) : Dims::ofRank(element.elementCount().size);
    elements.append(isConstant || part[0].isAbove(-1) ? part : Dims{Dim()});
  }
  if (llvm::any_of(elements, std::mem_fn(&Dim::isKnown)))
    c.setValue(0, elements, isConstant ? ValueUse::FoldPacked : ValueUse::AsShape);
}

void inferUnpack(InferenceContext &c) {
  Dims input = c.input(0);
  std::optional<int> axis = c.axisOf(input, c.integer("axis"));
  if (!axis)
    return;
  if (input[*axis].differsFrom(c.outputCount()))
    c.mismatch("has {} outputs, but unpacks {}", {c.outputCount(), input[*axis]});
  c.setOutputs({0, c.outputCount()}, input.without(*axis));
  bool isOfShape = c.useOfValue(0) == ValueUse::ShapeOp;
  Dims elements = isOfShape ? c.partialValue(0) : c.value(0);
  for (int k = 0; input.rank() == 1 && k < elements.rank(); ++k)
    c.setValue(k, {elements[k]}, isOfShape ? ValueUse::Fold : ValueUse::None);
}

void concatenate(InferenceContext &c, PortRange parts, int axisInput) {
  c.input(axisInput, 0);
  Dim given = c.scalar(axisInput);
  int end = parts.first + parts.count;
  Dims ranked;
  for (int k = parts.first; k < end && !ranked.hasRank(); ++k)
    ranked = c.input(k);
  if (!ranked.hasRank())
    return;
  ranked = c.withRankAtLeast(ranked, 1);
  std::optional<int> axis = c.axisOf(ranked, given);
  Dims result = axis ? ranked.with(*axis, {}) : Dims::ofRank(ranked.rank());
  result.source = ranked.source;
  Dim total = 0;
  for (int k = parts.first; k < end; ++k) {
    Dims part = c.input(k);
    if (part.hasRank() && part.rank() != ranked.rank())
      return c.wrongRank("needs shapes of equal rank, but gets {} and {}", {ranked, part});
    if (axis) {
      total = total + part[*axis];
      result = c.merge(result, part.with(*axis, {}));
    }
  }
  c.setOutput(0, axis ? result.with(*axis, total) : result);

  if (axis != 0 || (ranked.rank() > 1 && !c.canFold()) || !total.isBelow(mostKnownElements))
    return;
  Dims elements = Dims::scalar();
  for (int k = parts.first; k < end; ++k)
    elements.append(c.partialValue(k).hasRank() ? c.partialValue(k)
                                                : Dims::ofRank(c.input(k).elementCount().size));
  if (llvm::any_of(elements, std::mem_fn(&Dim::isKnown)))
    c.setValue(0, elements, ValueUse::AsShape);
}

void inferConcatOffset(InferenceContext &c) {
  for (int k = 1; k < c.inputCount(); ++k)
    c.setOutput(k - 1, c.input(k));
  Dim offset = 0;
  for (int k = 1; k < c.inputCount() && c.scalar(0).isKnown(); ++k) {
    c.setValue(k - 1, Dims::ofRank(c.value(k).rank(), 0).with(c.scalar(0).size, offset));
    offset = offset + c.value(k)[c.scalar(0).size];
  }
}

void inferParallelConcat(InferenceContext &c) {
  Dims shape = c.shape("shape");
  for (int k = 0; k < c.inputCount(); ++k)
    c.merge(c.input(k), shape.with(0, 1));
  c.setOutput(0, shape);
}

void inferSplit(InferenceContext &c) {
  Dims input = c.input(1);
  if (c.value(0).hasRank())
    c.input(0, 0);
  std::optional<int> axis = c.axisOf(input, c.scalar(0));
  c.setOutputs({0, c.outputCount()},
               axis ? input.with(*axis, c.divide(input[*axis], c.outputCount()))
                    : Dims::ofRank(input.rank()));
  Dims elements = c.value(1);
  if (input.rank() != 1 || c.outputCount() == 0 || elements.rank() % c.outputCount() != 0)
    return;
  std::int64_t each = elements.rank() / c.outputCount();
  for (int k = 0; k < c.outputCount(); ++k)
    c.setValue(k, elements.slice(k * each, (k + 1) * each));
}

void inferSplitV(InferenceContext &c) {
  Dims input = c.withRankAtLeast(c.input(0), 1);
  if (c.value(2).hasRank())
    c.input(2, 0);
  std::optional<int> axis = c.axisOf(input, c.scalar(2));
  Dims sizes = c.value(1);
  if (!axis || !sizes.isFullyDefined())
    return c.setOutputs({0, c.outputCount()},
                        axis ? input.with(*axis, {}) : Dims::ofRank(input.rank()));
  if (sizes.rank() != c.outputCount())
    return c.invalid("has {} outputs, but is given the sizes {}", {c.outputCount(), sizes});

  Dim total = 0;
  int openCount = 0;
  for (Dim size : sizes) {
    openCount += size.is(-1) ? 1 : 0;
    total = size.is(-1) ? total : total + c.nonNegative(size);
  }
  Dim rest = input[*axis] - total;
  if (openCount > 1)
    c.invalid("can work out only one size, but is given {}", {sizes});
  if (openCount == 1 ? rest.isBelow(0) : rest.differsFrom(0))
    c.mismatch("cannot split {} into {}", {input[*axis], sizes});
  for (int k = 0; k < sizes.rank(); ++k)
    c.setOutput(k, input.with(*axis, sizes[k].is(-1) ? rest : sizes[k]));
}

void inferTile(InferenceContext &c) {
  Dims input = c.input(0);
  Dims multiples = c.shapeFrom(1);
  if (input.hasRank() && multiples.hasRank() && input.rank() != multiples.rank())
    return c.mismatch("has the multiples {} for {}", {multiples, input});
  Dims result = Dims::ofRank(std::max(input.rank(), multiples.rank()));
  for (int axis = 0; axis < result.rank(); ++axis)
    result.set(axis, input[axis] * multiples[axis]);
  c.setOutput(0, result);
  if (result.rank() != 1 || !result[0].isBelow(mostKnownElements) || !result[0].isAbove(0))
    return;
  Dims elements = Dims::scalar();
  for (std::int64_t k = 0; k < multiples[0].size; ++k)
    elements.append(c.value(0));
  c.setValue(0, elements);
}

/// `sign` is -1 for a gradient, which takes the padding away.
void pad(InferenceContext &c, int sign) {
  Dim rank = match(c, "* [n,2] ->").size('n');
  Dims input = c.input(0);
  if (input.hasRank() && rank.differsFrom(input.rank()))
    return c.mismatch("has paddings for {} axes, but pads {}", {rank, input});
  if (sign < 0 && !rank.isKnown())
    return;
  Dims amounts = c.value(1);
  Dims result = Dims::ofRank(rank.isKnown() ? rank.size : input.rank());
  for (int axis = 0; axis < result.rank(); ++axis) {
    Dim both = c.nonNegative(amounts[2L * axis]) + c.nonNegative(amounts[(2L * axis) + 1]);
    result.set(axis, sign > 0 ? input[axis] + both : c.subtract(input[axis], both));
  }
  c.setOutput(0, result);
}

void inferReverseV2(InferenceContext &c) {
  Dims input = c.withRankAtMost(c.input(0), 8);
  c.input(1, 1);
  llvm::SmallBitVector isReversed(std::max(input.rank(), 0));
  for (Dim given : c.value(1)) {
    std::optional<int> axis = c.axisOf(input, given);
    if (axis && isReversed[*axis])
      c.invalid("is given the axis {} twice", {given});
    if (axis)
      isReversed.set(*axis);
  }
  c.setOutput(0, input);
  if (input.rank() != 1 || !isReversed[0])
    return;
  Dims elements = c.value(0);
  for (auto [k, element] : llvm::enumerate(c.value(0)))
    elements.set(-1 - static_cast<int>(k), element);
  c.setValue(0, elements);
}

void inferReverseSequence(InferenceContext &c) {
  Dims input = c.input(0);
  Dim count = c.input(1, 1)[0];
  if (Dim axis = c.integer("seq_dim"); !axis.isBelow(0))
    c.axisOf(input, axis);
  if (std::optional<int> batch = c.axisOf(input, c.integer("batch_dim")))
    c.setOutput(0, input.with(*batch, c.merge(input[*batch], count)));
}

void inferRoll(InferenceContext &c) {
  c.withRankAtLeast(c.input(0), 1);
  c.merge(c.withRankAtMost(c.input(1), 1), c.withRankAtMost(c.input(2), 1));
  c.forward(0, 0);
}

void moveBetweenSpaceAndBatch(InferenceContext &c, const Dims &block, int marginInput,
                              bool toBatch) {
  Dims margins = c.value(marginInput);
  Dims input = c.op.is(BatchToSpace, SpaceToBatch)
                   ? c.input(0, 4)
                   : c.withRankAtLeast(c.input(0), block.rank() + 1);
  c.merge(c.input(marginInput), Dims{block.rank(), 2});
  Dim batch = input[0];
  Dims sizes = Dims::scalar();
  for (int k = 0; k < block.rank(); ++k) {
    if (block[k].isBelow(1))
      return c.invalid("needs positive block sizes, but gets {}", {block[k]});
    Dim both = c.nonNegative(margins[2L * k]) + c.nonNegative(margins[(2L * k) + 1]);
    batch = toBatch ? batch * block[k] : c.divide(batch, block[k]);
    sizes.append(toBatch ? c.divide(input[k + 1] + both, block[k])
                         : c.subtract(input[k + 1] * block[k], both));
  }
  c.setOutput(0, Dims{batch} + sizes + input.from(block.rank() + 1));
}

void inferSpaceAndBatchND(InferenceContext &c) {
  Dims block = c.value(1).hasRank() ? c.value(1) : Dims::ofRank(c.input(1, 1)[0].size);
  c.input(1, 1);
  if (block.hasRank())
    moveBetweenSpaceAndBatch(c, block, 2, c.op.is(SpaceToBatchND));
}

void inferSpaceAndBatch(InferenceContext &c) {
  moveBetweenSpaceAndBatch(c, Dims::ofRank(2, c.integer("block_size")), 1, c.op.is(SpaceToBatch));
}

void inferSpaceAndDepth(InferenceContext &c) {
  Layout layout = Layout::of(c, 2);
  if (layout.isVectorized)
    return;
  Dims shape = c.input(0, 4);
  Dim block = c.integer("block_size");
  bool toDepth = c.op.is(SpaceToDepth);
  for (int k = 0; k < 2; ++k) {
    Dim size = shape[layout.spatial(k)];
    shape.set(layout.spatial(k), toDepth ? c.divide(size, block) : size * block);
  }
  Dim depth = shape[layout.channels()];
  shape.set(layout.channels(), toDepth ? depth * block * block : c.divide(depth, block * block));
  c.setOutput(0, shape);
}

} // namespace

void defineRearrangingShapes(SchemaTable &table) {
  table.infer({Reshape}, inferReshape);
  table.infer({ExpandDims}, inferExpandDims);
  table.infer({Squeeze}, inferSqueeze);
  table.infer({ConjugateTranspose, Transpose}, inferTranspose);
  table.infer({InvertPermutation}, inferInvertPermutation);
  table.infer({Pack}, inferPack);
  table.infer({Unpack}, inferUnpack);
  table.infer({Concat}, [](InferenceContext &c) { concatenate(c, c.inputsOf(1), 0); });
  table.infer({ConcatV2}, [](InferenceContext &c) { concatenate(c, c.inputsOf(0), -1); });
  table.infer({ConcatOffset}, inferConcatOffset);
  table.infer({ParallelConcat}, inferParallelConcat);
  table.infer({Split}, inferSplit);
  table.infer({SplitV}, inferSplitV);
  table.infer({Tile}, inferTile);
  table.infer({MirrorPad, Pad, PadV2}, [](InferenceContext &c) { pad(c, 1); });
  table.infer({MirrorPadGrad}, [](InferenceContext &c) { pad(c, -1); });
  table.infer({Reverse}, [](InferenceContext &c) {
    Dim rank = c.input(1, 1)[0];
    c.setOutput(0, rank.isKnown() ? c.withRank(c.input(0), rank.size) : c.input(0));
  });
  table.infer({ReverseV2}, inferReverseV2);
  table.infer({ReverseSequence}, inferReverseSequence);
  table.infer({Roll}, inferRoll);
  table.infer({BatchToSpaceND, SpaceToBatchND}, inferSpaceAndBatchND);
  table.infer({BatchToSpace, SpaceToBatch}, inferSpaceAndBatch);
  table.infer({DepthToSpace, SpaceToDepth}, inferSpaceAndDepth);
}

} // namespace tftidy::ops
