#pragma once

#include "diagnostics/Finding.h"
#include "driver/settings/ResolvedSettings.h"
#include "fixer/Fixer.h"
#include "importers/Model.h"

namespace tftidy {

/// The findings of one program, each with what a fix would do, and the means to make those fixes.
struct LintSession {
  LintSession(ImportedModule &program, const ResolvedSettings &settings);

  std::unique_ptr<Graph> graph;
  Analyses analyses;
  Fixer fixer;
  std::vector<Finding> findings;
};

/// The findings of all its programs, with none suppressed. Errors are `ReadError`s.
llvm::Expected<FileReport> checkModel(Model &model, const ResolvedSettings &settings);
/// The same, and `keep` gets the session of each program, without its findings.
llvm::Expected<FileReport> checkModel(Model &model, const ResolvedSettings &settings,
                                      llvm::function_ref<void(std::unique_ptr<LintSession>)> keep);

/// Puts the findings in the order of `text`, and adds their lines of it. It is empty for a binary.
void placeInText(FileReport &report, llvm::StringRef text);

} // namespace tftidy
