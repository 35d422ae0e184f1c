#pragma once

#include "driver/Check.h"
#include "formats/ModelSearch.h"
#include "importers/protobuf/OpLibrary.h"
#include "rules/Engine.h"

#include "llvm/ADT/StringMap.h"

namespace tftidy {

/// Severities by the names of their rules.
using Severities = llvm::StringMap<Severity>;

/// What an override says about the findings at some nodes.
struct NodeOverride {
  const Override *source;
  std::vector<const rules::Rule *> ignored;
  Severities severities;
};

/// What one file is judged by.
struct Criteria {
  /// Whether the rule of this name runs.
  bool runs(llvm::StringRef rule) const;

  rules::Selection selection;
  Assumptions assumptions;
  llvm::ArrayRef<const rules::Rule *> knownRules;
  OpLibrary customOps;
  Severities severities;
  std::vector<NodeOverride> nodeOverrides;
  /// Those of the flags, which count last.
  Severities finalSeverities;
  /// What an error calls the source of the fetches, and of the feeds.
  llvm::StringRef fetchesName = "--fetch";
  llvm::StringRef feedsName = "--feed";
};

/// Lays the configuration, its overrides and the flags over each other. It points into the options,
/// and the criteria that it gives point into it.
class Rulebook {
public:
  /// An error means that the options are wrong.
  static llvm::Expected<Rulebook> make(const CheckOptions &options);

  Criteria criteriaFor(llvm::StringRef path) const;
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
  llvm::StringMap<OpLibrary> opLibraries;
  SearchOptions searchOptions;
};

/// The built-in rules and the others, in the order of their names.
std::vector<const rules::Rule *> rulesWith(ExtraRules extraRules);

} // namespace tftidy
