// What a rule is, and what it can do. To add one: write a file in its family's folder, add a line
// to Rules.def, and add a test of the same name under test/rules.
#pragma once

#include "analyzer/Analyses.h"
#include "analyzer/DisplayNames.h"
#include "analyzer/view/Prefetched.h"
#include "diagnostics/Finding.h"
#include "diagnostics/RuleInfo.h"
#include "rules/Locations.h"
#include "rules/Subject.h"

#include "llvm/ADT/SmallPtrSet.h"

#include <vector>

namespace tftidy {
struct FixPlan;
} // namespace tftidy

namespace tftidy::rules {

/// Adds to the finding that was just reported.
class FindingBuilder {
public:
  explicit FindingBuilder(Finding &finding, const Node *subject = nullptr,
                          Analyses *analyses = nullptr)
      : finding(finding), mentioned({subject}), analyses(analyses) {}

  /// Points at another place.
  template <typename... Arguments>
  FindingBuilder &note(const Node &node, const char *pattern, const Arguments &...arguments) {
    finding.related.push_back({locationOf(node), formatMessage(pattern, arguments...)});
    return *this;
  }

  /// Like `note`, unless the finding is at the node, or has such a note there.
  template <typename... Arguments>
  FindingBuilder &noteOnce(const Node &node, const char *pattern, const Arguments &...arguments) {
    return mentioned.insert(&node).second ? note(node, pattern, arguments...) : *this;
  }

  /// Says what the finding is about, where its node is only the first of several that would do.
  FindingBuilder &about(std::string subject) {
    finding.subject = std::move(subject);
    return *this;
  }

  /// Lowers the finding's severity to `severity` if `condition` holds.
  FindingBuilder &lowerTo(Severity severity, bool condition = true) {
    if (condition)
      finding.severity = std::min(finding.severity, severity);
    return *this;
  }

  /// Offers a fix, which is safe unless `unsafe` says otherwise. `description` is an imperative,
  /// such as "clear the device". `fixer/Edits.h` has what an edit is written with.
  FindingBuilder &fix(std::string description, llvm::ArrayRef<const Node *> nodes,
                      std::function<void(const EditContext &)> edit);
  /// The same, with a description and a verdict that a helper has worked out.
  FindingBuilder &fix(FixPlan plan, llvm::ArrayRef<const Node *> nodes,
                      std::function<void(const EditContext &)> edit);

  /// Offers to turn the ref state that `node` makes into a resource.
  FindingBuilder &migrate(const Node &node) {
    return request(FixRequest::Kind::MigrateState, &node);
  }

  /// Says why the fix cannot be made here, if `condition` holds.
  FindingBuilder &unfixable(llvm::StringRef reason, bool condition = true) {
    if (condition && finding.repair)
      finding.repair->refusal = reason.str();
    return *this;
  }

  /// The way in which 0.1.0 asked for a fix. Only the installed header defines it.
  inline FindingBuilder &repair(FixRequest::Kind kind, llvm::ArrayRef<const Node *> nodes,
                                llvm::StringRef subject = "", llvm::StringRef replacement = "");

  /// Says that the fix may change a result, and how, if `condition` holds.
  FindingBuilder &unsafe(llvm::StringRef risk, bool condition = true) {
    if (condition && finding.repair)
      finding.repair->risk = risk;
    return *this;
  }

private:
  FindingBuilder &request(FixRequest::Kind kind, llvm::ArrayRef<const Node *> nodes);

  Finding &finding;
  llvm::SmallPtrSet<const Node *, 2> mentioned;
  Analyses *analyses;
};

class RuleContext {
public:
  RuleContext(Analyses &analyses, const RuleInfo &rule, std::vector<Finding> &findings)
      : graph(analyses.graph), assumptions(analyses.assumptions), analyses(analyses), rule(rule),
        findings(findings) {}

  template <typename Analysis>
  Analysis &get() {
    return analyses.get<Analysis>();
  }

  /// Every node of every body.
  auto nodes() const { return prefetchedWithNames(graph.nodes); }
  /// The signatures, assets, checkpoint index and object graph; see model/MetaGraph.h.
  const model::MetaGraph &model() { return analyses.model(); }

  /// In a function that nothing calls, an error is only a warning: TensorFlow never looks there.
  template <typename... Arguments>
  FindingBuilder report(const Node &node, const char *pattern, const Arguments &...arguments) {
    return add(node, formatMessage(pattern, arguments...));
  }

  template <typename... Arguments>
  FindingBuilder report(ModelLocation place, const char *pattern, const Arguments &...arguments) {
    return add(std::move(place), formatMessage(pattern, arguments...));
  }

  /// "; did you mean 'x'?" if `body` has a node whose name is near `name`, and else "".
  std::string suggestNode(const Body &body, llvm::StringRef name);

  const Graph &graph;
  const Assumptions &assumptions;
  Analyses &analyses;

private:
  FindingBuilder add(const Node &node, std::string message);
  FindingBuilder add(ModelLocation place, std::string message, const Node *subject = nullptr);

  const RuleInfo &rule;
  std::vector<Finding> &findings;
};

/// "; did you mean 'x'?" if one of `candidates` is a slip of spelling away from `name`, else "".
std::string suggest(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> candidates);

struct Rule {
  RuleInfo info;
  /// Null for what is found in the file, and not in its graph.
  void (*check)(RuleContext &context) = nullptr;
  /// It runs only if it is selected by its whole name.
  bool isOptIn = false;
};

#define RULE(name) extern const Rule name;
#include "rules/Rules.def"
#undef RULE

} // namespace tftidy::rules
