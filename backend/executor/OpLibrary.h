#pragma once

#include "backend/executor/OpKernelContext.h"

#include "llvm/ADT/StringMap.h"

#include <functional>

namespace tftidy::backend {

/// It must set every output, and may write only to tensors that it has made.
using OpFunction = std::function<void(OpKernelContext &)>;

/// The ops that can be run, by their GraphDef names.
class OpLibrary {
public:
  struct Entry {
    OpFunction run;
    llvm::StringRef family;
  };

  /// The heading in docs/ops.md of the ops that are added next.
  void beginFamily(llvm::StringRef title) { family = title; }
  /// `names` has spaces between.
  void add(llvm::StringRef names, const OpFunction &run) {
    for (llvm::StringRef name : llvm::split(names, ' '))
      entries[name] = {run, family};
  }

  /// Null if there is none. A call of a library function by its name is found under "call".
  const OpFunction *find(const OpDef &op) const {
    auto found = entries.find(op.origin == OpDef::Origin::Function ? "call" : op.name);
    return found == entries.end() ? nullptr : &found->second.run;
  }
  const llvm::StringMap<Entry> &all() const { return entries; }

private:
  llvm::StringMap<Entry> entries;
  llvm::StringRef family;
};

} // namespace tftidy::backend
