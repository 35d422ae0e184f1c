#include "verify/Outcome.h"

#include <cmath>
#include <cstring>

namespace tftidy::backend {
namespace {

/// A complex number counts as two floats.
Tensor asReal(const Tensor &tensor) {
  if (tensor.dtype() != DType::C64 && tensor.dtype() != DType::C128)
    return tensor;
  return tensor.bitcast(tensor.dtype() == DType::C64 ? DType::F32 : DType::F64,
                        tensor.shape() + Shape{2});
}

/// The index of the first element that differs.
std::optional<std::int64_t> firstMismatch(const Tensor &first, const Tensor &second,
                                          Tolerance tolerance) {
  assert(first.dtype() == second.dtype() && first.shape() == second.shape());
  if (first.dtype() == DType::String) {
    std::int64_t index =
        std::ranges::mismatch(first.strings(), second.strings()).in1 - first.strings().begin();
    return index == first.count() ? std::nullopt : std::optional(index);
  }
  if (holdsObjects(first.dtype()) || first.bytes() == second.bytes())
    return std::nullopt;
  unsigned width = widthOf(first.dtype());
  bool isExact = tolerance.rtol == 0 && tolerance.atol == 0;
  const char *left = first.bytes().data();
  const char *right = second.bytes().data();
  for (std::int64_t index = 0, count = first.count(); index < count; ++index) {
    std::uint64_t bits[2] = {};
    std::memcpy(&bits[0], left + (index * width), width);
    std::memcpy(&bits[1], right + (index * width), width);
    if (bits[0] == bits[1])
      continue;
    if (!isFloat(first.dtype()))
      return index;
    double a = decodeNumber(first.dtype(), bits[0]);
    double b = decodeNumber(first.dtype(), bits[1]);
    bool isClose = !isExact && std::isfinite(a) &&
                   std::abs(a - b) <= tolerance.atol + (tolerance.rtol * std::abs(a));
    if (!isClose && !(std::isnan(a) && std::isnan(b)))
      return index;
  }
  return std::nullopt;
}

std::string formatLocation(const Shape &shape, std::int64_t index) {
  Shape place(shape.size());
  for (auto [coordinate, size] : llvm::zip(llvm::reverse(place), llvm::reverse(shape))) {
    coordinate = index % size;
    index /= size;
  }
  return shape.empty() ? "" : " at " + displayName(place);
}

} // namespace

std::string formatDifference(const Difference &difference) {
  return formatMessage("{0} is {1} in the original, and {2} in the fixed graph", difference.what,
                       difference.first, difference.second);
}

RunFailure failureOfStep(const ScenarioStep &step, const RunFailure &failure) {
  RunFailure whole(failure.kind, formatMessage("{0} failed: {1}", step.title, failure.message()));
  whole.isOverBudget = failure.isOverBudget;
  return whole;
}

bool hasNan(const Tensor &tensor) {
  Tensor real = asReal(tensor);
  if (real.dtype() != DType::F32)
    return isFloat(real.dtype()) &&
           llvm::any_of(real.numbers(), [](double x) { return std::isnan(x); });
  // This sees whole variables after every step, so it is written to vectorise.
  int found = 0;
  for (float x : llvm::ArrayRef(reinterpret_cast<const float *>(real.bytes().data()), real.count()))
    found |= std::isnan(x);
  return found != 0;
}

std::optional<Difference> compare(llvm::StringRef what, llvm::ArrayRef<Tensor> first,
                                  llvm::ArrayRef<Tensor> second, Tolerance tolerance) {
  auto sizeOf = [](llvm::ArrayRef<Tensor> all) {
    return all.empty()       ? "empty"
           : all.size() == 1 ? displayName(all.front())
                             : pluralize(all.size(), "tensor");
  };
  if (first.size() != second.size())
    return Difference{what.str(), sizeOf(first), sizeOf(second)};
  for (auto [a, b] : llvm::zip(first, second)) {
    if (a.dtype() != b.dtype() || a.shape() != b.shape())
      return Difference{what.str(), displayName(a), displayName(b)};
    if (std::optional<std::int64_t> index = firstMismatch(asReal(a), asReal(b), tolerance))
      return Difference{what.str() + formatLocation(asReal(a).shape(), *index),
                        spellElement(asReal(a), *index), spellElement(asReal(b), *index)};
  }
  return std::nullopt;
}

std::optional<std::pair<const Outcome::Event *, Difference>>
compareEvents(const Outcome &first, const Outcome &second, Tolerance tolerance) {
  llvm::DenseMap<std::pair<llvm::StringRef, std::uint64_t>, const Outcome::Event *> known;
  for (const Outcome::Event &event : first.events)
    known[{event.what, event.occasion}] = &event;
  for (const Outcome::Event &event : second.events)
    if (const Outcome::Event *other = known.lookup({event.what, event.occasion}))
      if (std::optional<Difference> difference =
              compare(event.what, other->values, event.values, tolerance))
        return std::pair(&event, std::move(*difference));
  return std::nullopt;
}

std::optional<Difference> compare(const ScenarioStep &step, const Outcome &first,
                                  const Outcome &second, Tolerance tolerance) {
  if (first.failure.has_value() != second.failure.has_value() ||
      (first.failure && first.failure->kind != second.failure->kind)) {
    auto endOf = [](const Outcome &outcome) {
      return outcome.failure ? "a failure (" + outcome.failure->message() + ")" : "success";
    };
    return Difference{"the outcome", endOf(first), endOf(second)};
  }
  if (first.failure)
    return std::nullopt;
  for (auto [name, a, b] : llvm::zip(step.fetches, first.fetches, second.fetches))
    if (std::optional<Difference> difference = compare(quote(name), a, b, tolerance))
      return difference;
  for (const std::string &name : namesNotCompared(*first.state, *second.state))
    if (auto a = first.state->contentsOf(name), b = second.state->contentsOf(name); a && b)
      if (std::optional<Difference> difference = compare(name, *a, *b, tolerance))
        return difference;
  auto event = compareEvents(first, second, tolerance);
  return event ? std::optional(std::move(event->second)) : std::nullopt;
}

} // namespace tftidy::backend
