// Tables, queues, stacks, barriers, accumulators and tensor arrays. A ref to any of these is a
// vector of two strings.
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"

namespace tftidy::ops {
namespace {

void makeTable(InferenceContext &c, const Dims &key) {
  c.setOutput(0, Dims::scalar());
  c.addContent(0, key, c.dtype("key_dtype"));
  c.addContent(0, c.op.findAttribute("value_shape") ? c.shape("value_shape") : Dims::scalar(),
               c.dtype("value_dtype"));
}

/// The shape of the values that a table has for `keys`.
Dims valuesFor(InferenceContext &c, const Dims &keys) {
  Dims key = c.content(0, 0);
  if (c.contents(0).size() != 2 || !key.hasRank() || !keys.hasRank())
    return {};
  int outer = c.withRankAtLeast(keys, key.rank()).rank() - key.rank();
  c.merge(keys.from(outer), key);
  return keys.before(outer) + c.content(0, 1);
}

void inferFind(InferenceContext &c) {
  c.input(0, 0);
  c.setOutput(0, valuesFor(c, c.input(1)));
}

void inferExport(InferenceContext &c) {
  c.input(0, 0);
  if (c.contents(0).size() == 2) {
    c.setOutput(0, Dims{Dim()} + c.content(0, 0));
    c.setOutput(1, Dims{Dim()} + c.content(0, 1));
  }
}

void inferQueue(InferenceContext &c) {
  c.setOutput(0, Dims::scalar());
  if (!c.mayExceedImporter())
    return;
  if (c.op.is(PriorityQueueV2))
    c.addContent(0, Dims::scalar(), nullptr);
  for (const Dims &shape : c.shapes("shapes"))
    c.addContent(0, shape, nullptr);
}

void dequeue(InferenceContext &c, const Dims &batch) {
  for (int k = 0; std::ssize(c.contents(0)) == c.outputCount() && k < c.outputCount(); ++k)
    c.setOutput(k, batch + c.content(0, k));
}

void inferTensorArray(InferenceContext &c) {
  match(c, "[] -> [2] []");
  // Unless they are identical, each element may fill in the open sizes in its own way.
  Dims element = c.shape("element_shape");
  if (c.flag("identical_element_shapes") || element.isFullyDefined())
    c.addContent(0, element, c.dtype("dtype"));
}

void inferTensorArrayGrad(InferenceContext &c) {
  match(c, "[2] -> [2] []");
  if (!c.contents(0).empty())
    c.addContent(0,
                 c.op.is(TensorArrayGradWithShape) ? c.shapeFrom(2) + c.content(0) : c.content(0),
                 c.contents(0).front().dtype);
}

void inferTensorArrayGather(InferenceContext &c) {
  Dim count = match(c, "[2] [n] [] ->").size('n');
  c.setOutput(0, Dims{count} + (c.contents(0).empty() ? c.shape("element_shape") : c.content(0)));
}

} // namespace

void defineContainerShapes(SchemaTable &table) {
  table.infer({AnonymousHashTable, HashTableV2}, "-> []");
  table.infer({AnonymousMutableHashTable, AnonymousMutableHashTableOfTensors,
               MutableHashTableOfTensorsV2, MutableHashTableV2},
              [](InferenceContext &c) { makeTable(c, Dims::scalar()); });
  table.infer({AnonymousMutableDenseHashTable, MutableDenseHashTableV2},
              [](InferenceContext &c) { makeTable(c, c.withRankAtMost(c.input(0), 1)); });
  table.infer({LookupTableFindV2}, inferFind);
  table.infer({LookupTableExportV2}, inferExport);
  table.infer({LookupTableInsertV2, LookupTableSizeV2}, "[] -> []+");
  table.infer({LookupTableImportV2}, "[] [n] [n,*] ->");
  table.infer({LookupTableRemoveV2}, "[] [?,*] ->");
  table.infer({InitializeTableV2}, "[] [n] [n] ->");
  table.infer({InitializeTableFromTextFileV2}, "[] [] ->");
  table.infer({InitializeTable}, "[2] [n] [n] ->");
  table.infer({InitializeTableFromTextFile}, "[2] [] ->");
  table.infer({LookupTableImport, LookupTableInsert, LookupTableSize}, "[2] -> []+");
  table.infer({LookupTableFind}, "[2] -> *");
  table.infer({LookupTableExport}, "[2] -> [?] *");

  table.infer({Barrier, ConditionalAccumulator, FIFOQueue, FakeQueue, HashTable,
               MutableDenseHashTable, MutableHashTable, MutableHashTableOfTensors, PaddingFIFOQueue,
               PriorityQueue, RandomShuffleQueue, ResourceConditionalAccumulator,
               SparseConditionalAccumulator, Stack, StackV2},
              "-> [2]");
  table.infer({FIFOQueueV2, PaddingFIFOQueueV2, PriorityQueueV2, RandomShuffleQueueV2}, inferQueue);
  table.infer({QueueDequeueV2}, [](InferenceContext &c) { dequeue(c, Dims::scalar()); });
  table.infer({QueueDequeueManyV2}, [](InferenceContext &c) { dequeue(c, {c.sizeFrom(1)}); });
  table.infer({QueueDequeueUpToV2}, [](InferenceContext &c) { dequeue(c, {Dim()}); });
  table.infer({QueueSizeV2}, inferUnchanged);
  table.infer({AccumulatorNumAccumulated, GetSessionHandle, GetSessionHandleV2, MapIncompleteSize,
               MapSize, OrderedMapIncompleteSize, OrderedMapSize, QueueIsClosed, QueueIsClosedV2,
               ResourceAccumulatorNumAccumulated, StageSize},
              "-> []");
  table.infer({AccumulatorApplyGradient, AccumulatorSetGlobalStep, AccumulatorTakeGradient,
               ResourceAccumulatorApplyGradient, ResourceAccumulatorSetGlobalStep,
               ResourceAccumulatorTakeGradient, SparseAccumulatorApplyGradient,
               SparseAccumulatorTakeGradient},
              "* [] ->");
  table.infer({BarrierClose, BarrierIncompleteSize, BarrierReadySize, QueueClose, QueueSize,
               StackClose, StackCloseV2},
              "[2] -> []+");
  table.infer({BarrierInsertMany}, "[2] [n] [n,*] ->");
  table.infer({BarrierTakeMany,
               MapClear,
               MapPeek,
               MapStage,
               MapUnstage,
               MapUnstageNoKey,
               OrderedMapClear,
               OrderedMapPeek,
               OrderedMapStage,
               OrderedMapUnstage,
               OrderedMapUnstageNoKey,
               QueueCloseV2,
               QueueDequeue,
               QueueDequeueMany,
               QueueDequeueUpTo,
               QueueEnqueue,
               QueueEnqueueMany,
               QueueEnqueueManyV2,
               QueueEnqueueV2,
               StackPop,
               StackPopV2,
               Stage,
               StageClear,
               StagePeek,
               Unstage},
              "->");
  table.infer({StackPush, StackPushV2}, "* S -> S");

  table.infer({TensorArrayV3}, inferTensorArray);
  table.infer({TensorArrayGradV3, TensorArrayGradWithShape}, inferTensorArrayGrad);
  table.infer({TensorArrayReadV3}, [](InferenceContext &c) {
    match(c, "[2] [] [] ->");
    c.setOutput(0, c.content(0));
  });
  table.infer({TensorArrayWriteV3}, [](InferenceContext &c) {
    match(c, "[2] [] * [] -> []");
    c.merge(c.content(0), c.input(2));
  });
  table.infer({TensorArrayGatherV3}, inferTensorArrayGather);
  table.infer({TensorArrayScatterV3}, [](InferenceContext &c) {
    match(c, "[2] [n] [n,*] [] -> []");
    c.merge(c.content(0), c.input(2).from(1));
  });
  table.infer({TensorArrayV2}, "[] -> [2]");
  table.infer({TensorArrayGradV2}, "[2] -> [2]");
  table.infer({TensorArrayReadV2}, "[2] [] [] ->");
  table.infer({TensorArrayWriteV2}, "[2] [] * [] -> []");
  table.infer({TensorArrayGatherV2}, "[2] [?] [] ->");
  table.infer({TensorArrayScatterV2}, "[2] [?] * [] -> []");
  table.infer({TensorArrayConcatV2, TensorArrayConcatV3}, "[2] [] -> * [?]");
  table.infer({TensorArraySplitV2, TensorArraySplitV3}, "[2] * [?] [] -> []");
  table.infer({TensorArrayCloseV2, TensorArrayCloseV3, TensorArraySizeV2, TensorArraySizeV3},
              "[2] -> []+");
}

} // namespace tftidy::ops
