#include "rules/Rule.h"

#include "analyzer/structure/CallGraph.h"
#include "analyzer/structure/Names.h"

namespace tftidy::rules {

static std::string didYouMean(llvm::StringRef name) {
  return "; did you mean " + quote(name) + "?";
}

FindingBuilder RuleContext::add(Place place, std::string message, const Node *subject) {
  std::string about = subject ? subjectOf(*subject) : subjectOf(place);
  return FindingBuilder(findings.emplace_back(Finding{.rule = rule.name,
                                                      .severity = rule.severity,
                                                      .message = std::move(message),
                                                      .place = std::move(place),
                                                      .subject = std::move(about)}),
                        subject);
}

FindingBuilder RuleContext::add(const Node &node, std::string message) {
  return add(placeOf(node), std::move(message), &node)
      .lowerTo(Severity::Warning, !get<CallGraph>().isReachable(*node.body));
}

std::string RuleContext::suggestNode(const Body &body, llvm::StringRef name) {
  const Node *near = get<Names>().nearest(body, name);
  return near ? didYouMean(near->name) : "";
}

std::string suggest(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> candidates) {
  unsigned fewestEdits = std::min<std::size_t>(name.size() / 4, 2) + 1;
  std::string suggestion;
  for (llvm::StringRef candidate : candidates) {
    unsigned edits = name.edit_distance_insensitive(candidate, true, fewestEdits);
    if (edits < fewestEdits) {
      fewestEdits = edits;
      suggestion = didYouMean(candidate);
    }
  }
  return suggestion;
}

} // namespace tftidy::rules
