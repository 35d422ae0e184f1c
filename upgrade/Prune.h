// Cutting a graph down to what its signatures need.
#pragma once

#include "formats/proto/saved_model.pb.h"
#include "upgrade/Draft.h"

#include <map>

namespace tftidy::upgrade {

using Signatures = std::map<std::string, tensorflow::SignatureDef>;

/// A node that sets state up when the model is loaded.
struct Initializer {
  std::string node;
  /// The nodes that declare that state. If there are none, it is not known, and the node is kept.
  std::vector<std::string> declarations;
};

/// Marks each node that the signatures name. An error names the first that is not there.
llvm::Error markNamed(Draft &draft, const Signatures &signatures);

std::vector<Op *> fetchesOf(const Draft &draft, const tensorflow::SignatureDef &signature);

/// Makes a placeholder of each input that no signature computes, and names that in the signatures.
void cutAtInputs(Draft &draft, Signatures &signatures);

/// Removes all that neither a signature, nor an initialiser of the state that stays, needs. Returns
/// the initialisers that stay.
std::vector<Op *> prune(Draft &draft, const Signatures &signatures,
                        llvm::ArrayRef<Initializer> initializers);

/// Removes the functions that no op of the draft leads to.
void pruneLibrary(Draft &draft);
/// Removes devices and colocation, in functions too.
void clearPlacement(Draft &draft);

} // namespace tftidy::upgrade
