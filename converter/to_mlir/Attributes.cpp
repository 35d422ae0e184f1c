#include "converter/to_mlir/Attributes.h"

#include "analyzer/placement/ClassAttribute.h"
#include "converter/ConversionWarnings.h"
#include "converter/to_mlir/Tensors.h"

#include "llvm/ADT/StringSwitch.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace tftidy::to_mlir {
namespace {

/// Null for a damaged tensor, and for a dtype that is newer than our table.
Attribute formatValue(Attribute value) {
  if (auto tensor = dyn_cast<tfpb::TensorAttr>(value))
    return spellTensor(tensor);
  if (auto type = dyn_cast<TypeAttr>(value))
    return isa<tf_type::OpaqueTensorType>(type.getValue()) ? nullptr : value;
  if (auto list = dyn_cast<ArrayAttr>(value)) {
    SmallVector<Attribute> elements = llvm::map_to_vector(list, formatValue);
    return llvm::is_contained(elements, Attribute()) ? nullptr
                                                     : ArrayAttr::get(value.getContext(), elements);
  }
  auto function = dyn_cast<tf_type::FuncAttr>(value);
  if (!function)
    return value;
  if (function.getAttrs().empty() && !function.getName().getLeafReference().empty())
    return function.getName();
  NamedAttrList inner;
  if (llvm::errorToBool(spellAttributes(function.getAttrs(), "", inner)))
    return nullptr;
  return tf_type::FuncAttr::get(value.getContext(), function.getName(),
                                inner.getDictionary(value.getContext()));
}

/// TensorFlow's ops want a bare symbol, and keep its attributes beside it as `f.T`.
void flattenFunctions(NamedAttrList &attributes) {
  for (NamedAttribute entry : llvm::to_vector(attributes)) {
    auto function = dyn_cast<tf_type::FuncAttr>(entry.getValue());
    if (!function || function.getName().getLeafReference().empty())
      continue;
    attributes.set(entry.getName(), function.getName());
    for (NamedAttribute inner : function.getAttrs())
      attributes.set(entry.getName().str() + "." + inner.getName().str(), inner.getValue());
  }
}

void addSegmentSizes(const Node &node, ArrayRef<ArgDef> arguments, StringRef key,
                     NamedAttrList &attributes) {
  if (llvm::count_if(arguments, std::mem_fn(&ArgDef::isList)) < 2)
    return;
  auto sizes = llvm::map_to_vector(arguments, [&](const ArgDef &argument) {
    return static_cast<std::int32_t>(node.op->countPorts(argument, node.attributes).value_or(0));
  });
  attributes.set(key, DenseI32ArrayAttr::get(node.source->getContext(), sizes));
}

void addDemanded(const Node &node, NamedAttrList &attributes) {
  const OpDef &op = *node.op;
  for (const AttrDef &definition : op.attributes) {
    // An AttrValue with nothing in it stands for an empty list, or else for the default.
    Attribute given = node.attributes.get(definition.name);
    if (given ? isa<UnitAttr>(given) : op.has(Trait::ExplicitDefaults))
      if (Attribute value = node.attribute(definition.name))
        attributes.set(definition.name, value);
  }
  if (llvm::any_of(op.inputs, std::mem_fn(&ArgDef::isList)) && op.has(Trait::SegmentSizes)) {
    addSegmentSizes(node, op.inputs, "operandSegmentSizes", attributes);
    addSegmentSizes(node, op.outputs, "resultSegmentSizes", attributes);
  }
}

/// The executor has one op for the ref form and the plain form of each.
StringRef executorOpOf(StringRef op) {
  const OpSchema &schema = schemaOf(op);
  if (!schema.isDataflowControl() || op == ops::internal::XlaMerge)
    return "";
  if (schema.role == Role::NextIteration)
    return "NextIteration.Source";
  return schema.resourceForm.empty() ? op : schema.resourceForm;
}

} // namespace

llvm::Error spellAttributes(DictionaryAttr attributes, const Twine &prefix, NamedAttrList &spelt) {
  for (NamedAttribute entry : attributes) {
    Attribute value = formatValue(entry.getValue());
    if (!value || entry.getName().empty())
      return llvm::createStringError("attribute " + quote(entry.getName()) +
                                     " has no name, a damaged tensor or an unknown dtype");
    spelt.append((prefix + entry.getName().strref()).str(), value);
  }
  return llvm::Error::success();
}

llvm::Expected<OpSpelling> spellOp(const Node &node) {
  OpSpelling op;
  NamedAttrList &attributes = op.attributes;
  if (llvm::Error error = spellAttributes(allAttributesOf(node), "", attributes))
    return refuse(node, displayName(node) + " cannot be written as MLIR: its " +
                            llvm::toString(std::move(error)));
  flattenFunctions(attributes);
  addDemanded(node, attributes);

  Builder builder(node.source->getContext());
  if (!node.device.empty())
    attributes.set("device", builder.getStringAttr(node.device));
  // In a GraphDef the node's name stands in for an empty one, but a location is only a hint.
  if (node.op->semantics.makes == StateKind::RefVariable &&
      node.stringAttribute("shared_name").empty())
    attributes.set("shared_name", builder.getStringAttr(node.name));

  StringRef name = node.op->name;
  if (node.op->origin == OpDef::Origin::Function) {
    attributes.set("f", SymbolRefAttr::get(builder.getContext(), name));
    name = "LegacyCall";
  } else if (llvm::is_contained({ops::If, ops::Case, ops::While, ops::StatelessIf,
                                 ops::StatelessCase, ops::StatelessWhile},
                                name)) {
    attributes.set("is_stateless", builder.getBoolAttr(name.consume_front("Stateless")));
  }
  StringRef executorOp = executorOpOf(name);
  op.isExecutorOp = !executorOp.empty();
  op.name = (op.isExecutorOp ? "tf_executor." + executorOp : "tf." + name).str();
  return op;
}

} // namespace tftidy::to_mlir
