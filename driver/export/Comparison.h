#pragma once

#include "diagnostics/ExportReport.h"
#include "driver/settings/RunSettings.h"
#include "importers/Model.h"
#include "upgrade/Prune.h"

namespace tftidy {

/// How the original gives what an export's signatures do.
struct Original {
  const Model &model;
  std::size_t program;
  upgrade::Signatures signatures; ///< In its own names.
  std::vector<std::pair<std::string, tensorflow::TensorProto>> constants;
  /// What has to run after its loader has.
  std::vector<std::string> initializers;
  std::string assets; ///< The folder with its files, if it is no SavedModel.
};

/// Runs each signature of both on generated inputs, and sets the report's evidence and comparison.
void compareByRunning(const Original &original, const Model &result, const RunSettings &settings,
                      ExportReport &report);

} // namespace tftidy
