// Arithmetic, reductions and layers.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineMath(SchemaTable &table) {
  table.define({Add,     AddV2,        Div,      DivNoNan,  Equal,      FloorDiv,          FloorMod,
                Greater, GreaterEqual, Less,     LessEqual, LogicalAnd, LogicalOr,         Maximum,
                Minimum, Mul,          NotEqual, Pow,       RealDiv,    SquaredDifference, Sub},
               {.isElementwise = true});
  table.define({AddN}, {.isElementwise = true, .shortcut = Shortcut::OneInput});
  table.define({Abs,       Acos,       Acosh,  Asin,  Asinh, Atan,       Atanh,
                BesselI0e, BesselI1e,  Ceil,   Conj,  Cos,   Cosh,       Digamma,
                Elu,       Erf,        Erfc,   Exp,   Expm1, Floor,      Inv,
                Invert,    LeakyRelu,  Lgamma, Log,   Log1p, LogSoftmax, LogicalNot,
                Neg,       Reciprocal, Relu,   Relu6, Rint,  Round,      Rsqrt,
                Selu,      Sigmoid,    Sign,   Sin,   Sinh,  Softmax,    Softplus,
                Softsign,  Sqrt,       Square, Tan,   Tanh},
               {.isElementwise = true, .traits = Trait::SameOperandAndResultType});
  table.define({"Placeholder.input"}, {.isMlirOnly = true});
  table.define({All, Max, Mean, Min, Prod, Sum}, {.shortcut = Shortcut::Reduction});
  table.define({BroadcastGradientArgs,
                Conv2D,
                Conv3D,
                Cross,
                Cumprod,
                Cumsum,
                CumulativeLogsumexp,
                DataFormatDimMap,
                DataFormatVecPermute,
                DebugIdentity,
                EluGrad,
                FakeQuantWithMinMaxArgs,
                FakeQuantWithMinMaxArgsGradient,
                InplaceAdd,
                LeakyReluGrad,
                MatrixBandPart,
                QuantizeAndDequantize,
                ReciprocalGrad,
                Relu6Grad,
                ReluGrad,
                RsqrtGrad,
                SeluGrad,
                SigmoidGrad,
                SoftplusGrad,
                SoftsignGrad,
                SqrtGrad,
                StringStrip,
                TanhGrad,
                internal::UnaryOpsComposition},
               {.traits = Trait::SameOperandAndResultType});
  table.define({internal::FusedConv2D}, {.traits = Trait::SegmentSizes});
}

} // namespace tftidy::ops
