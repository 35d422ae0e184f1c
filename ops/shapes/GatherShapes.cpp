// The ops that pick, or put, elements by index.
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"

namespace tftidy::ops {
namespace {

void foldGather(InferenceContext &c) {
  Dims params = c.value(0);
  if (!params.hasRank() || c.input(0).rank() != 1)
    return;
  Dims picked = c.value(1);
  for (int k = 0; k < picked.rank(); ++k)
    picked.set(k, picked[k].isAbove(-1) ? params[picked[k].size] : Dim());
  c.setValue(0, picked);
}

void inferGather(InferenceContext &c) {
  match(c, "[?,R] I -> [I,R]");
  foldGather(c);
}

void inferGatherV2(InferenceContext &c) {
  Dims params = c.withRankAtLeast(c.input(0), 1);
  Dims indices = c.input(1);
  c.input(2, 0);
  std::int64_t batch = c.integer("batch_dims");
  if (!c.scalar(2).isKnown()) {
    if (params.hasRank() && indices.hasRank())
      c.setOutput(0, Dims::ofRank((Dim(params.rank() + indices.rank() - 1) - batch).size));
    return;
  }
  std::optional<int> axis = c.axisOf(params, c.scalar(2));
  if (indices.hasRank() && (batch > indices.rank() || batch < -indices.rank()))
    c.invalid("has {} batch axes, which is out of range for {}", {batch, indices});
  if (axis)
    c.setOutput(0, params.before(*axis) + indices.from(batch) + params.from(*axis + 1));
  foldGather(c);
}

void inferResourceGather(InferenceContext &c) {
  std::int64_t batch = c.integer("batch_dims");
  if (batch < 0 || batch > highestRank)
    return c.invalid("cannot have {} batch axes", {batch});
  Dims params = c.withRankAtLeast(c.content(0), batch + 1);
  Dims indices = c.withRankAtLeast(c.input(1), batch);
  c.setOutput(0, params.before(batch) + indices.from(batch) + params.from(batch + 1));
}

Dims gatherNdShape(InferenceContext &c, const Dims &params, const Dims &indices) {
  Dim depth = c.withRankAtLeast(indices, 1)[-1];
  if (!params.hasRank() || !depth.isKnown())
    return {};
  if (depth.isAbove(params.rank()))
    c.mismatch("has indices of length {}, which are too long for {}", {depth, params});
  return indices.before(-1) + params.from(depth.size);
}

void checkScatterNd(InferenceContext &c, const Dims &target, int indexInput) {
  Dims indices = c.withRankAtLeast(c.input(indexInput), 1);
  Dims updates = c.input(indexInput + 1);
  if (target.elementCount().is(0) &&
      (indices.elementCount().isAbove(0) || updates.elementCount().isAbove(0)))
    c.mismatch("has indices or updates for the empty shape {}", {target});
  if (!indices[-1].isKnown() || !updates.hasRank() || updates.rank() == 0)
    return;
  int outer = indices.rank() - 1;
  c.merge(indices.before(outer), updates.before(outer));
  c.merge(target.from(indices[-1].size), updates.from(outer));
}

void inferScatterNd(InferenceContext &c) {
  c.withRankAtLeast(c.input(1), 1);
  Dims shape = c.shapeFrom(2);
  checkScatterNd(c, shape, 0);
  c.setOutput(0, shape);
}

void inferTensorScatter(InferenceContext &c) {
  c.withRankAtLeast(c.input(0), 1);
  checkScatterNd(c, c.input(0), 1);
  c.setOutput(0, c.input(0));
}

void inferVariableScatterNd(InferenceContext &c) {
  c.withRankAtLeast(c.input(2), 1);
  checkScatterNd(c, c.variable(0), 1);
  c.setOutput(0, c.variable(0));
}

void inferVariableScatter(InferenceContext &c) {
  Dims variable = c.variable(0);
  if (c.input(2).rank() != 0)
    c.merge(c.input(1) + variable.from(1), c.input(2));
  c.setOutput(0, variable);
}

/// What is left of `data` once `prefix` is taken from its front.
Dims afterPrefix(InferenceContext &c, const Dims &data, const Dims &prefix) {
  if (!prefix.hasRank())
    return {};
  c.merge(c.withRankAtLeast(data, prefix.rank()).before(prefix.rank()), prefix);
  return data.from(prefix.rank());
}

void inferDynamicPartition(InferenceContext &c) {
  c.setOutputs({0, c.outputCount()}, Dims{Dim()} + afterPrefix(c, c.input(0), c.input(1)));
}

Dim largestIndex(InferenceContext &c, int input) {
  Dim largest = -1;
  if (auto dense = mlir::dyn_cast_if_present<mlir::DenseIntElementsAttr>(c.literal(input))) {
    for (const llvm::APInt &index : dense)
      largest = max(largest, index.getSExtValue());
    return largest;
  }
  for (Dim index : c.value(input))
    largest = max(largest, index);
  return c.value(input).hasRank() ? largest : Dim();
}

void inferDynamicStitch(InferenceContext &c) {
  int count = c.inputCount() / 2;
  Dims row;
  Dim largest = -1;
  for (int k = 0; k < count; ++k) {
    row = c.merge(row, afterPrefix(c, c.input(count + k), c.input(k)));
    largest = max(largest, largestIndex(c, k));
  }
  Dim length = largest + 1;
  c.setOutput(0, Dims{length} + row);

  if (row.rank() != 0 || !length.isBelow(mostKnownElements))
    return;
  Dims elements = Dims::ofRank(length.size);
  for (int k = 0; k < count; ++k) {
    Dims data = c.value(count + k);
    if (!c.value(k).hasRank())
      return;
    for (auto [place, index] : llvm::enumerate(c.value(k)))
      if (index.isAbove(-1))
        elements.set(index.size, data[static_cast<int>(place)]);
  }
  c.setValue(0, elements);
}

void inferUnsortedSegments(InferenceContext &c) {
  c.input(2, 0);
  if (c.input(0).hasRank() && c.input(1).hasRank())
    c.setOutput(0, Dims{c.sizeFrom(2)} + afterPrefix(c, c.input(0), c.input(1)));
}

void inferBincount(InferenceContext &c) {
  c.setOutput(0, {c.sizeFrom(1)});
  c.input(1, 0);
}

void inferDenseBincount(InferenceContext &c) {
  Dims input = c.withRankAtMost(c.input(0), 2);
  Dim size = c.sizeFrom(1);
  c.input(1, 0);
  if (size.isKnown() && input.rank() >= 1)
    c.setOutput(0, input.before(-1) + Dims{size});
}

void inferSparseBincount(InferenceContext &c) {
  Dim size = c.sizeFrom(3);
  Dims shape = c.value(2);
  if (size.isKnown() && shape.hasRank())
    c.setOutput(0, shape.before(-1) + Dims{size});
}

} // namespace

void defineGatherShapes(SchemaTable &table) {
  table.infer({Gather}, inferGather);
  table.infer({GatherV2}, inferGatherV2);
  table.infer({ResourceGather}, inferResourceGather);
  table.infer({GatherNd}, [](InferenceContext &c) {
    c.setOutput(0, gatherNdShape(c, c.input(0), c.input(1)));
  });
  table.infer({ResourceGatherNd}, [](InferenceContext &c) {
    c.setOutput(0, gatherNdShape(c, c.content(0), c.input(1)));
  });
  table.infer({ScatterNd}, inferScatterNd);
  table.infer({ScatterNdNonAliasingAdd, TensorScatterAdd, TensorScatterMax, TensorScatterMin,
               TensorScatterSub, TensorScatterUpdate},
              inferTensorScatter);
  table.infer({ResourceScatterNdAdd, ResourceScatterNdMax, ResourceScatterNdMin,
               ResourceScatterNdSub, ResourceScatterNdUpdate, ScatterNdAdd, ScatterNdMax,
               ScatterNdMin, ScatterNdSub, ScatterNdUpdate},
              inferVariableScatterNd);
  table.infer({ResourceScatterAdd, ResourceScatterDiv, ResourceScatterMax, ResourceScatterMin,
               ResourceScatterMul, ResourceScatterSub, ResourceScatterUpdate, ScatterAdd,
               ScatterDiv, ScatterMax, ScatterMin, ScatterMul, ScatterSub, ScatterUpdate},
              inferVariableScatter);
  table.infer({DynamicPartition}, inferDynamicPartition);
  table.infer({DynamicStitch, ParallelDynamicStitch}, inferDynamicStitch);

  table.infer({SegmentMax, SegmentMean, SegmentMin, SegmentProd, SegmentSum}, "[?,R] [?] -> [?,R]");
  table.infer({SegmentMaxV2, SegmentMinV2, SegmentProdV2, SegmentSumV2, UnsortedSegmentJoin,
               UnsortedSegmentMax, UnsortedSegmentMin, UnsortedSegmentProd, UnsortedSegmentSum},
              inferUnsortedSegments);
  table.infer({SparseSegmentMean, SparseSegmentSqrtN, SparseSegmentSum}, "[?,R] [n] [n] -> [?,R]");
  table.infer({SparseSegmentMeanGrad, SparseSegmentMeanWithNumSegments, SparseSegmentSqrtNGrad,
               SparseSegmentSqrtNWithNumSegments, SparseSegmentSumGrad,
               SparseSegmentSumWithNumSegments},
              "[?,R] [n] [n] #k -> [k,R]");
  table.infer({SparseSegmentMeanGradV2, SparseSegmentSqrtNGradV2, SparseSegmentSumGradV2},
              "[?,R] [n] [n] [] -> [?,R] [?]");
  table.infer({Bincount}, inferBincount);
  table.infer({DenseBincount}, inferDenseBincount);
  table.infer({SparseBincount}, inferSparseBincount);
  table.infer({RaggedBincount}, "-> *");
  table.infer({HistogramFixedWidth}, "* [2] #n -> [n]");
}

} // namespace tftidy::ops
