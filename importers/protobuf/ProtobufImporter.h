#pragma once

#include "formats/ModelFile.h"
#include "importers/ImportedModule.h"
#include "importers/protobuf/CustomOps.h"

#include <vector>

namespace tftidy {

/// One program for a GraphDef or a MetaGraphDef, and one for each meta graph of a SavedModel. Each
/// is a module of a `tfpb.graph` and then its `tfpb.function`s, and points into `file`.
llvm::Expected<std::vector<ImportedModule>> importProtobuf(const ModelFile &file,
                                                           mlir::MLIRContext &context,
                                                           const tensorflow::OpList *customOps);

} // namespace tftidy
