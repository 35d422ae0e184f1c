#include "ops/OpSchema.h"

#include "ops/schemas/SchemaTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"

namespace tftidy {

const OpSchema &schemaOf(llvm::StringRef name) {
  static constexpr OpSchema unknown;
  const auto &schemas = ops::schemaTable().schemas;
  auto found = schemas.find(name);
  return found == schemas.end() ? unknown : found->second;
}

std::vector<llvm::StringRef> opsWithSchemas() {
  std::vector<llvm::StringRef> names;
  llvm::append_range(names, ops::schemaTable().schemas.keys());
  llvm::sort(names);
  return names;
}

bool isWrite(Effect effect) { return effect >= Effect::Assign && effect != Effect::Unknown; }

llvm::StringRef toString(StateKind kind) {
  switch (kind) {
  case StateKind::RefVariable:
  case StateKind::ResourceVariable:
    return "variable";
  case StateKind::TemporaryVariable:
    return "temporary variable";
  case StateKind::Table:
    return "table";
  case StateKind::Queue:
    return "queue";
  case StateKind::Iterator:
    return "iterator";
  case StateKind::Reader:
    return "reader";
  case StateKind::Stack:
    return "stack";
  case StateKind::TensorArray:
    return "tensor array";
  case StateKind::None:
  case StateKind::Other:
    return "resource";
  }
  llvm_unreachable("unknown kind of state");
}

} // namespace tftidy
