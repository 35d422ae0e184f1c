// How messages name the parts of a graph: in the user's terms wherever there are any.
#pragma once

#include "analyzer/state/Resource.h"
#include "support/Messages.h"

#include "llvm/Support/FormatVariadic.h"

#include <concepts>
#include <string>

namespace tftidy {

struct Step;

/// "'dense/kernel'", or for an op with no name, "the MatMul on line 4".
std::string displayName(const Node &node);
/// As its node, but "'split:1'" for a later output.
std::string displayName(const Value &value);
/// "input 'x' of 'add'".
std::string displayName(const Use &use);
/// "variable 'dense/kernel'".
std::string displayName(const Resource &resource);
/// "function 'f'".
std::string displayName(const Body &body);
/// "signature 'serve'", "the main op".
std::string displayName(const Step &step);
std::string displayName(const OpDef &op);
std::string displayName(const DeviceSpec &device);
std::string displayName(mlir::Type dtype);
inline llvm::StringRef displayName(llvm::StringRef text) { return text; }
inline auto displayName(std::integral auto number) { return number; }

/// "a MatMul", "an Identity".
std::string withArticle(llvm::StringRef noun);

/// "reads", "updates".
llvm::StringRef verbFor(Effect effect);

/// `pattern`, with each `{N}` replaced by argument N as `displayName` gives it.
template <typename... Arguments>
std::string formatMessage(const char *pattern, const Arguments &...arguments) {
  return llvm::formatv(/*Validate=*/false, pattern, displayName(arguments)...);
}

} // namespace tftidy
