#include "analyzer/state/Shapes.h"

#include "analyzer/state/Aliases.h"
#include "analyzer/structure/CallGraph.h"
#include "analyzer/structure/Topology.h"
#include "analyzer/view/Prefetched.h"
#include "dialects/tfpb/Tfpb.h"
#include "tensor/DeclaredShape.h"

namespace tftidy {
namespace {

constexpr std::int64_t unknownSize = mlir::ShapedType::kDynamic;

PartialShapeRef shapeOf(mlir::Attribute attribute) {
  tf_type::ShapeAttr shape = tf_type::asShapeAttr(attribute);
  if (auto tensor = mlir::dyn_cast_if_present<tfpb::TensorAttr>(attribute))
    shape = tensor.getShape();
  if (auto elements = mlir::dyn_cast_if_present<mlir::ElementsAttr>(attribute))
    return elements.getShapedType().getShape();
  return shape && shape.hasRank() ? PartialShapeRef(shape.getShape()) : std::nullopt;
}

PartialShapeRef statedShape(const Value &output) {
  if (auto ranked = mlir::dyn_cast<mlir::RankedTensorType>(output.type))
    return ranked.getShape();
  auto recorded =
      mlir::dyn_cast_if_present<mlir::ArrayAttr>(output.node->attributes.get("_output_shapes"));
  return recorded && output.port < recorded.size() ? shapeOf(recorded[output.port]) : std::nullopt;
}

} // namespace

Shapes::Shapes(Analyses &analyses) : shapes(analyses.graph) {
  for (const Body *body : analyses.get<CallGraph>().calleesFirst()) {
    for (const Node *node : prefetchedWithEdges(analyses.get<Topology>().order(*body))) {
      for (const Value &output : node->outputs) {
        PartialShapeRef stated = statedShape(output);
        shapes[output] = stated ? stated : infer(output, analyses);
      }
    }
  }
}

PartialShapeRef Shapes::fromConstant(const Value &sizes) {
  auto elements = sizes.node->role() == Role::Constant
                      ? sizes.node->attribute<mlir::DenseIntElementsAttr>("value")
                      : nullptr;
  if (!elements || elements.getType().getRank() != 1 || elements.size() > highestRank)
    return std::nullopt;
  llvm::SmallVector<std::int64_t> shape;
  for (const llvm::APInt &size : elements)
    shape.push_back(size.isNegative() ? unknownSize
                                      : static_cast<std::int64_t>(size.getLimitedValue(INT64_MAX)));
  return llvm::ArrayRef(shape).copy(storage);
}

PartialShapeRef Shapes::broadcast(llvm::ArrayRef<Input> inputs) {
  llvm::ArrayRef<std::int64_t> result;
  for (const Input &input : inputs) {
    if (!of(*input.value))
      return std::nullopt;
    llvm::ArrayRef<std::int64_t> other = *of(*input.value);
    if (other.size() > result.size())
      std::swap(other, result);
    if (other == result.take_back(other.size()))
      continue;
    std::optional<Dimensions> merged = broadcastDimensions(result, other);
    if (!merged)
      return std::nullopt;
    result = llvm::ArrayRef(*merged).copy(storage);
  }
  return result;
}

PartialShapeRef Shapes::infer(const Value &output, Analyses &analyses) {
  const Node &node = *output.node;
  const OpSchema &semantics = node.op->semantics;
  auto input = [&](unsigned index) {
    return index < node.inputs.size() ? of(*node.inputs[index].value) : std::nullopt;
  };

  switch (semantics.role) {
  case Role::Constant:
    return shapeOf(node.attribute("value"));
  case Role::Placeholder:
    return declaredShape(node.op->name, node.attribute("shape"), analyses.graph.versions);
  case Role::Identity:
    return input(output.port);
  case Role::Switch:
  case Role::Exit:
    return input(0);
  case Role::Enter: // A loop variable may change its shape.
    return node.boolAttribute("is_constant") == true ? input(0) : std::nullopt;
  default:
    break;
  }

  if (node.call) {
    const Invocation &invocation = node.call->invocations.front();
    bool isKnown =
        node.call->kind == CallKind::Once && output.port < invocation.resultOutputs.size();
    return isKnown ? of(*invocation.body->result->inputs[output.port].value) : std::nullopt;
  }
  if (output.isRef() && node.inputs.empty())
    return semantics.makes == StateKind::None ? std::nullopt : HandleData::declaredBy(node).shape;
  if (node.inputs.empty())
    return std::nullopt;
  if (output.isRef() && isWrite(semantics.effects[0]))
    return input(node.boolAttribute("validate_shape") == false ? 1 : 0);
  if (node.is(ops::ReadVariableOp)) {
    const Resource *variable = analyses.get<Aliases>().of(*node.inputs[0].value).only();
    return variable && variable->declarations.size() == 1
               ? HandleData::declaredBy(variable->declaration()).shape
               : std::nullopt;
  }
  if (node.is(ops::Reshape) && node.inputs.size() == 2)
    return fromConstant(*node.inputs[1].value);
  if (semantics.takesShape)
    return fromConstant(*node.inputs[0].value);
  return semantics.isElementwise ? broadcast(node.inputs) : std::nullopt;
}

} // namespace tftidy
