#pragma once

#include "fixer/patch/Patch.h"
#include "ops/OpTable.h"

namespace tftidy {

/// Gives the edited node another op. It keeps the attributes that the new op has too,
/// spells out those whose default differs, and renames the dtype where the ops name it differently.
void changeOp(NodeEdit &edit, const OpDef &op);

} // namespace tftidy
