#include "verify/Changes.h"

#include "dialects/tfpb/Tfpb.h"

#include "llvm/Support/xxhash.h"

#include <unordered_set>

namespace tftidy::backend {
namespace {

/// The two graphs are in different contexts, so attributes are compared by what they hold.
class Fingerprints {
public:
  llvm::hash_code of(const Node &node) {
    llvm::hash_code hash = llvm::hash_combine(node.body->functionName, identify(node));
    for (const Input &input : node.inputs)
      hash = llvm::hash_combine(hash, identify(*input.value->node), input.value->port);
    std::size_t controls = 0;
    for (const Node *control : node.controls)
      controls += identify(*control);
    std::size_t attributes = 0;
    for (mlir::NamedAttribute entry : node.attributes)
      if (!entry.getName().strref().starts_with("_") && entry.getName() != "device")
        attributes += llvm::hash_combine(entry.getName().strref(), of(entry.getValue()));
    return llvm::hash_combine(hash, node.op->name, controls, attributes);
  }

  /// An attribute that is left out counts as its default.
  bool haveSameAttributes(const Node &first, const Node &second) {
    auto isSame = [&](llvm::StringRef key) {
      mlir::Attribute a = first.attribute(key);
      mlir::Attribute b = second.attribute(key);
      return a && b ? of(a) == of(b) : !a && !b;
    };
    auto agreeOn = [&](const Node &node) {
      return llvm::all_of(node.attributes, [&](mlir::NamedAttribute entry) {
        llvm::StringRef key = entry.getName();
        bool matters = node.op->hasSignature() ? node.op->findAttribute(key) != nullptr
                                               : !key.starts_with("_") && key != "device";
        return !matters || isSame(key);
      });
    };
    return agreeOn(first) && agreeOn(second);
  }

  static llvm::hash_code identify(const Node &node) {
    if (node.kind == NodeKind::Argument)
      return llvm::hash_value(llvm::find(node.body->arguments, &node) -
                              node.body->arguments.begin());
    return llvm::hash_value(node.hasName ? node.name : node.op->name);
  }

private:
  llvm::hash_code of(mlir::Attribute attribute) {
    if (auto found = known.find(attribute); found != known.end())
      return found->second;
    llvm::hash_code hash = 0;
    if (auto tensor = mlir::dyn_cast<tfpb::TensorAttr>(attribute)) {
      hash = llvm::xxh3_64bits(tensor.getEncoded());
    } else if (auto list = mlir::dyn_cast<mlir::ArrayAttr>(attribute)) {
      for (mlir::Attribute element : list)
        hash = llvm::hash_combine(hash, of(element));
    } else if (auto function = mlir::dyn_cast<tf_type::FuncAttr>(attribute)) {
      hash = of(function.getName());
    } else {
      std::string text;
      llvm::raw_string_ostream(text) << attribute;
      hash = llvm::hash_value(text);
    }
    return known[attribute] = hash;
  }

  llvm::DenseMap<mlir::Attribute, llvm::hash_code> known;
};

/// The ops of a graph, by function and name.
class Namesakes {
public:
  explicit Namesakes(const Graph &graph) {
    for (const Node *node : graph.nodes)
      if (node->isOp() && node->hasName)
        nodes.try_emplace({node->body->functionName, node->name}, node);
  }

  /// For a node of another graph; null if there is none.
  const Node *of(const Node &node) const {
    return node.hasName ? nodes.lookup({node.body->functionName, node.name}) : nullptr;
  }

private:
  llvm::DenseMap<std::pair<llvm::StringRef, llvm::StringRef>, const Node *> nodes;
};

bool takes(const Node &node, bool (Value::*is)() const) {
  return llvm::any_of(node.inputs, [&](const Input &input) { return (input.value->*is)(); });
}

bool isMigrated(const Node &node, const Node *successor) {
  if (llvm::any_of(node.outputs, std::mem_fn(&Value::isRef)) ||
      llvm::any_of(node.inputs, std::mem_fn(&Input::wantsRef)))
    return true;
  return successor && successor->op->name != node.op->name &&
         (takes(node, &Value::isRef) ||
          (takes(*successor, &Value::isResource) && !takes(node, &Value::isResource)));
}

bool isSameTensor(const Value &before, const Value &after) {
  return Fingerprints::identify(*before.node) == Fingerprints::identify(*after.node) &&
         before.port == after.port;
}

/// True if `after` is `before`, a copy of that, or made by added nodes from a variable.
bool standsFor(const Value &after, const Value &before, const Namesakes &inOriginal) {
  if (before.isRef() || !before.node->hasName || !after.node->hasName)
    return true;
  llvm::DenseSet<const Node *> seen;
  // A worklist of tensors, each with whether `after` is only a copy of it.
  llvm::SmallVector<std::pair<const Value *, bool>> pending = {{&after, true}};
  while (!pending.empty()) {
    auto [value, isPassedOn] = pending.pop_back_val();
    if ((isPassedOn && isSameTensor(before, *value)) || (value != &after && value->isHandle()))
      return true;
    const Node &node = *value->node;
    if (!inOriginal.of(node) && seen.insert(&node).second)
      for (const Input &input : node.inputs)
        pending.emplace_back(input.value, isPassedOn && node.role() != Role::Compute);
  }
  return false;
}

bool keepsInputs(const Node &node, const Node &successor, const Namesakes &inOriginal) {
  return std::ranges::equal(node.inputs, successor.inputs, [&](const Input &a, const Input &b) {
    return standsFor(*b.value, *a.value, inOriginal);
  });
}

} // namespace

Changes::Changes(const Graph &original, const Graph &fixed) {
  Fingerprints fingerprints;
  const Graph *graphs[] = {&original, &fixed};
  std::vector<std::size_t> byNode[2];
  for (int side : {0, 1})
    for (const Node *node : graphs[side]->nodes)
      byNode[side].push_back(fingerprints.of(*node));
  for (int side : {0, 1}) {
    std::unordered_set<std::size_t> others(byNode[1 - side].begin(), byNode[1 - side].end());
    for (const Node *node : graphs[side]->nodes)
      if ((node->isOp() || node->kind == NodeKind::Return) &&
          !others.contains(byNode[side][node->id]))
        changed.insert(node);
  }

  // Protobufs and MLIR spell attributes differently.
  bool isSameForm = original.traits.namesAreKeys == fixed.traits.namesAreKeys;
  Namesakes inOriginal(original);
  Namesakes inFixed(fixed);
  for (const Node *node : original.nodes) {
    if (!node->isOp() || !contains(*node))
      continue;
    const Node *successor = inFixed.of(*node);
    bool isKept = successor && successor->op->name == node->op->name &&
                  (!isSameForm || fingerprints.haveSameAttributes(*node, *successor));
    if (!isKept)
      replaced.insert(node);
    // An op with no name has no known successor, but a constant changes only if it is edited.
    bool isEdit = node->hasName ? !isKept || !keepsInputs(*node, *successor, inOriginal)
                                : node->role() == Role::Constant;
    if (isEdit && node->role() != Role::Placeholder && !isMigrated(*node, successor))
      edited.insert(node);
  }
}

} // namespace tftidy::backend
