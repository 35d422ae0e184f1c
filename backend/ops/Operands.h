// What ops of several families do with their operands.
#pragma once

#include "backend/ops/Families.h"

namespace tftidy::backend {

/// The op whose one output is `formula` of all its inputs, broadcast.
OpFunction elementwise(Formula formula);

/// A vector of int64, once each of `indices` is known to be in `[0, bound)`.
Tensor checkedIndices(const Tensor &indices, std::int64_t bound);
/// The same for indices whose last axis holds coordinates in the first axes of `shape`. The result
/// counts those axes as one.
Tensor checkedCoordinates(const Tensor &indices, const Shape &shape);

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
