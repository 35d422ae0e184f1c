#include "dialects/ops/Semantics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

#include <cstddef>

namespace tftidy {
namespace {

/// `ops` is a list of names, each of which may start or end with `*`. The first row wins.
template <typename Fact>
struct Row {
  Fact fact;
  llvm::StringLiteral ops;
};

constexpr Row<Role> roles[] = {
    {Role::Constant, "Const HostConst arith.constant tfl.pseudo_const tfl.pseudo_qconst"},
    {Role::Placeholder, "Placeholder PlaceholderV2 _Arg _DeviceArg"},
    {Role::Identity, "Identity IdentityN RefIdentity StopGradient PreventGradient EnsureShape "
                     "DebugGradientIdentity DebugGradientRefIdentity GuaranteeConst FakeQueue "
                     "CheckNumerics CheckNumericsV2 XlaSharding _EagerConst tensor.cast"},
    {Role::Reshape, "Reshape Squeeze ExpandDims Bitcast"},
    {Role::Cast, "Cast Snapshot DeepCopy PlaceholderWithDefault tfl.cast"},
    {Role::Choice, "RefSelect Select SelectV2 Pack Unpack ConcatV2 Gather GatherV2 StridedSlice "
                   "TPUReplicatedInput TPUReplicatedOutput TPUPartitionedInput* "
                   "TPUPartitionedOutput*"},
    {Role::ShapeOnly, "Shape ShapeN Size Rank ZerosLike OnesLike"},
    {Role::Switch, "Switch RefSwitch _SwitchN"},
    {Role::Merge, "Merge RefMerge _XlaMerge"},
    {Role::Enter, "Enter RefEnter"},
    {Role::Exit, "Exit RefExit"},
    {Role::NextIteration, "NextIteration RefNextIteration"},
    {Role::LoopCond, "LoopCond"},
    {Role::ControlTrigger, "ControlTrigger"},
};

constexpr Row<StateKind> makers[] = {
    {StateKind::RefVariable, "Variable VariableV2"},
    {StateKind::ResourceVariable, "VarHandleOp tfl.var_handle"},
    {StateKind::TemporaryVariable, "TemporaryVariable"},
    {StateKind::Table, "*HashTable *HashTableV2 *HashTableOfTensors *HashTableOfTensorsV2 "
                       "tfl.hashtable"},
    {StateKind::Queue, "*FIFOQueue *FIFOQueueV2 PriorityQueue PriorityQueueV2 "
                       "RandomShuffleQueue RandomShuffleQueueV2"},
    {StateKind::Iterator, "Iterator IteratorV2 OneShotIterator AnonymousIterator* "
                          "MultiDeviceIterator AnonymousMultiDeviceIterator*"},
    {StateKind::Reader, "*Reader *ReaderV2"},
    {StateKind::Stack, "Stack StackV2"},
    {StateKind::TensorArray, "TensorArray TensorArrayV3 TensorArrayGrad TensorArrayGradV3 "
                             "TensorArrayGradWithShape"},
    {StateKind::Other, "*ConditionalAccumulator Barrier MutexV2 SummaryWriter *ResourceHandleOp "
                       "*StatsAggregatorHandle StatsAggregatorHandleV2 *ThreadPoolHandle "
                       "Anonymous* Dummy* RpcClient RpcServer CollectiveInitializeCommunicator"},
};

constexpr Row<StateKind> takers[] = {
    {StateKind::ResourceVariable,
     "*VariableOp VarIsInitializedOp VariableShape ResourceGather* ResourceScatter* ResourceApply* "
     "ResourceSparseApply* ResourceCountUpTo ResourceStridedSliceAssign tfl.read_variable "
     "tfl.assign_variable"},
    {StateKind::Table, "LookupTable* InitializeTable* tfl.hashtable_*"},
    {StateKind::Queue, "Queue*"},
    {StateKind::Iterator, "IteratorGetNext* MakeIterator"},
    {StateKind::Reader, "Reader*"},
    {StateKind::Stack, "StackPush* StackPop* StackClose*"},
    {StateKind::TensorArray, "TensorArray*"},
};

using Effects = std::array<Effect, 2>;

constexpr Effects all(Effect effect) { return {effect, effect}; }

constexpr Row<Effects> effects[] = {
    {all(Effect::None), "DisableCopyOnRead MutexLock *IteratorToStringHandle *IteratorGetDevice "
                        "TensorArrayGrad TensorArrayGradV3 TensorArrayGradWithShape"},
    {all(Effect::Probe), "IsVariableInitialized VarIsInitializedOp IsBoostedTrees*"},
    {all(Effect::Read),
     "ReadVariableOp _ReadVariablesOp ReadVariableXlaSplitND ResourceGather ResourceGatherNd "
     "VariableShape LookupTableFind* LookupTableSize* LookupTableExport* QueueSize* QueueIsClosed* "
     "ReaderNum* ReaderSerializeState* TensorArrayRead* TensorArrayGather* TensorArrayConcat* "
     "TensorArrayPack TensorArraySize* SerializeIterator *AccumulatorNumAccumulated "
     "BarrierReadySize BarrierIncompleteSize *StatsAggregatorSummary BoostedTreesPredict "
     "BoostedTreesTrainingPredict BoostedTreesGetEnsembleStates BoostedTreesSerializeEnsemble "
     "BoostedTreesExampleDebugOutputs BoostedTreesQuantileStreamResourceGetBucketBoundaries "
     "tfl.read_variable tfl.hashtable_find tfl.hashtable_size"},
    {all(Effect::Assign),
     "Assign AssignVariableOp AssignVariableXlaConcatND InitializeTable* LookupTableImport* "
     "MakeIterator DeserializeIterator MultiDeviceIteratorInit ReaderReset* ReaderRestoreState* "
     "CreateSummary* BoostedTreesCreate* BoostedTreesDeserializeEnsemble "
     "BoostedTreesQuantileStreamResourceDeserialize tfl.assign_variable tfl.hashtable_import"},
    // A TensorArray's writes go to different elements, or are summed.
    {all(Effect::Accumulate),
     "AssignAdd AssignSub AssignAddVariableOp AssignSubVariableOp ScatterAdd ScatterSub "
     "ScatterNdAdd ScatterNdSub ResourceScatterAdd ResourceScatterSub ResourceScatterNdAdd "
     "ResourceScatterNdSub *AccumulatorApplyGradient TensorArrayWrite* TensorArrayScatter* "
     "TensorArraySplit* TensorArrayUnpack Write* ImportEvent FlushSummaryWriter "
     "BoostedTreesQuantileStreamResourceAddSummaries"},
    {all(Effect::Update),
     "Apply* SparseApply* ResourceApply* ResourceSparseApply* ResourceScatter* "
     "ScatterUpdate ScatterMul ScatterDiv ScatterMin ScatterMax ScatterNdUpdate ScatterNdMin "
     "ScatterNdMax "
     "*StridedSliceAssign *CountUpTo SdcaShrinkL1 NegTrain LookupTableInsert* LookupTableRemove* "
     "QueueClose* BarrierClose *AccumulatorSetGlobalStep StatefulUniform* StatefulStandardNormal* "
     "StatefulTruncatedNormal StatefulRandomBinomial RngSkip RngReadAndSkip TPUReshardVariables "
     "BoostedTreesUpdateEnsemble* BoostedTreesCenterBias BoostedTreesFlushQuantileSummaries "
     "BoostedTreesQuantileStreamResourceFlush"},
    {all(Effect::Put), "QueueEnqueue* StackPush* BarrierInsertMany"},
    {all(Effect::Take), "QueueDequeue* StackPop* BarrierTakeMany IteratorGetNext* ReaderRead* "
                        "MultiDeviceIteratorGetNextFromShard *AccumulatorTakeGradient"},
    {{Effect::Destroy, Effect::None},
     "DestroyResourceOp DestroyTemporaryVariable Delete* TensorArrayClose* StackClose* "
     "CloseSummaryWriter"},
};

struct CallShape {
  CallKind kind = CallKind::None;
  llvm::StringLiteral attributes = "";
  std::uint8_t ownInputs = 0;
};

constexpr Row<CallShape> calls[] = {
    {{CallKind::Once, "f"}, "PartitionedCall StatefulPartitionedCall LegacyCall BatchFunction"},
    {{CallKind::Once, "function"}, "XlaLaunch XlaLaunchV2"},
    {{CallKind::Once, "callee"}, "func.call tf_device.remote_run"},
    {{CallKind::Once, "func"}, "tf_device.cluster_func tf_device.launch_func"},
    {{CallKind::Once, "f", 1}, "RemoteCall"},
    {{CallKind::OneOf, "then_branch else_branch", 1}, "If StatelessIf _If XlaIf"},
    {{CallKind::OneOf, "branches", 1}, "Case StatelessCase"},
    {{CallKind::OneOf, "", 1}, "*IfRegion *CaseRegion tfl.if scf.if"},
    {{CallKind::Loop, "cond body"}, "While StatelessWhile _While XlaWhile"},
    {{CallKind::Loop}, "*WhileRegion tfl.while"},
    {{CallKind::Loop, "body", 3}, "For"},
    {{CallKind::Loop, "", 3}, "ForRegion scf.for"},
    {{CallKind::Together}, "tf_device.parallel_execute tf_device.replicate"},
};

constexpr llvm::StringLiteral elementwiseOps =
    "Abs Add AddN AddV2 Cast Ceil Cos Div DivNoNan Elu Equal Exp Floor FloorDiv FloorMod Greater "
    "GreaterEqual Less LessEqual Log Log1p LogicalAnd LogicalNot LogicalOr Maximum Minimum Mul Neg "
    "NotEqual OnesLike Pow RealDiv Reciprocal Relu Relu6 Round Rsqrt Sigmoid Sign Sin Snapshot "
    "Softmax Softplus Sqrt Square SquaredDifference Sub Tanh ZerosLike";

constexpr llvm::StringLiteral shapeTakingOps =
    "Empty Fill RandomStandardNormal RandomUniform RandomUniformInt TruncatedNormal "
    "StatelessRandomNormal* StatelessRandomUniform* StatelessTruncatedNormal*";

constexpr llvm::StringLiteral deviceSpanningOps =
    "IdentityN PartitionedCall StatefulPartitionedCall TPUPartitionedCall TPUReplicatedInput "
    "TPUPartitionedInput* *Dataset *DatasetV2 *DatasetV3 *DatasetV4 DeleteMultiDeviceIterator";

constexpr llvm::StringLiteral mlirOnlyOps =
    "*Region LegacyCall ToBool _TfrtSetResource _TfrtGetResource TPUCompileMlirAndExecute "
    "Placeholder.input IfrtCall IfrtLoadVariable IfrtRestoreVariableOp";

template <typename Fact, std::size_t Size>
Fact lookUp(const Row<Fact> (&table)[Size], llvm::StringRef name, Fact otherwise = {}) {
  for (const Row<Fact> &row : table)
    if (matchesAny(row.ops, name))
      return row.fact;
  return otherwise;
}

} // namespace

bool matchesAny(llvm::StringRef patterns, llvm::StringRef name) {
  return llvm::any_of(llvm::split(patterns, ' '), [&](llvm::StringRef pattern) {
    if (pattern.consume_front("*"))
      return name.ends_with(pattern);
    return pattern.consume_back("*") ? name.starts_with(pattern) : name == pattern;
  });
}

std::vector<llvm::StringRef> semanticPatterns() {
  std::vector<llvm::StringRef> patterns;
  auto add = [&](const auto &...tables) {
    (llvm::for_each(
         tables, [&](const auto &row) { llvm::append_range(patterns, llvm::split(row.ops, ' ')); }),
     ...);
  };
  add(roles, makers, takers, effects, calls);
  for (llvm::StringRef ops : {elementwiseOps, shapeTakingOps, deviceSpanningOps, mlirOnlyOps})
    llvm::append_range(patterns, llvm::split(ops, ' '));
  return patterns;
}

Semantics semanticsOf(llvm::StringRef name) {
  CallShape call = lookUp(calls, name);
  return {.role = lookUp(roles, name),
          .makes = lookUp(makers, name),
          .takes = lookUp(takers, name),
          .effects = lookUp(effects, name, all(Effect::Unknown)),
          .call = call.kind,
          .calleeAttributes = call.attributes,
          .ownInputs = call.ownInputs,
          .isElementwise = matchesAny(elementwiseOps, name),
          .takesShape = matchesAny(shapeTakingOps, name),
          .spansDevices = matchesAny(deviceSpanningOps, name),
          .isMlirOnly = matchesAny(mlirOnlyOps, name)};
}

bool isWrite(Effect effect) { return effect >= Effect::Assign && effect != Effect::Unknown; }

llvm::StringRef toString(StateKind kind) {
  switch (kind) {
  case StateKind::RefVariable:
  case StateKind::ResourceVariable:
    return "variable";
  case StateKind::TemporaryVariable:
    return "temporary variable";
  case StateKind::Table:
    return "table";
  case StateKind::Queue:
    return "queue";
  case StateKind::Iterator:
    return "iterator";
  case StateKind::Reader:
    return "reader";
  case StateKind::Stack:
    return "stack";
  case StateKind::TensorArray:
    return "tensor array";
  case StateKind::None:
  case StateKind::Other:
    return "resource";
  }
  llvm_unreachable("unknown kind of state");
}

} // namespace tftidy
