#include "converter/to_mlir/Outputs.h"

#include "analyzer/shapes/ShapeInference.h"
#include "converter/ConversionWarnings.h"
#include "converter/to_mlir/Tensors.h"
#include "tensor/DeclaredShape.h"

using namespace mlir;

namespace tftidy::to_mlir {
namespace {

/// Results of unknown ops that no node uses, but that must exist as a later one is used.
constexpr std::uint64_t mostUnusedResults = 1 << 20;

Type dtypeWantedOf(const Value &value) {
  for (const Use &use : value.uses)
    if (Type dtype = use.node->inputs[use.index].wanted.dtype)
      return dtype;
  return nullptr;
}

Type tensorOrOpaque(Type dtype, MLIRContext *context, tf_type::ShapeAttr shape = nullptr) {
  bool isKnown = dtype && TensorType::isValidElementType(dtype);
  return tensorOf(isKnown ? dtype : tf_type::OpaqueTensorType::get(context), shape);
}

} // namespace

llvm::Expected<Outputs> Outputs::of(const Graph &graph) {
  Outputs outputs(graph);
  std::uint64_t unused = 0;
  for (const Node *output : graph.nodes) {
    // One with no uses is named only by a signature or a collection.
    if (output->kind != NodeKind::Output || output->outputs.front().uses.empty())
      continue;
    std::vector<Named> &results = outputs.namedByUsers[output->controls.front()];
    StringRef suffix = output->name.drop_front(output->controls.front()->name.size()).substr(1);
    std::uint32_t index = 0;
    if (output->body->kind == BodyKind::Function)
      index = results.size();
    else if (!suffix.empty() && suffix.getAsInteger(10, index))
      index = UINT32_MAX;
    unused += index - std::min<std::uint64_t>(index, results.size());
    if (unused > mostUnusedResults)
      return refuse(*output, "the output number in " + displayName(*output) + " is too large");

    results.resize(std::max<std::size_t>(results.size(), index + 1));
    results[index].name = suffix;
    if (Type dtype = dtypeWantedOf(output->outputs.front()))
      results[index].dtype = dtype;
    outputs.indexOfOutput[output] = index;
  }
  outputs.inferShapes();
  return outputs;
}

void Outputs::inferShapes() {
  Assumptions none;
  Analyses analyses(*graph, none);
  ShapeInference inference(analyses, Knowledge::Full);
  // MLIR's verifiers would refuse types that disagree, and a broken graph must convert too.
  if (!inference.isConsistent())
    return;
  for (const Node *node : graph->nodes)
    for (const Value &output : node->outputs)
      if (PartialShapeRef shape = inference.factsOf(output).shape)
        inferred[output] = tf_type::ShapeAttr::get(node->source->getContext(), *shape);
}

Outputs::Result Outputs::resultOf(const Value &value) const {
  if (value.node->kind == NodeKind::Output)
    return {value.node->controls.front(), indexOfOutput.at(value.node)};
  return {value.node, value.port};
}

SmallVector<Type> Outputs::typesOf(const Node &node, const NamedAttrList &attributes) const {
  SmallVector<Type> types = statedTypesOf(node, attributes);
  // The type of a placeholder becomes its `shape` on the way back.
  if (node.role() == Role::Placeholder || types.size() != node.outputs.size())
    return types;
  for (auto [type, output] : llvm::zip_equal(types, node.outputs))
    if (auto unranked = dyn_cast<UnrankedTensorType>(type); unranked && inferred[output])
      type = tensorOf(unranked.getElementType(), inferred[output]);
  return types;
}

SmallVector<Type> Outputs::statedTypesOf(const Node &node, const NamedAttrList &attributes) const {
  MLIRContext *context = node.source->getContext();
  SmallVector<Type> types;
  if (auto named = namedByUsers.find(&node); named != namedByUsers.end())
    for (const Named &result : named->second)
      types.push_back(tensorOrOpaque(result.dtype, context));
  for (const Value &value : node.outputs)
    types.push_back(tensorOrOpaque(value.dtype ? value.dtype : dtypeWantedOf(value), context));
  if (node.op->origin != OpDef::Origin::Registry || node.outputs.empty())
    return types;

  StringRef op = node.op->name;
  Type dtype = node.outputs.front().dtype;
  auto scalar = tf_type::ShapeAttr::get(context, {});
  auto shape = node.attribute<tf_type::ShapeAttr>("shape");
  if (shape == scalar && !declaredShape(op, shape, graph->versions))
    shape = nullptr;

  auto subtype = [&](StringRef key, tf_type::ShapeAttr of) {
    return cast<TensorType>(tensorOrOpaque(node.typeAttribute(key), context, of));
  };
  if (node.role() == Role::Constant) {
    auto value = dyn_cast_if_present<TypedAttr>(attributes.get("value"));
    if (auto type = value ? dyn_cast<TensorType>(value.getType()) : nullptr;
        type && type.getElementType() == dtype)
      types[0] = type;
  } else if (node.role() == Role::Placeholder ||
             node.op->semantics.makes == StateKind::RefVariable) {
    types[0] = tensorOrOpaque(dtype, context, shape);
  } else if (op == ops::VarHandleOp) {
    types[0] = tensorOf(tf_type::ResourceType::get(context, subtype("dtype", shape)), scalar);
  } else if (op == ops::TensorListReserve || op == ops::EmptyTensorList) {
    types[0] = tensorOf(tf_type::VariantType::get(context, subtype("element_dtype", {})), scalar);
  } else if (node.role() == Role::Merge && types.size() == 2) {
    types[1] = tensorOf(node.outputs[1].dtype, scalar);
  }
  return types;
}

SmallVector<std::string, 0> Outputs::namesOf(const Node &node) const {
  SmallVector<std::string, 0> names;
  if (node.body->kind != BodyKind::Function)
    return names;
  if (auto named = namedByUsers.find(&node); named != namedByUsers.end())
    for (const Named &result : named->second)
      names.push_back(result.name.str());
  if (node.op->origin == OpDef::Origin::Declared && !node.outputs.empty())
    for (const ArgDef &argument : node.op->outputs)
      for (std::uint64_t k : llvm::seq(*node.op->countPorts(argument, node.attributes)))
        names.push_back(argument.name.str() + ":" + std::to_string(k));
  return names;
}

} // namespace tftidy::to_mlir
