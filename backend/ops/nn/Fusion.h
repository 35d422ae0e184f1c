#pragma once

#include "backend/executor/OpKernelContext.h"

namespace tftidy::backend {

/// Sets the output to `product`, after the `fused_ops` that Grappler has folded into the op, if
/// any. Their operands are the inputs from 2 on.
void finishFusion(OpKernelContext &op, Tensor product);

} // namespace tftidy::backend
