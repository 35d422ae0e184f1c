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

using CustomOps = std::shared_ptr<const tensorflow::OpList>;

/// Reads an `OpList`, binary or text. Errors are `ReadError`s.
llvm::Expected<CustomOps> parseOpLibrary(llvm::StringRef content);

/// The ops of all; null if there are none. Of two ops with one name, the later counts.
CustomOps combine(llvm::ArrayRef<CustomOps> libraries);

/// `list` may be null.
std::vector<std::string> namesIn(const tensorflow::OpList *list);

/// Declares each op of `list`, which may be null, unless TensorFlow has one of its name.
void declareOps(const tensorflow::OpList *list, OpTable &ops, mlir::MLIRContext *context);

} // namespace tftidy
