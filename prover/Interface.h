#pragma once

#include "prover/order/Dependencies.h"

namespace tftidy::prover {

/// Nodes that run together in both graphs, and the tensors that the caller gets when they have.
struct StepPair {
  struct Fetched {
    const Value *inOriginal;
    const Value *inFixed;
  };

  std::string title;
  llvm::SmallVector<const Node *, 1> originalRoots;
  llvm::SmallVector<const Node *, 1> fixedRoots;
  llvm::SmallVector<Fetched, 1> fetched;
};

/// Compares all that a caller can reach: signatures, collections, the saver, assets, what the user
/// fetches, and each node that nothing else needs. Adds the steps that these make to `steps`.
Outcome compareInterfaces(Correspondence &proof, Dependencies &dependencies,
                          std::vector<StepPair> &steps);

/// A fetched ref gives the content of its variable.
Symbol fetchedSymbol(const Value &value, const Side &side);

} // namespace tftidy::prover
