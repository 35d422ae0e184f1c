// MLIR's bytecode reader trusts its input, and TensorFlow encodes its ops in a way of its own. So
// we read only bytecode that we wrote, and know it by a checksum in the name of its producer.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace tftidy {

/// The producer to write bytecode with. `sealBytecode` then puts the checksum in place of the
/// zeros.
inline constexpr llvm::StringLiteral unsealedProducer = "tf-tidy 0000000000000000";

void sealBytecode(std::string &bytecode);

enum class Seal : unsigned char { Intact, Broken, Absent };

Seal checkSeal(llvm::StringRef bytecode);

} // namespace tftidy
