#include "analyzer/state/Accesses.h"

#include "analyzer/order/Branches.h"
#include "analyzer/order/Steps.h"
#include "analyzer/order/WorkBudget.h"
#include "analyzer/state/BufferProvenance.h"
#include "analyzer/structure/CallGraph.h"
#include "analyzer/structure/Topology.h"
#include "analyzer/view/Prefetched.h"

namespace tftidy {
namespace {

/// What an access takes from the budget where one node makes many: a call inherits those of its
/// body, and a handle may name many resources. The price is high, as they take memory too.
constexpr std::uint64_t costOfAccess = 50;

/// What `node` does to a ref variable that it takes as a value.
Effect effectOnBuffer(const Node &node, unsigned index, BufferForwarding &forwarding) {
  bool isRef = node.inputs[index].value->isRef();
  if (forwarding.passesOn(node, index) || node.role() == Role::ShapeOnly)
    return isRef ? Effect::Borrow : Effect::None;
  // An op that we do not know may want the ref itself.
  if (isRef && node.isOp() && !node.inputs[index].wanted.argument)
    return Effect::Unknown;
  return isRef && !node.isOp() ? Effect::None : Effect::Read;
}

/// Additions commute only under the variable's exclusive lock. Of those to a resource, the scatters
/// of rows hold a shared one (`ResourceScatterUpdateOp` in kernels/resource_variable_ops.cc).
bool isAtomic(const Node &addition) {
  if (addition.inputs.front().wantsRef())
    return addition.boolAttribute("use_locking").value_or(true);
  return !addition.has(Trait::SharedLock);
}

/// An addition to one integer is so short that TensorFlow lost none of 400,000 unordered ones.
bool isCounter(ResourceSet variables) {
  HandleData contents =
      variables.only() ? HandleData::declaredBy(variables.only()->declaration()) : HandleData();
  return mlir::isa_and_present<mlir::IntegerType>(contents.dtype) && contents.shape &&
         contents.shape->empty();
}

/// Keeps the order of the accesses to each resource. Sorting small keys is much quicker than moving
/// the accesses about.
void sortByResource(std::vector<Access> &accesses) {
  std::vector<std::uint64_t> keys;
  keys.reserve(accesses.size());
  for (auto [index, access] : llvm::enumerate(accesses))
    keys.push_back(llvm::Make_64(access.resource->id, index));
  if (llvm::is_sorted(keys))
    return;
  llvm::stable_sort(keys);
  std::vector<Access> sorted;
  sorted.reserve(accesses.size());
  for (std::uint64_t key : keys)
    sorted.push_back(accesses[llvm::Lo_32(key)]);
  accesses = std::move(sorted);
}

} // namespace

class Accesses::Collector {
public:
  Collector(Analyses &analyses, Accesses &result, const Body &body)
      : analyses(analyses), aliases(analyses.get<Aliases>()),
        views(analyses.get<BufferProvenance>()), forwarding(analyses.get<BufferForwarding>()),
        result(result), body(body), found(result.accesses[body]) {}

  void run() {
    for (const Node *node : prefetchedWithEdges(analyses.get<Topology>().order(body))) {
      if (node->call)
        addCall(*node);
      addInputs(*node);
    }
    sortByResource(found);
    for (Group rest = found; !rest.empty();) {
      Group group =
          rest.take_while([&](const Access &a) { return a.resource == rest[0].resource; });
      result.groups[body].push_back(group);
      rest = rest.drop_front(group.size());
    }
    if (body.kind != BodyKind::Graph)
      summarise();
  }

private:
  void add(ResourceSet targets, Access access) {
    if (targets.known.size() > 1 &&
        !analyses.get<WorkBudget>().spend(costOfAccess * targets.known.size()))
      return;
    access.isCertain &= targets.only() != nullptr;
    for (const Resource *resource : targets.known) {
      access.resource = resource;
      found.push_back(access);
    }
  }

  bool isTraced(const Node &node) const {
    return node.call && node.call->kind != CallKind::Opaque &&
           llvm::all_of(node.call->invocations, [&](const Invocation &invocation) {
             return invocation.body && aliases.isSummarised(*invocation.body, node);
           });
  }

  void addInputs(const Node &node) {
    unsigned handlesSeen = 0;
    for (auto [index, input] : llvm::enumerate(node.inputs)) {
      const Value &value = *input.value;
      ResourceSet targets = aliases.of(value);
      if (targets.empty())
        continue;

      Effect effect = Effect::None;
      if (value.isResource() || input.wantsRef() || input.wantsResource()) {
        if (value.isHandle() && node.isOp() && node.role() == Role::Compute && !isTraced(node))
          effect = node.op->semantics.effects[std::min(handlesSeen++, 1U)];
      } else if (!(value.isRef() && isTraced(node) && passesAsRef(node, index))) {
        bool isVariable = llvm::any_of(targets.known, std::mem_fn(&Resource::isRefVariable));
        effect = isVariable ? effectOnBuffer(node, index, forwarding) : Effect::None;
      }
      if (effect == Effect::None)
        continue;
      if (effect == Effect::Accumulate && !isAtomic(node) && !isCounter(targets))
        effect = Effect::Update;
      if (targets.hasUnknown && effect != Effect::Unknown)
        result.untracedUses.push_back({&node, static_cast<std::uint32_t>(index)});
      add(targets, {nullptr, &node, &node, &value, effect, true, views.of(value).isProbed});
    }
  }

