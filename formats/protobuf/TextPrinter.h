#pragma once

#include "formats/ModelKind.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace google::protobuf {
class Message;
} // namespace google::protobuf

namespace tftidy {

/// The fields of a parsed message that we do not know, each once, as "field 12 of NodeDef".
std::vector<std::string> listUnknownFields(const google::protobuf::Message &message);

/// Prints `wire`, a binary message of any kind but `Mlir`, as protobuf text. Text has no spelling
/// for a field whose name is unknown, so those are left out, and listed in the result.
llvm::Expected<std::vector<std::string>> printTextProto(llvm::StringRef wire, ModelKind kind,
                                                        llvm::raw_ostream &os);

} // namespace tftidy
