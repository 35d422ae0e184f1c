#include "dialects/ops/OpTable.h"

#include "dialects/Context.h"
#include "dialects/ops/Counterparts.h"
#include "dialects/ops/Registry.h"
#include "dialects/tf_type/TfType.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

namespace tftidy {
namespace {

class OpTableTest : public testing::Test {
protected:
  std::unique_ptr<mlir::MLIRContext> context = makeContext();
  OpTable ops{context.get()};
};

TEST_F(OpTableTest, EveryOpDecodes) {
  ASSERT_GT(registry::names().size(), 1000U);
  for (llvm::StringRef name : registry::names()) {
    const OpDef &op = ops.lookUp(name);
    ASSERT_EQ(op.origin, OpDef::Origin::Registry) << name.str();
    for (const ArgDef &argument : llvm::concat<const ArgDef>(op.inputs, op.outputs)) {
      EXPECT_FALSE(mlir::isa_and_present<mlir::NoneType>(argument.dtype)) << name.str();
      for (mlir::StringAttr key :
           {argument.typeAttribute, argument.typeListAttribute, argument.countAttribute})
        EXPECT_TRUE(!key || op.findAttribute(key)) << name.str();
    }
  }
}

TEST_F(OpTableTest, EachPatternMatchesAnOp) {
  std::vector<llvm::StringRef> names = registry::names();
  // Those of TensorFlow's MLIR dialects that have no namespace of their own.
  llvm::append_range(names,
                     llvm::split("IfRegion CaseRegion WhileRegion ForRegion LegacyCall ToBool "
                                 "_TfrtSetResource _TfrtGetResource TPUCompileMlirAndExecute "
                                 "IfrtCall IfrtLoadVariable IfrtRestoreVariableOp",
                                 ' '));
  for (llvm::StringRef pattern : semanticPatterns())
    EXPECT_TRUE(
        pattern.contains('.') ||
        llvm::any_of(names, [&](llvm::StringRef name) { return matchesAny(pattern, name); }))
        << pattern.str();
}

TEST_F(OpTableTest, OpsOnStateHaveAnEffectOrAreKnownNotTo) {
  // These keep the handle for later, or hand it to something outside the graph.
  constexpr llvm::StringLiteral leftUnknown =
      "*Dataset *DatasetV2 *DatasetV3 *DatasetV4 Collective* Rpc* IteratorGetModelProto "
      "StatsAggregatorSetSummaryWriter XlaLaunch _TPUReplicate _XlaCompile";
  std::vector<std::string> unexplained;
  for (llvm::StringRef name : registry::names()) {
    const OpDef &op = ops.lookUp(name);
    bool takesState = llvm::any_of(op.inputs, [](const ArgDef &input) {
      return input.isRef || mlir::isa_and_present<tf_type::ResourceType>(input.dtype);
    });
    if (takesState && !op.isForTests && op.semantics.role == Role::Compute &&
        op.semantics.effects[0] == Effect::Unknown && !matchesAny(leftUnknown, name))
      unexplained.push_back(name.str());
  }
  EXPECT_EQ(llvm::join(unexplained, " "), "");
}

TEST_F(OpTableTest, ACustomOpGetsNoMeaningFromItsName) {
  EXPECT_EQ(ops.lookUp("ApplyAdam").semantics.effects[0], Effect::Update);
  EXPECT_EQ(ops.lookUp("ApplyMakeUp").semantics.effects[0], Effect::Unknown);
}

TEST_F(OpTableTest, AModelCannotRedeclareAnOp) {
  ops.declare({.name = "Neg", .origin = OpDef::Origin::Function});
  ops.declare({.name = "step", .origin = OpDef::Origin::Function});
  ops.declare({.name = "step", .origin = OpDef::Origin::Declared});
  EXPECT_EQ(ops.lookUp("Neg").origin, OpDef::Origin::Registry);
  EXPECT_EQ(ops.lookUp("step").semantics.call, CallKind::Once);
}

TEST_F(OpTableTest, EachRefOpHasTheRightCounterpart) {
  auto expected = [](llvm::StringRef name) -> std::string {
    if (matchesAny("Assign AssignAdd AssignSub", name))
      return name.str() + "VariableOp";
    if (matchesAny("Scatter* Apply* SparseApply* CountUpTo StridedSliceAssign Accumulator* "
                   "ConditionalAccumulator",
                   name))
      return "Resource" + name.str();
    if (matchesAny("RefSwitch RefEnter RefExit RefMerge RefNextIteration RefIdentity", name))
      return name.drop_front(3).str();
    if (matchesAny("SdcaShrinkL1 NegTrain LMDBReader TensorArrayPack TensorArrayUnpack Barrier* "
                   "SparseConditionalAccumulator SparseAccumulator* MutableDenseHashTable",
                   name))
      return "";
    return name.str() + (name.starts_with("TensorArray") ? "V3" : "V2");
  };
  const llvm::StringMap<std::string> irregular = {{"Variable", "VarHandleOp"},
                                                  {"VariableV2", "VarHandleOp"},
                                                  {"TemporaryVariable", "VarHandleOp"},
                                                  {"DestroyTemporaryVariable", "ReadVariableOp"},
                                                  {"IsVariableInitialized", "VarIsInitializedOp"},
                                                  {"DebugGradientRefIdentity", "Identity"},
                                                  {"FakeQueue", "Identity"},
                                                  {"RefSelect", "Merge"}};
  for (llvm::StringRef name : registry::names()) {
    const OpDef &op = ops.lookUp(name);
    if (!op.isForTests && llvm::any_of(llvm::concat<const ArgDef>(op.inputs, op.outputs),
                                       std::mem_fn(&ArgDef::isRef)))
      EXPECT_EQ(resourceCounterpartOf(name),
                irregular.contains(name) ? irregular.at(name) : expected(name))
          << name.str();
  }
}

} // namespace
} // namespace tftidy
