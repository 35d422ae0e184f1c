#include "backend/executor/Session.h"
#include "backend/ops/Operands.h"
#include "tensor/DeclaredShape.h"

namespace tftidy::backend {
namespace {

using Kind = Variable::Kind;

/// The declared shape, if it is fully defined.
std::optional<Shape> fixedShape(const OpKernelContext &op) {
  PartialShapeRef shape =
      declaredShape(op.node.op->name, op.node.attribute("shape"), op.session.graph.versions);
  return isFullyDefined(shape) ? std::optional<Shape>(*shape) : std::nullopt;
}

DType heldType(const OpKernelContext &op) {
  llvm::ArrayRef<mlir::TensorType> subtypes = tf_type::subtypesOf(op.node.outputs.front().type);
  return op.has("dtype") || subtypes.empty() ? op.typeAttribute("dtype")
                                             : dtypeOf(subtypes.front());
}

void refVariable(OpKernelContext &op) {
  DType dtype = op.outputType();
  Tensor &ref = op.session.memo(op.node);
  if (!ref)
    ref = Tensor::ofObject(DType::Ref, op.shared(refVariableKind, [&] {
      return std::make_shared<Variable>(Kind::Ref, op.sharedName(), dtype, fixedShape(op));
    }));
  op.setOutput(ref);
}

void resourceVariable(OpKernelContext &op) {
  constexpr llvm::StringLiteral anonymous = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";
  require(op.outputCount() == 1, "it must have one output");
  auto make = [&] {
    std::string name = op.sharedName();
    return std::make_shared<Variable>(Kind::Resource, name.empty() ? op.node.name.str() : name,
                                      heldType(op));
  };
  if (op.stringAttribute("shared_name") == anonymous)
    return op.setHandle(make());
  Tensor &handle = op.session.memo(op.node);
  if (!handle)
    handle = Tensor::ofObject(DType::Resource, op.shared(resourceVariableKind, make));
  op.setOutput(handle);
}

/// The temporary variables that have not been destroyed, by their `var_name`.
struct Temporaries : Object {
  std::vector<Tensor> contents() const override { return {}; }

  struct Entry {
    const Node *maker = nullptr;
    std::weak_ptr<Variable> variable;
  };
  std::map<std::pair<const Body *, std::string>, Entry> entries;
};

Temporaries::Entry &temporaryOf(const OpKernelContext &op) {
  llvm::StringRef name = op.stringAttribute("var_name");
  auto &all = static_cast<Temporaries &>(
      *op.shared("temporary variables", "", [] { return std::make_shared<Temporaries>(); }));
  return all.entries[{op.node.body, (name.empty() ? op.node.name : name).str()}];
}

void destroyTemporary(OpKernelContext &op) {
  Temporaries::Entry &entry = temporaryOf(op);
  require(entry.maker || !op.node.hasName, "there is no temporary variable {0}",
          quote(op.stringAttribute("var_name")));
  entry.variable.reset();
  op.setOutput(op.input(0));
}

void temporaryVariable(OpKernelContext &op) {
  std::optional<Shape> shape = op.shapeAttribute("shape");
  require(shape.has_value(), "it has no shape");
  auto variable = std::make_shared<Variable>(Kind::Ref, op.node.name.str(), op.outputType());
  Temporaries::Entry &entry = temporaryOf(op);
  require(entry.maker == &op.node || entry.variable.expired() || !op.node.hasName,
          "there already is a temporary variable with its `var_name`");
  entry = {&op.node, variable};
  variable->assign(op.machine, op.machine.filled(op.outputType(), *shape, 0), false);
  op.setOutput(Tensor::ofObject(DType::Ref, std::move(variable)));
}

void read(OpKernelContext &op) {
  for (int index = 0; index < op.outputCount(); ++index) {
    const Tensor &value = op.variable(index).read();
    requireDType(value, op.outputType(index), "the variable that it reads");
    op.setOutput(index, value);
  }
}

OpFunction update(Formula formula) {
  return [formula](OpKernelContext &op) {
    Tensor value = op.variable(0).beginUpdate(op.machine);
    requireShape(op.input(1), value.shape(), "the update");
    op.machine.map(formula, {op.input(1)}, {value});
    op.forwardRef();
  };
}

void countUpTo(OpKernelContext &op) {
  Variable &counter = op.variable(0);
  requireRank(counter.read(), 0, "the counter");
  std::int64_t before = counter.read().onlyInt();
  require(before < op.intAttribute("limit"), "it has reached its limit of {0}", before);
  counter.assign(op.machine, Tensor::ofInt(counter.dtype, before + 1), false);
  op.setOutput(Tensor::ofInt(counter.dtype, before));
}

} // namespace

void addVariableOps(OpLibrary &ops) {
  ops.add("Variable VariableV2", refVariable);
  ops.add("VarHandleOp", resourceVariable);
  ops.add("TemporaryVariable", temporaryVariable);
  ops.add("DestroyTemporaryVariable", destroyTemporary);
  ops.add("DestroyResourceOp", [](OpKernelContext &op) {
    if (auto *variable = dynamic_cast<Variable *>(op.input(0).onlyObject().get()))
      variable->destroy();
  });
  ops.add("DisableCopyOnRead", [](OpKernelContext &) {});
  ops.add("IsVariableInitialized VarIsInitializedOp", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofBool(op.variable(0).isInitialized()));
  });
  ops.add("ReadVariableOp _ReadVariablesOp", read);
  ops.add("VariableShape",
          [](OpKernelContext &op) { setInts(op, 0, op.variable(0).read().shape()); });

  ops.add("Assign AssignVariableOp", [](OpKernelContext &op) {
    op.variable(0).assign(op.machine, op.input(1), op.flag("validate_shape"));
    op.forwardRef();
  });
  ops.add("AssignAdd AssignAddVariableOp", update([](Scalar x, Scalar old) { return old + x; }));
  ops.add("AssignSub AssignSubVariableOp", update([](Scalar x, Scalar old) { return old - x; }));
  ops.add("CountUpTo ResourceCountUpTo", countUpTo);
}

} // namespace tftidy::backend
