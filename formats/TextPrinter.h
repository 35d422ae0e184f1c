#pragma once

#include "formats/ModelKind.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace tftidy {

/// Prints `wire`, a binary message of any kind but `Mlir`, as protobuf text. Text has no spelling
/// for a field whose name is unknown, so those are left out. They are returned, each once, in words
/// such as "field 12 of NodeDef".
llvm::Expected<std::vector<std::string>> printTextProto(llvm::StringRef wire, ModelKind kind,
                                                        llvm::raw_ostream &os);

} // namespace tftidy
