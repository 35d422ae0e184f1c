#pragma once

#include "driver/settings/CheckOptions.h"
#include "driver/settings/ResolvedSettings.h"
#include "formats/detect/ModelSearch.h"

#include "llvm/ADT/StringMap.h"

namespace tftidy {

/// Lays the configuration, its overrides and the flags over each other. It points into the options,
/// and the settings that it gives point into it.
class SettingsResolver {
public:
  /// An error means that the options are wrong.
  static llvm::Expected<SettingsResolver> make(const CheckOptions &options);

  ResolvedSettings settingsFor(llvm::StringRef path) const;
  const SearchOptions &search() const { return searchOptions; }

private:
  struct Layer {
    const Settings *settings;
    const Override *source = nullptr;
    std::optional<PathPatterns> paths;
  };

  llvm::Error load(const Settings &settings);
  Severities resolve(llvm::ArrayRef<SeverityChange> changes) const;

  std::vector<const rules::Rule *> knownRules;
  std::unique_ptr<Settings> flags;
  std::vector<Layer> layers;
  llvm::StringMap<CustomOps> opLibraries;
  SearchOptions searchOptions;
  std::string checkpoint; ///< The prefix of the one that the user names, or empty.
  bool readsWeights = false;
};

} // namespace tftidy
