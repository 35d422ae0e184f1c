#include "analyzer/placement/ClassAttribute.h"
#include "dialects/tfpb/Tfpb.h"
#include "rules/Locations.h"
#include "test/analyzer/Analysed.h"

namespace tftidy {
namespace {

using testing::ElementsAre;

TEST(ProtobufImporter, ConnectsNodesInAnyOrderAndKeepsTheirPlaces) {
  Analysed model(nodeText("y", "Neg", {"pair:1", "^pair"}) + "  " +
                 nodeText("pair", "Switch", {}, attributeText("T", "type: DT_INT32")));
  const Node &y = model["y"];
  EXPECT_EQ(y.inputs[0].value, &model["pair"].outputs[1]);
  EXPECT_TRUE(y.inputs[0].value->dtype.isInteger(32));
  EXPECT_THAT(y.controls, ElementsAre(&model["pair"]));
  EXPECT_EQ(rules::locationOf(model["pair"]).position, (Position{2, 10}));
}

TEST(ProtobufImporter, HoldsWhatIsMissingOrUnknown) {
  Analysed model(nodeText("custom", "Custom") + nodeText("y", "AddV2", {"gone:0", "custom:3"}));
  EXPECT_EQ(model["y"].inputs[0].value->node->kind, NodeKind::Missing);
  EXPECT_EQ(model["y"].inputs[1].value->node->kind, NodeKind::Output);
  EXPECT_THAT(model["custom:3"].controls, ElementsAre(&model["custom"]));
}

TEST(ProtobufImporter, DoesNotMakeAbsurdlyManyOutputs) {
  Analysed model(nodeText("parts", "Unpack", {}, attributeText("num", "i: 1000000000000")));
  EXPECT_TRUE(model["parts"].outputs.empty());
}

TEST(ProtobufImporter, TakesDefaultsFromTheTableOrTheFile) {
  Analysed model("graph_def {" + nodeText("set", "Assign") + nodeText("custom", "Custom") + R"(}
      meta_info_def { stripped_op_list { op {
        name: "Custom" attr { name: "k" type: "int" default_value { i: 3 } } } } })");
  EXPECT_EQ(model["set"].boolAttribute("validate_shape"), true);
  EXPECT_EQ(model["custom"].intAttribute("k"), 3);
}

TEST(ProtobufImporter, DecodesSmallIntegerTensorsOnly) {
  auto constant = [](const std::string &name, const std::string &fields) {
    return nodeText(
        name, "Const", {},
        attributeText("value", "tensor { tensor_shape { dim { size: 3 } } " + fields + " }"));
  };
  Analysed model(constant("sizes", "dtype: DT_INT32 int_val: 4 int_val: 7") +
                 constant("weights", "dtype: DT_FLOAT tensor_content: '0123456789ab'"));
  auto sizes = model["sizes"].attribute<mlir::DenseIntElementsAttr>("value");
  EXPECT_THAT(llvm::to_vector(sizes.getValues<std::int32_t>()), ElementsAre(4, 7, 7));
  EXPECT_EQ(model["weights"].attribute<tfpb::TensorAttr>("value").getContentSize(), 12U);
}

TEST(ProtobufImporter, NodesThatDifferInAPlainClassShareTheirAttributes) {
  std::string dtype = attributeText("T", "type: DT_FLOAT");
  auto tie = [](const std::string &entries) { return attributeText("_class", entries); };
  Analysed model(
      nodeText("a", "Neg", {}, tie("list { s: 'loc:@x' }") + dtype) +
      nodeText("b", "Neg", {}, dtype + tie("list { s: 'loc:@y' }")) +
      nodeText("two", "Neg", {}, tie("list { s: 'loc:@x' s: 'loc:@y' }")) +
      nodeText("twice", "Neg", {}, tie("list { s: 'loc:@x' }") + tie("list { s: 'loc:@y' }")));
  EXPECT_EQ(model["a"].attributes, model["b"].attributes);
  EXPECT_THAT(ClassAttribute::of(model["a"]).targets, ElementsAre("x"));
  EXPECT_THAT(ClassAttribute::of(model["b"]).targets, ElementsAre("y"));
  EXPECT_THAT(ClassAttribute::of(model["two"]).targets, ElementsAre("x", "y"));
  EXPECT_THAT(ClassAttribute::of(model["twice"]).targets, ElementsAre("y"));
  EXPECT_EQ(allAttributesOf(model["b"]).get("_class"), model["twice"].attributes.get("_class"));
}

TEST(ProtobufImporter, KeepsAttributesApartWhenThereAreTooManyToRemember) {
  constexpr int count = 4000;
  std::string text;
  for (int k = 0; k < count; ++k)
    text += nodeText("n" + std::to_string(k), "NoOp", {},
                     attributeText("_k", "i: " + std::to_string(k % (count - 100))));
  Analysed model(text);
  for (int k = 0; k < count; ++k)
    ASSERT_EQ(model.graph->nodes[k]->intAttribute("_k"), k % (count - 100));
}

TEST(ProtobufImporter, AnInputInAFunctionMayBeAWholeList) {
  Analysed model(nodeText("call", "f") + R"(library { function {
      signature { name: "f" input_arg { name: "x" type: DT_FLOAT } }
      node_def { name: "parts" op: "Unpack" input: "x" attr { key: "num" value { i: 3 } } }
      node_def { name: "sum" op: "AddN" input: "parts:output" input: "parts:output:2" }
      control_ret { key: "done" value: "sum" } } })");
  const Body &function = *model["call"].call->invocations[0].body;
  EXPECT_EQ(function.functionName, "f");
  EXPECT_THAT(function.result->controls, ElementsAre(&model["sum"]));
  EXPECT_THAT(
      llvm::map_to_vector(model["sum"].inputs, [](const Input &i) { return i.value->port; }),
      ElementsAre(0, 1, 2, 2));
}

TEST(ProtobufImporter, GivesEachMetaGraphItsTagsAndReferences) {
  Analysed model("saved_model_schema_version: 1 meta_graphs { graph_def {" + nodeText("a", "NoOp") +
                 R"(}
        meta_info_def { tags: "serve" tags: "gpu" } saver_def { restore_op_name: "a" } }
      meta_graphs { meta_info_def { tags: "train" } })");
  ASSERT_EQ(model.model.programs.size(), 2U);
  EXPECT_EQ(model.model.programs[0].tags, "serve,gpu");
  EXPECT_TRUE(model.graph->traits.isLoadedAsAWhole);
  ASSERT_EQ(model.graph->references.size(), 1U);
  EXPECT_EQ(model.graph->references[0].kind, ReferenceKind::SaverRestore);
  EXPECT_EQ(model.graph->references[0].node, &model["a"]);
}

} // namespace
} // namespace tftidy
