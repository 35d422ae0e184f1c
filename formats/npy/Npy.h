// NumPy's file format for one array.
#pragma once

#include "formats/Array.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace tftidy {

/// Reads versions 1 to 3, in either byte order and either order of axes. Unicode strings become
/// UTF-8. As in NumPy, a string ends before its trailing zeros.
llvm::Expected<Array> parseNpy(llvm::StringRef content);

/// Writes strings as fixed-width bytes, bfloat16 as float32 and quantised types as their integers.
/// Nothing is written if NumPy has no such type.
llvm::Error writeNpy(llvm::raw_ostream &os, const Array &array);

} // namespace tftidy
