#pragma once

#include "diagnostics/ExportReport.h"
#include "driver/settings/CheckOptions.h"

namespace tftidy {

struct ExportOptions {
  CheckOptions check;
  /// Its checkpoint and tags choose what is exported.
  RunSettings run;
  /// A folder, or with `freezes` a file. Nothing may be there but an empty folder.
  std::string output;
  std::vector<std::string> inputs;    ///< "KEY=TENSOR".
  std::vector<std::string> outputs;   ///< The same.
  std::vector<std::string> constants; ///< "NAME=VALUE".
  bool freezes = false;
  bool allowsUnsafe = false;
  /// Write the result even if it could be neither run nor proved.
  bool allowsUncompared = false;
};

/// Makes a SavedModel for TensorFlow 2, or a frozen GraphDef, of what a model's signatures need. An
/// error means that the options are wrong, or that the model cannot be read.
llvm::Expected<ExportReport> exportModel(llvm::StringRef path, const ExportOptions &options);

} // namespace tftidy
