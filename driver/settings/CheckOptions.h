#pragma once

#include "driver/settings/Configuration.h"
#include "driver/settings/RuleCatalog.h"
#include "driver/settings/RunSettings.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tftidy {

struct CheckOptions {
  ExtraRules extraRules;
  Configuration configuration;

  // Each of these that is set wins over the configuration.
  std::vector<std::string> select; ///< Globs of rule names.
  std::vector<std::string> ignore;
  std::vector<SeverityChange> severities;
  std::vector<std::string> fetches; ///< The nodes of one more step.
  std::vector<std::string> feeds;   ///< Tensors that some step is given.
  std::vector<std::string> devices; ///< The devices that exist; empty if that is unknown.
  std::optional<bool> softPlacement;
  std::vector<std::string> opLibraries;
  std::vector<std::string> exclude;
  std::optional<bool> honoursGitignore;

  /// Pass over named files as a search would.
  bool filtersNamedFiles = false;
  bool splitInputFile = false;

  /// The process is about to end, so a lone model is left in memory: freeing it takes time.
  bool exitsAfterwards = false;

  // The rest is for `check` alone.
  std::string baseline;
  bool writesBaseline = false;
  std::optional<Shard> shard;
  unsigned jobs = 0; ///< How many files to check at once; 0 for one on each core.
  /// Called after each input, by one thread at a time.
  std::function<void(std::size_t done, std::size_t total)> onProgress;
  /// Work out the edits of each fix in a text file, which costs a pass over the file for each.
  bool wantsEdits = false;
  /// If set, each race is run in both of its orders, and says what came of that.
  std::optional<RunSettings> confirmation;
  bool wantsDrawings = false;

  // What will load the model. The first two win over the configuration, or add to it.
  std::string targetVersion;           ///< A release of TensorFlow, such as "2.8".
  std::vector<std::string> runtimeOps; ///< The custom ops that it has, as globs or packages.
  std::string checkpoint;              ///< A prefix or a training folder, in place of its own.
  bool readsWeights = false;           ///< Check the checksums, and look for NaNs.
};

} // namespace tftidy
