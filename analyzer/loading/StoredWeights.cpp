#include "analyzer/loading/StoredWeights.h"

#include "formats/ReadError.h"
#include "formats/checkpoint/FindCheckpoint.h"
#include "model/MetaGraph.h"

namespace tftidy {

StoredWeights::StoredWeights(Analyses &analyses)
    : prefix(analyses.assumptions.checkpoint), readsWeights(analyses.assumptions.readsWeights) {
  if (prefix.empty())
    prefix = analyses.model().checkpointPrefix();
  if (prefix.empty() || !analyses.graph.traits.namesAreKeys)
    return;
  if (!isCheckpointPrefix(prefix)) {
    state = analyses.graph.traits.isLoadedAsAWhole ? State::Missing : State::Elsewhere;
    return;
  }
  state = State::Open;
  llvm::handleAllErrors(model::Weights::open(prefix, readsWeights).moveInto(weights),
                        [&](const ReadError &error) {
                          state = error.isOtherKind ? State::Unsupported : State::Damaged;
                          cause = error.cause;
                        });
}

const StoredWeights::Scan &StoredWeights::scan(llvm::StringRef key) {
  auto [entry, isNew] = scans.try_emplace(key.str());
  Scan &result = entry->second;
  if (!isNew || !weights || !weights->find(key))
    return result;
  result.fault = llvm::toString(weights->checkStored(key));
  if (result.fault.empty() && readsWeights)
    result.fault = llvm::toString(weights->countNans(key).moveInto(result.nans));
  return result;
}

} // namespace tftidy
