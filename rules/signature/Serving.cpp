#include "rules/signature/Serving.h"

#include "model/MetaGraph.h"

namespace tftidy::rules {

bool isForServing(const Step &step, RuleContext &context) {
  return step.kind == Step::Kind::Signature && !step.name.contains_insensitive("train") &&
         llvm::is_contained(context.model().tags(), "serve");
}

} // namespace tftidy::rules
