#include "converter/to_graphdef/NodeWriter.h"

#include "analyzer/placement/ClassAttribute.h"
#include "converter/Keys.h"
#include "converter/to_graphdef/DerivedAttributes.h"
#include "exporters/protobuf/AttributeEncoder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace tftidy::to_graphdef {
namespace {

using mlir::NamedAttrList;

/// True for an attribute whose meaning goes into the node's name, device, op or other attributes.
bool isSpeltOtherwise(llvm::StringRef key) {
  return key.starts_with("_mlir_") ||
         llvm::is_contained<llvm::StringRef>({"device", "name", "is_stateless", "shape_invariant",
                                              "operandSegmentSizes", "resultSegmentSizes",
                                              keys::outputNames, keys::implicitRead},
                                             key);
}

/// Puts each `f.T` back inside `f`.
void nestFunctionAttributes(NamedAttrList &attributes) {
  llvm::MapVector<llvm::StringRef, NamedAttrList> nested;
  NamedAttrList rest;
  for (mlir::NamedAttribute entry : attributes) {
    auto [outer, inner] = entry.getName().strref().split('.');
    if (!inner.empty() && mlir::isa_and_present<mlir::SymbolRefAttr>(attributes.get(outer)))
      nested[outer].append(inner, entry.getValue());
    else
      rest.push_back(entry);
  }
  for (auto &[key, inner] : nested) {
    auto symbol = mlir::cast<mlir::SymbolRefAttr>(rest.get(key));
    rest.set(key, tf_type::FuncAttr::get(symbol.getContext(), symbol,
                                         inner.getDictionary(symbol.getContext())));
  }
  attributes = std::move(rest);
}

/// "If" for `tf.IfRegion` and its `tfg` forms, and so on; empty for any other op.
llvm::StringRef functionalFormOf(llvm::StringRef op) {
  return llvm::StringSwitch<llvm::StringRef>(op)
      .Cases({ops::IfRegion, ops::StatefulIfRegion}, ops::If)
      .Cases({ops::CaseRegion, ops::StatefulCaseRegion}, ops::Case)
      .Cases({ops::WhileRegion, ops::StatefulWhileRegion}, ops::While)
      .Case(ops::StatelessIfRegion, ops::StatelessIf)
      .Case(ops::StatelessCaseRegion, ops::StatelessCase)
      .Case(ops::StatelessWhileRegion, ops::StatelessWhile)
      .Case(ops::ForRegion, ops::For)
      .Default("");
}

llvm::Error outlineRegions(const Node &node, const OpDef &op, NamedAttrList &attributes,
                           Library &library) {
  mlir::MLIRContext *context = node.source->getContext();
  llvm::SmallVector<mlir::Attribute> symbols;
  for (const Invocation &region : node.call->invocations) {
    llvm::Expected<const Function *> function = library.outline(node, region);
    if (!function)
      return function.takeError();
    symbols.push_back(mlir::SymbolRefAttr::get(context, (*function)->name));
  }
  llvm::StringRef callees = op.semantics.calleeAttributes;
  if (callees == "branches")
    symbols = {mlir::ArrayAttr::get(context, symbols)};
  for (auto [key, symbol] : llvm::zip(llvm::to_vector(llvm::split(callees, ' ')), symbols))
    attributes.set(key, symbol);
  return llvm::Error::success();
}

/// A GraphDef calls a function by using its name as the op. Returns that name, or else nothing.
llvm::StringRef takeDirectCallee(const Node &node, NamedAttrList &attributes) {
  bool isDirect = llvm::is_contained(
      {"LegacyCall", "func.call", "tf_device.cluster_func", "tf_device.launch_func"},
      node.op->name);
  if (!isDirect || !node.call)
    return "";
  const Invocation &invocation = node.call->invocations.front();
  attributes.erase(invocation.attribute);
  return invocation.callee;
}

std::string opNameOf(const Node &node, llvm::StringRef functionalForm) {
  llvm::StringRef name = llvm::StringSwitch<llvm::StringRef>(node.op->name)
                             .Case("", ops::NoOp)
                             .Case("arith.constant", ops::Const)
                             .Case("tensor.cast", ops::Identity)
                             .Default(functionalForm.empty() ? node.op->name : functionalForm);
  bool isStateless = llvm::is_contained({ops::If, ops::Case, ops::While}, name) &&
                     node.boolAttribute("is_stateless") == true;
  return ((isStateless ? "Stateless" : "") + name).str();
}

/// `arith.constant` may give a bare number.
void makeTensorOfScalar(NamedAttrList &attributes) {
  if (auto value = mlir::dyn_cast_if_present<mlir::TypedAttr>(attributes.get("value"));
      mlir::isa_and_present<mlir::IntegerAttr, mlir::FloatAttr>(value))
    attributes.set("value",
                   mlir::DenseElementsAttr::get(mlir::RankedTensorType::get({}, value.getType()),
                                                llvm::ArrayRef<mlir::Attribute>(value)));
}

void nameOutputs(const Node &node, const Function *callee, NodeSpelling &spelling) {
  auto listed = node.attribute<mlir::ArrayAttr>(keys::outputNames);
  if (callee) {
    for (const std::string &name :
         llvm::ArrayRef(callee->resultNames).take_front(node.outputs.size()))
      spelling.outputNames.push_back(name + ":0");
  } else if (listed && llvm::all_of(listed, llvm::IsaPred<mlir::StringAttr>)) {
    auto names = listed.getAsValueRange<mlir::StringAttr>();
    spelling.outputNames = std::vector<std::string>(names.begin(), names.end());
  }
}

} // namespace

