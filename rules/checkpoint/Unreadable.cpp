#include "analyzer/loading/Restores.h"
#include "analyzer/loading/StoredWeights.h"
#include "rules/Rule.h"

#include "llvm/ADT/StringSet.h"

namespace tftidy::rules {

using State = StoredWeights::State;

static void checkShards(RuleContext &context, StoredWeights &stored) {
  // Corruption may reach every tensor, and is one fault.
  constexpr std::size_t mostFaults = 3;
  llvm::StringSet<> faults;
  for (const Restores::Restore &restore : context.get<Restores>().all()) {
    if (!stored.weights || !stored.weights->find(restore.key) || faults.size() == mostFaults)
      continue;
    if (const std::string &fault = stored.scan(restore.key).fault;
        !fault.empty() && faults.insert(fault).second)
      context.report(*restore.reader, "the checkpoint cannot be restored: {0}", fault)
          .about(restore.key);
  }
}

static void check(RuleContext &context) {
  const Restores &restores = context.get<Restores>();
  if (const Node *reader = restores.opaqueReader();
      reader && context.get<StoredWeights>().state == State::Open)
    context
        .report(*reader, "the keys that {0} restores are computed, and were not checked", *reader)
        .lowerTo(Severity::Note);
  if (restores.all().empty()) {
    if (!context.assumptions.checkpoint.empty() && !restores.opaqueReader())
      context.report(ModelLocation(), "the model has no saver, so --checkpoint was not checked")
          .lowerTo(Severity::Note);
    return;
  }

  auto &stored = context.get<StoredWeights>();
  const Node &reader = *restores.all().front().reader;
  if (stored.state == State::Missing)
    context.report(reader,
                   "the weights are missing: there is no checkpoint at {0}; copy the 'variables' "
                   "folder too. Python refuses the model, and a server loads it with no weights",
                   quote(stored.prefix));
  else if (stored.state == State::Damaged)
    context.report(reader, "the checkpoint cannot be restored: {0}", stored.cause);
  else if (stored.state == State::Unsupported)
    context.report(reader, "the checkpoint was not checked: {0}", stored.cause)
        .lowerTo(Severity::Note);
  checkShards(context, stored);
}

constexpr Rule checkpointUnreadable{
    {.name = "checkpoint-unreadable",
     .severity = Severity::Error,
     .summary = "A file of the checkpoint is missing, cut short, damaged or a Git LFS pointer.",
     .why =
         "Each loader refuses such a model, except that the C++ loader, which servers use, takes "
         "one with no checkpoint at all and then fails on each request. Only the index and the "
         "sizes of the shards are read, unless `--checksums` is given. A meta graph with no "
         "checkpoint beside it is no fault. What could not be checked gets a note.",
     .remedy = "Copy the whole folder again, or run `git lfs pull`."},
    check,
};

} // namespace tftidy::rules
