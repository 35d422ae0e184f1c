#pragma once

#include "verify/ModelUnderTest.h"

namespace tftidy::backend {

struct Witness {
  std::string step;
  /// Its first value is with the first node ahead of the second.
  Difference difference;
};

/// Runs each trial that holds both nodes with either ahead of the other, until the results differ.
/// If they never do, it throws a failure that says why.
Witness findWitness(const LoadedModel &model, const TestPlan &plan, const Node &first,
                    const Node &second);

} // namespace tftidy::backend
