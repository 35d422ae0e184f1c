#include "model/MetaGraph.h"

#include "formats/SavedModelFolder.h"
#include "formats/checkpoint/FindCheckpoint.h"
#include "formats/proto/collections.pb.h"
#include "formats/proto/saved_model.pb.h"
#include "formats/protobuf/Wire.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace tftidy::model {
namespace {

using tensorflow::MetaGraphDef;

std::vector<llvm::StringRef> payloadsOf(llvm::StringRef message, int number) {
  std::vector<llvm::StringRef> payloads;
  WireReader reader(message);
  while (std::optional<WireField> field = reader.next())
    if (field->isBytes(number))
      payloads.push_back(field->payload);
  return payloads;
}

std::string nodeOf(llvm::StringRef tensor) { return tensor.rsplit(':').first.str(); }

SavedVariable describe(const tensorflow::VariableDef &variable) {
  std::string node = nodeOf(variable.variable_name());
  if (!variable.has_save_slice_info_def())
    return {node, node, "", variable.is_resource()};
  const tensorflow::SaveSliceInfoDef &part = variable.save_slice_info_def();
  std::string slice;
  for (std::int64_t size : part.full_shape())
    slice += llvm::formatv("{0} ", size);
  llvm::ListSeparator separator(":");
  for (auto [offset, size] : llvm::zip(part.var_offset(), part.var_shape()))
    slice += llvm::formatv("{0}{1},{2}", llvm::StringRef(separator), offset, size);
  return {node, part.full_name(), slice, variable.is_resource()};
}

} // namespace

bool holdsVariables(llvm::StringRef collection) {
  return llvm::is_contained({"variables", "trainable_variables", "local_variables",
                             "model_variables", "metric_variables", "global_step",
                             "moving_average_variables"},
                            collection);
}

MetaGraph::MetaGraph(const ModelFile &file, std::size_t index, llvm::StringRef path)
    : kind(file.kind()), wire(file.wire()), index(index), path(path) {}

std::vector<llvm::StringRef> MetaGraph::payloadsOfField(int number) const {
  llvm::StringRef encoded = kind == ModelKind::MetaGraph ? wire : "";
  if (kind == ModelKind::SavedModel) {
    std::vector<llvm::StringRef> all =
        payloadsOf(wire, tensorflow::SavedModel::kMetaGraphsFieldNumber);
    assert(index < all.size() && "each program of a SavedModel is one of its meta graphs");
    encoded = all[index];
  }
  return payloadsOf(encoded, number);
}

template <typename Message>
std::vector<Message> MetaGraph::parseField(int number) const {
  std::vector<Message> messages;
  for (llvm::StringRef payload : payloadsOfField(number))
    if (!messages.emplace_back().ParseFromArray(payload.data(), static_cast<int>(payload.size())))
      messages.pop_back();
  return messages;
}

std::optional<std::string> MetaGraph::folder() const {
  return kind == ModelKind::SavedModel ? savedModelFolderOf(path) : std::nullopt;
}

std::vector<std::string> MetaGraph::tags() const {
  std::vector<std::string> tags;
  for (llvm::StringRef info : payloadsOfField(MetaGraphDef::kMetaInfoDefFieldNumber))
    llvm::append_range(
        tags, llvm::map_range(payloadsOf(info, MetaGraphDef::MetaInfoDef::kTagsFieldNumber),
                              std::mem_fn(&llvm::StringRef::str)));
  return tags;
}

const std::map<std::string, Signature> &MetaGraph::signatures() const {
  if (knownSignatures)
    return *knownSignatures;
  auto &signatures = knownSignatures.emplace();
  // As in any protobuf map, the last entry with a key is the one that counts.
  for (const auto &entry :
       parseField<MetaGraphDef::SignatureDefEntry>(MetaGraphDef::kSignatureDefFieldNumber))
    signatures.insert_or_assign(entry.key(), Signature(entry.value()));
  return signatures;
}

