#include "exporters/rewrite/ControlFlowContexts.h"

#include "exporters/rewrite/NodeEncoder.h"
#include "formats/proto/saved_model.pb.h"
#include "formats/protobuf/Wire.h"

namespace tftidy {
namespace {

using tensorflow::MetaGraphDef;

constexpr llvm::StringLiteral condKey = "cond_context";
constexpr llvm::StringLiteral loopKey = "while_context";

/// Empty unless a node gives the value.
std::string tensorName(mlir::Value value) {
  auto node = value.getDefiningOp<tfpb::NodeOp>();
  unsigned port = mlir::cast<mlir::OpResult>(value).getResultNumber();
  return node ? (node.getNodeName() + ":" + llvm::Twine(port)).str() : "";
}

/// Such a node is in the context that it leads into.
bool isEntrance(tfpb::NodeOp node) {
  Role role = schemaOf(node.getOpName()).role;
  return (role == Role::Switch || role == Role::Enter) && !node.getInputs().empty();
}

} // namespace

ControlFlowContexts::ControlFlowContexts(mlir::ModuleOp module, llvm::StringRef metaGraph) {
  bool hasContexts = false;
  module.walk([&](tfpb::ReferenceOp reference) {
    if (reference.getOwner() != condKey && reference.getOwner() != loopKey)
      return;
    hasContexts = true;
    if (std::string name = tensorName(reference.getTarget());
        !name.empty() && reference.getText().contains(':') && name != reference.getText())
      renamed[reference.getText()] = std::move(name);
  });
  if (!hasContexts)
    return;

  WireReader reader(metaGraph);
  while (std::optional<WireField> field = reader.next()) {
    MetaGraphDef::CollectionDefEntry collection;
    if (!field->isBytes(MetaGraphDef::kCollectionDefFieldNumber) ||
        !collection.ParseFromArray(field->payload.data(), static_cast<int>(field->payload.size())))
      continue;
    for (const std::string &encoded : collection.value().bytes_list().value()) {
      if (collection.key() == condKey)
        addEntry(conds, encoded);
      else if (collection.key() == loopKey)
        addEntry(loops, encoded);
    }
  }

  mlir::Region &graph = module.getBody()->front().getRegion(0);
  for (tfpb::NodeOp node : graph.getOps<tfpb::NodeOp>()) {
    Context *context = isEdited(node) ? contextOf(node) : nullptr;
    if (!context)
      continue;
    if (!listedIn.contains(node.getNodeName()))
      listOutputs(node, *context);
    listInput(node, *context);
  }

  auto encode = [&](auto &entry) {
    if (entry.hasChanged)
      rewritten[entry.encoded] = entry.message.SerializeAsString();
  };
  llvm::for_each(conds, encode);
  llvm::for_each(loops, encode);
}

const std::string *ControlFlowContexts::rewrite(llvm::StringRef entry) const {
  auto found = rewritten.find(entry);
  return found == rewritten.end() ? nullptr : &found->second;
}

template <typename Message>
void ControlFlowContexts::addEntry(std::deque<Entry<Message>> &entries,
                                   const std::string &encoded) {
  Entry<Message> &entry = entries.emplace_back(encoded);
  if (entry.message.ParseFromString(encoded))
    add(entry.message, nullptr, entry.hasChanged);
}

bool ControlFlowContexts::followRenaming(std::string &tensor) const {
  auto found = renamed.find(tensor);
  if (found != renamed.end())
    tensor = found->second;
  return found != renamed.end();
}

template <typename Message>
void ControlFlowContexts::add(Message &message, Context *outer, bool &hasChanged) {
  tensorflow::ValuesDef &values = *message.mutable_values_def();
  Context &context = contexts.emplace_back(&values, outer, &hasChanged);
  for (auto &external : *values.mutable_external_values()) {
    hasChanged |= followRenaming(*external.mutable_key());
    hasChanged |= followRenaming(*external.mutable_value());
    context.outside[external.key()] = nullptr;
    if (external.key() != external.value())
      context.entrances[llvm::StringRef(external.value()).split(':').first] = &external;
  }
  if constexpr (std::is_same_v<Message, tensorflow::WhileContextDef>)
    for (std::string &exit : *message.mutable_loop_exit_names())
      hasChanged |= followRenaming(exit);
  // An outer context lists some nodes of the inner ones too, which come later and win.
  for (std::string &tensor : *values.mutable_values()) {
    hasChanged |= followRenaming(tensor);
    if (auto outside = context.outside.find(tensor); outside != context.outside.end())
      outside->second = &tensor;
    else
      listedIn[llvm::StringRef(tensor).split(':').first] = &context;
  }

  for (tensorflow::ControlFlowContextDef &nested : *message.mutable_nested_contexts()) {
    if (nested.has_cond_ctxt())
      add(*nested.mutable_cond_ctxt(), &context, hasChanged);
    else if (nested.has_while_ctxt())
      add(*nested.mutable_while_ctxt(), &context, hasChanged);
  }
}

ControlFlowContexts::Context *ControlFlowContexts::contextOf(tfpb::NodeOp node) {
  if (Context *listed = listedIn.lookup(node.getNodeName()); listed || !isEdited(node))
    return listed;
  if (auto known = derived.find(node); known != derived.end())
    return known->second;
  derived[node] = nullptr;

  // A new node is named after the one that it was made for. The Switch or Enter of a handle is
  // beside that one, and so is a write, which has given its name to the read that follows it.
  Context *beside = listedIn.lookup(node.getNodeName().rsplit('/').first);
  if (isEntrance(node) || node.getOutputs().empty())
    return derived[node] = beside;
  if (!node.getEncoded().empty() || node.getInputs().empty())
    return nullptr;
  // Any other is where its first input is.
  auto source = node.getInputs().front().getDefiningOp<tfpb::NodeOp>();
  Context *context = source ? contextOf(source) : nullptr;
  if (context && schemaOf(source.getOpName()).role == Role::Exit)
    context = context->outer;
  return derived[node] = context;
}

void ControlFlowContexts::listOutputs(tfpb::NodeOp node, Context &context) {
  for (mlir::Value output : node.getOutputs()) {
    context.values->add_values(tensorName(output));
    *context.hasChanged = true;
  }
}

void ControlFlowContexts::listInput(tfpb::NodeOp entrance, Context &context) {
  bool isNew = entrance.getEncoded().empty();
  llvm::StringRef name = entrance.getNodeName();
  ExternalValue *entry = entryOf(entrance);
  if (!entry)
    return;
  // The key is the tensor as it is outside all the contexts that it has entered.
  std::string outer;
  llvm::SmallPtrSet<mlir::Operation *, 4> seen;
  for (tfpb::NodeOp node = entrance; node && entryOf(node) && seen.insert(node).second;) {
    outer = tensorName(node.getInputs().front());
    if (!isNew && outer == entry->key())
      return;
    node = node.getInputs().front().getDefiningOp<tfpb::NodeOp>();
  }

  if (isNew) {
    std::string inner = (name + ":" + llvm::StringRef(entry->value()).split(':').second).str();
    entry = context.values->add_external_values();
    entry->set_value(inner);
    context.values->add_values(outer);
  } else if (std::string *listed = context.outside.lookup(entry->key())) {
    *listed = outer; // Left there without its entry, the old input would count as a member.
  }
  entry->set_key(outer);
  *context.hasChanged = true;
}

ControlFlowContexts::ExternalValue *ControlFlowContexts::entryOf(tfpb::NodeOp entrance) {
  Context *context = isEntrance(entrance) ? contextOf(entrance) : nullptr;
  llvm::StringRef name = entrance.getNodeName();
  bool isNew = entrance.getEncoded().empty();
  return context ? context->entrances.lookup(isNew ? name.rsplit('/').first : name) : nullptr;
}

} // namespace tftidy
