#pragma once

#include "formats/ModelFile.h"
#include "importers/Program.h"
#include "importers/protobuf/OpLibrary.h"

#include <vector>

namespace tftidy {

/// One program for a GraphDef or a MetaGraphDef, and one for each meta graph of a SavedModel. Each
/// is a module of a `tfpb.graph` and then its `tfpb.function`s, and points into `file`.
llvm::Expected<std::vector<Program>> importProtobuf(const ModelFile &file,
                                                    mlir::MLIRContext &context,
                                                    const tensorflow::OpList *customOps);

} // namespace tftidy
