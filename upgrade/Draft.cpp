#include "upgrade/Draft.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/state/Shapes.h"
#include "analyzer/structure/Frames.h"
#include "analyzer/structure/Names.h"
#include "ops/shapes/TensorFacts.h"
#include "support/UniqueName.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::upgrade {
namespace {

using tensorflow::DataType;

DataType dataTypeOf(mlir::Type dtype) {
  return static_cast<DataType>(dtype ? tf_type::dataTypeOf(tf_type::dropRef(dtype)).value_or(0)
                                     : 0);
}

PartialShape own(PartialShapeRef shape) {
  return shape ? PartialShape(Dimensions(*shape)) : std::nullopt;
}

TensorType typeOf(const Value &value, const Shapes &shapes) {
  TensorType type{dataTypeOf(value.dtype), own(shapes.of(value)), value.isRef()};
  if (llvm::ArrayRef<Content> contents = shapes.factsOf(value).contents; contents.size() == 1) {
    type.heldDtype = dataTypeOf(contents.front().dtype);
    type.heldShape = own(contents.front().shape);
  }
  return type;
}

/// Stacks and tensor arrays end with their step.
bool hasEffect(const Node &node) {
  const OpSchema &schema = node.op->semantics;
  if (schema.takes == StateKind::Stack || schema.takes == StateKind::TensorArray ||
      schema.makes != StateKind::None || schema.has(Trait::Random))
    return false;
  if (llvm::any_of(node.inputs, std::mem_fn(&Input::wantsRef)) && schema.role == Role::Compute)
    return isWrite(schema.effects[0]);
  return !node.op->hasSignature() || (node.op->isStateful && isWrite(schema.effects[0]));
}

} // namespace

std::string Output::name() const { return op->name() + ":" + std::to_string(port); }

const tensorflow::AttrValue *Op::find(llvm::StringRef key) const {
  // As in any protobuf map, the last entry with a key counts.
  for (const auto &entry : llvm::reverse(def.attr()))
    if (entry.key() == key)
      return &entry.value();
  return nullptr;
}

tensorflow::AttrValue &Op::set(llvm::StringRef key) {
  erase(key);
  auto &entry = *def.add_attr();
  entry.set_key(key.str());
  return *entry.mutable_value();
}

void Op::erase(llvm::StringRef key) {
  for (int index = def.attr_size(); index-- > 0;)
    if (def.attr(index).key() == key)
      def.mutable_attr()->DeleteSubrange(index, 1);
}

llvm::Expected<Draft> Draft::make(tensorflow::GraphDef source, Analyses &analyses, OpTable &ops) {
  const Frames &frames = analyses.get<Frames>();
  Draft draft(ops);
  for (tensorflow::NodeDef &def : *source.mutable_node()) {
    const Node &node = *analyses.get<Names>().find(analyses.graph.bodies.front(), def.name());
    Op &op = draft.all.emplace_back();
    op.id = draft.all.size() - 1;
    op.def = std::move(def);
    op.schema = node.op;
    op.hasEffect = hasEffect(node);
    for (const Value &output : node.outputs)
      op.outputs.push_back(typeOf(output, analyses.get<Shapes>()));
    op.frame = frames.of(node);
    if (op.role() == Role::Enter && op.frame)
      op.loop = std::exchange(op.frame, op.frame->parent);
    else if (op.role() == Role::Exit && node.inputs.size() == 1)
      op.loop = frames.of(*node.inputs.front().value->node);
    if (!draft.byName.try_emplace(op.name(), &op).second)
      return llvm::createStringError("two nodes are named " + quote(op.name()));
  }
  for (Op &op : draft.all)
    if (llvm::Error error = draft.connect(op))
      return error;
  source.clear_node();
  for (const tensorflow::FunctionDef &function : source.library().function())
    draft.functionNames[function.signature().name()];
  draft.rest = std::move(source);
  return draft;
}

llvm::Error Draft::connect(Op &op) {
  // More than any op has. An op that is not known has as many outputs as are used.
  constexpr unsigned mostOutputs = 1 << 16;
  for (llvm::StringRef text : op.def.input()) {
    Output source = find(text);
    bool isControl = text.starts_with("^");
    if (source.op && !source.op->schema->hasSignature() && source.port < mostOutputs &&
        source.port >= source.op->outputs.size())
      source.op->outputs.resize(source.port + 1);
    if (!source.op || (!isControl && source.port >= source.op->outputs.size()))
      return llvm::createStringError(
          formatMessage("{0} takes {1}, which is not in the graph", quote(op.name()), quote(text)));
    if (isControl)
      op.controls.push_back(source.op);
    else
      op.inputs.push_back(source);
  }
  op.def.clear_input();
  return llvm::Error::success();
}

std::vector<Op *> Draft::ops() {
  std::vector<Op *> live;
  for (Op &op : all)
    if (!op.isRemoved)
      live.push_back(&op);
  return live;
}

