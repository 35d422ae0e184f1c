#include "ops/schemas/SchemaTable.h"

#include "ops/shapes/Signature.h"

#include <utility>

namespace tftidy::ops {

void SchemaTable::define(std::initializer_list<Op> ops, OpSchema schema) {
  for (const Op &op : ops) {
    schema.resourceForm = op.resourceForm;
    if (!schemas.try_emplace(op.name, schema).second)
      redefined.push_back(op.name);
  }
}

void SchemaTable::infer(std::initializer_list<Op> ops, ShapeFunction function) {
  for (const Op &op : ops)
    if (std::exchange(schemas[op.name].inferShapes, function))
      redefined.push_back(op.name);
}

void SchemaTable::infer(std::initializer_list<Op> ops, llvm::StringRef signature) {
  infer(ops, inferFromSignature);
  for (const Op &op : ops)
    schemas[op.name].shapeSignature = signature;
}

void SchemaTable::mark(std::initializer_list<Op> ops, Trait traits) {
  for (const Op &op : ops)
    schemas[op.name].traits |= traits;
}

void SchemaTable::checkKernel(std::initializer_list<Op> ops, ShapeFunction check) {
  for (const Op &op : ops)
    if (std::exchange(schemas[op.name].checkKernel, check))
      redefined.push_back(op.name);
}

const SchemaTable &schemaTable() {
  static const SchemaTable table = [] {
    constexpr unsigned aboutAsMany = 1500;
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
