#pragma once

#include "diagnostics/Baseline.h"
#include "driver/Criteria.h"

namespace tftidy {

/// A baseline on disk. Its paths start at its own folder, so it works from any other.
class BaselineFile {
public:
  static llvm::Expected<BaselineFile> open(llvm::StringRef path, bool mayBeMissing);

  void hide(FileReport &report, const Criteria &criteria) const;

  /// Stores the findings of `report`, and then hides them. What is known of the models that were
  /// not checked is kept, as long as they exist.
  llvm::Error update(Report &report);

private:
  std::string nameOf(const FileReport &report) const;

  std::string path;
  std::string folder;
  Baseline baseline;
};

} // namespace tftidy
