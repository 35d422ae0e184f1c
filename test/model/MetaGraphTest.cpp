// Each test runs a small rule, as a user would write one, on a model.
#include "model/MetaGraph.h"

#include "analyzer/structure/Loader.h"
#include "analyzer/view/BuildGraph.h"
#include "importers/Model.h"
#include "rules/Rule.h"
#include "test/formats/Scratch.h"

#include <gmock/gmock.h>

namespace tftidy::rules {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char *graph = R"(graph_def {
  node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
  node { name: "main" op: "NoOp" } node { name: "legacy" op: "NoOp" } })";

std::string savedModel(const std::string &fields) {
  return "saved_model_schema_version: 1 meta_graphs { " + (graph + fields) + " }";
}

std::vector<std::string> messagesOf(void (*check)(RuleContext &), llvm::StringRef path) {
  Model file = llvm::cantFail(importModel(llvm::cantFail(ModelFile::open(path))));
  ImportedModule &program = file.programs.back();
  std::unique_ptr<Graph> view = buildGraph(*program.module, *program.ops);
  Assumptions none;
  Analyses analyses(*view, none, program.metaGraph.get());
  std::vector<Finding> findings;
  RuleInfo info{.name = "test-rule", .severity = Severity::Note};
  RuleContext context(analyses, info, findings);
  check(context);
  auto messages = llvm::map_range(findings, [](const Finding &each) { return each.message; });
  return {messages.begin(), messages.end()};
}

void note(RuleContext &context, const std::string &text) {
  context.report(*context.graph.nodes.front(), "{0}", text);
}

void listSignatures(RuleContext &context) {
  for (const auto &[name, signature] : context.model().signatures())
    for (const auto &tensor :
         llvm::concat<const model::SignatureTensor>(signature.inputs, signature.outputs))
      for (const auto &[key, graphTensor] : tensor.graphTensors)
        note(context, llvm::join_items(" ", name, key, graphTensor, storedTypeName(tensor.dtype),
                                       toString(tensor.shape)));
}

void listAssets(RuleContext &context) {
  for (const model::Asset &asset : context.model().assets())
    note(context, asset.fileName + " " + asset.tensor +
                      (llvm::sys::fs::exists(asset.path) ? "" : " is missing"));
}

void listCheckpoint(RuleContext &context) {
  llvm::Expected<const Checkpoint *> index = context.model().checkpointIndex();
  if (!index)
    return note(context, llvm::toString(index.takeError()));
  if (*index)
    for (const auto &[key, entry] : (*index)->tensors())
      note(context, llvm::join_items(" ", key, storedTypeName(entry.dtype), toString(entry.shape),
                                     std::to_string(entry.slices.size())));
}

void listObjects(RuleContext &context) {
  const model::ObjectGraph &objects = context.model().objectGraph();
  for (const model::ObjectGraph::Object &object : objects.objects())
    if (object.kind == model::ObjectGraph::Kind::Variable)
      note(context, llvm::join_items(" ", objects.pathOf(object).value_or("unreachable"),
                                     object.name, toString(object.shape)));
}

TEST(MetaGraph, GivesSignatures) {
  Scratch scratch;
  std::string path =
      scratch.write("saved_model.pbtxt", savedModel("") + " meta_graphs { " + graph + R"(
    signature_def { key: "s" value {
      inputs { key: "in" value { name: "x:0" dtype: DT_FLOAT tensor_shape { dim { size: -1 } dim { size: 3 } } } }
      outputs { key: "out" value { composite_tensor { components {
        dtype: DT_INT64 tensor_shape { unknown_rank: true }
        coo_sparse { values_tensor_name: "v:0" indices_tensor_name: "i:0" dense_shape_tensor_name: "d:0" } } } } } } } })");
  EXPECT_THAT(messagesOf(listSignatures, path),
              ElementsAre("s in x:0 DT_FLOAT [?, 3]", "s out.0.dense_shape d:0 DT_INT64 unknown",
                          "s out.0.indices i:0 DT_INT64 unknown",
                          "s out.0.values v:0 DT_INT64 unknown"));
}

TEST(MetaGraph, GivesAssets) {
  Scratch scratch;
  scratch.write("assets/here.txt", "");
  std::string path = scratch.write("saved_model.pbtxt", savedModel(R"(
    asset_file_def { filename: "here.txt" tensor_info { name: "x:0" } }
    asset_file_def { filename: "gone.txt" tensor_info { name: "x:0" } })"));
  EXPECT_THAT(messagesOf(listAssets, path), ElementsAre("here.txt x:0", "gone.txt x:0 is missing"));
}

TEST(MetaGraph, GivesTheCheckpointIndexWithoutItsShards) {
  Scratch scratch;
  std::string folder = scratch.write("saved_model.pbtxt", savedModel(""));
  std::string meta = scratch.write("name.meta", graph);
  EXPECT_THAT(messagesOf(listCheckpoint, folder), IsEmpty());
  EXPECT_THAT(messagesOf(listCheckpoint, meta), IsEmpty());

  auto index = llvm::MemoryBuffer::getFile(llvm::sys::path::parent_path(__FILE__) +
                                           "/../backend/Inputs/module/variables/variables.index");
  ASSERT_TRUE(index);
  scratch.write("variables/variables.index", (*index)->getBuffer());
  scratch.write("name.index", (*index)->getBuffer());
  for (const std::string &path : {folder, meta})
    EXPECT_THAT(messagesOf(listCheckpoint, path), ElementsAre("w DT_FLOAT [3, 2] 2"));

  scratch.write("name.index", "damaged");
  EXPECT_THAT(messagesOf(listCheckpoint, meta), ElementsAre(HasSubstr("name.index")));
}

TEST(MetaGraph, GivesTheObjectGraph) {
  Scratch scratch;
  std::string path = scratch.write("saved_model.pbtxt", savedModel(R"(object_graph_def {
    nodes { children { node_id: 1 local_name: "layer" } children { node_id: 9 local_name: "lost" } }
    nodes { children { node_id: 0 local_name: "owner" } children { node_id: 2 local_name: "kernel" } }
    nodes { variable { name: "dense/kernel" dtype: DT_FLOAT shape { dim { size: 2 } } } }
    nodes { variable { name: "stray" shape {} } } })"));
  EXPECT_THAT(messagesOf(listObjects, path),
              ElementsAre("layer/kernel dense/kernel [2]", "unreachable stray []"));
}

TEST(MetaGraph, TheLoaderRunsOneInitOp) {
  Scratch scratch;
  std::string path = scratch.write("saved_model.pbtxt", savedModel(R"(
    collection_def { key: "legacy_init_op" value { node_list { value: "legacy" } } }
    collection_def { key: "saved_model_main_op" value { node_list { value: "main" } } })"));
  auto listInitOps = [](RuleContext &context) {
    Loader loader(context.graph);
    for (const Reference *initOp : loader.initOps)
      note(context, initOp->node->name.str());
  };
  EXPECT_THAT(messagesOf(listInitOps, path), ElementsAre("main"));
}

TEST(MetaGraph, ABareGraphHasNone) {
  Scratch scratch;
  std::string path = scratch.write("graph.meta", R"(node { name: "n" op: "NoOp" })");
  scratch.write("graph.index", "not looked at");
  for (auto *check : {listSignatures, listAssets, listCheckpoint, listObjects})
    EXPECT_THAT(messagesOf(check, path), IsEmpty());
}

} // namespace
} // namespace tftidy::rules
