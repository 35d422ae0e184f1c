#include "verify/InputMutations.h"

#include "backend/tensor/Arrays.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::backend {
namespace {

constexpr std::int64_t mostElements = 1 << 22;
constexpr std::int64_t smallImageSize = 32;

class Mutator {
public:
  explicit Mutator(const InputSpec &spec) : spec(spec) {
    llvm::append_range(suspects, llvm::seq(spec.inputs.size()));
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
    llvm::copy_if(llvm::seq(spec.inputs.size()), std::back_inserter(sources),
                  [&](std::size_t k) { return seen.contains(spec.inputs[k].second.value); });
    if (!sources.empty() || node.body->kind == BodyKind::Graph)
      suspects = std::move(sources);
  }

  /// One spec for each suspect that `change` changes, or else one with all of them changed.
  void forEach(llvm::function_ref<void(InputGuess &)> change) {
    for (std::size_t suspect : suspects)
      add(suspect, change);
  }
  void forAll(llvm::function_ref<void(InputGuess &)> change) { add(suspects, change); }
  /// The inputs of a step are most often one batch, so its size changes in all of them together.
  void forEveryInput(llvm::function_ref<void(InputGuess &)> change) {
    add(llvm::to_vector(llvm::seq(spec.inputs.size())), change);
  }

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
        if (guess.declared && axis > 0 && guess.isOpen(axis))
          guess.shape[axis] = size;
      });
    for (bool isBatch : {false, true}) {
      auto change = [&](InputGuess &guess) {
        for (int axis = 0; axis < (guess.declared ? guess.shape.rank() : 1); ++axis)
          if (guess.isOpen(axis) && (axis == 0) == isBatch)
            guess.shape[axis] = size;
      };
      if (isBatch)
        forEveryInput(change);
      forAll(change);
    }
  }

  /// For each open axis of each suspect in turn: a size that is `given` further on is to be
  /// `wanted`, and is the axis times something, or else plus something.
  void stretch(std::int64_t given, std::int64_t wanted) {
    constexpr int mostAxes = 5;
    for (bool isFactor : {true, false})
      for (int axis = 0; axis < mostAxes; ++axis)
        forEach([&](InputGuess &guess) {
          if (!guess.isOpen(axis))
            return;
          std::int64_t &size = guess.shape[axis];
          if (isFactor ? size > 0 && given % size == 0 && size * wanted % given == 0
                       : size + wanted > given)
            size = isFactor ? size * wanted / given : size + wanted - given;
        });
  }

  void scaleBatch(std::int64_t factor) {
    auto scale = [&](InputGuess &guess) {
      if (guess.isOpen(0))
        guess.shape[0] *= factor;
    };
    forEveryInput(scale);
    forAll(scale);
  }

  /// Draws the elements of each suspect that has no vocabulary yet from `keys`.
  void useVocabulary(const Tensor &keys, bool triesUnknownKeys) {
    forAll([&](InputGuess &guess) {
      if (guess.dtype == keys.dtype() && !guess.vocabulary && !guess.fixedValue)
        std::tie(guess.vocabulary, guess.triesUnknownKeys) = std::pair(keys, triesUnknownKeys);
    });
  }

  /// Gives `size` to each open axis after the batch, or `firstSize` to the first of several.
  void resizeImages(std::int64_t firstSize, std::int64_t size) {
    forAll([&](InputGuess &guess) {
      // With no stated rank, the last axis is the channels, which an earlier mutation has found.
      bool hasRank = guess.declared && !guess.declared->empty();
      int end = guess.shape.rank() - (hasRank || guess.shape.rank() < 3 ? 0 : 1);
      llvm::SmallVector<int> axes;
      llvm::copy_if(llvm::seq(1, std::max(end, 1)), std::back_inserter(axes),
                    [&](int axis) { return guess.isOpen(axis); });
      if (axes.size() > 2 && axes.back() == guess.shape.rank() - 1)
        axes.pop_back();
      for (int axis : axes)
        guess.shape[axis] = axes.size() > 1 && axis == axes.front() ? firstSize : size;
    });
  }

  void reshape(const Shape &shape) {
    forEach([&](InputGuess &guess) {
      // An empty shape may be an old writer's unknown one.
      if ((!guess.declared || guess.declared->empty()) && !guess.isGiven)
        std::tie(guess.shape, guess.fixedValue) = std::pair(shape, Tensor());
    });
  }

  std::optional<InputSpec> onlyRecipe() {
    return specs.empty() ? std::nullopt : std::optional(std::move(specs.front()));
  }

  std::vector<InputSpec> specs;

private:
  void add(llvm::ArrayRef<std::size_t> chosen, llvm::function_ref<void(InputGuess &)> change) {
    InputSpec changed = spec;
    for (std::size_t index : chosen)
      change(changed.inputs[index].second);
    auto isSame = [&](const InputSpec &other) {
      return std::ranges::equal(changed.inputs, other.inputs, {}, keyOf, keyOf);
    };
    bool isSmall = llvm::all_of(chosen, [&](std::size_t index) {
      double elements = 1;
      for (std::int64_t size : changed.inputs[index].second.shape)
        elements *= static_cast<double>(size);
      return elements <= mostElements ||
             changed.inputs[index].second.shape == spec.inputs[index].second.shape;
    });
    if (isSmall && !isSame(spec) && llvm::none_of(specs, isSame))
      specs.push_back(std::move(changed));
  }

  static constexpr auto keyOf = [](const std::pair<std::string, InputGuess> &input) {
    const InputGuess &guess = input.second;
    return std::tuple(guess.shape, guess.low, guess.high, guess.isSigned,
                      static_cast<bool>(guess.vocabulary));
  };

  const InputSpec &spec;
  std::vector<std::size_t> suspects;
};

