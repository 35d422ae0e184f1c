#include "ops/BufferUse.h"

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

void addBufferUses(OpDef &op) {
  if (op.inputs.empty())
    return;
  // An op on a queue, table or stack has one kernel for its ref form and its resource form.
  bool takesRefHandle = op.semantics.takes != StateKind::None && op.inputs.front().isRef;
  for (llvm::StringRef cell :
       llvm::split(cellsOf(takesRefHandle ? op.semantics.resourceForm : op.name), '\t')) {
    auto [name, use] = cell.split('=');
    for (ArgDef &input : op.inputs)
      if (input.name == name)
        input.bufferUse = llvm::StringSwitch<BufferUse>(use)
                              .Case("reads", BufferUse::Reads)
                              .Case("forwards", BufferUse::Forwards)
                              .Case("retains", BufferUse::Retains)
                              .Case("writes", BufferUse::Writes)
                              .Default(BufferUse::Unknown);
  }
}

} // namespace tftidy
