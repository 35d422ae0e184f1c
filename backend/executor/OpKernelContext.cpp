#include "backend/executor/OpKernelContext.h"

#include "backend/executor/Executor.h"
#include "backend/executor/Session.h"
#include "backend/tensor/Arrays.h"

namespace tftidy::backend {
namespace {

template <typename Kind>
Kind as(mlir::Attribute attribute, llvm::StringRef key) {
  auto value = mlir::dyn_cast_if_present<Kind>(attribute);
  require(static_cast<bool>(value), "attribute '{0}' is missing, or is of the wrong kind", key);
  return value;
}

std::int64_t asInt(mlir::Attribute attribute, llvm::StringRef key) {
  return as<mlir::IntegerAttr>(attribute, key).getValue().sextOrTrunc(64).getSExtValue();
}

template <typename List, typename Decode>
List decodeList(const Node &node, llvm::StringRef key, Decode decode) {
  List list;
  if (mlir::Attribute attribute = node.attribute(key))
    for (mlir::Attribute element : as<mlir::ArrayAttr>(attribute, key))
      list.push_back(decode(element));
  return list;
}

} // namespace

const Tensor &dereference(const Tensor &tensor) {
  if (tensor.dtype() == DType::Ref)
    return static_cast<Variable &>(*tensor.onlyObject()).read();
  return tensor; // NOLINT(bugprone-return-const-ref-from-parameter): no caller passes a temporary.
}

OpKernelContext::OpKernelContext(Session &session, const Node &node, llvm::ArrayRef<Tensor> inputs,
                                 llvm::MutableArrayRef<Tensor> outputs, std::uint64_t occasion)
    : session(session), machine(session.machine), node(node), given(inputs), results(outputs),
      occasion(occasion) {}

const Tensor &OpKernelContext::rawInput(int index) const {
  require(index >= 0 && index < inputCount(), "it has too few inputs");
  return given[index];
}

const Tensor &OpKernelContext::input(int index) const { return dereference(rawInput(index)); }

std::vector<Tensor> OpKernelContext::inputs(int first, std::optional<int> count) const {
  std::vector<Tensor> tensors;
  for (int index = first; index < (count ? first + *count : inputCount()); ++index)
    tensors.push_back(input(index));
  return tensors;
}

Shape OpKernelContext::intsInput(int index) const {
  const Tensor &tensor = input(index);
  require(tensor.rank() <= 1, "input {0} must be a vector, and is {1}", index, tensor);
  return llvm::ArrayRef(tensor.ints());
}

Variable &OpKernelContext::variable(int index) const {
  const Tensor &handle = rawInput(index);
  auto *found = holdsObjects(handle.dtype()) && handle.count() > 0
                    ? dynamic_cast<Variable *>(handle.objects().front().get())
                    : nullptr;
  require(found, "input {0} must be a variable, and is {1}", index, handle);
  if (isWrite(node.op->semantics.effects[0]) && !llvm::is_contained(session.written, found))
    session.written.push_back(found);
  return *found;
}

DType OpKernelContext::outputType(int index) const {
  require(index < outputCount(), "it has too few outputs");
  return dtypeOf(node.outputs[index].dtype);
}

void OpKernelContext::setOutput(int index, Tensor tensor) {
  require(index < outputCount(), "it has too few outputs");
  results[index] = std::move(tensor);
}

Tensor OpKernelContext::allocateOutput(int index, Shape shape) {
  setOutput(index, allocate(outputType(index), std::move(shape)));
  return results[index];
}

void OpKernelContext::forwardRef() {
  if (outputCount() > 0)
    setOutput(rawInput(0));
}

std::int64_t OpKernelContext::intAttribute(llvm::StringRef key) const {
  return asInt(node.attribute(key), key);
}

double OpKernelContext::floatAttribute(llvm::StringRef key) const {
  return as<mlir::FloatAttr>(node.attribute(key), key).getValueAsDouble();
}

Shape OpKernelContext::intsAttribute(llvm::StringRef key) const {
  return decodeList<Shape>(node, key, [&](mlir::Attribute element) { return asInt(element, key); });
}

std::vector<double> OpKernelContext::floatsAttribute(llvm::StringRef key) const {
  return decodeList<std::vector<double>>(node, key, [&](mlir::Attribute element) {
    return as<mlir::FloatAttr>(element, key).getValueAsDouble();
  });
}

std::vector<llvm::StringRef> OpKernelContext::stringsAttribute(llvm::StringRef key) const {
  return decodeList<std::vector<llvm::StringRef>>(node, key, [&](mlir::Attribute element) {
    return as<mlir::StringAttr>(element, key).getValue();
  });
}

std::vector<DType> OpKernelContext::typesAttribute(llvm::StringRef key) const {
  return decodeList<std::vector<DType>>(
      node, key, [](mlir::Attribute element) { return dtypeOf(tf_type::asTypeAttr(element)); });
}

std::optional<Shape> OpKernelContext::shapeAttribute(llvm::StringRef key) const {
  return decodeShape(node.attribute(key));
}

std::vector<std::optional<Shape>> OpKernelContext::shapesAttribute(llvm::StringRef key) const {
  return decodeList<std::vector<std::optional<Shape>>>(node, key, decodeShape);
}

std::shared_ptr<Object> OpKernelContext::shared(llvm::StringRef kind, llvm::StringRef name,
                                                Maker make) const {
  return session.shared(kind, name, make);
}

std::string OpKernelContext::sharedName() const {
  llvm::StringRef container = stringAttribute("container");
  // The default container has this name (`ContainerInfo::Init` in framework/resource_mgr.cc).
  if (container == "localhost")
    container = "";
  llvm::StringRef name = stringAttribute("shared_name");
  std::string own = node.hasName ? node.name.str() : "#" + std::to_string(node.id);
  // Every resource variable that has no name is the same one.
  bool isOwn = name.empty() && node.op->semantics.makes != StateKind::ResourceVariable;
  return (container.empty() ? "" : container.str() + ":") + (isOwn ? own : name.str());
}

const ModelFiles &OpKernelContext::files() const { return session.files; }

std::uint64_t OpKernelContext::seed() const { return mixIn(occasion, node); }

std::vector<Tensor> OpKernelContext::invoke(const Invocation &invocation,
                                            llvm::ArrayRef<Tensor> arguments,
                                            std::uint64_t trip) const {
  if (!invocation.body)
    fail("there is no function {0}", quote(invocation.callee));
  return session.call(node, *invocation.body, arguments, mixIn(seed(), trip));
}

} // namespace tftidy::backend
