#include "driver/settings/RuleCatalog.h"

#include "rules/Engine.h"

namespace tftidy {

std::vector<const rules::Rule *> rulesWith(ExtraRules extraRules) {
  std::vector<const rules::Rule *> all = rules::allRules();
  llvm::append_range(all, extraRules);
  std::ranges::sort(all, {}, [](const rules::Rule *rule) { return rule->info.name; });
  return all;
}

std::vector<const RuleInfo *> ruleCatalog(ExtraRules extraRules) {
  std::vector<const RuleInfo *> catalog;
  for (const rules::Rule *rule : rulesWith(extraRules))
    catalog.push_back(&rule->info);
  return catalog;
}

} // namespace tftidy
