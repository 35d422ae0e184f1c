#include "dialects/ops/BufferUse.h"

#include "dialects/ops/Counterparts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace tftidy {
namespace {

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char tableBytes[] = {
#embed "buffer_use.tsv"
};
#pragma clang diagnostic pop

/// The `input=use` cells of an op's line.
llvm::StringRef cellsOf(llvm::StringRef op) {
  llvm::StringRef table(tableBytes, sizeof(tableBytes));
  return table.split(("\n" + op + "\t").str()).second.split('\n').first;
}

} // namespace

BufferUse measuredBufferUse(const OpDef &op, const ArgDef &input) {
  if (op.origin != OpDef::Origin::Registry)
    return BufferUse::Unknown;
  // An op on a queue, table or stack has one kernel for its ref form and its resource form.
  bool takesRefHandle = op.semantics.takes != StateKind::None && op.inputs.front().isRef;
  llvm::StringRef cells = cellsOf(takesRefHandle ? resourceCounterpartOf(op.name) : op.name.str());
  for (llvm::StringRef cell : llvm::split(cells, '\t'))
    if (auto [name, use] = cell.split('='); name == input.name.getValue())
      return llvm::StringSwitch<BufferUse>(use)
          .Case("reads", BufferUse::Reads)
          .Case("forwards", BufferUse::Forwards)
          .Case("retains", BufferUse::Retains)
          .Case("writes", BufferUse::Writes)
          .Default(BufferUse::Unknown);
  return BufferUse::Unknown;
}

} // namespace tftidy
