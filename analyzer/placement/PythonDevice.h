#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace tftidy {

/// The name that Python's importer gives the placer for the device `text`, or nothing if it raises.
/// Its grammar, `DeviceSpec.from_string`, is neither wider nor narrower than the placer's.
std::optional<std::string> deviceAfterPythonImport(llvm::StringRef text);

} // namespace tftidy
