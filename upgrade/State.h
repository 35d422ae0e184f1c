// The variables and tables of an export: where their values come from, and how they get back.
#pragma once

#include "formats/Array.h"
#include "formats/proto/saved_model.pb.h"
#include "upgrade/Prune.h"

#include "llvm/ADT/StringSet.h"

namespace tftidy::upgrade {

/// What the original says about its state, by the names of the nodes that declare it.
struct StatePlan {
  struct Stored {
    std::string key;
    std::string slice; ///< As `ArraySlice::parse` takes it; empty for the whole tensor.
  };

  /// `source` is the meta graph that `analyses` views.
  StatePlan(Analyses &analyses, const tensorflow::MetaGraphDef &source);

  /// A variable has one tensor in the checkpoint; a table has its keys and its values.
  std::map<std::string, std::vector<Stored>> stored;
  /// The nodes that the restore op sets in some other way.
  llvm::StringSet<> restoredOtherwise;
  std::vector<Initializer> initializers;
  llvm::StringSet<> trainable;
};

/// A tensor of the new checkpoint, and where the old one has it.
struct SavedTensor {
  std::string key;
  StatePlan::Stored source;
};

/// Adds a saver for the state that `plan` has stored, and lists each variable in the collections of
/// `target`. Returns the tensors that the saver restores.
std::vector<SavedTensor> addSaver(Draft &draft, const StatePlan &plan,
                                  tensorflow::MetaGraphDef &target);

/// Turns each resource variable into a constant. An error names one that has to stay a variable.
llvm::Error
freezeVariables(Draft &draft, const StatePlan &plan,
                llvm::function_ref<llvm::Expected<Array>(const StatePlan::Stored &)> read);

inline bool isVariable(const Op &op) {
  StateKind kind = op.schema->semantics.makes;
  return kind == StateKind::RefVariable || kind == StateKind::ResourceVariable;
}

tensorflow::CollectionDef &addCollection(tensorflow::MetaGraphDef &target, llvm::StringRef key);

} // namespace tftidy::upgrade
