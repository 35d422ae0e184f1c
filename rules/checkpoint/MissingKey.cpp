#include "analyzer/loading/Restores.h"
#include "analyzer/loading/StoredWeights.h"
#include "model/ObjectGraph.h"
#include "rules/Rule.h"
#include "support/Suggest.h"

#include "llvm/ADT/StringSet.h"

namespace tftidy::rules {

/// The same key under another scope, or with a slip of spelling.
static std::optional<llvm::StringRef> nearestKey(llvm::StringRef key,
                                                 llvm::ArrayRef<llvm::StringRef> unused) {
  auto isScoped = [](llvm::StringRef longer, llvm::StringRef shorter) {
    return longer.consume_back(shorter) && longer.ends_with("/");
  };
  for (llvm::StringRef other : unused)
    if (isScoped(other, key) || isScoped(key, other))
      return other;
  return nearestName(key, unused, typoLimit(key));
}

/// Python does without the checkpoint's object graph if there is nothing to restore.
static bool isOptional(const Restores::Restore &restore, RuleContext &context) {
  return restore.key == model::ObjectGraph::checkpointKey &&
         !restore.reader->has(Trait::Restores) && context.get<Restores>().all().size() == 1;
}

static void check(RuleContext &context) {
  llvm::ArrayRef<Restores::Restore> restores = context.get<Restores>().all();
  if (restores.empty())
    return;
  const StoredWeights &stored = context.get<StoredWeights>();
  if (!stored.weights)
    return;
  llvm::StringSet<> wanted;
  std::vector<const Restores::Restore *> missing;
  for (const Restores::Restore &restore : restores)
    if (wanted.insert(restore.key).second && !stored.weights->find(restore.key) &&
        !isOptional(restore, context))
      missing.push_back(&restore);
  std::vector<llvm::StringRef> unused;
  if (!missing.empty())
    for (const std::string &key : llvm::make_first_range(stored.weights->tensors()))
      if (!wanted.contains(key))
        unused.emplace_back(key);

  constexpr std::size_t mostSuggestions = 20;
  for (auto [index, restore] : llvm::enumerate(missing))
    context
        .report(restore->place(), "the checkpoint at {0} lacks the key {1}{2}",
                quote(stored.prefix), quote(restore->key),
                index < mostSuggestions ? didYouMean(nearestKey(restore->key, unused)) : "")
        .about(restore->key)
        .noteOnce(*restore->reader, "{0} restores it", *restore->reader);
}

constexpr Rule checkpointMissingKey{
    {.name = "checkpoint-missing-key",
     .severity = Severity::Error,
     .summary = "The saver restores a key that the checkpoint does not have.",
     .why = "Restoring fails in every loader. The checkpoint is usually from before a variable was "
            "added or renamed, or from another scope. The message suggests a key that nothing "
            "restores, if one is near.",
     .remedy = "Use the checkpoint that was saved with this graph, or rename the key in it."},
    check,
};

} // namespace tftidy::rules