/// Candidate sizes: those that the failing node states or is given, and common sizes of images.
llvm::SetVector<std::int64_t> sizesAtHand(const RunFailure &failure) {
  llvm::SetVector<std::int64_t> sizes;
  // An axis that is split or unstacked needs a place for each output.
  if (failure.node->is(ops::Split, ops::Unpack) && !failure.node->outputs.empty())
    sizes.insert(std::ssize(failure.node->outputs));
  std::vector<Shape> shapes = failure.shapesAtHand;
  if (failure.node->is(ops::EnsureShape))
    shapes.push_back(decodeShape(failure.node->attribute("shape")).value_or(Shape()));
  for (const Shape &shape : llvm::reverse(shapes)) {
    std::int64_t product = 1;
    for (std::int64_t size : shape)
      if (size > 0 && size < mostElements) {
        sizes.insert(size);
        product = std::min(product * size, mostElements);
      }
    sizes.insert(product);
  }
  sizes.insert_range(std::array<std::int64_t, 3>{1, smallImageSize, 224});
  return sizes;
}

/// The sizes in which the first two operands differ, on axes that may belong together.
llvm::SetVector<std::pair<std::int64_t, std::int64_t>> mismatchesIn(const RunFailure &failure) {
  llvm::SetVector<std::pair<std::int64_t, std::int64_t>> pairs;
  auto add = [&](auto &&sizes) {
    for (auto [a, b] : sizes)
      if (a != b && std::min(a, b) > 0 && std::max(a, b) < mostElements)
        pairs.insert({a, b});
  };
  if (llvm::ArrayRef<Shape> shapes = failure.shapesAtHand; shapes.size() >= 2) {
    add(llvm::zip(shapes[0], shapes[1]));
    add(llvm::zip(llvm::reverse(shapes[0]), llvm::reverse(shapes[1])));
  }
  return pairs;
}

void correctRanges(Mutator &mutator, std::int64_t bound) {
  mutator.forAll([&](InputGuess &guess) {
    if (isInteger(guess.dtype) && guess.high > bound && bound > 0)
      std::tie(guess.low, guess.high) = std::pair(0, bound);
  });
  mutator.setRange(1, std::min(bound, openSize + 1));
}

void correctShapes(Mutator &mutator, const RunFailure &failure) {
  llvm::SetVector<std::int64_t> sizes = sizesAtHand(failure);
  // A split, as over towers, takes a multiple of its parts.
  if (failure.node->outputs.size() > 1)
    mutator.scaleBatch(std::ssize(failure.node->outputs));
  // A convolution's filter tells the rank and the channels of its images.
  if (llvm::ArrayRef<Shape> shapes = failure.shapesAtHand;
      shapes.size() == 2 && shapes[1].rank() > 3) {
    Shape images(shapes[1].rank(), smallImageSize);
    bool isChannelsFirst = failure.node->stringAttribute("data_format").starts_with("NC");
    images.front() = openSize;
    (isChannelsFirst ? images[1] : images.back()) = shapes[1][shapes[1].rank() - 2];
    mutator.reshape(images);
  }
  mutator.reshape({openSize});
  for (std::int64_t size : sizes) {
    mutator.resize(size);
    mutator.reshape({openSize, size});
    mutator.reshape({size});
    mutator.reshape({openSize, openSize, size});
  }
  for (const Shape &shape : failure.shapesAtHand)
    if (llvm::all_of(shape, [](std::int64_t size) { return size >= 0; }))
      mutator.reshape(shape);
  mutator.reshape({openSize, openSize});
  mutator.scaleBatch(2);
  // Lengths may have to fill an axis.
  for (std::int64_t size : sizes)
    mutator.forAll([&](InputGuess &guess) {
      if (isInteger(guess.dtype) && guess.shape.rank() <= 1 && size <= 1024)
        std::tie(guess.low, guess.high) = std::pair(1, size + 1);
    });
  for (auto [first, second] : mismatchesIn(failure)) {
    mutator.stretch(first, second);
    mutator.stretch(second, first);
  }
}

void narrowValues(Mutator &mutator) {
  mutator.forAll([](InputGuess &guess) { guess.isSigned &= !isFloat(guess.dtype); });
  mutator.setRange(0, 2);
  mutator.setRange(1, 2);
  mutator.setRange(0, 1);
}

} // namespace

std::vector<InputSpec> mutationsFor(const InputSpec &spec,
                                    const std::optional<RunFailure> &failure) {
  Mutator mutator(spec);
  if (failure && failure->node && failure->indexBound) {
    mutator.suspectSourcesOf(*failure->node, /*isThroughIntegers=*/true);
    correctRanges(mutator, *failure->indexBound);
    narrowValues(mutator);
  }
  if (failure && failure->node) {
    mutator.suspectSourcesOf(*failure->node, /*isThroughIntegers=*/false);
    correctShapes(mutator, *failure);
  }
  narrowValues(mutator);
  return std::move(mutator.specs);
}

std::optional<InputSpec> withVocabulary(const InputSpec &spec, const Node &lookup,
                                        const Tensor &keys, bool triesUnknownKeys) {
  Mutator mutator(spec);
  mutator.suspectSourcesOf(lookup, /*isThroughIntegers=*/true);
  mutator.useVocabulary(keys, triesUnknownKeys);
  return mutator.onlyRecipe();
}

std::optional<InputSpec> withImageSize(const InputSpec &spec, const Node &user, std::int64_t height,
                                       std::int64_t width) {
  Mutator mutator(spec);
  mutator.suspectSourcesOf(user, /*isThroughIntegers=*/false);
  mutator.resizeImages(height, width);
  return mutator.onlyRecipe();
}

} // namespace tftidy::backend
