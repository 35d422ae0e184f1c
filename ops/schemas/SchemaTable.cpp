#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void SchemaTable::define(std::initializer_list<Op> ops, OpSchema schema) {
  for (const Op &op : ops) {
    schema.resourceForm = op.resourceForm;
    if (!schemas.try_emplace(op.name, schema).second)
      redefined.push_back(op.name);
  }
}

const SchemaTable &schemaTable() {
  static const SchemaTable table = [] {
    constexpr unsigned aboutAsMany = 1000;
    SchemaTable filled;
    filled.schemas.reserve(aboutAsMany);
#define FAMILY(name) define##name(filled);
#include "ops/schemas/Families.def"
#undef FAMILY
    return filled;
  }();
  return table;
}

} // namespace tftidy::ops
