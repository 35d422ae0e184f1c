// Queues, barriers, accumulators, stacks, tensor arrays and mutexes.
//
// The writes to a TensorArray go to different elements or are summed, so they accumulate.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineContainers(SchemaTable &table) {
  table.define({Barrier,
                {ConditionalAccumulator, ResourceConditionalAccumulator},
                MutexV2,
                ResourceConditionalAccumulator,
                SparseConditionalAccumulator},
               {.makes = StateKind::Other});
  table.define({{FIFOQueue, FIFOQueueV2},
                FIFOQueueV2,
                {PaddingFIFOQueue, PaddingFIFOQueueV2},
                PaddingFIFOQueueV2,
                {PriorityQueue, PriorityQueueV2},
                PriorityQueueV2},
               {.makes = StateKind::Queue});
  table.define({{RandomShuffleQueue, RandomShuffleQueueV2}, RandomShuffleQueueV2},
               {.makes = StateKind::Queue, .traits = Trait::Shuffles});
  table.define({{Stack, StackV2}, StackV2}, {.makes = StateKind::Stack});
  table.define({{TensorArray, TensorArrayV3}, TensorArrayV3}, {.makes = StateKind::TensorArray});
  table.define({{TensorArrayGrad, TensorArrayGradV3}, TensorArrayGradV3, TensorArrayGradWithShape},
               {.makes = StateKind::TensorArray,
                .takes = StateKind::TensorArray,
                .effects = onEveryHandle(Effect::None)});
  table.define({TensorArrayGradV2}, {.takes = StateKind::TensorArray});
  table.define({{AccumulatorApplyGradient, ResourceAccumulatorApplyGradient},
                ResourceAccumulatorApplyGradient,
                SparseAccumulatorApplyGradient},
               {.effects = onEveryHandle(Effect::Accumulate)});
  table.define({{TensorArrayScatter, TensorArrayScatterV3},
                TensorArrayScatterV2,
                TensorArrayScatterV3,
                {TensorArraySplit, TensorArraySplitV3},
                TensorArraySplitV2,
                TensorArraySplitV3,
                TensorArrayUnpack,
                {TensorArrayWrite, TensorArrayWriteV3},
                TensorArrayWriteV2,
                TensorArrayWriteV3},
               {.takes = StateKind::TensorArray, .effects = onEveryHandle(Effect::Accumulate)});
  table.define({MutexLock}, {.effects = onEveryHandle(Effect::None)});
  table.define({BarrierInsertMany}, {.effects = onEveryHandle(Effect::Put)});
  table.define({{QueueEnqueue, QueueEnqueueV2},
                {QueueEnqueueMany, QueueEnqueueManyV2},
                QueueEnqueueManyV2,
                QueueEnqueueV2},
               {.takes = StateKind::Queue, .effects = onEveryHandle(Effect::Put)});
  table.define({{StackPush, StackPushV2}, StackPushV2},
               {.takes = StateKind::Stack, .effects = onEveryHandle(Effect::Put)});
  table.define({{AccumulatorNumAccumulated, ResourceAccumulatorNumAccumulated},
                BarrierIncompleteSize,
                BarrierReadySize,
                ResourceAccumulatorNumAccumulated},
               {.effects = onEveryHandle(Effect::Read)});
  table.define(
      {{QueueIsClosed, QueueIsClosedV2}, QueueIsClosedV2, {QueueSize, QueueSizeV2}, QueueSizeV2},
      {.takes = StateKind::Queue, .effects = onEveryHandle(Effect::Read)});
  table.define({{TensorArrayConcat, TensorArrayConcatV3},
                TensorArrayConcatV2,
                TensorArrayConcatV3,
                {TensorArrayGather, TensorArrayGatherV3},
                TensorArrayGatherV2,
                TensorArrayGatherV3,
                TensorArrayPack,
                {TensorArrayRead, TensorArrayReadV3},
                TensorArrayReadV2,
                TensorArrayReadV3,
                {TensorArraySize, TensorArraySizeV3},
                TensorArraySizeV2,
                TensorArraySizeV3},
               {.takes = StateKind::TensorArray, .effects = onEveryHandle(Effect::Read)});
  table.define({{AccumulatorTakeGradient, ResourceAccumulatorTakeGradient},
                BarrierTakeMany,
                ResourceAccumulatorTakeGradient,
                SparseAccumulatorTakeGradient},
               {.effects = onEveryHandle(Effect::Take)});
  table.define({{QueueDequeue, QueueDequeueV2},
                {QueueDequeueMany, QueueDequeueManyV2},
                QueueDequeueManyV2,
                {QueueDequeueUpTo, QueueDequeueUpToV2},
                QueueDequeueUpToV2,
                QueueDequeueV2},
               {.takes = StateKind::Queue, .effects = onEveryHandle(Effect::Take)});
  table.define({{StackPop, StackPopV2}, StackPopV2},
               {.takes = StateKind::Stack, .effects = onEveryHandle(Effect::Take)});
  table.define({{AccumulatorSetGlobalStep, ResourceAccumulatorSetGlobalStep},
                BarrierClose,
                ResourceAccumulatorSetGlobalStep},
               {.effects = onEveryHandle(Effect::Update)});
  table.define({{QueueClose, QueueCloseV2}, QueueCloseV2},
               {.takes = StateKind::Queue, .effects = onEveryHandle(Effect::Update)});
  table.define({{StackClose, StackCloseV2}, StackCloseV2},
               {.takes = StateKind::Stack, .effects = {Effect::Destroy, Effect::None}});
  table.define({{TensorArrayClose, TensorArrayCloseV3}, TensorArrayCloseV2, TensorArrayCloseV3},
               {.takes = StateKind::TensorArray, .effects = {Effect::Destroy, Effect::None}});
  table.define({Op{FakeQueue, Identity}}, {.role = Role::Identity});
}

} // namespace tftidy::ops
