#pragma once

#include "formats/ModelFile.h"
#include "formats/checkpoint/Checkpoint.h"
#include "model/ObjectGraph.h"
#include "model/Signature.h"

namespace tftidy::model {

/// A file that the model needs, and the tensor that the loader feeds its path to.
struct Asset {
  std::string fileName;
  std::string tensor;
  std::string path; ///< Where it should be; empty unless the model is in a SavedModel folder.
};

/// An entry of the `variables` collection.
struct SavedVariable {
  std::string node;
  std::string key;   ///< In the checkpoint.
  std::string slice; ///< As `ArraySlice::parse` takes it; empty for the whole tensor.
  bool isResource = false;
};

/// A `VariableDef`, in any of the collections that Python makes variables of.
struct VariableEntry {
  std::string collection;
  // These name nodes, and are empty where the entry has none.
  std::string node;
  std::string initializer;
  std::string snapshot;
  bool isResource;
};

/// True for those collections. Python leaves the entries of unknown ones as bytes.
bool holdsVariables(llvm::StringRef collection);

/// What surrounds one graph, as its file has it: a fix that is under way does not show here. Each
/// part is read on first use and kept, so this is not safe from two threads at once. A GraphDef and
/// an MLIR module have none of the parts.
class MetaGraph {
public:
  MetaGraph() = default;
  /// Meta graph number `index` of `file`, whose content must outlive this. The checkpoint and the
  /// assets are those that belong to the model file at `path`.
  MetaGraph(const ModelFile &file, std::size_t index, llvm::StringRef path);

  std::vector<std::string> tags() const;
  const std::map<std::string, Signature> &signatures() const;
  llvm::ArrayRef<Asset> assets() const;
  llvm::ArrayRef<SavedVariable> savedVariables() const;
  std::vector<VariableEntry> variableEntries() const;
  const ObjectGraph &objectGraph() const;
  /// All of it, in the pieces that the file has.
  std::vector<llvm::StringRef> encodedObjectGraph() const;

  /// Where the model's own checkpoint would be: `variables/variables` in a SavedModel folder, or
  /// NAME for NAME.meta. Empty if the model has no such place, as when it is read from a pipe.
  std::string checkpointPrefix() const;
  /// True if the model has such a place, and no checkpoint is there.
  bool lacksCheckpoint() const;
  /// The checkpoint's index; no shard is opened. Null if there is none, and an error if it cannot
  /// be read, as that of a V1 checkpoint cannot.
  llvm::Expected<const Checkpoint *> checkpointIndex() const;

private:
  std::vector<llvm::StringRef> payloadsOfField(int number) const;
  /// The well-formed values of one field of the MetaGraphDef.
  template <typename Message>
  std::vector<Message> parseField(int number) const;
  std::optional<std::string> folder() const;

  ModelKind kind = ModelKind::GraphDef;
  llvm::StringRef wire;
  std::size_t index = 0;
  std::string path;

  mutable std::optional<std::map<std::string, Signature>> knownSignatures;
  mutable std::optional<std::vector<Asset>> knownAssets;
  mutable std::optional<std::vector<SavedVariable>> knownVariables;
  mutable std::optional<ObjectGraph> knownObjects;
  mutable std::optional<Checkpoint> knownCheckpoint;
};

} // namespace tftidy::model
