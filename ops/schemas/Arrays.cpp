// Constants, placeholders, and the ops that move elements without computing on them.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineArrays(SchemaTable &table) {
  table.define({Empty, Fill}, {.takesShape = true});
  table.define({ToBool}, {.isMlirOnly = true});
  table.define({DeepCopy}, {.role = Role::Cast});
  table.define({Cast},
               {.role = Role::Cast, .isElementwise = true, .shortcut = Shortcut::SameDtype});
  table.define(
      {Snapshot},
      {.role = Role::Cast, .isElementwise = true, .traits = Trait::SameOperandAndResultType});
  table.define({PlaceholderWithDefault}, {.role = Role::Cast, .shortcut = Shortcut::Always});
  table.define({ConcatV2, Gather, GatherV2, Select, SelectV2, StridedSlice, Unpack},
               {.role = Role::Choice});
  table.define({Pack}, {.role = Role::Choice, .shortcut = Shortcut::OneInput});
  table.define({Const, HostConst}, {.role = Role::Constant});
  table.define({CheckNumericsV2,
                DebugGradientIdentity,
                {DebugGradientRefIdentity, Identity},
                EnsureShape,
                GuaranteeConst,
                Identity,
                {RefIdentity, Identity},
                internal::EagerConst},
               {.role = Role::Identity});
  table.define({IdentityN}, {.role = Role::Identity, .spansDevices = true});
  table.define({CheckNumerics, PreventGradient, StopGradient},
               {.role = Role::Identity, .traits = Trait::SameOperandAndResultType});
  table.define({Placeholder, PlaceholderV2, internal::Arg, internal::DeviceArg},
               {.role = Role::Placeholder});
  table.define({Bitcast, ExpandDims, Reshape, Squeeze}, {.role = Role::Reshape});
  table.define({Rank, Shape, ShapeN, Size}, {.role = Role::ShapeOnly});
  table.define(
      {OnesLike, ZerosLike},
      {.role = Role::ShapeOnly, .isElementwise = true, .traits = Trait::SameOperandAndResultType});
  table.define({BroadcastTo}, {.shortcut = Shortcut::BroadcastTo});
  table.define({Split, SplitV}, {.shortcut = Shortcut::OneOutput});
  table.define({MirrorPad, Pad, PadV2}, {.shortcut = Shortcut::Pad});
  table.define({Tile}, {.shortcut = Shortcut::Tile});
  table.define({Transpose}, {.shortcut = Shortcut::Transpose});
  table.define({Unique, UniqueV2, UniqueWithCounts, UniqueWithCountsV2},
               {.traits = Trait::Deduplicates});
  table.define({Slice}, {.traits = Trait::SameOperandAndResultType, .shortcut = Shortcut::Slice});
}

} // namespace tftidy::ops
