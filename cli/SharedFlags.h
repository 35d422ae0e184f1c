// What the commands that report findings have in common.
#pragma once

#include "cli/Command.h"
#include "driver/check/Check.h"

namespace tftidy {

/// The flags that fill in `CheckOptions`, and with them the configuration file.
class CriteriaFlags {
public:
  /// Those that say how a model will be used, and where the configuration is.
  void declareUse(Arguments &arguments, CheckOptions &options);
  /// Those too, and the ones that say which rules run on which files.
  void declare(Arguments &arguments, CheckOptions &options);
  /// Only those that say where the configuration is.
  void declareConfiguration(Arguments &arguments);
  /// Those that say what will load the model.
  static void declareRuntime(Arguments &arguments, CheckOptions &options);

  /// Call it once the command line has been parsed.
  llvm::Error complete(CheckOptions &options) const;

private:
  std::string configuration;
  bool isIsolated = false;
  std::vector<std::string> severities;
};

/// The flags that say how findings are shown, and which of them are a failure.
struct VerdictFlags {
  void declare(Arguments &arguments);
  /// Takes what no flag has said from the configuration.
  void complete(const Configuration &configuration);

  bool usesColor(bool onTerminal) const;
  /// To standard error.
  void printFailures(const Report &report) const;
  ExitStatus statusOf(const Report &report) const;

  std::string failOn;
  std::string color = "auto";
  bool showAll = false;
};

} // namespace tftidy
