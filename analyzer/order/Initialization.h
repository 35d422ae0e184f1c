#pragma once

#include "analyzer/order/Steps.h"
#include "analyzer/state/Accesses.h"

namespace tftidy {

/// The variables, tables, iterators and queues that are used though nothing that could run first
/// sets or fills them.
class Initialization {
public:
  struct Unset {
    Access use;
    /// True if the step that the user names, or one that a server runs, is sure to make the use.
    bool isFetched;
    /// A node that would set it, but that loading the model does not run; or null.
    const Node *idleSetter;
    /// Another resource of the same name that is set; or null.
    const Resource *setNamesake;
  };

  explicit Initialization(Analyses &analyses);

  llvm::ArrayRef<Unset> unset() const { return found; }

private:
  std::vector<Unset> found;
};

/// True if the access is what gives a variable its first value, as far as the graph shows.
bool isInitializer(const Access &access, const Accesses &accesses);

} // namespace tftidy
