#include "backend/verify/Corrections.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::backend {
namespace {

constexpr std::int64_t mostElements = 1 << 22;

class Corrector {
public:
  explicit Corrector(const Recipe &recipe) : recipe(recipe) {
    llvm::append_range(suspects, llvm::seq(recipe.inputs.size()));
  }

  /// Keeps the inputs from which `node` is reached. A node in a function may be reached by any.
  void suspectSourcesOf(const Node &node, bool isThroughIntegers) {
    llvm::DenseSet<const Value *> seen;
    llvm::SmallVector<const Node *> pending = {&node};
    while (!pending.empty())
      for (const Input &input : pending.pop_back_val()->inputs)
        if (!(isThroughIntegers && mlir::isa_and_present<mlir::FloatType>(input.value->dtype)) &&
            seen.insert(input.value).second)
          pending.push_back(input.value->node);
    std::vector<std::size_t> sources;
    llvm::copy_if(llvm::seq(recipe.inputs.size()), std::back_inserter(sources),
                  [&](std::size_t k) { return seen.contains(recipe.inputs[k].second.value); });
    if (!sources.empty() || node.body->kind == BodyKind::Graph)
      suspects = std::move(sources);
  }

  /// One recipe for each suspect that `change` changes, or else one with all of them changed.
  void forEach(llvm::function_ref<void(InputGuess &)> change) {
    for (std::size_t suspect : suspects)
      add(suspect, change);
  }
  void forAll(llvm::function_ref<void(InputGuess &)> change) { add(suspects, change); }

  void setRange(std::int64_t low, std::int64_t high) {
    forAll([&](InputGuess &guess) {
      if (isInteger(guess.dtype) && low < high)
        std::tie(guess.low, guess.high) = std::pair(low, high);
    });
  }

  void resize(std::int64_t size) {
    // Open axes are tried from the last, which is seldom the batch.
    for (int fromEnd = 1; fromEnd <= 3; ++fromEnd)
      forEach([&](InputGuess &guess) {
        int axis = guess.shape.rank() - fromEnd;
        if (guess.declared && axis > 0 && (*guess.declared)[axis] < 0)
          guess.shape[axis] = size;
      });
    for (bool isBatch : {false, true})
      forAll([&](InputGuess &guess) {
        for (int axis = 0; guess.declared && axis < guess.shape.rank(); ++axis)
          if ((*guess.declared)[axis] < 0 && (axis == 0) == isBatch)
            guess.shape[axis] = size;
      });
  }

  void reshape(const Shape &shape) {
    forEach([&](InputGuess &guess) {
      // An empty shape may be an old writer's unknown one.
      if (!guess.declared || guess.declared->empty())
        guess.shape = shape;
    });
  }

  std::vector<Recipe> recipes;

private:
  void add(llvm::ArrayRef<std::size_t> chosen, llvm::function_ref<void(InputGuess &)> change) {
    Recipe changed = recipe;
    for (std::size_t index : chosen)
      change(changed.inputs[index].second);
    auto isSame = [&](const Recipe &other) {
      return std::ranges::equal(changed.inputs, other.inputs, {}, keyOf, keyOf);
    };
    bool isSmall = llvm::all_of(chosen, [&](std::size_t index) {
      double elements = 1;
      for (std::int64_t size : changed.inputs[index].second.shape)
        elements *= static_cast<double>(size);
      return elements <= mostElements ||
             changed.inputs[index].second.shape == recipe.inputs[index].second.shape;
    });
    if (isSmall && !isSame(recipe) && llvm::none_of(recipes, isSame))
      recipes.push_back(std::move(changed));
  }

  static constexpr auto keyOf = [](const std::pair<std::string, InputGuess> &input) {
    const InputGuess &guess = input.second;
    return std::tie(guess.shape, guess.low, guess.high, guess.isSigned);
  };

  const Recipe &recipe;
  std::vector<std::size_t> suspects;
};

/// The sizes that the failing node had to do with, and some that images have.
llvm::SetVector<std::int64_t> sizesAtHand(const RunFailure &failure) {
  llvm::SetVector<std::int64_t> sizes;
  for (const Shape &shape : llvm::reverse(failure.shapesAtHand)) {
    std::int64_t product = 1;
    for (std::int64_t size : shape)
      if (size > 0 && size < mostElements) {
        sizes.insert(size);
        product = std::min(product * size, mostElements);
      }
    sizes.insert(product);
  }
  sizes.insert_range(std::array<std::int64_t, 3>{1, 32, 224});
  return sizes;
}

void correctRanges(Corrector &corrector, std::int64_t bound) {
  corrector.forAll([&](InputGuess &guess) {
    if (isInteger(guess.dtype) && guess.high > bound && bound > 0)
      std::tie(guess.low, guess.high) = std::pair(0, bound);
  });
  corrector.setRange(1, std::min(bound, openSize + 1));
}

void correctShapes(Corrector &corrector, const RunFailure &failure) {
  llvm::SetVector<std::int64_t> sizes = sizesAtHand(failure);
  corrector.reshape({openSize});
  for (std::int64_t size : sizes) {
    corrector.resize(size);
    corrector.reshape({openSize, size});
    corrector.reshape({size});
    corrector.reshape({openSize, openSize, size});
  }
  for (const Shape &shape : failure.shapesAtHand)
    if (llvm::all_of(shape, [](std::int64_t size) { return size >= 0; }))
      corrector.reshape(shape);
  corrector.reshape({openSize, openSize});
  // Lengths may have to fill an axis.
  for (std::int64_t size : sizes)
    corrector.forAll([&](InputGuess &guess) {
      if (isInteger(guess.dtype) && guess.shape.rank() <= 1 && size <= 1024)
        std::tie(guess.low, guess.high) = std::pair(1, size + 1);
    });
}

void narrowValues(Corrector &corrector) {
  corrector.forAll([](InputGuess &guess) { guess.isSigned &= !isFloat(guess.dtype); });
  corrector.setRange(0, 2);
  corrector.setRange(1, 2);
  corrector.setRange(0, 1);
}

} // namespace

std::vector<Recipe> correctionsFor(const Recipe &recipe, const std::optional<RunFailure> &failure) {
  Corrector corrector(recipe);
  if (failure && failure->node && failure->indexBound) {
    corrector.suspectSourcesOf(*failure->node, /*isThroughIntegers=*/true);
    correctRanges(corrector, *failure->indexBound);
    narrowValues(corrector);
  }
  if (failure && failure->node) {
    corrector.suspectSourcesOf(*failure->node, /*isThroughIntegers=*/false);
    correctShapes(corrector, *failure);
  }
  narrowValues(corrector);
  return std::move(corrector.recipes);
}

} // namespace tftidy::backend
