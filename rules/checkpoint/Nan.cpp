#include "analyzer/loading/Restores.h"
#include "analyzer/loading/StoredWeights.h"
#include "rules/Rule.h"

#include "llvm/ADT/StringSet.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  if (!context.assumptions.readsWeights)
    return;
  auto &stored = context.get<StoredWeights>();
  llvm::StringSet<> seen;
  for (const Restores::Restore &restore : context.get<Restores>().all())
    if (std::uint64_t nans = stored.scan(restore.key).nans;
        nans > 0 && seen.insert(restore.key).second)
      context
          .report(restore.place(), "the checkpoint has {0} in {1}", pluralize(nans, "NaN"),
                  quote(restore.key))
          .about(restore.key);
}

constexpr Rule checkpointNan{
    {.name = "checkpoint-nan",
     .severity = Severity::Warning,
     .summary = "A tensor that the model restores has NaNs.",
     .why = "The model loads, and what it computes from that tensor is NaN. It usually comes from "
            "a training run that diverged. This rule needs `--checksums`.",
     .remedy = "Export from an earlier checkpoint."},
    check,
};

} // namespace tftidy::rules
