#include "verify/Inputs.h"

#include "backend/executor/Executor.h"
#include "backend/scenario/NameResolver.h"
#include "backend/tensor/Arrays.h"
#include "verify/Records.h"

#include "llvm/ADT/DenseSet.h"

namespace tftidy::backend {
namespace {

std::optional<Shape> shapeIn(mlir::Attribute attribute, unsigned index) {
  if (auto list = mlir::dyn_cast_if_present<mlir::ArrayAttr>(attribute))
    attribute = index < list.size() ? list[index] : nullptr;
  return decodeShape(attribute);
}

/// The type of the tensor, or of what the handle names.
mlir::Type heldTypeOf(const Value &value) {
  llvm::ArrayRef<mlir::TensorType> subtypes = tf_type::subtypesOf(value.type);
  if (!value.isResource())
    return value.type;
  return subtypes.empty() ? value.node->typeAttribute("dtype") : mlir::Type(subtypes.front());
}

/// ".indices" for the argument `labels_indices`, if it is part of a sparse tensor.
std::string sparseKeyOf(const ArgDef &argument, llvm::ArrayRef<ArgDef> siblings) {
  auto has = [&](llvm::StringRef part) {
    return llvm::any_of(siblings,
                        [&](const ArgDef &each) { return each.name.strref().ends_with(part); });
  };
  if (!has("indices") || !has("values"))
    return "";
  llvm::StringRef name = argument.name;
  if (name.ends_with("indices"))
    return ".indices";
  if (name.ends_with("values"))
    return ".values";
  return name.ends_with("shape") ? ".dense_shape" : "";
}

/// `tf.sparse_placeholder` makes its nodes in a row, and names them in one scope.
std::string sparseKeyByName(const Node &placeholder) {
  auto [scope, part] = placeholder.name.rsplit('/');
  auto isNear = [&](llvm::StringRef sibling) {
    llvm::ArrayRef<const Node *> nodes = placeholder.body->nodes;
    auto place =
        llvm::partition_point(nodes, [&](auto *each) { return each->id < placeholder.id; }) -
        nodes.begin();
    return llvm::any_of(
        nodes.drop_front(std::max<std::ptrdiff_t>(place - 2, 0)).take_front(5),
        [&](const Node *each) { return each->name.rsplit('/') == std::pair(scope, sibling); });
  };
  if (!llvm::is_contained({"indices", "values", "shape"}, part) || !isNear("indices") ||
      !isNear("values"))
    return "";
  return part == "shape" ? ".dense_shape" : "." + part.str();
}

/// The part of a sparse tensor that its op, or its user, takes the value for; empty if none.
std::string sparseKeyOf(const Value &value) {
  const OpDef &op = *value.node->op;
  if (op.outputs.size() == value.node->outputs.size() && op.outputs.size() > 2)
    return sparseKeyOf(op.outputs[value.port], op.outputs);
  if (value.node->role() != Role::Placeholder)
    return "";
  std::string key = sparseKeyByName(*value.node);
  if (key.empty())
    findUse(value, [&](const Use &use) {
      if (const ArgDef *argument = use.node->inputs[use.index].wanted.argument)
        key = sparseKeyOf(*argument, use.node->op->inputs);
      return !key.empty();
    });
  return key;
}

} // namespace

std::optional<std::int64_t> constantIn(const Input &input) {
  const Node &node = *input.value->node;
  std::optional<std::int64_t> number;
  if (node.role() == Role::Constant)
    std::ignore = attempt([&] {
      number = decodeConstant(node.attribute("value"), [](DType dtype, const Shape &shape) {
                 require(shape.count() == 1, "it is no single number");
                 return Tensor(dtype, shape);
               }).onlyInt();
    });
  return number;
}

std::optional<Shape> declaredShapeOf(const Value &value) {
  const Node *node = value.node;
  unsigned port = value.port;
  if (node->kind == NodeKind::Output && !node->controls.empty()) {
    std::ignore = node->name.rsplit(':').second.getAsInteger(10, port);
    node = node->controls.front();
  }
  std::optional<Shape> own =
      node->outputs.size() == 1 ? shapeIn(node->attribute("shape"), 0) : std::nullopt;
  if (own && !own->empty())
    return own;
  // Old writers spell an unknown shape as an empty one, so anything else that is known counts more.
  for (const char *key : {"output_shapes", "shapes", "_output_shapes"})
    if (std::optional<Shape> shape =
            value.isResource() ? std::nullopt : shapeIn(node->attribute(key), port))
      return shape;
  auto type = mlir::dyn_cast_if_present<mlir::TensorType>(heldTypeOf(value));
  return own || !type || !type.hasRank() ? own : toShape(type.getShape());
}

const Use *findUse(const Value &value, llvm::function_ref<bool(const Use &)> accepts) {
  llvm::SmallVector<const Value *> pending = {&value};
  llvm::DenseSet<const Value *> seen;
  auto add = [&](const Value &next) {
    if (seen.insert(&next).second)
      pending.push_back(&next);
  };
  while (!pending.empty())
    for (const Use &use : pending.pop_back_val()->uses) {
      if (accepts(use))
        return &use;
      Role role = use.node->role();
      if (forwardsInput(*use.node, use.index) ||
          (use.index == 0 && (role == Role::Reshape || role == Role::Cast)))
        llvm::for_each(use.node->outputs, add);
      if (use.node->call)
        for (const Invocation &invocation : use.node->call->invocations)
          for (auto [k, input] : llvm::enumerate(invocation.argumentInputs))
            if (std::cmp_equal(input, use.index))
              add(invocation.body->arguments[k]->outputs.front());
    }
  return nullptr;
}

InputGuess::InputGuess(const Value &value)
    : value(&value), dtype(dtypeOf(value.isResource() ? heldTypeOf(value) : elementTypeOf(value))),
      declared(declaredShapeOf(value)), shape(declared.value_or(Shape())) {
  if (holdsObjects(dtype))
    unsupported("no value of {0} can be generated for {1}", dtype, value);
  if (!declared && parserOf(value))
    shape = {openSize};
  llvm::replace(shape, std::int64_t{-1}, openSize);

  // A vector may hold labels or lengths, and anything larger holds ids.
  low = shape.rank() <= 1 ? 1 : 0;
  high = shape.rank() <= 1 ? openSize + 1 : 16;
  auto isOneHot = [](const Use &use) {
    return use.node->is(ops::OneHot) && use.index == 0 && use.node->inputs.size() > 1;
  };
  if (const Use *use = findUse(value, isOneHot)) {
    low = 0;
    high = std::max<std::int64_t>(constantIn(use->node->inputs[1]).value_or(2), 1);
  }
  // A scalar is most often a rate, unless it decides a branch.
  isSigned = !shape.empty() || findUse(value, [](const Use &use) {
    return use.node->is(ops::Less, ops::LessEqual, ops::Greater);
  });
  fitToKey(sparseKeyOf(value));
}

void InputGuess::fitToKey(llvm::StringRef key) {
  constexpr std::int64_t mostAxes = 8;
  if (sparsePart != SparsePart::None || fixedValue)
    return;
  // An empty shape may be an old writer's unknown one.
  Shape stated = declared.value_or(Shape());
  std::int64_t rank = !stated.empty() && stated.back() > 0 ? stated.back() : 2;
  if (key.ends_with(".values") && stated.empty())
    std::tie(declared, shape) = std::pair(Shape{-1}, Shape{openSize});
  if (dtype != DType::I64 || rank > mostAxes)
    return;
  if (key.ends_with(".dense_shape") && (stated.empty() || stated.rank() == 1)) {
    sparsePart = SparsePart::DenseShape;
    declared = Shape(rank, -1);
    shape = Shape(rank, 1).with(0, openSize);
  } else if (key.ends_with(".indices") && (stated.empty() || fits({openSize, rank}, stated))) {
    sparsePart = SparsePart::Indices;
    declared = {stated.empty() ? -1 : stated.front(), rank};
    shape = {openSize, rank};
  }
}

bool InputGuess::isOpen(int axis) const {
  // An empty shape may be an old writer's unknown one.
  return !fixedValue && axis < shape.rank() &&
         (!declared || axis >= declared->rank() || (*declared)[axis] < 0);
}

Tensor InputGuess::make(DeviceContext &machine, std::uint64_t seed, unsigned round) const {
  if (fixedValue)
    return fixedValue;
  if (sparsePart == SparsePart::DenseShape)
    return Tensor::ofInts(dtype, shape);
  Tensor tensor = machine.allocate(dtype, shape);
  if (sparsePart == SparsePart::Indices) {
    std::vector<double> coordinates(tensor.count());
    for (std::int64_t row = 0; row < shape[0]; ++row)
      coordinates[row * shape[1]] = static_cast<double>(row);
    tensor.setNumbers(coordinates);
    return tensor;
  }
  if (distinctRows > 0 && !shape.empty() && shape.front() > distinctRows) {
    InputGuess few = *this;
    few.shape.front() = distinctRows;
    Tensor rows = few.make(machine, seed, round);
    for (std::int64_t row = 0; row < shape.front(); ++row)
      machine.copy(tensor.row(row), rows.row(row % distinctRows));
    return tensor;
  }
  std::uint64_t key = mixIn(mixIn(mixIn(seed, round), *value->node), value->id);
  bool isEven = round % 2 == 0;
  bool usesVocabulary = vocabulary && (isEven || !triesUnknownKeys);
  if (const Node *parser = dtype == DType::String ? parserOf(*value) : nullptr) {
    for (auto [index, text] : llvm::enumerate(tensor.strings()))
      text = makeRecord(*parser, mixIn(key, index),
                        usesVocabulary ? vocabulary.strings() : llvm::ArrayRef<std::string>());
    return tensor;
  }
  if (usesVocabulary) {
    Tensor elements = tensor.reshaped({tensor.count()});
    for (std::int64_t index = 0; index < elements.count(); ++index)
      machine.copy(elements.row(index), vocabulary.row(mixIn(key, index) % vocabulary.count()));
    return tensor;
  }
  if (dtype == DType::String) {
    for (auto [index, text] : llvm::enumerate(tensor.strings()))
      text = std::to_string(mixIn(key, index) % 10);
    return tensor;
  }

  Tensor parts =
      isComplex(dtype) ? tensor.bitcast(partTypeOf(dtype), {2 * tensor.count()}) : tensor;
  std::vector<double> numbers(parts.count());
  for (auto [index, number] : llvm::enumerate(numbers)) {
    std::uint64_t bits = mixIn(key, index);
    double fraction = (static_cast<double>(bits >> 48) + 0.5) * 0x1p-16;
    if (dtype == DType::Bool)
      number = index == 0 ? isEven : bits % 2;
    else if (isInteger(dtype))
      number = index == 0 && (isEven || !shape.empty()) ? high - 1 : low + (bits % (high - low));
    else if (shape.empty())
      number = (isSigned && !isEven ? -1 : 1) * (0.5 + (0.4 * fraction));
    else
      number = isSigned ? (2 * fraction) - 1 : fraction;
  }
  parts.setNumbers(numbers);
  return tensor;
}

} // namespace tftidy::backend
