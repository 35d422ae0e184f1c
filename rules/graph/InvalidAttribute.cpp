#include "analyzer/order/Steps.h"
#include "dialects/tfpb/Tfpb.h"
#include "formats/proto/tensor.pb.h"
#include "rules/shape/FaultReport.h"
#include "tensor/PartialShape.h"
#include "tensor/TensorDecoder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace tftidy::rules {

static bool isOfKind(mlir::Attribute value, AttrKind kind) {
  switch (kind) {
  case AttrKind::String:
    return mlir::isa<mlir::StringAttr>(value);
  case AttrKind::Int:
    return mlir::isa<mlir::IntegerAttr>(value) && !mlir::isa<mlir::BoolAttr>(value);
  case AttrKind::Float:
    return mlir::isa<mlir::FloatAttr>(value);
  case AttrKind::Bool:
    return mlir::isa<mlir::BoolAttr>(value);
  case AttrKind::Type:
    return mlir::isa<mlir::TypeAttr>(value);
  case AttrKind::Shape:
    return mlir::isa<tf_type::ShapeAttr>(value);
  case AttrKind::Tensor:
    return mlir::isa<tfpb::TensorAttr, mlir::ElementsAttr>(value);
  case AttrKind::Func:
    return mlir::isa<tf_type::FuncAttr>(value);
  case AttrKind::Other:
    return true;
  }
  llvm_unreachable("unknown kind of attribute");
}

static std::string spellElement(mlir::Attribute element) {
  if (auto text = mlir::dyn_cast<mlir::StringAttr>(element))
    return quote(text);
  auto type = mlir::dyn_cast<mlir::TypeAttr>(element);
  return type ? displayName(type.getValue()) : "another value";
}

// Each of these gives the end of a sentence about what is wrong, or "" if nothing is.

static std::string faultOfElement(mlir::Attribute element, const AttrDef &wanted) {
  if (!isOfKind(element, wanted.kind))
    return "must be a " + wanted.kindSpelling();
  if (auto type = mlir::dyn_cast<mlir::TypeAttr>(element)) {
    if (mlir::isa<tf_type::OpaqueTensorType>(type.getValue()))
      return ""; // A dtype of a newer TensorFlow.
    if (mlir::isa<mlir::NoneType, tf_type::RefType>(type.getValue()))
      return "must be a dtype that is neither DT_INVALID nor a ref";
  }
  if (!wanted.allowed.empty() && !llvm::is_contained(wanted.allowed, element))
    return formatMessage("is {0}, but must be one of {1}", spellElement(element),
                         llvm::join(llvm::map_to_vector(wanted.allowed, spellElement), ", "));
  auto number = mlir::dyn_cast<mlir::IntegerAttr>(element);
  if (number && !wanted.isList && wanted.minimum && number.getValue().slt(*wanted.minimum))
    return formatMessage("is {0}, but must be at least {1}", number.getValue().getSExtValue(),
                         *wanted.minimum);
  return "";
}

static std::string faultOf(mlir::Attribute value, const AttrDef &wanted, const Body &body) {
  if (mlir::isa<tf_type::PlaceholderAttr>(value))
    return body.kind == BodyKind::Graph ? "is a placeholder, which only a function can fill in"
                                        : "";
  bool isEmpty = mlir::isa<mlir::UnitAttr>(value);
  if (value == wanted.defaultValue || (isEmpty && wanted.defaultValue))
    return "";
  if (!wanted.isList)
    return faultOfElement(value, wanted);

  auto list = mlir::dyn_cast<mlir::ArrayAttr>(value);
  if (!list && !isEmpty)
    return "must be a " + wanted.kindSpelling();
  llvm::ArrayRef<mlir::Attribute> elements =
      list ? list.getValue() : llvm::ArrayRef<mlir::Attribute>();
  if (wanted.minimum && std::cmp_less(elements.size(), *wanted.minimum))
    return "must have at least " + pluralize(*wanted.minimum, "element");
  for (mlir::Attribute element : elements)
    if (std::string fault = faultOfElement(element, wanted); !fault.empty())
      return fault;
  return "";
}

static std::string faultOfPackedStrings(tfpb::TensorAttr tensor) {
  std::optional<std::int64_t> count = numElements(tensor.getShape().getShape());
  llvm::StringRef encoded = tensor.getEncoded();
  tensorflow::TensorProto proto;
  if (!count || *count == 0 ||
      !proto.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())))
    return "";
  // Each string takes at least the byte of its length.
  std::vector<std::string> strings(std::min<std::uint64_t>(*count, tensor.getContentSize() + 1));
  return llvm::errorToBool(decodeStrings(proto, strings))
             ? "does not hold the " + pluralize(*count, "string") + " that its shape needs"
             : "";
}

