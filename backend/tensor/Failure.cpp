#include "backend/tensor/Failure.h"

namespace tftidy::backend {

std::string RunFailure::message() const {
  if (!node)
    return cause;
  std::string place = displayName(*node);
  if (node->hasName && node->isOp())
    place += " (" + node->op->name.str() + ")";
  if (!node->body->functionName.empty())
    place += " in function " + quote(node->body->functionName);
  return place + ": " + cause;
}

void requireIndex(std::int64_t index, std::int64_t bound) {
  if (index >= 0 && index < bound)
    return;
  RunFailure failure(RunFailure::Kind::Graph,
                     formatMessage("index {0} is outside [0, {1})", index, bound));
  failure.indexBound = bound;
  throw std::move(failure);
}

std::optional<RunFailure> attempt(llvm::function_ref<void()> work) {
  try {
    work();
  } catch (RunFailure &failure) {
    return std::move(failure);
  }
  return std::nullopt;
}

} // namespace tftidy::backend
