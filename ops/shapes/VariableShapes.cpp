// Variables, and the ops that read, assign or train them.
#include "dialects/tf_type/TfType.h"
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"
#include "tensor/DeclaredShape.h"

namespace tftidy::ops {
namespace {

void inferVariable(InferenceContext &c) {
  c.setOutput(0, Dims(declaredShape(c.op.name, c.attribute("shape"), /*versions=*/nullptr)));
}

void inferHandle(InferenceContext &c) {
  c.setOutput(0, Dims::scalar());
  if (c.has("shape"))
    c.addContent(0, c.shape("shape"), c.dtype("dtype"));
}

void inferRead(InferenceContext &c) {
  c.setOutput(0, c.content(0));
  for (auto [which, held] :
       llvm::drop_begin(llvm::enumerate(c.contents(0)), !c.contents(0).empty()))
    c.addContent(0, c.content(0, which), held.dtype);
}

void inferAssign(InferenceContext &c) {
  c.setOutput(0, c.flag("validate_shape") ? c.merge(c.input(0), c.input(1)) : c.input(1));
}

/// An optimiser takes a variable and its slots, a gradient, perhaps its indices, and scalars.
void inferUpdate(InferenceContext &c) {
  Dims variable;
  Dims gradient;
  std::optional<Dims> indices;
  for (auto [position, argument] : llvm::enumerate(c.op.inputs)) {
    int index = static_cast<int>(position);
    if (argument.isRef || mlir::isa_and_present<tf_type::ResourceType>(argument.dtype))
      variable = c.merge(variable, c.variable(index));
    else if (argument.name == "grad" || argument.name == "delta")
      gradient = c.input(index);
    else if (argument.name == "indices")
      indices = c.input(index, 1);
    else if (argument.name != "lr_power" || !c.op.name.ends_with("V2")) // The importer skips it.
      c.input(index, 0);
  }
  // For most updates of a resource, the importer does not look at the gradient.
  if (!c.mayExceedImporter() && !c.op.inputs.front().isRef &&
      !c.op.is(ResourceApplyGradientDescent))
    return;
  if (indices) {
    c.merge(c.withRankAtLeast(gradient, 1)[0], (*indices)[0]);
    gradient.set(0, {});
  }
  c.setOutput(0, c.merge(variable, gradient));
}

} // namespace

void defineVariableShapes(SchemaTable &table) {
  table.infer({TemporaryVariable, Variable, VariableV2}, inferVariable);
  table.infer({VarHandleOp}, inferHandle);
  table.infer({ReadVariableOp}, inferRead);
  table.infer({DestroyTemporaryVariable}, inferUnchanged);
  table.infer({Assign}, inferAssign);
  table.infer({AssignAdd, AssignAddVariableOp, AssignSub, AssignSubVariableOp, AssignVariableOp},
              "{S} S -> S+");
  table.infer({CountUpTo, ResourceCountUpTo}, "{[]} -> []");
  table.infer({ConsumeMutexLock, DestroyResourceOp, DisableCopyOnRead, IsVariableInitialized,
               MutexLock, MutexV2, VarIsInitializedOp},
              "-> []+");

  table.infer({ApplyAdaMax,
               ApplyAdadelta,
               ApplyAdagrad,
               ApplyAdagradDA,
               ApplyAdagradV2,
               ApplyAdam,
               ApplyAddSign,
               ApplyCenteredRMSProp,
               ApplyFtrl,
               ApplyFtrlV2,
               ApplyGradientDescent,
               ApplyMomentum,
               ApplyPowerSign,
               ApplyProximalAdagrad,
               ApplyProximalGradientDescent,
               ApplyRMSProp,
               ResourceApplyAdaMax,
               ResourceApplyAdadelta,
               ResourceApplyAdagrad,
               ResourceApplyAdagradDA,
               ResourceApplyAdagradV2,
               ResourceApplyAdam,
               ResourceApplyAdamWithAmsgrad,
               ResourceApplyAddSign,
               ResourceApplyCenteredRMSProp,
               ResourceApplyFtrl,
               ResourceApplyFtrlV2,
               ResourceApplyGradientDescent,
               ResourceApplyKerasMomentum,
               ResourceApplyMomentum,
               ResourceApplyPowerSign,
               ResourceApplyProximalAdagrad,
               ResourceApplyProximalGradientDescent,
               ResourceApplyRMSProp,
               ResourceSparseApplyAdadelta,
               ResourceSparseApplyAdagrad,
               ResourceSparseApplyAdagradDA,
               ResourceSparseApplyAdagradV2,
               ResourceSparseApplyCenteredRMSProp,
               ResourceSparseApplyFtrl,
               ResourceSparseApplyFtrlV2,
               ResourceSparseApplyKerasMomentum,
               ResourceSparseApplyMomentum,
               ResourceSparseApplyProximalAdagrad,
               ResourceSparseApplyProximalGradientDescent,
               ResourceSparseApplyRMSProp,
               SparseApplyAdadelta,
               SparseApplyAdagrad,
               SparseApplyAdagradDA,
               SparseApplyAdagradV2,
               SparseApplyCenteredRMSProp,
               SparseApplyFtrl,
               SparseApplyFtrlV2,
               SparseApplyMomentum,
               SparseApplyProximalAdagrad,
               SparseApplyProximalGradientDescent,
               SparseApplyRMSProp},
              inferUpdate);
}

} // namespace tftidy::ops
