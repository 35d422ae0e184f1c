// To add an op's facts, add it to its family's file here. Its signature comes from registry.jsonl,
// what it does with its inputs' buffers from buffer_use.tsv, and its shape function from
// ops/shapes.
#pragma once

#include "ops/OpSchema.h"

#include "llvm/ADT/DenseMap.h"

#include <initializer_list>
#include <vector>

namespace tftidy::ops {

/// An op and, if it takes or gives a ref, the op that does the same with a resource.
struct Op {
  constexpr Op(llvm::StringRef name, llvm::StringRef resourceForm)
      : name(name), resourceForm(resourceForm) {}
  template <std::size_t Size>
  constexpr Op(const char (&name)[Size]) : name(name, Size - 1) {}
  constexpr Op(llvm::StringLiteral name) : name(name) {}

  llvm::StringRef name;
  llvm::StringRef resourceForm;
};

class SchemaTable {
public:
  void define(std::initializer_list<Op> ops, OpSchema schema);
  /// These add to what `define` said, if it said anything.
  void infer(std::initializer_list<Op> ops, ShapeFunction function);
  void infer(std::initializer_list<Op> ops, llvm::StringRef signature);
  void mark(std::initializer_list<Op> ops, Trait traits);
  void checkKernel(std::initializer_list<Op> ops, ShapeFunction check);

  llvm::DenseMap<llvm::StringRef, OpSchema> schemas;
  /// Those that were defined more than once, which a test forbids.
  std::vector<llvm::StringRef> redefined;
};

constexpr std::array<Effect, 2> onEveryHandle(Effect effect) { return {effect, effect}; }

#define FAMILY(name) void define##name(SchemaTable &table);
#include "ops/schemas/Families.def"
#undef FAMILY

/// Filled on first use.
const SchemaTable &schemaTable();

} // namespace tftidy::ops
