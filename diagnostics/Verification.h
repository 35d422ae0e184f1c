// What came of running two graphs side by side, as plain data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tftidy {

struct Verification {
  enum class Verdict : std::uint8_t {
    Equal,
    Different,
    Inconclusive, ///< No difference was seen, but something that could show one was not compared.
  };

  /// The runs of one step that ended in the same way.
  struct Step {
    enum class Status : std::uint8_t { Compared, FailedAlike, Skipped };

    std::string title;
    Status status;
    std::string detail; ///< Why it was not compared.
    std::size_t runs;
  };

  struct Coverage {
    std::size_t total = 0;
    std::vector<std::string> missed; ///< The names of those that no compared step reached.
  };

  std::string original;
  std::string fixed;
  std::string device;
  double rtol = 0;
  double atol = 0;

  Verdict verdict = Verdict::Inconclusive;
  /// What differs, or why nothing can be said.
  std::string reason;
  /// The first node at which the two runs part, and how; empty if that is unknown.
  std::string firstNode;
  std::string firstDifference;

  std::vector<Step> steps;
  std::size_t valueCount = 0; ///< The tensors that were compared and were equal.
  Coverage variables;
  Coverage rewrittenNodes;
  /// What else limits the evidence, and where the ops ran.
  std::vector<std::string> notes;
  /// True if it is inconclusive, and a proof answers for what was not compared.
  bool restsOnProof = false;
};

} // namespace tftidy
