// The signatures of custom ops, as an `OpList`.
#pragma once

#include "ops/OpTable.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace tensorflow {
class OpList;
} // namespace tensorflow

namespace tftidy {

using OpLibrary = std::shared_ptr<const tensorflow::OpList>;

/// Reads an `OpList`, binary or text. Errors are `ReadError`s.
llvm::Expected<OpLibrary> parseOpLibrary(llvm::StringRef content);

/// The ops of all; null if there are none. Of two ops with one name, the later counts.
OpLibrary combine(llvm::ArrayRef<OpLibrary> libraries);

/// Declares each op of `list`, which may be null, unless TensorFlow has one of its name.
void declareOps(const tensorflow::OpList *list, OpTable &ops, mlir::MLIRContext *context);

} // namespace tftidy
