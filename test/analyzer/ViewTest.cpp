#include "analyzer/order/HappensBefore.h"
#include "analyzer/placement/DeviceSpec.h"
#include "analyzer/state/Aliases.h"
#include "test/analyzer/Analysed.h"

namespace tftidy {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

TEST(View, IslandsAreOrderedInsideAndByTheirEdges) {
  Analysed model(R"(func.func @main() {
    tf_executor.graph {
      %0 = tf_executor.island {
        "tf.NoOp"() : () -> () loc("a")
        "tf.NoOp"() : () -> () loc("b")
        tf_executor.yield
      }
      %1 = tf_executor.island wraps "tf.NoOp"() : () -> () loc("apart")
      %2 = tf_executor.island(%0) wraps "tf.NoOp"() : () -> () loc("c")
      tf_executor.fetch %1, %2 : !tf_executor.control, !tf_executor.control
    }
    "tf.NoOp"() : () -> () loc("after")
    return
  })");
  auto &order = model.get<HappensBefore>();
  EXPECT_TRUE(order.isBefore(model["a"], model["b"]));
  EXPECT_TRUE(order.isBefore(model["b"], model["c"]));
  EXPECT_FALSE(order.areOrdered(model["apart"], model["c"]));
  EXPECT_TRUE(order.isBefore(model["apart"], model["after"]));
}

TEST(View, ALaunchGivesItsDeviceAndPassesValuesOn) {
  Analysed model(R"(func.func @main(%x: tensor<f32>) {
    %0 = "tf_device.launch"() ({
      %1 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> loc("inside")
      tf_device.return %1 : tensor<f32>
    }) {device = "/device:GPU:0"} : () -> tensor<f32>
    %2 = "tf.Neg"(%0) : (tensor<f32>) -> tensor<f32> loc("outside")
    return
  })");
  EXPECT_EQ(model["inside"].device, "/device:GPU:0");
  EXPECT_EQ(model["outside"].device, "");
  EXPECT_EQ(model["outside"].inputs[0].value->node, &model["inside"]);
}

TEST(View, WhatARegionCapturesBecomesAnArgument) {
  Analysed model(R"(func.func @main(%p: tensor<i1>, %x: tensor<f32>, %y: tensor<f32>) {
    %0 = "tf.IfRegion"(%p) ({
      "tf.Yield"(%x) : (tensor<f32>) -> ()
    }, {
      "tf.Yield"(%y) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<f32> loc("if")
    return
  })");
  const Node &node = model["if"];
  EXPECT_EQ(node.inputs.size(), 3U);
  EXPECT_EQ(node.call->kind, CallKind::OneOf);
  EXPECT_THAT(node.call->invocations[0].argumentInputs, ElementsAre(1));
  EXPECT_THAT(node.call->invocations[1].argumentInputs, ElementsAre(2));
  EXPECT_THAT(node.call->invocations[1].resultOutputs, ElementsAre(0));
}

TEST(View, OnlyProtobufNamesAreKeys) {
  EXPECT_TRUE(Analysed(nodeText("a", "NoOp")).graph->traits.namesAreKeys);
  EXPECT_FALSE(Analysed("func.func @main() { return }").graph->traits.namesAreKeys);
}

std::vector<std::string> namesOf(Analysed &model, llvm::StringRef node, unsigned port) {
  ResourceSet set = model.get<Aliases>().of(model[node].outputs[port]);
  std::vector<std::string> names(set.hasUnknown ? 1 : 0, "?");
  for (const Resource *resource : set.known)
    names.push_back(resource->name.str());
  return names;
}

TEST(Aliases, FollowLoopsAndEndOnRecursion) {
  Analysed model(R"(!v = tensor<!tf_type.resource>
  func.func @main() {
    %a = "tf.VarHandleOp"() {shared_name = "a"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    %b = "tf.VarHandleOp"() {shared_name = "b"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    %c:2 = "tf.IdentityN"(%a, %b) : (tensor<!tf_type.resource<tensor<f32>>>,
                                     tensor<!tf_type.resource<tensor<f32>>>) -> (!v, !v)
    %0:2 = call @swap(%c#0, %c#1) : (!v, !v) -> (!v, !v) loc("call")
    %1:2 = "tf.While"(%c#0, %c#1) {cond = @go, body = @swap, is_stateless = false}
        : (!v, !v) -> (!v, !v) loc("loop")
    %2 = call @again(%c#0) : (!v) -> !v loc("recursive")
    return
  }
  func.func @swap(%a: !v, %b: !v) -> (!v, !v) { return %b, %a : !v, !v }
  func.func @go(%a: !v, %b: !v) -> tensor<i1> {
    %0 = "tf.VarIsInitializedOp"(%a) : (!v) -> tensor<i1> loc("probe")
    return %0 : tensor<i1>
  }
  func.func @again(%a: !v) -> !v {
    %0 = call @again(%a) : (!v) -> !v
    return %0 : !v
  })");
  EXPECT_THAT(namesOf(model, "call", 0), ElementsAre("b"));
  EXPECT_THAT(namesOf(model, "loop", 0), UnorderedElementsAre("a", "b"));
  EXPECT_THAT(namesOf(model, "recursive", 0), ElementsAre("?"));
  EXPECT_THAT(namesOf(model, "probe", 0), IsEmpty());
}

std::string canonical(llvm::StringRef text) {
  std::optional<DeviceSpec> spec = DeviceSpec::parse(text);
  return spec ? spec->str() : "refused";
}

TEST(DeviceSpec, ReadsEverySpelling) {
  EXPECT_EQ(canonical("/"), "");
  EXPECT_EQ(canonical("/cpu:0"), "/device:CPU:0");
  EXPECT_EQ(canonical("/GPU:007"), "/device:GPU:7");
  EXPECT_EQ(canonical("/device:XLA_CPU"), "/device:XLA_CPU:*");
  EXPECT_EQ(canonical("/device:*:1"), "/device:*:1");
  EXPECT_EQ(canonical("/task:1/job:ps_0/replica:*"), "/job:ps_0/task:1");
  for (const char *text : {"cpu:0", "/cpu", "/cpu:-1", "/job:0", "/job:", "/tpu:0", "/device:GPU:"})
    EXPECT_EQ(canonical(text), "refused") << text;
}

TEST(DeviceSpec, OnlyPartsThatBothGiveConflict) {
  DeviceSpec spec = *DeviceSpec::parse("/job:ps/gpu:1");
  EXPECT_EQ(spec.conflictWith(*DeviceSpec::parse("/task:2/device:GPU:*")), std::nullopt);
  EXPECT_EQ(spec.conflictWith(*DeviceSpec::parse("/gpu:0")), DeviceSpec::Number);
  EXPECT_EQ(spec.conflictWith(*DeviceSpec::parse("/job:worker/cpu:1")), DeviceSpec::Job);
  EXPECT_EQ(spec.addressSpace().str(), "/job:ps");
}

} // namespace
} // namespace tftidy