  void addCall(const Node &node) {
    CallKind kind = node.call->kind;
    bool isProbed =
        kind == CallKind::OneOf && !node.inputs.empty() && isProbe(*node.inputs[0].value);
    for (auto [index, invocation] : llvm::enumerate(node.call->invocations)) {
      if (!invocation.body || !aliases.isSummarised(*invocation.body, node) ||
          !analyses.get<WorkBudget>().spend(costOfAccess *
                                            result.summaries[*invocation.body].size()))
        continue;
      for (Access access : result.summaries[*invocation.body]) {
        access.node = &node;
        access.invocation = index;
        access.isCertain &= kind == CallKind::Once || kind == CallKind::Together;
        access.isProbed |= isProbed;
        if (kind == CallKind::Opaque)
          access.effect = Effect::Unknown;
        add(aliases.translate(*access.resource, node, invocation), access);
      }
    }
  }

  void summarise() {
    if (found.empty())
      return;
    const Steps &steps = analyses.get<Steps>();
    const Branches &branches = analyses.get<Branches>();
    std::vector<Access> &summary = result.summaries[body];
    for (Group group : result.groups[body]) {
      std::size_t first = summary.size();
      for (Access access : group) {
        access.isCertain &= !body.hasBranches && !branches.isConditional(*access.node);
        // Whether a node that no result needs is run depends on how the function is called.
        if (!steps.isRun(*access.node) && !isWrite(access.effect))
          continue;
        if (!steps.isRun(*access.node))
          access.effect = Effect::Unknown;
        auto same = llvm::find_if(llvm::drop_begin(summary, first), [&](const Access &other) {
          return other.effect == access.effect && other.isProbed == access.isProbed &&
                 variableDtypeOf(*other.leaf) == variableDtypeOf(*access.leaf);
        });
        if (same == summary.end())
          summary.push_back(access);
        else if (access.isCertain && !same->isCertain)
          *same = access;
      }
    }
  }

  Analyses &analyses;
  Aliases &aliases;
  const BufferProvenance &views;
  BufferForwarding &forwarding;
  Accesses &result;
  const Body &body;
  std::vector<Access> &found;
};

Accesses::Accesses(Analyses &analyses)
    : accesses(analyses.graph), groups(analyses.graph), summaries(analyses.graph) {
  if (analyses.get<Resources>().all().empty() &&
      llvm::none_of(prefetchedWithEdges(analyses.graph.nodes), [](const Node *node) {
        return llvm::any_of(node->outputs, std::mem_fn(&Value::isHandle));
      }))
    return;
  for (const Body *body : analyses.get<CallGraph>().calleesFirst())
    Collector(analyses, *this, *body).run();
}

Accesses::Group Accesses::to(const Resource &resource, const Body &body) const {
  const Group *found = llvm::partition_point(
      in(body), [&](Group group) { return group.front().resource->id < resource.id; });
  return found != in(body).end() && found->front().resource == &resource ? *found : Group();
}

mlir::Type variableDtypeOf(const Node &node) {
  if (node.op->semantics.takes != StateKind::ResourceVariable)
    return nullptr;
  llvm::StringRef attribute = node.op->findAttribute("dtype") ? "dtype" : "T";
  for (const Input &input : node.inputs)
    if (input.wanted.argument && input.wanted.argument->typeAttribute &&
        input.wanted.argument->typeAttribute == attribute)
      return input.wanted.dtype;
  const std::vector<ArgDef> &outputs = node.op->outputs;
  bool givesIt = !outputs.empty() && !node.outputs.empty() && outputs[0].typeAttribute &&
                 outputs[0].typeAttribute == attribute;
  return givesIt && node.outputs[0].dtype ? tf_type::dropRef(node.outputs[0].dtype) : nullptr;
}

bool passesAsRef(const Node &call, unsigned index) {
  return call.call && llvm::any_of(call.call->invocations, [&](const Invocation &invocation) {
           const int *found = llvm::find(invocation.argumentInputs, static_cast<int>(index));
           return found != invocation.argumentInputs.end() &&
                  invocation.body->arguments[found - invocation.argumentInputs.begin()]
                      ->outputs[0]
                      .isRef();
         });
}

bool conflict(Effect first, Effect second) {
  auto [lesser, greater] = std::minmax(first, second);
  if (lesser < Effect::Read || !isWrite(greater))
    return false;
  // A dequeue waits for an enqueue; that is what queues are for.
  if (lesser == Effect::Put && greater == Effect::Take)
    return false;
  return lesser != greater || (lesser != Effect::Accumulate && lesser != Effect::Destroy);
}

} // namespace tftidy
