#include "rules/Engine.h"

#include "support/Suggest.h"

#include "llvm/Support/GlobPattern.h"

namespace tftidy::rules {
namespace {

constexpr const Rule *table[] = {
#define RULE(name) &(name),
#include "rules/Rules.def"
#undef RULE
};

} // namespace

llvm::ArrayRef<const Rule *> allRules() { return table; }

llvm::Expected<std::vector<const Rule *>> rulesMatching(llvm::ArrayRef<std::string> globs,
                                                        llvm::ArrayRef<const Rule *> known) {
  std::vector<const Rule *> matching;
  for (const std::string &text : globs) {
    llvm::Expected<llvm::GlobPattern> glob = llvm::GlobPattern::create(text, /*MaxSubPatterns=*/64);
    if (!glob)
      return llvm::createStringError(quote(text) +
                                     " is not a glob: " + llvm::toString(glob.takeError()));
    std::size_t before = matching.size();
    llvm::copy_if(known, std::back_inserter(matching), [&](const Rule *rule) {
      return glob->match(rule->info.name) || rule->info.name.split('-').first == text;
    });
    if (matching.size() > before)
      continue;
    std::vector<llvm::StringRef> names;
    for (const Rule *rule : known)
      llvm::append_values(names, rule->info.name, rule->info.name.split('-').first);
    std::string suggestion = didYouMean(nearestOrLongerName(text, names, typoLimit(text)));
    return llvm::createStringError("no rule matches " + quote(text) + suggestion);
  }
  return matching;
}

llvm::Expected<Selection> Selection::make(llvm::ArrayRef<std::string> select,
                                          llvm::ArrayRef<std::string> ignore,
                                          llvm::ArrayRef<const Rule *> known) {
  llvm::Expected<std::vector<const Rule *>> selected = rulesMatching(select, known);
  if (!selected)
    return selected.takeError();
  llvm::Expected<std::vector<const Rule *>> ignored = rulesMatching(ignore, known);
  if (!ignored)
    return ignored.takeError();

  Selection selection;
  for (const Rule *rule : known)
    if ((rule->isOptIn ? llvm::is_contained(select, rule->info.name)
                       : select.empty() || llvm::is_contained(*selected, rule)) &&
        !llvm::is_contained(*ignored, rule))
      selection.rules.push_back(rule);
  // This one tells what the others could not finish.
  std::ranges::stable_partition(selection.rules,
                                [](const Rule *rule) { return rule != &orderIncomplete; });
  return selection;
}

void Selection::run(Analyses &analyses, std::vector<Finding> &findings) const {
  for (const Rule *rule : rules) {
    RuleContext context(analyses, rule->info, findings);
    if (rule->check)
      rule->check(context);
  }
}

} // namespace tftidy::rules
