#include "model/ObjectGraph.h"

#include "formats/proto/object_graph.pb.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <queue>
#include <utility>

namespace tftidy::model {

static ObjectGraph::Object describe(const tensorflow::SavedObject &saved) {
  using Kind = ObjectGraph::Kind;
  using tensorflow::SavedObject;
  switch (saved.kind_case()) {
  case SavedObject::kUserObject:
    return {.kind = Kind::UserObject, .name = saved.user_object().identifier()};
  case SavedObject::kAsset:
    return {.kind = Kind::Asset, .asset = saved.asset().asset_file_def_index()};
  case SavedObject::kFunction: {
    const auto &names = saved.function().concrete_functions();
    return {.kind = Kind::Function, .concreteFunctions = {names.begin(), names.end()}};
  }
  case SavedObject::kBareConcreteFunction:
    return {.kind = Kind::Function,
            .concreteFunctions = {saved.bare_concrete_function().concrete_function_name()}};
  case SavedObject::kVariable:
    return {.kind = Kind::Variable,
            .name = saved.variable().name(),
            .dtype = saved.variable().dtype(),
            .shape = toPartialShape(saved.variable().shape())};
  case SavedObject::kConstant:
    return {.kind = Kind::Constant, .name = saved.constant().operation()};
  case SavedObject::kResource:
    return {.kind = Kind::Resource};
  default:
    return {};
  }
}

ObjectGraph::ObjectGraph(const tensorflow::SavedObjectGraph &proto) : parents(proto.nodes_size()) {
  for (const tensorflow::SavedObject &saved : proto.nodes()) {
    nodes.push_back(describe(saved));
    for (const auto &child : saved.children())
      nodes.back().children.push_back({child.local_name(), child.node_id()});
  }

  for (const auto &entry : proto.concrete_functions())
    functions.push_back(
        {entry.key(), {entry.value().bound_inputs().begin(), entry.value().bound_inputs().end()}});

  // Breadth first, as `breadth_first_traversal` in python/checkpoint/graph_view.py.
  std::queue<int> pending;
  if (!nodes.empty())
    pending.push(0);
  for (; !pending.empty(); pending.pop())
    for (auto [index, child] : llvm::enumerate(nodes[pending.front()].children))
      if (child.object > 0 && std::cmp_less(child.object, nodes.size()) &&
          parents[child.object].object < 0) {
        parents[child.object] = {pending.front(), index};
        pending.push(child.object);
      }
}

std::optional<std::string> ObjectGraph::pathOf(const Object &object) const {
  assert(&object >= nodes.data() && &object < nodes.data() + nodes.size());
  std::vector<llvm::StringRef> names;
  for (std::ptrdiff_t index = &object - nodes.data(); index != 0; index = parents[index].object) {
    const Parent &parent = parents[index];
    if (parent.object < 0)
      return std::nullopt;
    names.emplace_back(nodes[parent.object].children[parent.child].name);
  }
  return llvm::join(llvm::reverse(names), "/");
}

/// As `CheckpointPosition.restore` in python/checkpoint/restore.py: both graphs are walked from
/// their roots, along the children of the same names.
std::optional<std::vector<ObjectGraph::StoredVariable>>
ObjectGraph::findVariablesIn(llvm::StringRef encoded) const {
  tensorflow::TrackableObjectGraph stored;
  if (!stored.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())) ||
      stored.nodes().empty())
    return std::nullopt;
  std::vector<int> partners(nodes.size(), -1);
  std::queue<std::pair<int, int>> pending;
  auto pair = [&](int own, int other) {
    if (own < 0 || std::cmp_greater_equal(own, nodes.size()) || partners[own] >= 0 || other < 0 ||
        other >= stored.nodes_size())
      return;
    partners[own] = other;
    pending.emplace(own, other);
  };
  for (pair(0, 0); !pending.empty(); pending.pop()) {
    auto [own, other] = pending.front();
    llvm::StringMap<int> children;
    for (const auto &child : stored.nodes(other).children())
      children[child.local_name()] = child.node_id();
    for (const Child &child : nodes[own].children)
      if (auto found = children.find(child.name); found != children.end())
        pair(child.object, found->second);
  }

  std::vector<StoredVariable> variables;
  for (auto [index, object] : llvm::enumerate(nodes)) {
    if (object.kind != Kind::Variable || parents[index].object < 0)
      continue;
    StoredVariable &variable = variables.emplace_back(&object);
    if (partners[index] < 0)
      continue;
    variable.key.emplace();
    for (const auto &attribute : stored.nodes(partners[index]).attributes())
      if (attribute.name() == "VARIABLE_VALUE")
        variable.key = attribute.checkpoint_key();
  }
  return variables;
}

} // namespace tftidy::model
