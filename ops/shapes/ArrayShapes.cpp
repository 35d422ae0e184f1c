// Constants, placeholders, and the ops that make, measure or reinterpret a tensor.
#include "dialects/tf_type/DataType.h"
#include "dialects/tfpb/Tfpb.h"
#include "ops/OpDef.h"
#include "ops/shapes/Common.h"
#include "tensor/DeclaredShape.h"
#include "tensor/DenseElements.h"

#include <cmath>

namespace tftidy::ops {
namespace {

/// A larger constant is taken for weights, which must not be paged in.
constexpr std::int64_t mostLiteralElements = 1 << 16;

Dims integersOf(mlir::Attribute literal) {
  auto dense = mlir::dyn_cast_if_present<mlir::DenseIntElementsAttr>(asDenseElements(literal));
  if (!dense)
    return {};
  Dims elements = Dims::scalar();
  for (const llvm::APInt &element : dense)
    elements.append(element.getBitWidth() == 1 ? element.getBoolValue() : element.getSExtValue());
  return elements;
}

void inferConst(InferenceContext &c) {
  mlir::Attribute literal = c.attribute("value");
  PartialShapeRef shape;
  mlir::Type dtype;
  if (auto tensor = mlir::dyn_cast_if_present<tfpb::TensorAttr>(literal)) {
    shape = tensor.getShape().getShape();
    dtype = tensor.getDtype();
  } else if (auto elements = mlir::dyn_cast_if_present<mlir::ElementsAttr>(literal)) {
    shape = elements.getShapedType().getShape();
    dtype = elements.getElementType();
  } else {
    return;
  }
  std::optional<std::int64_t> count = numElements(shape);
  if (!count)
    return c.invalid("holds a tensor of shape {}, which no tensor can have", {Dims(shape)});
  c.setOutput(0, Dims(shape));

  bool isIndex = dtype.isSignlessInteger(32) || dtype.isSignlessInteger(64);
  if ((isIndex || dtype.isSignlessInteger(1)) && *count <= mostKnownElements)
    c.setValue(0, integersOf(literal));
  else if (c.outputCount() == 1 &&
           (*count == 1 || ((isIndex || !dtype.isIntOrFloat()) && *count <= mostLiteralElements)))
    c.outputs().front().literal = literal;
}

void inferPlaceholder(InferenceContext &c) {
  c.setOutput(0,
              Dims(declaredShape(c.op.name, c.attribute("shape"),
                                 mlir::cast_if_present<tf_type::VersionAttr>(c.options.versions))));
}

void inferPlaceholderWithDefault(InferenceContext &c) {
  // What is fed need not be like the default.
  c.merge(c.shape("shape"), c.input(0));
  c.setOutput(0, c.shape("shape"));
}

void inferArg(InferenceContext &c) {
  if (c.has("_handle_shapes"))
    for (const Dims &shape : c.shapes("_handle_shapes"))
      c.addContent(0, shape, nullptr);
}

void inferEnsureShape(InferenceContext &c) {
  if (!c.shape("shape").hasRank() && c.input(0).hasRank())
    c.invalid("needs a 'shape' of known rank for {}", {c.input(0)});
  c.setOutput(0, c.merge(c.input(0), c.shape("shape")));
  c.setValue(0, c.value(0));
}

void inferIdentityN(InferenceContext &c) {
  for (int k = 0; k < c.inputCount(); ++k) {
    c.forward(k, k);
    c.setValue(k, c.value(k));
  }
}

void setShapeOf(InferenceContext &c, int output, const Dims &shape, ValueUse use) {
  c.setOutput(output, {shape.hasRank() ? Dim(shape.rank()) : Dim()});
  c.setValue(output, shape, use);
}

void inferShape(InferenceContext &c) {
  Dims shape = c.input(0);
  setShapeOf(c, 0, shape, shape.isFullyDefined() ? ValueUse::Fold : ValueUse::ShapeOp);
}

void inferShapeN(InferenceContext &c) {
  for (int k = 0; k < c.inputCount(); ++k)
    setShapeOf(c, k, c.input(k), ValueUse::AsShape);
}

void inferVariableShape(InferenceContext &c) { setShapeOf(c, 0, c.content(0), ValueUse::AsShape); }

void inferRank(InferenceContext &c) {
  c.setOutput(0, Dims::scalar());
  if (c.input(0).hasRank())
    c.setValue(0, {c.input(0).rank()}, ValueUse::Fold);
}

void inferSize(InferenceContext &c) {
  c.setOutput(0, Dims::scalar());
  if (c.input(0).isFullyDefined())
    c.setValue(0, {c.input(0).elementCount()}, ValueUse::Fold);
}

void fillWith(InferenceContext &c, const Dims &shape, Dim element) {
  Dim count = shape.elementCount();
  if (element.isKnown() && count.isBelow(mostKnownElements))
    c.setValue(0, Dims::ofRank(count.size, element));
}

void inferFill(InferenceContext &c) {
  c.input(1, 0);
  for (Dim size : c.value(0))
    c.nonNegative(size);
  Dims shape = c.shapeFrom(0);
  c.setOutput(0, shape);
  c.forwardContents(1, 0);
  fillWith(c, shape, c.scalar(1));
}

void inferFilledLike(InferenceContext &c) {
  c.forward(0, 0);
  if (c.partialValue(0).hasRank())
    fillWith(c, c.input(0), c.op.is(OnesLike) ? 1 : 0);
}

std::optional<double> realFrom(InferenceContext &c, int index) {
  auto reals = mlir::dyn_cast_if_present<mlir::DenseFPElementsAttr>(c.literal(index));
  if (!reals || reals.size() != 1)
    return std::nullopt;
  return (*reals.begin()).convertToDouble();
}

void inferRangeOfReals(InferenceContext &c) {
  auto start = realFrom(c, 0);
  auto limit = realFrom(c, 1);
  auto delta = realFrom(c, 2);
  if (!start || !limit || !delta)
    return;
  bool isSingle = c.literal(0).getElementType().isF32();
  if (!isSingle && !c.literal(0).getElementType().isF64())
    return;
  double steps = isSingle ? static_cast<float>(*limit - *start) / static_cast<float>(*delta)
                          : (*limit - *start) / *delta;
  constexpr double mostSteps = 1e15;
  if (steps >= 0 && steps < mostSteps)
    c.setOutput(0, {static_cast<std::int64_t>(std::ceil(steps))});
}

void inferRange(InferenceContext &c) {
  match(c, "[] [] [] -> [?]");
  Dim start = c.scalar(0);
  Dim limit = c.scalar(1);
  Dim delta = c.scalar(2);
  Dim span = limit - start;
  if (!span.isKnown() || !delta.isKnown())
    return inferRangeOfReals(c);
  if (delta.is(0) || (delta.isAbove(0) ? span.isBelow(0) : span.isAbove(0)))
    return c.invalid("cannot go from {} to {} in steps of {}", {start, limit, delta});
  Dim count = (span / delta) + (span.size % delta.size == 0 ? 0 : 1);
  c.setOutput(0, {count});
  if (!count.isBelow(mostKnownElements))
    return;
  Dims elements = Dims::scalar();
  for (std::int64_t k = 0; k < count.size; ++k)
    elements.append(start + (delta * k));
  c.setValue(0, elements);
}

void inferLinSpace(InferenceContext &c) {
  if (Dim count = c.scalar(2); count.isBelow(1))
    c.invalid("needs at least one point, but is asked for {}", {count});
  match(c, "[] [] [] ->");
  c.setOutput(0, {c.scalar(2)});
}

void inferOneHot(InferenceContext &c) {
  Dim axis = c.integer("axis");
  if (axis.isBelow(-1))
    c.invalid("needs an axis of -1 or more, but has {}", {axis});
  Dim depth = c.sizeFrom(1);
  Dims indices = c.input(0);
  if (axis.size <= indices.rank())
    c.setOutput(0, indices.inserting(axis.is(-1) ? indices.rank() : axis.size, depth));
}

void inferBitcast(InferenceContext &c) {
  std::int64_t from = c.bytesOf("T");
  std::int64_t to = c.bytesOf("type");
  Dims shape = c.input(0);
  if (from == 0 || to == 0)
    return;
  if (from > to)
    shape.append(from / to);
  if (from < to) {
    c.merge(c.withRankAtLeast(shape, 1)[-1], to / from);
    shape = shape.before(-1);
  }
  c.setOutput(0, shape);
}

void inferCast(InferenceContext &c) {
  c.forward(0, 0);
  mlir::Type target = c.dtype("DstT");
  if (!target || !(target.isSignlessInteger(32) || target.isSignlessInteger(64)))
    return;
  Dims elements = c.partialValue(0);
  for (int k = 0; k < elements.rank(); ++k)
    if (!llvm::isIntN(target.getIntOrFloatBitWidth(), elements[k].size))
      elements.set(k, {});
  c.setValue(0, elements, ValueUse::AsShape);
}

void inferBroadcastArgs(InferenceContext &c) {
  Dim length = max(c.input(0, 1)[0], c.input(1, 1)[0]);
  c.setOutput(0, {length});
  Dims first = c.value(0);
  Dims second = c.value(1);
  if (!first.isFullyDefined() || !second.isFullyDefined())
    return;
  auto sizesOf = [](const Dims &dims) {
    return llvm::map_to_vector(dims, [](Dim dim) { return dim.size; });
  };
  if (std::optional<Dimensions> result = broadcastDimensions(sizesOf(first), sizesOf(second)))
    c.setValue(0, Dims(PartialShapeRef(*result)));
}

/// The axes to sum the gradient of each operand over, as `BCast` in util/bcast.h finds them.
void inferBroadcastGradientArgs(InferenceContext &c) {
  match(c, "[?] [?] -> [?] [?]");
  Dims shapes[] = {c.value(0), c.value(1)};
  if (!shapes[0].isFullyDefined() || !shapes[1].isFullyDefined())
    return;
  int rank = std::max(shapes[0].rank(), shapes[1].rank());
  bool areEqual = shapes[0].rank() == shapes[1].rank();
  for (Dims &shape : shapes)
    shape = Dims::ofRank(rank - shape.rank(), 1) + shape;

  for (int axis = 0; axis < rank; ++axis) {
    if (shapes[0][axis].differsFrom(shapes[1][axis]) && !shapes[0][axis].is(1) &&
        !shapes[1][axis].is(1))
      return;
    areEqual &= !shapes[0][axis].differsFrom(shapes[1][axis]);
  }
  for (int k = 0; k < 2; ++k) {
    Dims axes = Dims::scalar();
    for (int axis = 0; axis < rank && !areEqual; ++axis)
      if (shapes[k][axis].is(1))
        axes.append(axis);
    c.setValue(k, axes);
  }
}

void inferBroadcastTo(InferenceContext &c) {
  Dims target = c.shapeFrom(1);
  Dims input = c.input(0);
  if (target.hasRank())
    input = c.withRankAtMost(input, target.rank());
  for (int axis = -input.rank(); axis < 0; ++axis)
    if (input[axis].isAbove(1))
      target.set(axis, c.merge(input[axis], target[axis]));
  c.setOutput(0, target);
  fillWith(c, target, c.scalar(0));
}

void inferUnique(InferenceContext &c) {
  if (c.op.is(Unique))
    c.input(0, 1);
  match(c, "S -> [?] S [?]+");
}

void inferUniqueV2(InferenceContext &c) {
  Dims input = c.input(0);
  Dim axisCount = c.value(1).hasRank() && input.hasRank() ? c.input(1, 1)[0] : Dim();
  c.setOutput(0, input.hasRank() ? Dims::ofRank(input.rank()) : Dims());
  c.setOutput(2, {Dim()});
  if (axisCount.isAbove(1))
    c.invalid("takes at most one axis, but gets {}", {axisCount});
  else if (axisCount.is(0))
    c.setOutput(1, c.withRank(input, 1));
  else if (std::optional<int> axis = c.axisOf(input, c.scalar(1)))
    c.setOutput(1, {input[*axis]});
  else
    c.setOutput(1, {Dim()});
}

void inferListDiff(InferenceContext &c) {
  match(c, "[?] [?] -> [?] [?]");
  Dims removed = c.value(1);
  if (!c.value(0).isFullyDefined() || !removed.isFullyDefined())
    return;
  Dims kept = Dims::scalar();
  for (Dim element : c.value(0))
    if (llvm::none_of(removed, [&](Dim other) { return other.is(element.size); }))
      kept.append(element);
  c.setValue(0, kept);
}

void inferUnravelIndex(InferenceContext &c) {
  Dims indices = c.input(0);
  Dim rank = c.input(1, 1)[0];
  if (indices.hasRank())
    c.setOutput(0, indices.rank() == 0 ? Dims{rank} : Dims{rank, indices.elementCount()});
}

void inferFingerprint(InferenceContext &c) {
  constexpr std::int64_t farmhashBytes = 8;
  Dim count = match(c, "[n,*] [] ->").size('n');
  c.setOutput(0, {count, c.literal(1) ? Dim(farmhashBytes) : Dim()});
}

void inferEditDistance(InferenceContext &c) {
  match(c, "[m,r] [m] [r] [n,s] [n] [s] ->");
  Dims first = c.value(2);
  Dims second = c.value(5);
  if (!first.hasRank() || !second.hasRank())
    return;
  c.merge(c.input(2)[0], c.input(5)[0]);
  Dims shape = Dims::scalar();
  for (int axis = 0; axis + 1 < first.rank(); ++axis)
    shape.append(max(first[axis], second[axis]));
  c.setOutput(0, shape);
}

} // namespace

void defineArrayShapes(SchemaTable &table) {
  table.infer({Const, "arith.constant", "tfl.pseudo_const"}, inferConst);
  table.infer({Placeholder}, inferPlaceholder);
  table.infer({PlaceholderV2, ImmutableConst, FakeParam, InfeedDequeue, OutfeedDequeue,
               TPUDummyInput, internal::ParallelConcatStart},
              inferFromShapeAttribute);
  table.infer({PlaceholderWithDefault}, inferPlaceholderWithDefault);
  table.infer({internal::Arg, internal::DeviceArg}, inferArg);
  table.infer({DeepCopy, GuaranteeConst, Identity, PreventGradient, RefIdentity, Snapshot,
               StopGradient, internal::EagerConst, "tensor.cast"},
              inferIdentity);
  table.infer({CheckNumerics, CheckNumericsV2, Copy, CopyHost, DataFormatDimMap,
               DataFormatVecPermute, DebugGradientIdentity, DebugGradientRefIdentity, DebugIdentity,
               DebugIdentityV2, InplaceAdd, InplaceSub, InplaceUpdate, MatrixBandPart, Print},
              inferUnchanged);
  table.infer({EnsureShape}, inferEnsureShape);
  table.infer({IdentityN}, inferIdentityN);
  table.infer({Shape}, inferShape);
  table.infer({ShapeN}, inferShapeN);
  table.infer({VariableShape}, inferVariableShape);
  table.infer({Rank}, inferRank);
  table.infer({Size}, inferSize);
  table.infer({Fill}, inferFill);
  table.infer({Empty}, "<S> -> S");
  table.infer({OnesLike, ZerosLike}, inferFilledLike);
  table.infer({Range}, inferRange);
  table.infer({LinSpace}, inferLinSpace);
  table.infer({OneHot}, inferOneHot);
  table.infer({Bitcast}, inferBitcast);
  table.infer({Cast, internal::HostCast}, inferCast);
  table.infer({BroadcastArgs}, inferBroadcastArgs);
  table.infer({BroadcastGradientArgs}, inferBroadcastGradientArgs);
  table.infer({BroadcastTo}, inferBroadcastTo);
  table.infer({Unique, UniqueWithCounts}, inferUnique);
  table.infer({UniqueV2, UniqueWithCountsV2}, inferUniqueV2);
  table.infer({ListDiff}, inferListDiff);
  table.infer({UnravelIndex}, inferUnravelIndex);
  table.infer({Fingerprint}, inferFingerprint);
  table.infer({EditDistance}, inferEditDistance);
  table.infer({LowerBound, UpperBound}, [](InferenceContext &c) {
    match(c, "[?,?] [?,?] ->");
    c.setOutput(0, c.input(1));
  });
  table.infer({Where}, [](InferenceContext &c) {
    c.setOutput(0, {Dim(), c.input(0).hasRank() ? Dim(c.input(0).rank()) : Dim()});
  });
}

} // namespace tftidy::ops
