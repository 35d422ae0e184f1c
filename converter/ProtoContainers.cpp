#include "converter/ProtoContainers.h"

#include "formats/Limits.h"
#include "formats/ReadError.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace tftidy {
namespace {

using tensorflow::MetaGraphDef;
using tensorflow::SavedModel;

std::string listTagSets(const SavedModel &model) {
  auto tagsOf = [](const MetaGraphDef &graph) {
    return quote(llvm::join(graph.meta_info_def().tags(), ","));
  };
  return llvm::join(llvm::map_range(model.meta_graphs(), tagsOf), ", ");
}

bool hasUnknownFields(const google::protobuf::Message &message) {
  return !message.GetReflection()->GetUnknownFields(message).empty();
}

std::vector<std::string> partsAroundGraph(const MetaGraphDef &graph) {
  std::vector<std::string> parts;
  auto add = [&](bool isPresent, std::string words) {
    if (isPresent)
      parts.push_back(std::move(words));
  };
  auto addCounted = [&](int number, llvm::StringRef noun) {
    add(number > 0, pluralize(number, noun));
  };
  addCounted(graph.signature_def_size(), "signature");
  addCounted(graph.collection_def_size(), "collection");
  addCounted(graph.asset_file_def_size(), "asset");
  add(graph.has_saver_def(), "the saver");
  add(graph.has_object_graph_def(), "the object graph");
  add(graph.meta_info_def().ByteSizeLong() > 0, "the meta information (tags, op list)");
  add(hasUnknownFields(graph), "the unknown fields of the meta graph");
  return parts;
}

} // namespace

llvm::Expected<SavedModel> parseAsSavedModel(llvm::StringRef wire, ModelKind kind) {
  SavedModel model;
  google::protobuf::Message *message = &model;
  if (kind != ModelKind::SavedModel) {
    model.set_saved_model_schema_version(1);
    message = model.add_meta_graphs();
  }
  if (kind == ModelKind::GraphDef)
    message = model.mutable_meta_graphs(0)->mutable_graph_def();
  if (!message->ParseFromArray(wire.begin(), static_cast<int>(wire.size())))
    return readError("the file is damaged: a message is malformed, or nested too deeply");
  return model;
}

llvm::Expected<int> selectMetaGraph(SavedModel &model, llvm::ArrayRef<std::string> tags) {
  std::set<std::string> wanted(tags.begin(), tags.end());
  wanted.erase(""); // As `--tags ''` gives it.
  for (int index = 0; index < model.meta_graphs_size(); ++index) {
    const auto &own = model.meta_graphs(index).meta_info_def().tags();
    if (std::set<std::string>(own.begin(), own.end()) != wanted)
      continue;
    model.mutable_meta_graphs()->SwapElements(0, index);
    model.mutable_meta_graphs()->DeleteSubrange(1, model.meta_graphs_size() - 1);
    return index;
  }
  return readError("no meta graph has the tags " + quote(llvm::join(tags, ",")) +
                   "; --tags can be " + listTagSets(model));
}

llvm::Error checkFits(const SavedModel &model, ModelKind target, ConversionWarnings &losses) {
  if (target == ModelKind::SavedModel)
    return llvm::Error::success();
  if (model.meta_graphs().empty())
    return readError("the SavedModel has no meta graph");
  if (model.meta_graphs_size() > 1)
    return readError("the target holds one graph, and this SavedModel has " +
                     llvm::Twine(model.meta_graphs_size()) +
                     "; choose one with --tags: " + listTagSets(model));
  if (hasUnknownFields(model))
    losses.add("the unknown fields of the SavedModel message are dropped");
  if (target == ModelKind::MetaGraph)
    return llvm::Error::success();
  if (std::vector<std::string> parts = partsAroundGraph(model.meta_graphs(0)); !parts.empty())
    losses.add("the target holds only the graph, so these are dropped: " + llvm::join(parts, ", "));
  return llvm::Error::success();
}

void checkStandsAlone(const SavedModel &model, ConversionWarnings &losses) {
  auto isVariable = [](const tensorflow::NodeDef &node) {
    StateKind made = schemaOf(node.op()).makes;
    return made == StateKind::RefVariable || made == StateKind::ResourceVariable;
  };
  for (const MetaGraphDef &graph : model.meta_graphs()) {
    if (llvm::any_of(graph.graph_def().node(), isVariable))
      losses.add("the input has no values for its variables; before loading the SavedModel, put a "
                 "checkpoint at variables/variables inside it");
    if (!graph.asset_file_def().empty())
      losses.add("the input has no asset files; put them in assets/ inside the SavedModel");
    if (graph.signature_def().empty())
      losses.add("the SavedModel has no signatures, as the input has none");
  }
}

llvm::Expected<std::string> serializeAs(const SavedModel &model, ModelKind kind) {
  const google::protobuf::Message *message = &model;
  if (kind == ModelKind::MetaGraph)
    message = &model.meta_graphs(0);
  else if (kind == ModelKind::GraphDef)
    message = &model.meta_graphs(0).graph_def();
  if (message->ByteSizeLong() > limits::fileBytes)
    return readError("the result would have over 2 GiB, which protobuf cannot hold");
  return message->SerializeAsString();
}

} // namespace tftidy
