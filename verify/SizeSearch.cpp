#include "verify/SizeSearch.h"

#include "verify/InputMutations.h"

namespace tftidy::backend {
namespace {

using Result = InputSearch::Result;

constexpr std::int64_t largestSize = 2048;

/// How many more elements each example has than the failing reshape or product takes.
std::optional<std::int64_t> excessAt(const RunFailure &failure) {
  llvm::ArrayRef<Shape> shapes = failure.shapesAtHand;
  if (!failure.node || shapes.size() < 2 || shapes.front().rank() < 2)
    return std::nullopt;
  std::int64_t given = shapes.front().from(1).count();
  if (failure.node->role() == Role::Reshape && shapes.size() == 3 && !shapes[2].empty()) {
    double wanted = 1;
    for (std::int64_t size : shapes[2].from(1))
      wanted *= static_cast<double>(std::max<std::int64_t>(size, 0));
    if (wanted > 0 && wanted <= INT32_MAX)
      return given - static_cast<std::int64_t>(wanted);
  } else if (std::optional<bool> isTransposed = failure.node->boolAttribute("transpose_b");
             isTransposed && shapes[1].rank() == 2) {
    return given - shapes[1][*isTransposed ? 1 : 0];
  }
  return std::nullopt;
}

class Search {
public:
  Search(const Result &stuck, llvm::function_ref<Result(InputSpec)> tryOut)
      : stuck(stuck), node(*stuck.failure->node), tryOut(tryOut) {}

  /// Varies the width, and the height with it unless that is given.
  void bisect(std::optional<std::int64_t> height) {
    std::int64_t low = 0;
    std::int64_t high = 1;
    while (high <= largestSize && isTooSmall(height.value_or(high), high))
      low = std::exchange(high, 2 * high);
    while (!found && high <= largestSize && high - low > 1) {
      std::int64_t middle = (low + high) / 2;
      (isTooSmall(height.value_or(middle), middle) ? low : high) = middle;
    }
  }

  std::optional<Result> found;
  /// The first height at which the step came as far as the node.
  std::optional<std::int64_t> leastHeight;

private:
  bool isTooSmall(std::int64_t height, std::int64_t width) {
    std::optional<InputSpec> spec = withImageSize(stuck.recipe, node, height, width);
    if (!spec) // Unchanged from the size that failed, or too large to try.
      return width < largestSize / 8 && excessAt(*stuck.failure) < 0;
    Result result = tryOut(std::move(*spec));
    if (result.failure && result.failure->node == &node) {
      std::optional<std::int64_t> excess = excessAt(*result.failure);
      // An empty feature map is too small to build on.
      if (!leastHeight && excess && result.failure->shapesAtHand.front().count() > 0)
        leastHeight = height;
      return excess < 0;
    }
    // A window that does not fit fails sooner, and an empty tensor fits any reshape.
    if ((result.failure && !result.isOverBudget() && result.progress <= stuck.progress) ||
        result.hasEmptied)
      return true;
    found = std::move(result);
    return false;
  }

  const Result &stuck;
  const Node &node;
  llvm::function_ref<Result(InputSpec)> tryOut;
};

/// An empty feature map fits any reshape, so the step fails later, at a node that tells nothing.
std::optional<Result> growUntilNotEmpty(const Result &stuck,
                                        llvm::function_ref<Result(InputSpec)> tryOut) {
  for (std::int64_t size = 8; size <= largestSize / 4; size *= 2)
    if (std::optional<InputSpec> spec =
            withImageSize(stuck.recipe, *stuck.failure->node, size, size))
      if (Result result = tryOut(std::move(*spec));
          !result.hasEmptied &&
          (!result.failure || excessAt(*result.failure) || result.progress >= stuck.progress))
        return result;
  return std::nullopt;
}

} // namespace

std::optional<Result> searchImageSize(const Result &stuck,
                                      llvm::function_ref<Result(InputSpec)> tryOut) {
  if (!stuck.failure || !stuck.failure->node)
    return std::nullopt;
  if (!excessAt(*stuck.failure))
    return stuck.hasEmptied ? growUntilNotEmpty(stuck, tryOut) : std::nullopt;
  Search search(stuck, tryOut);
  search.bisect(std::nullopt);
  // The images are not square.
  if (!search.found && search.leastHeight)
    search.bisect(search.leastHeight);
  return std::move(search.found);
}

} // namespace tftidy::backend