static std::string faultOfConstant(const Node &node) {
  auto tensor = node.attribute<tfpb::TensorAttr>("value");
  auto dense = node.attribute<mlir::DenseIntElementsAttr>("value");
  mlir::Type declared = node.typeAttribute("dtype");
  if ((!tensor && !dense) || !declared)
    return "";
  mlir::Type held = tensor ? tensor.getDtype() : dense.getElementType();
  if (held != declared && !mlir::isa<tf_type::OpaqueTensorType>(held))
    return formatMessage("is a tensor of {0}, but its 'dtype' is {1}", held, declared);
  if (tensor && tensor.getContentSize() > 0 && mlir::isa<tf_type::StringType>(held))
    return faultOfPackedStrings(tensor);
  if (!tensor || tensor.getContentSize() == 0 || !held.isIntOrFloat() ||
      held.getIntOrFloatBitWidth() < 8)
    return "";
  std::uint64_t bytes = held.getIntOrFloatBitWidth() / 8;
  for (std::int64_t size : tensor.getShape().getShape())
    bytes = llvm::SaturatingMultiply(bytes, static_cast<std::uint64_t>(size));
  if (bytes != tensor.getContentSize())
    return formatMessage("holds {0}, but its shape and dtype need {1}",
                         pluralize(tensor.getContentSize(), "byte"), bytes);
  return "";
}

/// The kernels of resource variables take any name; those of older state do not.
static void checkStateName(RuleContext &context, const Node &node) {
  StateKind kind = node.op->semantics.makes;
  if (kind != StateKind::RefVariable && kind != StateKind::Table && kind != StateKind::Queue &&
      kind != StateKind::Reader && kind != StateKind::Iterator &&
      !node.is(ops::ConditionalAccumulator, ops::SparseConditionalAccumulator,
               ops::ResourceConditionalAccumulator))
    return;
  auto canStart = [](char c) { return llvm::isAlnum(c) || c == '.'; };
  auto canContinue = [&](char c) { return canStart(c) || c == '_' || c == '-' || c == '/'; };
  auto report = [&](llvm::StringRef key, llvm::StringRef fault) {
    context.report(node, "attribute {0} of {1} {2}", quote(key), node, fault)
        .lowerTo(Severity::Warning, !context.get<Steps>().isRunByDeclaredStep(node));
  };
  if (llvm::StringRef container = node.stringAttribute("container");
      !container.empty() && !(canStart(container.front()) && llvm::all_of(container, canContinue)))
    report("container", "must be ASCII letters, digits and dots, and after the first also _ - /");
  if (node.stringAttribute("shared_name").starts_with("_"))
    report("shared_name", "must not start with an underscore");
}

/// The end of a sentence about why the node's kernel cannot be made, or "" if it can.
static std::string faultOfKernel(RuleContext &context, const Node &node) {
  if (!node.op->semantics.checkKernel)
    return "";
  InferenceContext inference(*node.op, node.attributes, {}, 0, {});
  inference.checkKernel();
  // The shape function may have said as much.
  return inference.fault() && !context.get<ShapeFaults>().at(node) ? describe(*inference.fault())
                                                                   : "";
}

/// A session may make a kernel for every node of the graph. Those of a function wait for its call.
static bool isKernelMade(RuleContext &context, const Node &node) {
  return node.body->kind == BodyKind::Graph || context.get<Steps>().isRunByDeclaredStep(node);
}

static void check(RuleContext &context) {
  if (!context.graph.traits.attributesAreComplete)
    return;
  for (const Node *node : context.nodes()) {
    for (const AttrDef &wanted : node->op->attributes)
      if (mlir::Attribute value = node->attributes.get(wanted.name))
        if (std::string fault = faultOf(value, wanted, *node->body); !fault.empty())
          context.report(*node, "attribute {0} of {1} {2}", quote(wanted.name), *node, fault);
    checkStateName(context, *node);
    if (node->role() == Role::Constant)
      if (std::string fault = faultOfConstant(*node); !fault.empty())
        context.report(*node, "attribute 'value' of {0} {1}", *node, fault)
            .lowerTo(Severity::Warning, !isKernelMade(context, *node));
    if (std::string fault = faultOfKernel(context, *node); !fault.empty())
      context.report(*node, "{0}, {1}, {2}", *node, withArticle(node->op->name), fault)
          .lowerTo(Severity::Warning, !isKernelMade(context, *node));
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "root" op: "Sqrt" input: "x" attr { key: "T" value { type: DT_INT32 } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "root" op: "Sqrt" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule graphInvalidAttribute{
    {.name = "graph-invalid-attribute",
     .severity = Severity::Error,
     .summary = "An attribute has a value that its op does not allow.",
     .why = "TensorFlow refuses an attribute of the wrong kind, a dtype or string that the op does "
            "not list, and a number or a length below the op's minimum. Kernels check more when "
            "they are made: a constant's tensor must fit its `dtype` and its shape, a ref variable "
            "needs all its sizes, a loop needs a `frame_name`, and a window may not stride over "
            "the batch. A ref variable, table, queue or iterator with an odd `container`, or a "
            "`shared_name` that starts with `_`, fails when it runs; that is a warning unless a "
            "known step runs the node.",
     .remedy = "Give the attribute one of the values that the message lists.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
