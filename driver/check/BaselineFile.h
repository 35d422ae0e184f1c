#pragma once

#include "diagnostics/Baseline.h"
#include "driver/settings/SettingsResolver.h"
#include "formats/detect/ModelSearch.h"

namespace tftidy {

/// A baseline on disk. Its paths start at its own folder, so it works from any other.
class BaselineFile {
public:
  static llvm::Expected<BaselineFile> open(llvm::StringRef path, bool mayBeMissing);

  void hide(FileReport &report, const ResolvedSettings &settings) const;

  /// Stores the findings of `report`, and then hides them. What is known of the models that were
  /// not checked is kept, unless a newer form or export has taken their place. Other processes may
  /// update the same file at the same time.
  llvm::Error update(Report &report);

  /// As above, but also keeps the entries of the rules that did not run, and drops those of the
  /// models that are gone from the folders that were searched.
  llvm::Error update(Report &report, const SettingsResolver &resolver, const FoundModels &found);

private:
  std::string nameOf(const FileReport &report) const;
  llvm::Error store(Report &report, const SettingsResolver *resolver,
                    llvm::ArrayRef<std::string> searched);

  std::string path;
  std::string folder;
  Baseline baseline;
};

} // namespace tftidy
