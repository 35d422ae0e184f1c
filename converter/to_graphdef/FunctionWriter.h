#pragma once

#include "converter/to_graphdef/Library.h"
#include "formats/proto/graph.pb.h"

namespace tftidy::to_graphdef {

/// Adds `function` to `message`, with its gradient.
llvm::Error writeFunction(const Function &function, Library &library,
                          tensorflow::FunctionDefLibrary &message);

} // namespace tftidy::to_graphdef
