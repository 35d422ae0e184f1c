#pragma once

#include "backend/lowering/Scalar.h"

#include <array>
#include <utility>

namespace tftidy::backend {

/// What a kernel computes at each point: a lambda with no captures, from `Scalar`s to one `Scalar`
/// or an array of them. It is given an element of each input and then, if it has parameters left,
/// the present element of each output. It runs once, when the kernel is compiled.
class Formula {
public:
  using Results = llvm::SmallVector<Scalar, 4>;

  template <typename Lambda>
    requires std::is_empty_v<Lambda>
  Formula(Lambda) : arity(arityOf(&Lambda::operator())), evaluate(&call<Lambda>) {}

  /// Gives its one input, converted to the dtype of the output.
  static Formula identity();

  unsigned arity;
  /// Its address tells one formula from another.
  Results (*evaluate)(llvm::ArrayRef<Scalar> arguments);

private:
  template <typename Result, typename Lambda, typename... Parameters>
  static constexpr unsigned arityOf(Result (Lambda::*)(Parameters...) const) {
    return sizeof...(Parameters);
  }

  template <typename Lambda>
  static Results call(llvm::ArrayRef<Scalar> arguments) {
    auto results = [&]<std::size_t... K>(std::index_sequence<K...>) {
      return Lambda()(arguments[K]...);
    }(std::make_index_sequence<arityOf(&Lambda::operator())>());
    if constexpr (std::is_same_v<decltype(results), Scalar>)
      return {results};
    else
      return Results(results.begin(), results.end());
  }
};

inline Formula Formula::identity() {
  return [](Scalar x) { return x; };
}

/// How terms combine. A device may combine them in any order that depends on the sizes alone.
/// On booleans, `Max` is "any" and `Min` is "all".
enum class Reducer : std::uint8_t { None, Sum, Product, Max, Min };

Scalar combine(Reducer reducer, Scalar total, Scalar term);
/// What combines with any term to give that term.
double neutralOf(Reducer reducer, DType dtype);

} // namespace tftidy::backend
