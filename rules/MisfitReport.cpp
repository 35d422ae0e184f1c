#include "rules/MisfitReport.h"

namespace tftidy::rules {

static std::string wantedBy(const Use &use) {
  mlir::Type dtype = use.node->inputs[use.index].wanted.dtype;
  return dtype ? spell(dtype) : "a ref";
}

FindingBuilder reportMisfit(RuleContext &context, const Misfits::Misfit &misfit,
                            llvm::StringRef advice) {
  const Use &first = misfit.uses.front();
  const Value &value = *misfit.value;
  FindingBuilder finding = context.report(*first.node, "{0} needs {1}, but {2} gives {3}; {4}",
                                          first, wantedBy(first), value, value.dtype, advice);
  finding.about(subjectOf(*value.node));
  if (value.node->isOp())
    finding.note(*value.node, "{0} is {1} op", *value.node, withArticle(value.node->op->name));
  for (const Use &other : llvm::drop_begin(misfit.uses))
    finding.note(*other.node, "{0} needs {1} too", other, wantedBy(other));
  return finding;
}

} // namespace tftidy::rules
