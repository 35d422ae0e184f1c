#include "rules/TypeMismatchReport.h"

namespace tftidy::rules {

static std::string wantedBy(const Use &use) {
  mlir::Type dtype = use.node->inputs[use.index].wanted.dtype;
  return dtype ? displayName(dtype) : "a ref";
}

FindingBuilder reportTypeMismatch(RuleContext &context,
                                  const TypeMismatches::TypeMismatch &mismatch,
                                  llvm::StringRef advice) {
  const Use &first = mismatch.uses.front();
  const Value &value = *mismatch.value;
  FindingBuilder finding = context.report(*first.node, "{0} needs {1}, but {2} gives {3}; {4}",
                                          first, wantedBy(first), value, value.dtype, advice);
  finding.about(subjectOf(*value.node));
  if (value.node->isOp())
    finding.note(*value.node, "{0} is {1} op", *value.node, withArticle(value.node->op->name));
  for (const Use &other : llvm::drop_begin(mismatch.uses))
    finding.note(*other.node, "{0} needs {1} too", other, wantedBy(other));
  return finding;
}

} // namespace tftidy::rules
