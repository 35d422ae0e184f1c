#pragma once

#include "converter/to_graphdef/Library.h"
#include "formats/proto/saved_model.pb.h"

namespace tftidy::to_graphdef {

/// Writes `body` as the top-level graph. If it is a function, its arguments become placeholders,
/// each result gets a node that also waits for its effects, and `signature` names them all.
llvm::Error writeGraph(const Body &body, Library &library, tensorflow::GraphDef &graph,
                       tensorflow::SignatureDef &signature);

} // namespace tftidy::to_graphdef
