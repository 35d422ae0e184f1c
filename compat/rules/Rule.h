#include "analyzer/DisplayNames.h"
#include "fixer/Repairs.h"

namespace tftidy::rules {

inline FindingBuilder &FindingBuilder::repair(FixRequest::Kind kind,
                                              llvm::ArrayRef<const Node *> nodes,
                                              llvm::StringRef subject,
                                              llvm::StringRef replacement) {
  request(kind, nodes);
  FixRequest &asked = *finding.repair;
  asked.subject = subject.str();
  asked.replacement = replacement.str();
  if (kind == FixRequest::Kind::MigrateState || !analyses)
    return *this;
  return fix(planRepair(asked, *analyses), nodes, editFor(asked));
}

} // namespace tftidy::rules
