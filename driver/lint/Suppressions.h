#pragma once

#include "driver/lint/SuppressionComments.h"
#include "driver/settings/ResolvedSettings.h"

#include "llvm/ADT/IntervalTree.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace tftidy {

/// The overrides of the configuration that have hidden a finding.
using UsedOverrides = llvm::SmallPtrSet<const Override *, 4>;

/// What the comments of one file and the overrides for its nodes have to say about its findings.
class Suppressions {
public:
  Suppressions(const ModelFile &file, const ResolvedSettings &settings);

  /// Also notes each suppression that hides it as used.
  bool hides(const Finding &finding);

  /// Drops what is hidden, adds a finding for each comment that hid nothing, and sets severities.
  void applyTo(FileReport &report);

  UsedOverrides usedOverrides;

private:
  /// One rule name or glob of one comment.
  struct Entry {
    const SuppressionComment *comment;
    llvm::StringRef glob;
    std::vector<const rules::Rule *> rules;
    std::string fault;
    bool isUsed = false;
  };
  using Tree = llvm::IntervalTree<std::uint32_t, std::size_t>;

  std::vector<Finding> unusedComments() const;

  const ResolvedSettings &settings;
  std::vector<SuppressionComment> comments;
  std::vector<Entry> entries;
  Tree::Allocator allocator;
  Tree entriesByLine{allocator};
};

/// The severity that the user wants the finding to have.
Severity severityFor(const Finding &finding, const ResolvedSettings &settings);

Finding unusedSuppression(std::string message, Position position, std::string subject);

/// True if the rules have run, but for one that is off by default and that only a glob brought in.
bool canJudgeSuppressionOf(llvm::ArrayRef<const rules::Rule *> hidden,
                           const ResolvedSettings &settings);

} // namespace tftidy
