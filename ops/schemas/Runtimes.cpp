// TPUs, XLA, collectives, remote calls and boosted trees.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineRuntimes(SchemaTable &table) {
  table.define({BoostedTreesEnsembleResourceHandleOp, BoostedTreesQuantileStreamResourceHandleOp,
                CollectiveInitializeCommunicator, RpcClient, RpcServer},
               {.makes = StateKind::Other});
  table.define({BoostedTreesQuantileStreamResourceAddSummaries},
               {.effects = onEveryHandle(Effect::Accumulate)});
  table.define({AssignVariableXlaConcatND, BoostedTreesCreateEnsemble,
                BoostedTreesCreateQuantileStreamResource, BoostedTreesDeserializeEnsemble,
                BoostedTreesQuantileStreamResourceDeserialize},
               {.effects = onEveryHandle(Effect::Assign)});
  table.define({IsBoostedTreesEnsembleInitialized, IsBoostedTreesQuantileStreamResourceInitialized},
               {.effects = onEveryHandle(Effect::Probe)});
  table.define({BoostedTreesExampleDebugOutputs, BoostedTreesGetEnsembleStates, BoostedTreesPredict,
                BoostedTreesQuantileStreamResourceGetBucketBoundaries,
                BoostedTreesSerializeEnsemble, BoostedTreesTrainingPredict, ReadVariableXlaSplitND},
               {.effects = onEveryHandle(Effect::Read)});
  table.define({BoostedTreesCenterBias, BoostedTreesFlushQuantileSummaries,
                BoostedTreesQuantileStreamResourceFlush, BoostedTreesUpdateEnsemble,
                BoostedTreesUpdateEnsembleV2},
               {.effects = onEveryHandle(Effect::Update)});
  table.define({DeleteRpcFutureResource}, {.effects = {Effect::Destroy, Effect::None}});
  table.define({IfrtCall, IfrtLoadVariable, TPUCompileMlirAndExecute, internal::TfrtGetResource,
                internal::TfrtSetResource},
               {.isMlirOnly = true});
  table.define({TPUPartitionedOutput, TPUPartitionedOutputV2, TPUReplicatedOutput},
               {.role = Role::Choice});
  table.define({TPUPartitionedInput, TPUPartitionedInputV2, TPUReplicatedInput},
               {.role = Role::Choice, .spansDevices = true});
  table.define({XlaSharding}, {.role = Role::Identity});
  table.define({CustomAggregator,
                XlaSparseDenseMatmul,
                XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdagradAndCsrInput,
                XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdagradMomentumAndCsrInput,
                XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdamAndCsrInput,
                XlaSparseDenseMatmulCustomCombinerOnTcGradWithFtrlAndCsrInput,
                XlaSparseDenseMatmulCustomCombinerOnTcGradWithSgdAndCsrInput,
                XlaSparseDenseMatmulCustomCombinerOnTcWithCsrInput,
                XlaSparseDenseMatmulGradWithAdagradAndCsrInput,
                XlaSparseDenseMatmulGradWithAdagradAndStaticBufferSize,
                XlaSparseDenseMatmulGradWithAdagradMomentumAndCsrInput,
                XlaSparseDenseMatmulGradWithAdagradMomentumAndStaticBufferSize,
                XlaSparseDenseMatmulGradWithAdamAndCsrInput,
                XlaSparseDenseMatmulGradWithAdamAndStaticBufferSize,
                XlaSparseDenseMatmulGradWithFtrlAndCsrInput,
                XlaSparseDenseMatmulGradWithFtrlAndStaticBufferSize,
                XlaSparseDenseMatmulGradWithSgdAndCsrInput,
                XlaSparseDenseMatmulGradWithSgdAndStaticBufferSize,
                XlaSparseDenseMatmulPositionalWeightedWithCsrInput,
                XlaSparseDenseMatmulWithCsrInput,
                XlaSparseDenseMatmulWithStaticBufferSize},
               {.traits = Trait::ExplicitDefaults});
  table.define({CollectiveReduce, CrossReplicaSum, NcclAllReduce, XlaBroadcastHelper,
                XlaSetDynamicDimensionSize},
               {.traits = Trait::SameOperandAndResultType});
  table.define({SendTPUEmbeddingGradients, TPUCopyWithDynamicShape, XlaSendTPUEmbeddingGradients,
                XlaVariadicReduceV2, internal::XlaCompile},
               {.traits = Trait::SegmentSizes});
  table.define({XlaSparseDenseMatmulCustomCombinerOnTcGradWithCsrInput,
                XlaSparseDenseMatmulGradWithCsrInput,
                XlaSparseDenseMatmulPositionalWeightedGradWithAdagradAndCsrInput},
               {.traits = Trait::SegmentSizes | Trait::ExplicitDefaults});
}

} // namespace tftidy::ops
