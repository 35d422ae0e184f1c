#pragma once

#include "diagnostics/Finding.h"
#include "diagnostics/Inspection.h"

namespace tftidy {

/// What `export` made, as plain data.
struct ExportReport {
  enum class Evidence : std::uint8_t {
    None,
    Proof,     ///< Nodes were only removed, and the migration is proved.
    Runs,      ///< Each signature gave the original's values.
    Different, ///< One did not, and nothing was written.
  };

  std::string source;
  std::string output;
  bool isFrozen = false;
  bool isWritten = false;

  /// Why the job could not be done, if so; and lines that may help with that.
  std::string failure;
  std::vector<std::string> hints;

  std::size_t nodesBefore = 0;
  std::size_t nodesAfter = 0;
  std::size_t variables = 0; ///< Those that stay, or were frozen.
  std::size_t conds = 0;
  std::size_t loops = 0;
  std::size_t tensorArrays = 0;
  std::vector<SignatureSummary> signatures;
  /// What could not be converted, and what else the owner should know.
  std::vector<std::string> notes;

  Evidence evidence = Evidence::None;
  /// What was compared, how it differed, or why nothing could be.
  std::string comparison;
  /// The findings in the result. With an error, nothing was written.
  Report findings;
};

} // namespace tftidy
