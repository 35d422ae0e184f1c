#pragma once

#include "driver/settings/Configuration.h"
#include "driver/settings/NodePatterns.h"
#include "importers/protobuf/CustomOps.h"
#include "rules/Engine.h"

namespace tftidy {

/// Severities by the names of their rules.
using Severities = llvm::StringMap<Severity>;

/// What an override says about the findings at some nodes.
struct NodeOverride {
  const Override *source;
  std::vector<const rules::Rule *> ignored;
  Severities severities;
  /// Those of `source`; if null, they are read from there.
  std::shared_ptr<const NodePatterns> nodes = nullptr;
};

/// What one file is judged by.
struct ResolvedSettings {
  /// Whether the rule of this name runs.
  bool runs(llvm::StringRef rule) const;

  rules::Selection selection;
  Assumptions assumptions;
  llvm::ArrayRef<const rules::Rule *> knownRules;
  CustomOps customOps;
  Severities severities;
  std::vector<NodeOverride> nodeOverrides;
  /// Those of the flags, which count last.
  Severities finalSeverities;
  /// What an error calls the source of the fetches, and of the feeds.
  llvm::StringRef fetchesName = "--fetch";
  llvm::StringRef feedsName = "--feed";
};

} // namespace tftidy
