// Probabilities that are held as their logarithms.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace tftidy::backend {

constexpr double impossible = -std::numeric_limits<double>::infinity();

inline double logSum(double a, double b) {
  auto [low, high] = std::minmax(a, b);
  return low == impossible ? high : high + std::log1p(std::exp(low - high));
}

} // namespace tftidy::backend
