// What the commands that report findings have in common.
#pragma once

#include "cli/Command.h"
#include "driver/Check.h"

namespace tftidy {

/// The flags that say which rules run, and how the model will be used.
void declareCriteria(Arguments &arguments, CheckOptions &options);

/// The flags that say how findings are shown, and which of them are a failure.
struct VerdictFlags {
  void declare(Arguments &arguments);

  bool usesColor(bool onTerminal) const;
  /// To standard error.
  void printFailures(const Report &report) const;
  ExitStatus statusOf(const Report &report) const;

  std::string failOn = "error";
  std::string color = "auto";
  bool showAll = false;
};

} // namespace tftidy
