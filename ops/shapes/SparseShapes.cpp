// Sparse tensors, which are indices, values and a dense shape; sets; and ragged tensors.
#include "ops/shapes/Common.h"

namespace tftidy::ops {
namespace {

void inferSparseDenseMatMul(InferenceContext &c) {
  match(c, "[?,?] [?] ->");
  Dims left = c.withRank(c.partialShapeFrom(2), 2);
  Dims right = c.input(3, 2);
  int inner = c.flag("adjoint_a") ? 0 : 1;
  int outer = c.flag("adjoint_b") ? 0 : 1;
  c.merge(left[inner], right[1 - outer]);
  c.setOutput(0, {left[1 - inner], right[outer]});
}

void inferSparseConcat(InferenceContext &c) {
  Bindings bound = match(c, "[?,r] [?] [s] ->");
  int count = c.inputCount() / 3;
  Dim total = 0;
  for (int k = 0; k < count; ++k)
    total = total + c.merge(c.input(k)[0], c.input(count + k)[0]);
  c.setOutput(0, {total, bound.size('r')});
  c.setOutput(1, {total});
  c.setOutput(2, {bound.size('s')});
}

void inferSparseReduce(InferenceContext &c) {
  Dims shape = c.value(2);
  Dims axes = c.value(3);
  if (!shape.isFullyDefined() || !axes.isFullyDefined() || shape.rank() == 0)
    return;

  Dims result = Dims::scalar();
  for (auto [index, size] : llvm::enumerate(shape)) {
    int axis = static_cast<int>(index);
    bool isReduced =
        llvm::any_of(axes, [&](Dim each) { return each.is(axis) || each.is(axis - shape.rank()); });
    if (!isReduced || c.flag("keep_dims"))
      result.append(isReduced ? 1 : size);
  }
  c.setOutput(0, result);
}

void inferFillEmptyRows(InferenceContext &c) {
  match(c, "[n,r] [n] [r] [] -> * [?] * [n]");
  c.setOutput(0, {Dim(), c.input(2)[0]});
  c.setOutput(2, {c.shapeFrom(2)[0]});
}

/// Each output of the three arguments is a part of the sparse tensor whose shape is `shapeInput`.
void setSparseParts(InferenceContext &c, int shapeInput) {
  c.setOutputs(c.outputsOf(0), {Dim(), c.input(shapeInput).elementCount()});
  c.setOutputs(c.outputsOf(1), {Dim()});
  c.setOutputs(c.outputsOf(2), c.input(shapeInput));
}

void setSparseSet(InferenceContext &c, Dim rank) {
  c.setOutput(0, {Dim(), rank});
  c.setOutput(1, {Dim()});
  c.setOutput(2, {rank});
}

Dim rankOfSet(InferenceContext &c, int input) {
  Dims set = c.withRankAtLeast(c.input(input), 2);
  return set.hasRank() ? Dim(set.rank()) : Dim();
}

void inferDenseSets(InferenceContext &c) {
  c.merge(c.input(0).before(-1), c.input(1).before(-1));
  Dim rank = rankOfSet(c, 0);
  setSparseSet(c, c.merge(rank, rankOfSet(c, 1)));
}

void inferDenseAndSparseSets(InferenceContext &c) {
  match(c, "* [n,r] [n] [r] ->");
  setSparseSet(c, c.merge(c.input(3)[0], rankOfSet(c, 0)));
}

void inferSparseSets(InferenceContext &c) {
  match(c, "[m,r] [m] [r] [n,s] [n] [s] ->");
  setSparseSet(c, c.merge(c.input(2)[0], c.input(5)[0]));
}

void inferRaggedRange(InferenceContext &c) {
  Dim rows;
  bool areScalars = true;
  for (int k = 0; k < 3; ++k) {
    Dims operand = c.withRankAtMost(c.input(k), 1);
    rows = c.merge(rows, operand[0]);
    areScalars &= operand.rank() == 0;
  }
  c.setOutput(0, {areScalars ? 2 : rows + 1});
  c.setOutput(1, {Dim()});
}

void inferRaggedToSparse(InferenceContext &c) {
  match(c, "[?] [?,*] ->");
  Dims values = c.input(-1);
  Dim rank = values.hasRank() ? Dim(values.rank() + c.inputCount() - 1) : Dim();
  c.setOutput(0, {values.elementCount(), rank});
  c.setOutput(1, {values.elementCount()});
  c.setOutput(2, {rank});
}

void inferRaggedToVariant(InferenceContext &c) {
  match(c, "[?] ->");
  Dim rows = c.inputCount() > 1 ? c.input(0)[0] - 1 : c.input(0)[0];
  c.setOutput(0, c.flag("batched_input") ? Dims{rows} : Dims::scalar());
}

void inferRaggedToTensor(InferenceContext &c) {
  Dims shape = c.input(0).rank() == 0 ? Dims() : c.shapeFrom(0);
  Dims values = c.input(1);
  auto kinds = mlir::dyn_cast_if_present<mlir::ArrayAttr>(c.attribute("row_partition_types"));
  if (!kinds || !values.hasRank())
    return c.setOutput(0, shape);
  std::int64_t raggedRank = llvm::count_if(kinds, [](mlir::Attribute kind) {
    auto name = mlir::dyn_cast<mlir::StringAttr>(kind);
    return name && name.getValue() != "FIRST_DIM_SIZE";
  });
  c.setOutput(0, c.merge(shape, Dims::ofRank(raggedRank + 1) + values.from(1)));
}

} // namespace

void defineSparseShapes(SchemaTable &table) {
  table.infer({SparseAdd}, "* * [r] -> [?,r] [?] [r]");
  table.infer({SparseAddGrad}, "* [m,?] [n,?] -> [m] [n]");
  table.infer({SparseTensorDenseAdd}, "* * * S -> S");
  table.infer({SparseTensorDenseMatMul}, inferSparseDenseMatMul);
  table.infer({SparseDenseCwiseAdd, SparseDenseCwiseDiv, SparseDenseCwiseMul}, "[n,?] -> [n]");
  table.infer({SparseSparseMaximum, SparseSparseMinimum},
              "[?,?] [?] [?] [?,?] [?] [?] -> [?,?] [?]");
  table.infer({SparseSoftmax}, "[?,?] [n] [?] -> [n]");
  table.infer({SparseToDense}, [](InferenceContext &c) {
    c.setOutput(0, c.value(1).hasRank() ? c.shapeFrom(1) : Dims::ofRank(c.input(1, 1)[0].size));
  });
  table.infer({SparseConcat}, inferSparseConcat);
  table.infer({SparseCross, SparseCrossHashed, SparseCrossV2}, "-> [?,2] [?] [2]");
  table.infer({DenseCountSparseOutput, RaggedCountSparseOutput, SparseCountSparseOutput},
              "-> [?,?] [?] [?]");
  table.infer({SparseSplit}, [](InferenceContext &c) { setSparseParts(c, 3); });
  table.infer({SparseSlice}, [](InferenceContext &c) { setSparseParts(c, 2); });
  table.infer({SparseSliceGrad}, "* [n,?] -> [n]");
  table.infer({SparseReorder}, "[m,r] [n] [?] -> [m,r] [n]");
  table.infer({SparseReshape}, "[n,?] [?] [r] -> [n,r] [r]");
  table.infer({SparseReduceMax, SparseReduceSum}, inferSparseReduce);
  table.infer({SparseReduceMaxSparse, SparseReduceSumSparse}, "-> *+");
  table.infer({SparseFillEmptyRows}, inferFillEmptyRows);
  table.infer({SparseFillEmptyRowsGrad}, "[n] [?] -> [n] []");
  table.infer({SerializeSparse}, "[?,?] [?] [?] -> [3]");
  table.infer({SerializeManySparse}, "[?,?] [?] [?] -> [?,3]");
  table.infer({DeserializeSparse}, "[*,3] -> [?,?] [?] [?]");
  table.infer({DeserializeManySparse}, "[?,3] -> [?,?] [?] [?]");
  table.infer({AddSparseToTensorsMap}, "[?,?] [?] [?] -> []");
  table.infer({AddManySparseToTensorsMap}, "[?,?] [?] [?] -> [?]");
  table.infer({TakeManySparseFromTensorsMap}, "[?] -> [?,?] [?] [?]");

  table.infer({DenseToDenseSetOperation}, inferDenseSets);
  table.infer({DenseToSparseSetOperation}, inferDenseAndSparseSets);
  table.infer({SparseToSparseSetOperation}, inferSparseSets);
  table.infer({SetSize}, "-> *");

  table.infer({RaggedRange}, inferRaggedRange);
  table.infer({RaggedGather}, "[?] [?,R] -> [?] [?,R]");
  table.infer({RaggedTensorToSparse}, inferRaggedToSparse);
  table.infer({RaggedTensorToTensor}, inferRaggedToTensor);
  table.infer({RaggedTensorToVariant}, inferRaggedToVariant);
  table.infer({RaggedTensorToVariantGradient}, "* * <S> -> S");
  table.infer({RaggedCross}, "-> [?] [?]");
  table.infer({RaggedTensorFromVariant}, "-> [?] *");
  table.infer({RaggedFillEmptyRows}, "[n] [n] [] [] -> [?] [?] [?] [n]");
  table.infer({RaggedFillEmptyRowsGrad}, "[n] [?] -> [n] []");
}

} // namespace tftidy::ops
