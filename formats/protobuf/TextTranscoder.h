// Turns protobuf text straight into the binary form, several times as fast as protobuf's parser,
// which builds each message by reflection first.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace google::protobuf {
class Descriptor;
} // namespace google::protobuf

namespace tftidy {

/// The bytes that parsing and serialising `text` would give, if it is written as programs print it:
/// known fields in the order of their numbers, with no lists, and with decimal numbers. Any other
/// text, valid or not, is left to the parser. Its nesting must be known to be within the limit.
std::optional<std::string> transcodeText(llvm::StringRef text,
                                         const google::protobuf::Descriptor &type);

} // namespace tftidy
