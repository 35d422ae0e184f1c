// What came of trying to prove that two models mean the same, as plain data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tftidy {

struct Proof {
  enum class Result : std::uint8_t {
    Proved,
    NotProved,
    Refuted, ///< Some op is sure to see another version of a variable than it did.
  };

  /// The first thing that could not be matched.
  struct Gap {
    std::string step;    ///< One that it is part of; empty if it is about the whole model.
    std::string subject; ///< A value, a variable, or something that the model declares.
    std::string reason;
    /// What each model computes there.
    std::string inOriginal;
    std::string inFixed;
  };

  std::string original;
  std::string fixed;

  Result result = Result::NotProved;
  Gap gap;

  std::size_t stepCount = 0;
  std::size_t opCount = 0;       ///< The ops of the original that were matched.
  std::size_t variableCount = 0; ///< The ref variables that have become resources.
  std::vector<std::string> assumptions;
  /// True if the original was taken as it is after the fixes that are no migrations.
  bool isAfterOtherFixes = false;

  bool holds() const { return result == Result::Proved; }
};

} // namespace tftidy
