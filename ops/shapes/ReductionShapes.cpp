// The ops that reduce, scan or rank along axes.
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"

#include "llvm/ADT/SmallBitVector.h"

namespace tftidy::ops {
namespace {

void inferReduction(InferenceContext &c) {
  Dims input = c.input(0);
  c.withRankAtMost(c.input(1), 1);
  bool keepsAxes = c.flag("keep_dims");
  Dims axes = c.value(1);
  if (!input.hasRank() || !axes.isFullyDefined())
    return c.setOutput(0, keepsAxes ? Dims::ofRank(input.rank()) : Dims());
  llvm::SmallBitVector isReduced(input.rank());
  for (Dim given : axes)
    if (std::optional<int> axis = c.axisOf(input, given))
      isReduced.set(*axis);
  Dims result = Dims::scalar();
  for (auto [axis, size] : llvm::enumerate(input))
    if (keepsAxes || !isReduced[axis])
      result.append(isReduced[axis] ? 1 : size);
  c.setOutput(0, result);
}

/// Folds a reduction of all the elements.
void reduceWith(InferenceContext &c, std::optional<Dim> initial, Dim (*combine)(Dim, Dim)) {
  inferReduction(c);
  Dims elements = c.value(0);
  if (c.outputCount() != 1 || !c.outputs().front().shape.elementCount().is(1) ||
      !elements.isFullyDefined())
    return;
  for (Dim element : elements)
    initial = initial ? combine(*initial, element) : element;
  if (initial && llvm::isInt<32>(initial->size))
    c.setValue(0, {*initial});
}

void inferArgExtreme(InferenceContext &c) {
  Dims input = c.input(0);
  c.input(1, 0);
  if (input.rank() == 0 || input.rank() == 1)
    c.setOutput(0, Dims::scalar());
  else if (std::optional<int> axis = c.axisOf(input, c.scalar(1)))
    c.setOutput(0, input.without(*axis));
  else if (input.hasRank())
    c.setOutput(0, Dims::ofRank(input.rank() - 1));
}

void takeTop(InferenceContext &c, Dim count, std::int64_t axis) {
  Dims input = c.withRankAtLeast(c.input(0), 1);
  if ((input[axis] - count).isBelow(0))
    c.mismatch("cannot take the top {} of {}", {count, input[axis]});
  c.setOutputs({0, 2}, input.with(axis, count));
}

void inferApproxTopK(InferenceContext &c) {
  if (std::optional<int> axis = c.axisOf(c.input(0), c.integer("reduction_dimension")))
    takeTop(c, c.flag("aggregate_to_topk") ? Dim(c.integer("k")) : Dim(), *axis);
}

void inferNthElement(InferenceContext &c) {
  Dim size = match(c, "[B,m] -> B").size('m');
  if (Dim index = c.sizeFrom(1); (size - index).isBelow(1))
    c.mismatch("picks element {} out of {}", {index, size});
}

} // namespace

void defineReductionShapes(SchemaTable &table) {
  table.infer({EuclideanNorm, Mean, ReduceJoin}, inferReduction);
  table.infer({Sum}, [](InferenceContext &c) { reduceWith(c, 0, tftidy::operator+); });
  table.infer({All, Prod}, [](InferenceContext &c) { reduceWith(c, 1, tftidy::operator*); });
  table.infer({Any, Max}, [](InferenceContext &c) { reduceWith(c, std::nullopt, max); });
  table.infer({Min}, [](InferenceContext &c) {
    reduceWith(c, std::nullopt, [](Dim a, Dim b) { return a.size <= b.size ? a : b; });
  });
  table.infer({ArgMax, ArgMin}, inferArgExtreme);
  table.infer({Cumprod, Cumsum, CumulativeLogsumexp}, inferUnchanged);
  table.infer({TopK}, [](InferenceContext &c) { takeTop(c, c.integer("k"), -1); });
  table.infer({TopKV2}, [](InferenceContext &c) { takeTop(c, c.sizeFrom(1), -1); });
  table.infer({ApproxTopK}, inferApproxTopK);
  table.infer({NthElement}, inferNthElement);
  table.infer({InTopK, InTopKV2}, "[n,?] [n] -> [n]");
  table.infer({IsotonicRegression}, "S -> S S");
  table.infer({L2Loss}, "-> []");
}

} // namespace tftidy::ops
