#include "ops/OtherKernels.h"

#include "dialects/OpNames.h"
#include "ops/Registry.h"

#include "llvm/ADT/STLExtras.h"

namespace tftidy {

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char xlaTable[] = {
#embed "xla_ops.txt"
};
#pragma clang diagnostic pop

bool hasXlaKernel(llvm::StringRef op) {
  return llvm::StringRef(xlaTable, sizeof(xlaTable)).contains(("\n" + op + "\n").str());
}

bool hasOneDnnKernel(llvm::StringRef op) {
  return registry::contains(("_MklNative" + op).str()) || registry::contains(("_Mkl" + op).str());
}

bool needsNoKernel(llvm::StringRef op) {
  constexpr llvm::StringLiteral marks[] = {"TPU",  "Xla",     "Infeed", "Outfeed",
                                           "Nccl", "DTensor", "Mesh",   "Relayout"};
  return op == ops::AccumulateNV2 || hasXlaKernel(op) ||
         llvm::any_of(marks, [&](llvm::StringRef mark) { return op.contains(mark); });
}

} // namespace tftidy
