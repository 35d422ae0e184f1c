#pragma once

#include "analyzer/Analyses.h"

namespace tftidy {

/// What loading the model reads from its checkpoint, and where that goes.
class Restores {
public:
  struct Restore {
    const Node *reader; ///< The restore op; or the variable, if the loader makes the saver.
    std::string key;
    std::string slice;             ///< As `ArraySlice::parse` takes it; empty for the whole tensor.
    mlir::Type dtype;              ///< Null if it is unknown.
    const Node *variable;          ///< What declares the variable that gets it, or null.
    bool checksShape = true;       ///< False if a session would give the variable any shape.
    const Value *tensor = nullptr; ///< The restore op's output, if there is such an op.

    const Node &place() const { return variable ? *variable : *reader; }
  };

  explicit Restores(Analyses &analyses);

  llvm::ArrayRef<Restore> all() const { return restores; }
  /// A restore op whose keys are not constants, or null.
  const Node *opaqueReader() const { return opaque; }

private:
  void addReader(const Node &reader, Analyses &analyses);
  void addDefaultSaver(Analyses &analyses);

  std::vector<Restore> restores;
  const Node *opaque = nullptr;
};

} // namespace tftidy