/// As `GetAssetFileDefs` in cc/saved_model/loader_util.cc: the field, or else the older collection.
llvm::ArrayRef<Asset> MetaGraph::assets() const {
  if (knownAssets)
    return *knownAssets;
  auto declared = parseField<tensorflow::AssetFileDef>(MetaGraphDef::kAssetFileDefFieldNumber);
  if (declared.empty())
    for (const auto &entry :
         parseField<MetaGraphDef::CollectionDefEntry>(MetaGraphDef::kCollectionDefFieldNumber))
      if (entry.key() == "saved_model_assets")
        for (const auto &any : entry.value().any_list().value())
          if (tensorflow::AssetFileDef asset; asset.ParseFromString(any.value()))
            declared.push_back(std::move(asset));

  std::optional<std::string> root = folder();
  auto &assets = knownAssets.emplace();
  for (const tensorflow::AssetFileDef &asset : declared)
    assets.push_back({asset.filename(), asset.tensor_info().name(),
                      root ? *root + "/assets/" + asset.filename() : ""});
  return assets;
}

llvm::ArrayRef<SavedVariable> MetaGraph::savedVariables() const {
  if (knownVariables)
    return *knownVariables;
  auto &variables = knownVariables.emplace();
  for (const auto &entry :
       parseField<MetaGraphDef::CollectionDefEntry>(MetaGraphDef::kCollectionDefFieldNumber))
    if (entry.key() == "variables")
      for (const std::string &bytes : entry.value().bytes_list().value())
        if (tensorflow::VariableDef variable; variable.ParseFromString(bytes))
          variables.push_back(describe(variable));
  return variables;
}

std::vector<VariableEntry> MetaGraph::variableEntries() const {
  std::vector<VariableEntry> entries;
  tensorflow::VariableDef variable;
  for (const auto &entry :
       parseField<MetaGraphDef::CollectionDefEntry>(MetaGraphDef::kCollectionDefFieldNumber))
    if (holdsVariables(entry.key()))
      for (const std::string &bytes : entry.value().bytes_list().value())
        if (variable.ParseFromString(bytes))
          entries.push_back({entry.key(), nodeOf(variable.variable_name()),
                             nodeOf(variable.initializer_name()), nodeOf(variable.snapshot_name()),
                             variable.is_resource()});
  return entries;
}

const ObjectGraph &MetaGraph::objectGraph() const {
  if (knownObjects)
    return *knownObjects;
  // A message field that comes several times is their merger.
  tensorflow::SavedObjectGraph whole;
  for (const auto &part :
       parseField<tensorflow::SavedObjectGraph>(MetaGraphDef::kObjectGraphDefFieldNumber))
    whole.MergeFrom(part);
  return knownObjects.emplace(whole);
}

std::vector<llvm::StringRef> MetaGraph::encodedObjectGraph() const {
  return payloadsOfField(MetaGraphDef::kObjectGraphDefFieldNumber);
}

std::string MetaGraph::checkpointPrefix() const {
  if (std::optional<std::string> root = folder())
    return *root + "/variables/variables";
  llvm::StringRef prefix = path;
  return kind == ModelKind::MetaGraph && prefix.consume_back(".meta") ? prefix.str() : "";
}

bool MetaGraph::lacksCheckpoint() const {
  std::string prefix = checkpointPrefix();
  return !prefix.empty() && !isCheckpointPrefix(prefix);
}

llvm::Expected<const Checkpoint *> MetaGraph::checkpointIndex() const {
  if (knownCheckpoint)
    return &*knownCheckpoint;
  if (checkpointPrefix().empty() || lacksCheckpoint())
    return nullptr;
  llvm::Expected<Checkpoint> checkpoint = Checkpoint::open(checkpointPrefix());
  if (!checkpoint)
    return checkpoint.takeError();
  return &knownCheckpoint.emplace(std::move(*checkpoint));
}

} // namespace tftidy::model
