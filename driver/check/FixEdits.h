// Gives each fix in a report the edits that would make just that fix. Only so much work is spent on
// a file, on errors before others.
#pragma once

#include "driver/lint/LintSession.h"

namespace tftidy {

/// Works on excerpts of a GraphDef or of MLIR, which serves for nearly every fix. `session` is the
/// one that made the findings.
void addEditsByExcerpt(FileReport &report, Model &model, LintSession &session);

/// For the fixes that have no edits yet. Each costs a pass over `file`.
void addEdits(FileReport &report, const ModelFile &file, const ResolvedSettings &settings);

} // namespace tftidy
