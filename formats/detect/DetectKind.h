// Tells what a file holds from its content alone.
#pragma once

#include "formats/ModelKind.h"
#include "formats/protobuf/TextOutline.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace tftidy {

enum class Syntax : std::uint8_t { BinaryProto, TextProto, MlirText, MlirBytecode };

llvm::Expected<Syntax> detectSyntax(llvm::StringRef content);

/// Also refuses a message whose outermost fields are cut short or damaged.
llvm::Expected<ModelKind> kindOfBinaryProto(llvm::StringRef wire);

llvm::Expected<ModelKind> kindOfTextProto(const TextField &outline);

} // namespace tftidy
