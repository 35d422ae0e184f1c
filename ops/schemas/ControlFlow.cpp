// Dataflow conds and loops, and the ops that run functions or regions.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineControlFlow(SchemaTable &table) {
  table.define({For}, {.call = CallKind::Loop,
                       .calleeAttributes = "body",
                       .ownInputs = 3,
                       .traits = Trait::LoweredToSwitchMerge});
  table.define({XlaWhile, internal::While},
               {.call = CallKind::Loop, .calleeAttributes = "cond body"});
  table.define({StatelessWhile},
               {.call = CallKind::Loop,
                .calleeAttributes = "cond body",
                .traits = Trait::DeclaredStateless | Trait::LoweredToSwitchMerge});
  table.define({While}, {.call = CallKind::Loop,
                         .calleeAttributes = "cond body",
                         .traits = Trait::LoweredToSwitchMerge});
  table.define({StatefulWhileRegion, WhileRegion}, {.call = CallKind::Loop, .isMlirOnly = true});
  table.define({StatelessWhileRegion},
               {.call = CallKind::Loop, .isMlirOnly = true, .traits = Trait::DeclaredStateless});
  table.define({ForRegion}, {.call = CallKind::Loop, .ownInputs = 3, .isMlirOnly = true});
  table.define({LegacyCall}, {.call = CallKind::Once, .calleeAttributes = "f", .isMlirOnly = true});
  table.define({RemoteCall}, {.call = CallKind::Once, .calleeAttributes = "f", .ownInputs = 1});
  table.define({PartitionedCall}, {.call = CallKind::Once,
                                   .calleeAttributes = "f",
                                   .spansDevices = true,
                                   .traits = Trait::DeclaredStateless});
  table.define({StatefulPartitionedCall}, {.call = CallKind::Once,
                                           .calleeAttributes = "f",
                                           .spansDevices = true,
                                           .traits = Trait::ExplicitDefaults});
  table.define({BatchFunction},
               {.call = CallKind::Once, .calleeAttributes = "f", .traits = Trait::SegmentSizes});
  table.define({XlaLaunchV2}, {.call = CallKind::Once, .calleeAttributes = "function"});
  table.define(
      {XlaLaunch},
      {.call = CallKind::Once, .calleeAttributes = "function", .traits = Trait::SegmentSizes});
  table.define({StatelessCase}, {.call = CallKind::OneOf,
                                 .calleeAttributes = "branches",
                                 .ownInputs = 1,
                                 .traits = Trait::DeclaredStateless | Trait::LoweredToSwitchMerge |
                                           Trait::BranchesOnIndex});
  table.define({Case}, {.call = CallKind::OneOf,
                        .calleeAttributes = "branches",
                        .ownInputs = 1,
                        .traits = Trait::LoweredToSwitchMerge | Trait::BranchesOnIndex});
  table.define(
      {XlaIf, internal::If},
      {.call = CallKind::OneOf, .calleeAttributes = "then_branch else_branch", .ownInputs = 1});
  table.define({StatelessIf}, {.call = CallKind::OneOf,
                               .calleeAttributes = "then_branch else_branch",
                               .ownInputs = 1,
                               .traits = Trait::DeclaredStateless | Trait::LoweredToSwitchMerge});
  table.define({If}, {.call = CallKind::OneOf,
                      .calleeAttributes = "then_branch else_branch",
                      .ownInputs = 1,
                      .traits = Trait::LoweredToSwitchMerge});
  table.define({IfRegion, StatefulIfRegion},
               {.call = CallKind::OneOf, .ownInputs = 1, .isMlirOnly = true});
  table.define({CaseRegion, StatefulCaseRegion}, {.call = CallKind::OneOf,
                                                  .ownInputs = 1,
                                                  .isMlirOnly = true,
                                                  .traits = Trait::BranchesOnIndex});
  table.define({StatelessIfRegion}, {.call = CallKind::OneOf,
                                     .ownInputs = 1,
                                     .isMlirOnly = true,
                                     .traits = Trait::DeclaredStateless});
  table.define({StatelessCaseRegion},
               {.call = CallKind::OneOf,
                .ownInputs = 1,
                .isMlirOnly = true,
                .traits = Trait::DeclaredStateless | Trait::BranchesOnIndex});
  table.define({Op{RefSelect, Merge}}, {.role = Role::Choice});
  table.define({ControlTrigger}, {.role = Role::ControlTrigger});
  table.define({Enter, {RefEnter, Enter}}, {.role = Role::Enter});
  table.define({Exit, {RefExit, Exit}}, {.role = Role::Exit});
  table.define({LoopCond}, {.role = Role::LoopCond});
  table.define({Merge, {RefMerge, Merge}, internal::XlaMerge}, {.role = Role::Merge});
  table.define({NextIteration, {RefNextIteration, NextIteration}}, {.role = Role::NextIteration});
  table.define({{RefSwitch, Switch}, Switch, internal::SwitchN}, {.role = Role::Switch});
  table.define({TPUPartitionedCall}, {.spansDevices = true});
}

} // namespace tftidy::ops
