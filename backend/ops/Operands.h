// What ops of several families do with their operands.
#pragma once

#include "backend/ops/Families.h"

namespace tftidy::backend {

/// The op whose one output is `formula` of all its inputs, broadcast.
OpFunction elementwise(Formula formula);

/// Input `index`, which must have rank 0.
const Tensor &scalarInput(const OpKernelContext &op, int index);

/// The products of two batches of matrices, which broadcast.
Tensor multiply(DeviceContext &machine, const Tensor &a, const Tensor &b, bool transposesA = false,
                bool transposesB = false);
/// The tensor itself, unless it is complex.
Tensor conjugate(DeviceContext &machine, const Tensor &tensor);

/// A vector of int64, once each of `indices` is known to be in `[0, bound)`.
Tensor checkedIndices(const Tensor &indices, std::int64_t bound);
/// The same for indices whose last axis holds coordinates in the first axes of `shape`. The result
/// counts those axes as one.
Tensor checkedCoordinates(const Tensor &indices, const Shape &shape);

/// The same, unless the op's `bad_indices_policy` is to ignore those that are out of range. Each of
/// them is then the number of rows: one past the last.
Tensor coordinatesByPolicy(const OpKernelContext &op, const Tensor &indices, const Shape &shape);
/// A copy of `matrix` with a row of zeros at its end.
Tensor withSpareRow(DeviceContext &machine, const Tensor &matrix);
bool ignoresBadIndices(const OpKernelContext &op);

/// `tensor` as a matrix, whose rows are its first `leadingAxes` axes.
Tensor asMatrix(const Tensor &tensor, int leadingAxes);
/// Row k of the result is row `indices[k]` of `matrix`.
Tensor gatherRows(DeviceContext &machine, const Tensor &matrix, const Tensor &indices);
/// Row `indices[k]` of `matrix` becomes `formula(row k of updates, that row)`, for each k in turn.
/// With no formula, the row is replaced.
void scatterRows(DeviceContext &machine, const Tensor &matrix, const Tensor &indices,
                 const StridedView &updates, std::optional<Formula> formula);

/// Whether any of some booleans is true.
bool anyOf(DeviceContext &machine, Formula test, const Tensor &tensor);

/// Integers as output `index`, in the dtype that the node gives it.
void setInts(OpKernelContext &op, int index, const Shape &values);

} // namespace tftidy::backend
