#include "analyzer/state/Resources.h"

#include "analyzer/order/WorkBudget.h"
#include "analyzer/placement/Colocation.h"
#include "analyzer/view/Prefetched.h"
#include "support/NameIndex.h"

namespace tftidy {
namespace {

/// No op can have this container, so global tensors never meet a `shared_name`.
constexpr llvm::StringLiteral globalTensorContainer = "<global tensors>";

/// The name under which the node looks its resource up; nothing if it keeps it to itself.
std::optional<llvm::StringRef> sharedNameOf(const Node &node, const SourceFormat &traits) {
  llvm::StringRef name = node.stringAttribute("shared_name");
  StateKind kind = node.op->semantics.makes;
  if (name == anonymousSharedName)
    return std::nullopt;
  if (!name.empty() || kind == StateKind::ResourceVariable)
    return name;
  if (std::optional<std::int64_t> id = node.intAttribute("table_id");
      id && node.op->name == "tfl.hashtable")
    return mlir::StringAttr::get(node.source->getContext(), llvm::Twine(*id)).getValue();
  bool usesNodeName =
      kind == StateKind::RefVariable || node.boolAttribute("use_node_name_sharing") == true;
  if (usesNodeName && traits.namesAreKeys)
    return node.name;
  return std::nullopt;
}

llvm::StringRef containerOf(const Node &node) {
  llvm::StringRef container = node.stringAttribute("container");
  return container == "localhost" ? "" : container;
}

StateKind kindOfArgument(const Value &value) {
  if (value.isRef())
    return mlir::isa<tf_type::StringType>(tf_type::dropRef(value.dtype)) ? StateKind::Other
                                                                         : StateKind::RefVariable;
  return StateKind::Other;
}

} // namespace

struct Resources::Declaration {
  const Node *node;
  StateKind kind;
  llvm::StringRef container;
  llvm::StringRef name;
  DeviceSpec device;
};

Resources::Resources(Analyses &analyses) {
  const Graph &graph = analyses.graph;
  std::vector<Declaration> named;
  for (const Body &body : graph.bodies) {
    addArguments(body, named);
    for (const Node *node : prefetched(body.nodes)) {
      StateKind kind = node->op->semantics.makes;
      if (kind == StateKind::None || node->outputs.empty())
        continue;
      DeviceSpec device = analyses.get<Colocation>().deviceOf(*node);
      if (std::optional<llvm::StringRef> name = sharedNameOf(*node, graph.traits))
        named.push_back({node, kind, containerOf(*node), *name, device});
      else
        add(Resource::Scope::Private, kind, *node).device = device;
    }
  }

  // Namesakes, which are rare, come together at the place of the first.
  auto names = llvm::map_range(named, std::mem_fn(&Declaration::name));
  NameIndex index({names.begin(), names.end()});
  if (!index.repeats().empty())
    std::ranges::stable_sort(named, std::less(), [&](const Declaration &declaration) {
      return std::pair(*index.find(declaration.name), std::string_view(declaration.container));
    });
  byDeclaration.reserve(byDeclaration.size() + named.size());
  for (llvm::MutableArrayRef<Declaration> rest = named; !rest.empty();) {
    llvm::MutableArrayRef<Declaration> namesakes = rest.take_while([&](const Declaration &other) {
      return other.name == rest[0].name && other.container == rest[0].container;
    });
    rest = rest.drop_front(namesakes.size());
    addNamed(namesakes, analyses.get<WorkBudget>());
  }
}

Resource &Resources::add(Resource::Scope scope, StateKind kind, const Node &declaration) {
  Resource &resource = resources.emplace_back();
  resource.id = resources.size() - 1;
  resource.scope = scope;
  resource.kind = kind;
  resource.declarations = {&declaration};
  resource.body = scope == Resource::Scope::Named ? nullptr : declaration.body;
  byDeclaration.try_emplace(&declaration, &resource);
  return resource;
}

void Resources::addArguments(const Body &body, std::vector<Declaration> &named) {
  llvm::SmallDenseMap<mlir::Attribute, Resource *> byUniqueId;
  for (const Node *argument : body.arguments) {
    const Value &value = argument->outputs.front();
    if (!value.isHandle())
      continue;
    if (auto global = argument->attribute<mlir::FlatSymbolRefAttr>("tf_saved_model.bound_input")) {
      named.push_back(
          {argument, StateKind::ResourceVariable, globalTensorContainer, global.getValue(), {}});
      continue;
    }
    mlir::Attribute id = argument->attribute("tf._resource_arg_unique_id");
    id = id ? id : argument->attribute("_resource_arg_unique_id");
    if (Resource *same = id ? byUniqueId.lookup(id) : nullptr) {
      same->declarations.push_back(argument);
      byDeclaration[argument] = same;
      continue;
    }
    Resource &resource = add(Resource::Scope::Argument, kindOfArgument(value), *argument);
    if (id)
      byUniqueId[id] = &resource;
  }
}

void Resources::addNamed(llvm::MutableArrayRef<Declaration> namesakes, WorkBudget &budget) {
  // The most specific devices go first, so that the order of the nodes does not matter.
  auto rank = [](const Declaration &declaration) {
    std::string device = declaration.device.str();
    return std::pair(-std::ssize(device), device);
  };
  llvm::stable_sort(namesakes, [&](const auto &a, const auto &b) { return rank(a) < rank(b); });

  llvm::SmallVector<Resource *, 1> made;
  for (const Declaration &declaration : namesakes) {
    auto isSame = [&](const Resource *resource) {
      return resource->kind == declaration.kind &&
             !resource->device.conflictWith(declaration.device);
    };
    if (auto *same = budget.spend(made.size()) ? llvm::find_if(made, isSame) : made.end();
        same != made.end()) {
      (*same)->declarations.push_back(declaration.node);
      byDeclaration[declaration.node] = *same;
      continue;
    }
    Resource &resource = add(Resource::Scope::Named, declaration.kind, *declaration.node);
    resource.container = declaration.container;
    resource.name = declaration.name;
    resource.device = declaration.device;
    made.push_back(&resource);
  }
  for (auto [index, resource] : llvm::enumerate(made)) {
    llvm::sort(resource->declarations, [](const Node *a, const Node *b) { return a->id < b->id; });
    resource->namesake = made[(index + 1) % made.size()];
  }
}

const Resource &Resources::instanceOf(const Resource &inner, const Node &call) {
  const Resource *&instance = instances[{&inner, &call}];
  if (!instance) {
    Resource &made = add(Resource::Scope::Private, inner.kind, inner.declaration());
    made.device = inner.device;
    made.body = call.body;
    instance = &made;
  }
  return *instance;
}

} // namespace tftidy
