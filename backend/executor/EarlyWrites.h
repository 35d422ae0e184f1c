// A write waits until nothing else can run, so a training step would hold all its gradients at
// once. A large write may run ahead of its turn where no node could tell, which frees its gradient.
#pragma once

#include "backend/executor/ExecutionPlan.h"

namespace tftidy::backend {

/// True if a tensor is large enough that it is worth freeing early.
bool holdsLargeTensor(llvm::ArrayRef<Tensor> tensors);

/// True if nothing can see the variables that `writer` is given before its turn, or change its
/// other inputs. Only the executor's slots may hold `inputs`.
bool isUnobserved(Session &session, const ExecutionPlan &plan, const ExecutionPlan::Item &writer,
                  llvm::ArrayRef<Tensor> inputs);

/// True for a node that only computes, from a large variable, something that one op takes. It is
/// best run last before that op, as the gradient of weight decay is as large as the weights.
bool isBestRunLate(const ExecutionPlan &plan, const ExecutionPlan::Item &item,
                   llvm::ArrayRef<Tensor> inputs);

/// The plan's roots, beginning with those of the rates and the like that large writes need. A file
/// has them after the gradients.
std::vector<std::uint32_t> rootsForEarlyWrites(Session &session, const ExecutionPlan &plan);

} // namespace tftidy::backend
