#pragma once

#include "llvm/ADT/StringRef.h"

namespace tftidy {

/// True if the top level of `text` is a list of fields, as in protobuf text of any message.
/// Protobuf's parser cannot tell, as it needs the schema to read some lists.
bool isProtobufText(llvm::StringRef text);

} // namespace tftidy