Output Draft::find(llvm::StringRef text) const {
  text.consume_front("^");
  auto [name, digits] = text.rsplit(':');
  unsigned port = 0;
  Op *op = byName.lookup(digits.getAsInteger(10, port) ? text : name);
  return {op && !op->isRemoved ? op : nullptr, port};
}

Op &Draft::add(const llvm::Twine &name, llvm::StringRef op, llvm::ArrayRef<Output> inputs,
               llvm::ArrayRef<TensorType> outputs, const Op *beside) {
  std::string free = name.str();
  auto isTaken = [&](llvm::StringRef other) { return find(other).op != nullptr; };
  if (isTaken(free))
    free = nextUniqueName(free, suffixes[free], isTaken);
  Op &added = all.emplace_back();
  added.id = all.size() - 1;
  added.def.set_name(free);
  added.outputs.assign(outputs.begin(), outputs.end());
  added.frame = beside ? beside->frame : nullptr;
  become(added, op, inputs);
  byName[free] = &added;
  return added;
}

void Draft::become(Op &op, llvm::StringRef other, llvm::ArrayRef<Output> inputs) {
  op.inputs = llvm::SmallVector<Output, 2>(inputs); // They may be its own.
  op.def.set_op(other.str());
  op.def.clear_attr();
  op.def.clear_experimental_type();
  op.schema = &table->lookUp(other);
  op.loop = nullptr;
  op.hasEffect = false;
}

void Draft::becomeIdentity(Op &op, Output input) {
  TensorType type = input.type();
  type.isRef = false;
  become(op, ops::Identity, input);
  op.outputs = {type};
  op.set("T").set_type(type.dtype);
}

void Draft::becomeConstant(Op &op, tensorflow::TensorProto value) {
  become(op, ops::Const, {});
  op.outputs = {{value.dtype(), toPartialShape(value.tensor_shape())}};
  op.set("dtype").set_type(value.dtype());
  *op.set("value").mutable_tensor() = std::move(value);
}

Output Draft::addIntegers(const llvm::Twine &name, llvm::ArrayRef<std::int64_t> values,
                          bool isVector, const Op *beside) {
  tensorflow::TensorProto tensor;
  tensor.set_dtype(tensorflow::DT_INT32);
  encodeShape(isVector ? Dimensions{std::ssize(values)} : Dimensions(),
              *tensor.mutable_tensor_shape());
  for (std::int64_t value : values)
    tensor.add_int_val(value < 0 || value > INT32_MAX ? -1 : static_cast<std::int32_t>(value));
  Op &constant = add(name, ops::Const, {}, {}, beside);
  becomeConstant(constant, std::move(tensor));
  // A node with no input would be in no loop.
  if (beside && beside->frame && beside->frame->parent && !beside->inputs.empty())
    constant.controls.push_back(beside->inputs.front().op);
  return constant.output();
}

std::string Draft::freeFunctionName(llvm::StringRef wanted) {
  std::string name = wanted.str();
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  name.insert(0, "__");
  auto isTaken = [&](llvm::StringRef other) { return functionNames.contains(other); };
  if (isTaken(name))
    name = nextUniqueName(name, functionNames[name], isTaken);
  functionNames[name];
  return name;
}

tensorflow::GraphDef Draft::finish() {
  std::vector<Op *> live = ops();
  for (Op *op : live) {
    filterColocation(*op, [&](llvm::StringRef target) { return find(target).op != nullptr; });
    for (Output input : op->inputs)
      op->def.add_input(input.port == 0 ? input.op->name() : input.name());
    for (const Op *control : op->controls)
      op->def.add_input("^" + control->name());
  }
  for (Op *op : live)
    *rest.add_node() = std::move(op->def);
  byName.clear();
  all.clear();
  return std::move(rest);
}

Users::Users(Draft &draft) : users(draft.size()) {
  for (Op *op : draft.ops())
    op->forEachPredecessor([&](const Op &source) {
      if (users[source.id].empty() || users[source.id].back() != op)
        users[source.id].push_back(op);
    });
}

void encodeShape(PartialShapeRef shape, tensorflow::TensorShapeProto &message) {
  message.set_unknown_rank(!shape);
  for (std::int64_t size : shape.value_or(llvm::ArrayRef<std::int64_t>()))
    message.add_dim()->set_size(std::max<std::int64_t>(size, -1));
}

void filterColocation(Op &op, llvm::function_ref<bool(llvm::StringRef)> isThere) {
  const tensorflow::AttrValue *given = op.find("_class");
  if (!given)
    return;
  tensorflow::AttrValue kept;
  for (llvm::StringRef entry : given->list().s())
    if (llvm::StringRef target = entry; !target.consume_front("loc:@") || isThere(target))
      kept.mutable_list()->add_s(entry.str());
  if (kept.list().s_size() == given->list().s_size())
    return;
  op.erase("_class");
  if (kept.has_list())
    op.set("_class") = std::move(kept);
}

} // namespace tftidy::upgrade
