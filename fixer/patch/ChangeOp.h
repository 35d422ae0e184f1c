#pragma once

#include "fixer/patch/Patch.h"
#include "ops/OpTable.h"

namespace tftidy {

/// Gives `draft`, an edit of a node, another op. It keeps the attributes that the new op has too,
/// spells out those whose default differs, and renames the dtype where the ops name it differently.
void changeOp(NodeEdit &draft, const OpDef &op);

} // namespace tftidy
