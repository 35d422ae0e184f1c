#include "rules/runtime/Runtime.h"

#include "analyzer/structure/CallGraph.h"
#include "ops/History.h"

#include "llvm/Support/GlobPattern.h"

namespace tftidy::rules {

bool runtimeHas(llvm::StringRef op, const Assumptions &assumptions) {
  llvm::StringRef package = history::packageOf(op);
  if (package == history::contrib && assumptions.targetRelease.getMajor() == 1)
    return true;
  return llvm::any_of(assumptions.runtimeOps, [&](const std::string &text) {
    auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(text));
    return text == op || (!package.empty() && text == package) || (glob && glob->match(op));
  });
}

const Node &firstReachable(llvm::ArrayRef<const Node *> nodes, RuleContext &context) {
  const auto *found = llvm::find_if(
      nodes, [&](const Node *node) { return context.get<CallGraph>().isReachable(*node->body); });
  return found == nodes.end() ? *nodes.front() : **found;
}

} // namespace tftidy::rules
