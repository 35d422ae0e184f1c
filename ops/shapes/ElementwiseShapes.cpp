// Arithmetic, comparisons and activations. Those that shapes are computed with are folded.
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"

namespace tftidy::ops {
namespace {

using Fold = Dim (*)(Dim, Dim);

void inferBroadcast(InferenceContext &c) { c.setOutput(0, c.broadcast(c.input(0), c.input(1))); }

/// Operands that are not of the result's size, or of one element, are not folded.
void foldWith(InferenceContext &c, Fold fold) {
  Dims first = c.value(0);
  Dims second = c.value(1);
  if (!first.hasRank() || !second.hasRank() || c.outputCount() != 1)
    return;
  Dim count = c.outputs().front().shape.elementCount();
  if ((!count.is(first.rank()) && first.rank() != 1) ||
      (!count.is(second.rank()) && second.rank() != 1))
    return;
  mlir::Type dtype = c.dtype("T");
  bool isWide = dtype && dtype.isSignlessInteger(64);
  Dims result = Dims::ofRank(count.size);
  for (int k = 0; k < result.rank(); ++k) {
    Dim left = first[first.rank() == 1 ? 0 : k];
    Dim right = second[second.rank() == 1 ? 0 : k];
    Dim element = left.isKnown() && right.isKnown() ? fold(left, right) : Dim();
    result.set(k, isWide || llvm::isInt<32>(element.size) ? element : Dim());
  }
  c.setValue(0, result);
}

template <Fold fold>
void inferFolded(InferenceContext &c) {
  inferBroadcast(c);
  foldWith(c, fold);
}

Dim floorDivide(Dim first, Dim second) {
  Dim quotient = first / second;
  bool isRoundedUp =
      (quotient * second).differsFrom(first) && first.isBelow(0) != second.isBelow(0);
  return isRoundedUp ? quotient - 1 : quotient;
}

Dim floorModulo(Dim first, Dim second) {
  return second.is(0) ? Dim() : first - (floorDivide(first, second) * second);
}

Dim add(Dim first, Dim second) { return first + second; }
Dim subtract(Dim first, Dim second) { return first - second; }
Dim multiply(Dim first, Dim second) { return first * second; }
Dim divide(Dim first, Dim second) { return first / second; }
Dim smaller(Dim first, Dim second) { return first.size <= second.size ? first : second; }
Dim truth(bool holds) { return holds ? 1 : 0; }
Dim isLess(Dim first, Dim second) { return truth(first.size < second.size); }
Dim isGreater(Dim first, Dim second) { return truth(first.size > second.size); }
Dim isAtMost(Dim first, Dim second) { return truth(first.size <= second.size); }
Dim isAtLeast(Dim first, Dim second) { return truth(first.size >= second.size); }
Dim isEqual(Dim first, Dim second) { return truth(first.size == second.size); }
Dim isUnequal(Dim first, Dim second) { return truth(first.size != second.size); }

/// Without `incompatible_shape_error`, shapes that do not broadcast give one boolean.
void inferEquality(InferenceContext &c) {
  Dims first = c.input(0);
  Dims second = c.input(1);
  bool mayBroadcast = true;
  bool mustBroadcast = true;
  for (int axis = -std::min(first.rank(), second.rank()); axis < 0; ++axis) {
    if (first[axis].is(1) || second[axis].is(1))
      continue;
    mayBroadcast &= !first[axis].differsFrom(second[axis]);
    mustBroadcast &= first[axis].isKnown() && second[axis].isKnown();
  }
  if (c.flag("incompatible_shape_error") || (mayBroadcast && mustBroadcast))
    inferBroadcast(c);
  else if (mustBroadcast)
    c.setOutput(0, Dims::scalar());
  foldWith(c, c.op.is(Equal) ? isEqual : isUnequal);
}

void inferSigned(InferenceContext &c) {
  c.forward(0, 0);
  Dims elements = c.value(0);
  for (int k = 0; k < elements.rank(); ++k)
    if (c.op.is(Neg) || elements[k].isBelow(0))
      elements.set(k, Dim(0) - elements[k]);
  c.setValue(0, elements);
}

void foldSelect(InferenceContext &c) {
  Dims conditions = c.value(0);
  Dims branches[] = {c.value(1), c.value(2)};
  if (c.outputCount() != 1 || !conditions.hasRank() || c.outputs().front().shape.rank() > 1)
    return;
  Dims result = Dims::ofRank(c.outputs().front().shape.elementCount().size);
  auto at = [](const Dims &elements, int k) { return elements[elements.rank() == 1 ? 0 : k]; };
  for (int k = 0; k < result.rank(); ++k)
    if (at(conditions, k).isKnown())
      result.set(k, at(branches[at(conditions, k).is(0) ? 1 : 0], k));
  c.setValue(0, result);
}

void inferSelect(InferenceContext &c) {
  Dims condition = c.input(0);
  Dims data = c.merge(c.input(1), c.input(2));
  // A vector picks whole rows.
  if (condition.rank() == 1 && data.hasRank())
    c.merge(condition[0], c.withRankAtLeast(data, 1)[0]);
  else if (condition.rank() > 1 && data.hasRank())
    data = c.merge(data, condition);
  c.setOutput(0, data);
  foldSelect(c);
}

void inferSelectV2(InferenceContext &c) {
  c.setOutput(0, c.broadcast(c.input(0), c.broadcast(c.input(1), c.input(2))));
  foldSelect(c);
}

void inferAddN(InferenceContext &c) {
  match(c, "S -> S");
  for (int k = 0; k < c.inputCount(); ++k)
    if (!c.contents(k).empty())
      return c.forwardContents(k, 0);
}

void inferBetainc(InferenceContext &c) {
  Dims shape;
  int scalarCount = 0;
  for (int k = 0; k < 3; ++k) {
    if (c.input(k).rank() == 0)
      ++scalarCount;
    else
      shape = c.merge(shape, c.input(k));
  }
  c.setOutput(0, scalarCount == 3 ? Dims::scalar() : shape);
}

void inferQuantizeAndDequantize(InferenceContext &c) {
  std::int64_t axis = c.integer("axis");
  int data = c.op.is(QuantizeAndDequantizeV4Grad) ? 1 : 0;
  Dims range = c.merge(c.input(data + 1, axis == -1 ? 0 : 1), c.input(data + 2));
  if (axis < -1)
    c.invalid("needs an axis of -1 or more, but has {}", {axis});
  else if (axis != -1 && c.axisOf(c.input(0), axis))
    c.merge(range[0], c.input(0)[axis]);
  c.setOutput(0, c.merge(c.input(0), c.input(data)));
  c.setOutput(1, range);
  c.setOutput(2, range);
}

} // namespace

void defineElementwiseShapes(SchemaTable &table) {
  table.infer({Acos,       Acosh,      Angle,      Asin,      Asinh,
               Atan,       Atanh,      BesselI0,   BesselI0e, BesselI1,
               BesselI1e,  BesselJ0,   BesselJ1,   BesselK0,  BesselK0e,
               BesselK1,   BesselK1e,  BesselY0,   BesselY1,  Bucketize,
               Ceil,       ComplexAbs, Conj,       Cos,       Cosh,
               Dawsn,      Digamma,    Elu,        Erf,       Erfc,
               Erfinv,     Exp,        Expint,     Expm1,     Floor,
               FresnelCos, FresnelSin, Imag,       Inv,       Invert,
               IsFinite,   IsInf,      IsNan,      LeakyRelu, Lgamma,
               Log,        Log1p,      LogicalNot, Ndtri,     PopulationCount,
               Real,       Reciprocal, Relu,       Relu6,     Rint,
               Round,      Rsqrt,      Selu,       Sigmoid,   Sign,
               Sin,        Sinh,       Softplus,   Softsign,  Spence,
               Sqrt,       Square,     Tan,        Tanh},
              inferUnchanged);
  table.infer({ClipByValue, FakeQuantWithMinMaxArgs, FakeQuantWithMinMaxArgsGradient, InvGrad,
               QuantizeAndDequantize, ReciprocalGrad, RsqrtGrad, SigmoidGrad, SqrtGrad, TanhGrad},
              inferUnchanged);
  table.infer({Abs, Neg}, inferSigned);
  table.infer({EluGrad, LeakyReluGrad, Relu6Grad, ReluGrad, SeluGrad, SoftplusGrad, SoftsignGrad},
              "S S -> S");

  table.infer({Atan2,     BitwiseAnd,  BitwiseOr,       BitwiseXor, Complex,    DivNoNan,
               Igamma,    IgammaGradA, Igammac,         LeftShift,  MulNoNan,   NextAfter,
               Polygamma, Pow,         RandomGammaGrad, RealDiv,    RightShift, SquaredDifference,
               Mod,       TruncateMod, Xdivy,           Xlog1py,    Xlogy,      Zeta},
              inferBroadcast);
  table.infer({Add, AddV2}, inferFolded<add>);
  table.infer({Sub}, inferFolded<subtract>);
  table.infer({LogicalAnd, Mul}, inferFolded<multiply>);
  table.infer({Div, TruncateDiv}, inferFolded<divide>);
  table.infer({FloorDiv}, inferFolded<floorDivide>);
  table.infer({FloorMod}, inferFolded<floorModulo>);
  table.infer({LogicalOr, Maximum}, inferFolded<max>);
  table.infer({Minimum}, inferFolded<smaller>);
  table.infer({Less}, inferFolded<isLess>);
  table.infer({LessEqual}, inferFolded<isAtMost>);
  table.infer({Greater}, inferFolded<isGreater>);
  table.infer({GreaterEqual}, inferFolded<isAtLeast>);
  table.infer({Equal, NotEqual}, inferEquality);
  table.infer({Select}, inferSelect);
  table.infer({SelectV2}, inferSelectV2);
  table.infer({AddN}, inferAddN);
  table.infer({AccumulateNV2}, inferFromShapeAttribute);
  table.infer({Betainc}, inferBetainc);
  table.infer({ApproximateEqual}, [](InferenceContext &c) {
    c.merge(c.input(0), c.input(1));
    c.forward(0, 0);
  });
  table.infer({Cross}, [](InferenceContext &c) {
    match(c, "[B,3] [B,3] ->");
    c.setOutput(0, c.merge(c.input(0), c.input(1)));
  });

  table.infer({FakeQuantWithMinMaxVars}, "S [] [] -> S");
  table.infer({FakeQuantWithMinMaxVarsGradient}, "S S [] [] -> S [] []");
  table.infer({FakeQuantWithMinMaxVarsPerChannel}, "[B,d] [d] [d] -> [B,d]");
  table.infer({FakeQuantWithMinMaxVarsPerChannelGradient}, [](InferenceContext &c) {
    match(c, "[B,d] [B,d] [d] [d] -> * [d] [d]");
    c.setOutput(0, c.merge(c.input(0), c.input(1)));
  });
  table.infer({Dequantize, QuantizeAndDequantizeV2, QuantizeAndDequantizeV3,
               QuantizeAndDequantizeV4, QuantizeAndDequantizeV4Grad, QuantizeV2},
              inferQuantizeAndDequantize);
}

} // namespace tftidy::ops
