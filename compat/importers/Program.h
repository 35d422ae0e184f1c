#pragma once

#include "importers/ImportedModule.h"

namespace tftidy {

using Program = ImportedModule;

} // namespace tftidy
