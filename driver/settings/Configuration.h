// What a project's configuration file says, as plain data. See docs/configuration.md.
#pragma once

#include "diagnostics/Finding.h"

#include <optional>
#include <string>
#include <vector>

namespace tftidy {

struct SeverityChange {
  std::string rules; ///< A glob.
  Severity severity;
};

/// What may differ from model to model. Of two, the later replaces what is optional, if it has it,
/// and adds to the rest.
struct Settings {
  std::optional<std::vector<std::string>> select; ///< It also undoes every earlier `ignore`.
  std::vector<std::string> ignore;
  std::vector<SeverityChange> severities;
  std::optional<std::vector<std::string>> fetches;
  std::optional<std::vector<std::string>> feeds;
  std::optional<std::vector<std::string>> devices;
  std::optional<bool> softPlacement;
  std::vector<std::string> opLibraries;
  std::optional<std::string> targetVersion;
  std::vector<std::string> runtimeOps;
};

struct Override {
  std::vector<std::string> paths; ///< Patterns as in `.gitignore`; empty for every model.
  /// Globs; empty for whole models. With any, only `ignore` and `severities` are set.
  std::vector<std::string> nodes;
  Settings settings;
  Position position;
};

struct Configuration {
  /// Of the file, or empty. Patterns start at its folder; other paths here, at the working folder.
  std::string path;
  Settings settings;
  std::vector<Override> overrides;
  std::vector<std::string> exclude;
  bool honoursGitignore = true;
  std::string failOn;
  std::string baseline;
};

} // namespace tftidy
