#include "verify/Climbing.h"

#include "verify/InputMutations.h"
#include "verify/SizeSearch.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace tftidy::backend {
namespace {

using Result = InputSearch::Result;

/// Any step gets the first number of mutations. A cheap one gets more, up to the second.
constexpr int fewestTries = 60;
constexpr int mostTries = 1000;
/// What counts as cheap: all tries together, in elements. Starting an op counts as a thousand.
constexpr std::uint64_t mostCost = 300'000'000;
constexpr std::uint64_t costOfOp = 1000;

/// True if other inputs cannot help, or are not needed.
bool isFinal(const Result &result) {
  return result.failure ? result.failure->kind != RunFailure::Kind::Graph : !result.givesNans;
}

class Climber {
public:
  explicit Climber(llvm::function_ref<Result(InputSpec)> run) : run(run) {}

  Result climb(InputSpec first) {
    best = tryOut(std::move(first));
    isNewReason(best);
    isNewPlace(best);
    path.push_back({best});
    while (!isFinal(best) && !path.empty() &&
           (tries < fewestTries || (tries < mostTries && cost < mostCost))) {
      Place &place = path.back();
      if (!place.mutations)
        arriveAt(place);
      else if (!place.mutations->empty())
        mutate(place);
      else if (place.result.failure)
        path.pop_back();
      else // It runs, and only gives NaNs, which other sizes would not cure.
        break;
    }
    return std::move(best);
  }

private:
  struct Place {
    Result result;
    /// Those that are left, the next one last. Nothing before the first visit.
    std::optional<std::vector<InputSpec>> mutations = {};
  };

  Result tryOut(InputSpec spec) {
    Result result = run(std::move(spec));
    cost += result.elementCount + (costOfOp * result.opCount);
    return result;
  }

  void arriveAt(Place &place) {
    place.mutations = mutationsFor(place.result.recipe, place.result.failure);
    std::ranges::reverse(*place.mutations);
    if (std::optional<Result> resized = searchImageSize(
            place.result, [&](InputSpec spec) { return tryOut(std::move(spec)); })) {
      // With empty tensors, a step runs past what would stop it.
      if (best.hasEmptied)
        best = *resized;
      advanceTo(std::move(*resized));
    }
  }

  void mutate(Place &place) {
    ++tries;
    Result result = tryOut(std::move(place.mutations->back()));
    place.mutations->pop_back();
    const Result &from = place.result;
    // Images that are too small leave nothing to compare.
    if (result.hasEmptied && !from.hasEmptied && !result.failure)
      return;
    if (result.isOverBudget() || result.isGood() ||
        (from.failure && (!result.failure || result.progress > from.progress)))
      advanceTo(std::move(result));
    else if (from.failure && !isFinal(result) && result.progress == from.progress &&
             isNewReason(result) && isNewPlace(result))
      path.insert(path.end() - 1, {std::move(result)});
  }

  void advanceTo(Result result) {
    if (!result.failure || result.isOverBudget() || result.progress > best.progress)
      best = result;
    isNewReason(result);
    if (isNewPlace(result) && !isFinal(result))
      path.push_back({std::move(result)});
  }

  /// These record the failure: one as it is, and the other without its numbers.
  bool isNewPlace(const Result &result) {
    return !result.failure || places.emplace(result.failure->node, result.failure->cause).second;
  }
  bool isNewReason(const Result &result) {
    if (!result.failure)
      return true;
    std::string words = result.failure->cause;
    llvm::erase_if(words, std::not_fn(llvm::isAlpha));
    return reasons.emplace(result.failure->node, std::move(words)).second;
  }

  llvm::function_ref<Result(InputSpec)> run;
  Result best;
  std::vector<Place> path;
  std::set<std::pair<const Node *, std::string>> places;
  std::set<std::pair<const Node *, std::string>> reasons;
  int tries = 0;
  std::uint64_t cost = 0;
};

} // namespace

Result climb(InputSpec first, llvm::function_ref<Result(InputSpec)> tryOut) {
  return Climber(tryOut).climb(std::move(first));
}

} // namespace tftidy::backend
