// How messages name the parts of a graph: in the user's terms wherever there are any.
#pragma once

#include "analyzer/state/Resource.h"
#include "support/Messages.h"

#include "llvm/Support/FormatVariadic.h"

#include <concepts>
#include <string>

namespace tftidy {

/// "1 input", "2 inputs".
inline std::string count(std::uint64_t number, llvm::StringRef noun) {
  return pluralize(number, noun);
}

/// "'dense/kernel'", or for an op with no name, "the MatMul on line 4".
std::string spell(const Node &node);
/// As its node, but "'split:1'" for a later output.
std::string spell(const Value &value);
/// "input 'x' of 'add'".
std::string spell(const Use &use);
/// "variable 'dense/kernel'".
std::string spell(const Resource &resource);
/// "function 'f'".
std::string spell(const Body &body);
std::string spell(const OpDef &op);
std::string spell(const DeviceSpec &device);
std::string spell(mlir::Type dtype);
inline llvm::StringRef spell(llvm::StringRef text) { return text; }
inline auto spell(std::integral auto number) { return number; }

/// "a MatMul", "an Identity".
std::string withArticle(llvm::StringRef noun);

/// "reads", "updates".
llvm::StringRef verbFor(Effect effect);

/// `pattern`, with each `{N}` replaced by argument N as `spell` gives it.
template <typename... Arguments>
std::string say(const char *pattern, const Arguments &...arguments) {
  return llvm::formatv(/*Validate=*/false, pattern, spell(arguments)...);
}

} // namespace tftidy
