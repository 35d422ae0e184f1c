#include "ops/OpTable.h"

#include "dialects/Context.h"
#include "dialects/tf_type/TfType.h"
#include "ops/Registry.h"
#include "ops/schemas/SchemaTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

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

TEST_F(OpTableTest, EachOpHasOneSchema) {
  EXPECT_EQ(llvm::join(ops::schemaTable().redefined, " "), "");
  for (llvm::StringRef name : opsWithSchemas())
    EXPECT_TRUE(registry::contains(name) || name.contains('.') || schemaOf(name).isMlirOnly)
        << name.str();
}

bool takesState(const ArgDef &input) {
  return input.isRef || mlir::isa_and_present<tf_type::ResourceType>(input.dtype);
}

TEST_F(OpTableTest, AnEffectNeedsAHandle) {
  for (llvm::StringRef name : registry::names()) {
    const OpDef &op = ops.lookUp(name);
    // The second form of a TensorArray has a plain string for a handle.
    EXPECT_TRUE(op.semantics.effects[0] == Effect::Unknown || llvm::any_of(op.inputs, takesState) ||
                op.semantics.takes == StateKind::TensorArray)
        << name.str();
  }
}

TEST_F(OpTableTest, BufferUseIsUnknownUnlessMeasured) {
  auto useOf = [&](llvm::StringRef op, unsigned input) {
    return ops.lookUp(op).inputs[input].bufferUse;
  };
  EXPECT_EQ(useOf(ops::MatMul, 1), BufferUse::Reads);
  EXPECT_EQ(useOf(ops::Transpose, 0), BufferUse::Forwards);
  EXPECT_EQ(useOf(ops::Transpose, 1), BufferUse::Reads);
  EXPECT_EQ(useOf(ops::QueueEnqueue, 1), BufferUse::Retains);
  EXPECT_EQ(useOf(ops::InplaceAdd, 0), BufferUse::Writes);
  EXPECT_EQ(useOf(ops::PyFunc, 0), BufferUse::Unknown);
}

TEST_F(OpTableTest, AnOpWithAShortcutWasSeenToForward) {
  for (llvm::StringRef name : opsWithSchemas()) {
    const OpDef &op = ops.lookUp(name);
    EXPECT_TRUE(
        op.semantics.shortcut == Shortcut::None ||
        llvm::any_of(op.inputs,
                     [](const ArgDef &input) { return input.bufferUse == BufferUse::Forwards; }))
        << name.str();
  }
}

TEST_F(OpTableTest, OpsOnStateHaveAnEffectOrAreKnownNotTo) {
  // These keep the handle for later, or hand it to something outside the graph.
  llvm::Regex leftUnknown("Dataset(V[234])?$|^(Collective|Rpc)|^(IteratorGetModelProto|"
                          "StatsAggregatorSetSummaryWriter|XlaLaunch|_TPUReplicate|_XlaCompile)$");
  std::vector<std::string> unexplained;
  for (llvm::StringRef name : registry::names()) {
    const OpDef &op = ops.lookUp(name);
    if (llvm::any_of(op.inputs, takesState) && !op.isForTests &&
        op.semantics.role == Role::Compute && op.semantics.effects[0] == Effect::Unknown &&
        !leftUnknown.match(name))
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

TEST_F(OpTableTest, AResourceFormTakesAResourceWhereItsOpTakesARef) {
  std::vector<std::string> without;
  for (llvm::StringRef name : registry::names()) {
    const OpDef &op = ops.lookUp(name);
    auto hasRefs = [](const OpDef &each) {
      return llvm::any_of(llvm::concat<const ArgDef>(each.inputs, each.outputs),
                          std::mem_fn(&ArgDef::isRef));
    };
    if (op.semantics.resourceForm.empty()) {
      if (hasRefs(op) && !op.isForTests)
        without.push_back(name.str());
      continue;
    }
    const OpDef &form = ops.lookUp(op.semantics.resourceForm);
    EXPECT_TRUE(hasRefs(op) && form.hasSignature() && !hasRefs(form)) << name.str();
    if (op.semantics.role != Role::Compute || op.inputs.empty())
      continue;
    ASSERT_EQ(form.inputs.size(), op.inputs.size()) << name.str();
    for (auto [input, same] : llvm::zip(op.inputs, form.inputs))
      EXPECT_TRUE(!input.isRef || mlir::isa_and_present<tf_type::ResourceType>(same.dtype))
          << name.str();
    EXPECT_TRUE(form.semantics.effects == op.semantics.effects ||
                op.is(ops::DestroyTemporaryVariable))
        << name.str();
  }
  EXPECT_EQ(llvm::join(without, " "),
            "Barrier BarrierClose BarrierIncompleteSize BarrierInsertMany BarrierReadySize "
            "BarrierTakeMany LMDBReader MutableDenseHashTable NegTrain SdcaShrinkL1 "
            "SparseAccumulatorApplyGradient SparseAccumulatorTakeGradient "
            "SparseConditionalAccumulator TensorArrayPack TensorArrayUnpack");
}

} // namespace
} // namespace tftidy
