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
    std::shared_ptr<const NodePatterns> nodes = nullptr;
  };

  void indexLayers();
  /// The indices of the layers that may be for a file, in order.
  std::vector<std::size_t> layersFor(llvm::StringRef absolute) const;
  llvm::Error load(const Settings &settings);
  Severities resolve(llvm::ArrayRef<SeverityChange> changes) const;

  std::vector<const rules::Rule *> knownRules;
  std::unique_ptr<Settings> flags;
  std::vector<Layer> layers;
  /// A store may have an override for each model, so they are looked up by their anchors.
  llvm::StringMap<std::vector<std::size_t>> layersByPath;
  std::vector<std::size_t> otherLayers;
  std::string root; ///< Where those paths start.
  llvm::StringMap<CustomOps> opLibraries;
  SearchOptions searchOptions;
  std::string checkpoint; ///< The prefix of the one that the user names, or empty.
  bool readsWeights = false;
};

} // namespace tftidy
