#include "backend/lowering/Formula.h"

#include <limits>

namespace tftidy::backend {

Scalar combine(Reducer reducer, Scalar total, Scalar term) {
  switch (reducer) {
  case Reducer::None:
    return term;
  case Reducer::Sum:
    return (total + term).reassociable();
  case Reducer::Product:
    return total * term;
  case Reducer::Max:
    return max(total, term);
  case Reducer::Min:
    return min(total, term);
  }
  llvm_unreachable("unknown reducer");
}

double neutralOf(Reducer reducer, DType dtype) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (reducer == Reducer::Max)
    return dtype == DType::Bool ? 0 : -infinity;
  if (reducer == Reducer::Min)
    return infinity;
  return reducer == Reducer::Product ? 1 : 0;
}

} // namespace tftidy::backend
