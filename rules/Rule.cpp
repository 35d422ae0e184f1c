#include "rules/Rule.h"

#include "analyzer/placement/PlacedBodies.h"
#include "analyzer/structure/CallGraph.h"
#include "analyzer/structure/Names.h"
#include "fixer/Edits.h"
#include "support/Suggest.h"

namespace tftidy::rules {

FindingBuilder &FindingBuilder::request(FixRequest::Kind kind, llvm::ArrayRef<const Node *> nodes) {
  finding.repair = {.kind = kind};
  for (const Node *node : nodes)
    finding.repair->nodes.push_back(node->id);
  return *this;
}

FindingBuilder &FindingBuilder::fix(std::string description, llvm::ArrayRef<const Node *> nodes,
                                    Edit edit) {
  request(FixRequest::Kind::Edit, nodes);
  finding.repair->description = std::move(description);
  finding.repair->edit = std::move(edit);
  return *this;
}

FindingBuilder &FindingBuilder::fix(FixPlan plan, llvm::ArrayRef<const Node *> nodes, Edit edit) {
  assert(!nodes.empty() && "a fix changes some node");
  auto [level, reason] = std::move(plan.verdict);
  fix(std::move(plan.description), nodes, std::move(edit));
  if (level == FixVerdict::Level::Unsafe) // The model's context keeps the text.
    unsafe(mlir::StringAttr::get(nodes.front()->source->getContext(), reason));
  return unfixable(reason, level == FixVerdict::Level::Refused);
}

FindingBuilder RuleContext::add(ModelLocation place, std::string message, const Node *subject) {
  std::string about = subject ? subjectOf(*subject) : subjectOf(place);
  return FindingBuilder(findings.emplace_back(Finding{.rule = rule.name,
                                                      .severity = rule.severity,
                                                      .message = std::move(message),
                                                      .place = std::move(place),
                                                      .subject = std::move(about)}),
                        subject, &analyses);
}

FindingBuilder RuleContext::add(const Node &node, std::string message) {
  bool mayNeverMatter =
      !get<CallGraph>().isReachable(*node.body) ||
      (rule.name.starts_with("colocation-") && get<PlacedBodies>().isPlacedLate(*node.body));
  return add(locationOf(node), std::move(message), &node)
      .lowerTo(Severity::Warning, mayNeverMatter);
}

std::string RuleContext::suggestNode(const Body &body, llvm::StringRef name) {
  const Node *near = get<Names>().nearest(body, name);
  return near ? didYouMean(near->name) : "";
}

std::string suggest(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> candidates) {
  return didYouMean(nearestName(name, candidates, typoLimit(name)));
}

} // namespace tftidy::rules
