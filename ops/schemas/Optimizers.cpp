// Training ops. Each updates a variable and all its slots.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineOptimizers(SchemaTable &table) {
  table.define({{ApplyAdaMax, ResourceApplyAdaMax},
                {ApplyAdadelta, ResourceApplyAdadelta},
                {ApplyAdagrad, ResourceApplyAdagrad},
                {ApplyAdagradDA, ResourceApplyAdagradDA},
                {ApplyAdagradV2, ResourceApplyAdagradV2},
                {ApplyAdam, ResourceApplyAdam},
                {ApplyAddSign, ResourceApplyAddSign},
                {ApplyCenteredRMSProp, ResourceApplyCenteredRMSProp},
                {ApplyFtrl, ResourceApplyFtrl},
                {ApplyFtrlV2, ResourceApplyFtrlV2},
                {ApplyGradientDescent, ResourceApplyGradientDescent},
                {ApplyMomentum, ResourceApplyMomentum},
                {ApplyPowerSign, ResourceApplyPowerSign},
                {ApplyProximalAdagrad, ResourceApplyProximalAdagrad},
                {ApplyProximalGradientDescent, ResourceApplyProximalGradientDescent},
                {ApplyRMSProp, ResourceApplyRMSProp},
                NegTrain,
                SdcaShrinkL1},
               {.effects = onEveryHandle(Effect::Update)});
  table.define({ResourceApplyAdaMax, ResourceApplyAdadelta, ResourceApplyAdagrad,
                ResourceApplyAdagradDA, ResourceApplyAdagradV2, ResourceApplyAdam,
                ResourceApplyAdamWithAmsgrad, ResourceApplyAddSign, ResourceApplyCenteredRMSProp,
                ResourceApplyFtrl, ResourceApplyFtrlV2, ResourceApplyGradientDescent,
                ResourceApplyKerasMomentum, ResourceApplyMomentum, ResourceApplyPowerSign,
                ResourceApplyProximalAdagrad, ResourceApplyProximalGradientDescent,
                ResourceApplyRMSProp},
               {.takes = StateKind::ResourceVariable, .effects = onEveryHandle(Effect::Update)});
  table.define({{SparseApplyAdadelta, ResourceSparseApplyAdadelta},
                {SparseApplyAdagrad, ResourceSparseApplyAdagrad},
                {SparseApplyAdagradDA, ResourceSparseApplyAdagradDA},
                {SparseApplyAdagradV2, ResourceSparseApplyAdagradV2},
                {SparseApplyCenteredRMSProp, ResourceSparseApplyCenteredRMSProp},
                {SparseApplyFtrl, ResourceSparseApplyFtrl},
                {SparseApplyFtrlV2, ResourceSparseApplyFtrlV2},
                {SparseApplyMomentum, ResourceSparseApplyMomentum},
                {SparseApplyProximalAdagrad, ResourceSparseApplyProximalAdagrad},
                {SparseApplyProximalGradientDescent, ResourceSparseApplyProximalGradientDescent},
                {SparseApplyRMSProp, ResourceSparseApplyRMSProp}},
               {.effects = onEveryHandle(Effect::Update), .traits = Trait::SparseAccess});
  table.define({ResourceSparseApplyAdadelta, ResourceSparseApplyAdagrad,
                ResourceSparseApplyAdagradDA, ResourceSparseApplyAdagradV2,
                ResourceSparseApplyCenteredRMSProp, ResourceSparseApplyFtrl,
                ResourceSparseApplyFtrlV2, ResourceSparseApplyKerasMomentum,
                ResourceSparseApplyMomentum, ResourceSparseApplyProximalAdagrad,
                ResourceSparseApplyProximalGradientDescent, ResourceSparseApplyRMSProp},
               {.takes = StateKind::ResourceVariable,
                .effects = onEveryHandle(Effect::Update),
                .traits = Trait::SparseAccess});
}

} // namespace tftidy::ops
