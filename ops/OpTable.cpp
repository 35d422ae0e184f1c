#include "ops/OpTable.h"

#include "ops/BufferUse.h"
#include "ops/Registry.h"

#include <utility>

namespace tftidy {

const OpDef &OpTable::lookUp(llvm::StringRef name) {
  auto [entry, isNew] = ops.try_emplace(name);
  OpDef &op = entry->second;
  if (isNew) {
    op = registry::find(name, context).value_or(OpDef());
    op.name = entry->first();
    op.semantics = schemaOf(name);
    addBufferUses(op);
  }
  return op;
}

void OpTable::declare(OpDef op) {
  auto [entry, isNew] = ops.try_emplace(op.name);
  if (isNew && registry::contains(op.name)) {
    ops.erase(entry);
    return;
  }
  // A function says more than the copy of its signature in a list of ops.
  OpDef::Origin known = entry->second.origin;
  if (known == OpDef::Origin::Registry || known == OpDef::Origin::Function)
    return;
  op.name = entry->first();
  if (op.origin == OpDef::Origin::Function)
    op.semantics = {.call = CallKind::Once, .spansDevices = true};
  entry->second = std::move(op);
}

} // namespace tftidy
