#pragma once

#include "exporters/rewrite/TextEdit.h"
#include "formats/protobuf/Rope.h"
#include "importers/Model.h"

namespace tftidy {

/// The model as it is now, in the form that it was read in. The result points into its file.
/// `asRead` saves parsing MLIR text again: it is a copy of the module from before any change.
llvm::Expected<Rope> contentOf(Model &model, mlir::ModuleOp asRead = {});

/// For a model that was read from text: the edits that make that text say what the model now does.
llvm::Expected<std::vector<TextEdit>> editsOf(Model &model);

} // namespace tftidy