llvm::Expected<NodeSpelling> spellNode(const Node &node, Library &library) {
  NodeSpelling spelling{.attributes = allAttributesOf(node)};
  NamedAttrList &attributes = spelling.attributes;
  llvm::StringRef callee = takeDirectCallee(node, attributes);
  bool hasRegions = node.isOp() && node.source->getNumRegions() > 0;
  llvm::StringRef functionalForm =
      hasRegions && node.source->isRegistered() ? functionalFormOf(node.op->name) : "";
  spelling.op = &library.ops.lookUp(callee.empty() ? opNameOf(node, functionalForm) : callee);
  const OpDef &op = *spelling.op;
  const Function *function =
      !callee.empty() || !op.hasSignature() ? library.find(op.name) : nullptr;
  if (callee.empty() && !function &&
      (op.name.contains('.') || (op.semantics.isMlirOnly && !op.hasSignature()) ||
       (hasRegions && functionalForm.empty())))
    return refuse(node, "a GraphDef has nothing like " +
                            quote(node.source->getName().getStringRef()) + "; lower it first");
  if (!op.hasSignature() && !function && callee.empty() && !library.isFromGraphDef)
    library.losses.add(quote(op.name) + " is not an op of TensorFlow, so no attribute of it is "
                                        "derived from its types");
  if (node.isInCluster || node.op->name == "tf_device.cluster_func")
    library.losses.add("a GraphDef has no clusters, so their ops are no longer compiled as one");

  auto inputs = llvm::map_to_vector(node.inputs, [](const Input &in) { return in.value->type; });
  auto outputs = llvm::map_to_vector(node.outputs, [](const Value &out) { return out.type; });
  if (hasRegions) {
    if (llvm::Error error = outlineRegions(node, op, attributes, library))
      return error;
    if (node.call->kind == CallKind::Loop)
      llvm::append_range(outputs,
                         llvm::drop_begin(inputs, node.call->firstPassedInput + outputs.size()));
  }
  if (node.op->name == "arith.constant")
    makeTensorOfScalar(attributes);
  nestFunctionAttributes(attributes);
  if (!function)
    spelling.outputNames =
        deriveAttributes(op, inputs, outputs, attributes, node.source->getContext());
  nameOutputs(node, function, spelling);
  return spelling;
}

llvm::Error writeNode(const NodeSpelling &spelling, Library &library,
                      tensorflow::NodeDef &message) {
  const OpDef &op = *spelling.op;
  message.set_op(op.name.str());
  for (mlir::NamedAttribute entry : spelling.attributes) {
    llvm::StringRef key = entry.getName();
    bool isDeclared = op.findAttribute(key) != nullptr;
    if (!isDeclared && isSpeltOtherwise(key))
      continue;
    if (!isDeclared && op.hasSignature() && !key.starts_with("_") && !library.isFromGraphDef) {
      library.losses.add(
          formatMessage("the attribute {0} is not one of {1}, and is dropped", quote(key), op));
      continue;
    }

    tensorflow::NodeDef::AttrEntry encoded;
    encoded.set_key(key.str());
    llvm::Error error = encodeAttribute(entry.getValue(), *encoded.mutable_value());
    if (!error)
      *message.add_attr() = std::move(encoded);
    else if (isDeclared)
      return llvm::createStringError(
          formatMessage("the attribute {0} of {1} cannot be written: {2}", quote(key),
                        quote(message.name()), llvm::toString(std::move(error))));
    else
      library.losses.add(formatMessage("the attribute {0} is dropped: {1}", quote(key),
                                       llvm::toString(std::move(error))));
  }

  for (const AttrDef &definition : op.attributes)
    if (!definition.defaultValue && !spelling.attributes.get(definition.name))
      library.losses.add(formatMessage("{0} lacks the attribute {1}, which TensorFlow requires",
                                       withArticle(op.name), quote(definition.name)));
  return llvm::Error::success();
}

} // namespace tftidy::to_graphdef
