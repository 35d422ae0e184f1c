// Variables, and the ops that read and write them.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineVariables(SchemaTable &table) {
  table.define({{Variable, VarHandleOp}, {VariableV2, VarHandleOp}},
               {.makes = StateKind::RefVariable});
  table.define({VarHandleOp}, {.makes = StateKind::ResourceVariable});
  table.define({Op{TemporaryVariable, VarHandleOp}}, {.makes = StateKind::TemporaryVariable});
  table.define({{AssignAdd, AssignAddVariableOp}, {AssignSub, AssignSubVariableOp}},
               {.effects = onEveryHandle(Effect::Accumulate)});
  table.define(
      {AssignAddVariableOp, AssignSubVariableOp},
      {.takes = StateKind::ResourceVariable, .effects = onEveryHandle(Effect::Accumulate)});
  table.define({{ScatterAdd, ResourceScatterAdd},
                {ScatterNdAdd, ResourceScatterNdAdd},
                {ScatterNdSub, ResourceScatterNdSub},
                {ScatterSub, ResourceScatterSub}},
               {.effects = onEveryHandle(Effect::Accumulate), .traits = Trait::SparseAccess});
  table.define({ResourceScatterNdAdd, ResourceScatterNdSub},
               {.takes = StateKind::ResourceVariable,
                .effects = onEveryHandle(Effect::Accumulate),
                .traits = Trait::SparseAccess});
  table.define({ResourceScatterAdd, ResourceScatterSub},
               {.takes = StateKind::ResourceVariable,
                .effects = onEveryHandle(Effect::Accumulate),
                .traits = Trait::SparseAccess | Trait::SharedLock});
  table.define({Op{Assign, AssignVariableOp}}, {.effects = onEveryHandle(Effect::Assign)});
  table.define({AssignVariableOp},
               {.takes = StateKind::ResourceVariable, .effects = onEveryHandle(Effect::Assign)});
  table.define({DisableCopyOnRead}, {.effects = onEveryHandle(Effect::None)});
  table.define({Op{IsVariableInitialized, VarIsInitializedOp}},
               {.effects = onEveryHandle(Effect::Probe)});
  table.define({VarIsInitializedOp},
               {.takes = StateKind::ResourceVariable, .effects = onEveryHandle(Effect::Probe)});
  table.define({internal::ReadVariablesOp}, {.effects = onEveryHandle(Effect::Read)});
  table.define({ReadVariableOp, VariableShape},
               {.takes = StateKind::ResourceVariable, .effects = onEveryHandle(Effect::Read)});
  table.define({ResourceGather, ResourceGatherNd}, {.takes = StateKind::ResourceVariable,
                                                    .effects = onEveryHandle(Effect::Read),
                                                    .traits = Trait::SparseAccess});
  table.define({{CountUpTo, ResourceCountUpTo}, TPUReshardVariables},
               {.effects = onEveryHandle(Effect::Update)});
  table.define({ResourceCountUpTo},
               {.takes = StateKind::ResourceVariable, .effects = onEveryHandle(Effect::Update)});
  table.define({{ScatterDiv, ResourceScatterDiv},
                {ScatterMax, ResourceScatterMax},
                {ScatterMin, ResourceScatterMin},
                {ScatterMul, ResourceScatterMul},
                {ScatterNdMax, ResourceScatterNdMax},
                {ScatterNdMin, ResourceScatterNdMin},
                {ScatterNdUpdate, ResourceScatterNdUpdate},
                {ScatterUpdate, ResourceScatterUpdate},
                {StridedSliceAssign, ResourceStridedSliceAssign}},
               {.effects = onEveryHandle(Effect::Update), .traits = Trait::SparseAccess});
  table.define({ResourceScatterNdMax, ResourceScatterNdMin, ResourceScatterNdUpdate,
                ResourceStridedSliceAssign},
               {.takes = StateKind::ResourceVariable,
                .effects = onEveryHandle(Effect::Update),
                .traits = Trait::SparseAccess});
  table.define({ResourceScatterDiv, ResourceScatterMax, ResourceScatterMin, ResourceScatterMul,
                ResourceScatterUpdate},
               {.takes = StateKind::ResourceVariable,
                .effects = onEveryHandle(Effect::Update),
                .traits = Trait::SparseAccess | Trait::SharedLock});
  table.define({DestroyResourceOp, {DestroyTemporaryVariable, ReadVariableOp}},
               {.effects = {Effect::Destroy, Effect::None}});
  table.define({IfrtRestoreVariableOp}, {.takes = StateKind::ResourceVariable, .isMlirOnly = true});
}

} // namespace tftidy::ops
