#include "driver/lint/Suppressions.h"

namespace tftidy {
namespace {

bool isAtNodeOf(const NodeOverride &entry, const ModelLocation &place) {
  return entry.nodes ? entry.nodes->matches(place)
                     : NodePatterns(entry.source->nodes).matches(place);
}

bool hasRule(llvm::ArrayRef<const rules::Rule *> list, llvm::StringRef name) {
  return llvm::any_of(list, [&](const rules::Rule *rule) { return rule->info.name == name; });
}

} // namespace

Suppressions::Suppressions(const ModelFile &file, const ResolvedSettings &settings)
    : settings(settings), comments(suppressionCommentsOf(file)) {
  for (const SuppressionComment &comment : comments) {
    if (!comment.fault.empty())
      entries.push_back({.comment = &comment, .fault = comment.fault.str()});
    for (llvm::StringRef glob : comment.globs) {
      Entry &entry = entries.emplace_back(Entry{.comment = &comment, .glob = glob});
      if (llvm::Error error =
              rules::rulesMatching(glob.str(), settings.knownRules).moveInto(entry.rules))
        entry.fault = llvm::toString(std::move(error));
      else
        entriesByLine.insert(comment.firstLine, comment.lastLine, entries.size() - 1);
    }
  }
  entriesByLine.create();
}

bool Suppressions::hides(const Finding &finding) {
  bool isHidden = false;
  if (!entriesByLine.empty())
    for (const auto *range : entriesByLine.getContaining(finding.place.position.line))
      if (Entry &entry = entries[range->value()]; hasRule(entry.rules, finding.rule))
        isHidden = entry.isUsed = true;
  for (const NodeOverride &entry : settings.nodeOverrides) {
    if (hasRule(entry.ignored, finding.rule) && isAtNodeOf(entry, finding.place)) {
      usedOverrides.insert(entry.source);
      isHidden = true;
    }
  }
  return isHidden;
}

std::vector<Finding> Suppressions::unusedComments() const {
  std::vector<Finding> findings;
  for (const Entry &entry : entries) {
    if (entry.isUsed || !canJudgeSuppressionOf(entry.rules, settings))
      continue;
    std::string what = entry.glob == "*" ? "" : " of " + quote(entry.glob);
    findings.push_back(unusedSuppression(
        entry.fault.empty() ? "this comment hides no finding" + what + "; remove it"
                            : "this comment hides nothing: " + entry.fault,
        entry.comment->position, entry.glob.str()));
  }
  return findings;
}

void Suppressions::applyTo(FileReport &report) {
  report.unlisted.suppressed +=
      std::erase_if(report.findings, [&](const Finding &finding) { return hides(finding); });
  if (settings.selection.contains(rules::graphUnusedSuppression))
    llvm::append_range(report.findings, unusedComments());
  for (Finding &finding : report.findings)
    finding.severity = severityFor(finding, settings);
}

bool canJudgeSuppressionOf(llvm::ArrayRef<const rules::Rule *> hidden,
                           const ResolvedSettings &settings) {
  return llvm::all_of(hidden, [&](const rules::Rule *rule) {
    return settings.selection.contains(*rule) || (rule->isOptIn && hidden.size() > 1);
  });
}

Severity severityFor(const Finding &finding, const ResolvedSettings &settings) {
  Severity severity = finding.severity;
  auto apply = [&](const Severities &changes) {
    if (auto change = changes.find(finding.rule); change != changes.end())
      severity = change->second;
  };
  apply(settings.severities);
  for (const NodeOverride &entry : settings.nodeOverrides)
    if (!entry.severities.empty() && isAtNodeOf(entry, finding.place))
      apply(entry.severities);
  apply(settings.finalSeverities);
  return severity;
}

Finding unusedSuppression(std::string message, Position position, std::string subject) {
  const RuleInfo &rule = rules::graphUnusedSuppression.info;
  return {.rule = rule.name,
          .severity = rule.severity,
          .message = std::move(message),
          .place = {.position = position},
          .subject = std::move(subject)};
}

} // namespace tftidy
