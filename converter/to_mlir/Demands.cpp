#include "converter/to_mlir/Demands.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::to_mlir {
namespace {

/// Each must have a result of the very type of an operand.
constexpr llvm::StringLiteral sameTypeOps =
    "Abs Acos Acosh Asin Asinh Atan Atanh BesselI0e BesselI1e BroadcastGradientArgs Ceil "
    "CheckNumerics CollectiveReduce Conj Conv2D Conv3D Cos Cosh Cross CrossReplicaSum Cumprod "
    "Cumsum CumulativeLogsumexp DataFormatDimMap DataFormatVecPermute DebugIdentity Digamma Elu "
    "EluGrad Erf Erfc Exp Expm1 FakeQuantWithMinMaxArgs FakeQuantWithMinMaxArgsGradient Floor "
    "InplaceAdd Inv Invert LeakyRelu LeakyReluGrad Lgamma Log Log1p LogSoftmax LogicalNot "
    "MatrixBandPart MergeSummary NcclAllReduce Neg OnesLike PreventGradient QuantizeAndDequantize "
    "RandomShuffle Reciprocal ReciprocalGrad Relu Relu6 Relu6Grad ReluGrad Rint Round Rsqrt "
    "RsqrtGrad Selu SeluGrad Sigmoid SigmoidGrad Sign Sin Sinh Slice Snapshot Softmax Softplus "
    "SoftplusGrad Softsign SoftsignGrad Sqrt SqrtGrad Square StopGradient StringStrip Tan Tanh "
    "TanhGrad XlaBroadcastHelper XlaSetDynamicDimensionSize ZerosLike _UnaryOpsComposition";

constexpr llvm::StringLiteral segmentedOps =
    "BatchFunction GeneratorDataset ParseExample ParseExampleV2 SendTPUEmbeddingGradients "
    "TPUCopyWithDynamicShape XlaLaunch XlaSendTPUEmbeddingGradients "
    "XlaSparseDenseMatmulCustomCombinerOnTcGradWithCsrInput XlaSparseDenseMatmulGradWithCsrInput "
    "XlaSparseDenseMatmulPositionalWeightedGradWithAdagradAndCsrInput XlaVariadicReduceV2 "
    "_FusedConv2D _XlaCompile";

bool isListed(llvm::StringRef list, const OpDef &op) {
  return llvm::is_contained(llvm::split(list, ' '), op.name);
}

} // namespace

bool rejectsRefs(const OpDef &op) {
  return op.semantics.call == CallKind::OneOf || op.semantics.call == CallKind::Loop ||
         op.semantics.role == Role::LoopCond || isListed(sameTypeOps, op);
}

bool needsDefaults(const OpDef &op) {
  return isListed("CustomAggregator StatefulPartitionedCall SummaryWriter", op) ||
         op.name.starts_with("XlaSparseDenseMatmul");
}

bool needsSegmentSizes(const OpDef &op) { return isListed(segmentedOps, op); }

} // namespace tftidy::to_mlir
