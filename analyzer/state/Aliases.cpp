#include "analyzer/state/Aliases.h"

#include "analyzer/structure/CallGraph.h"
#include "analyzer/structure/DataflowSolver.h"

namespace tftidy {
namespace {

/// Larger sets would make a long chain of merges quadratic.
constexpr std::size_t largestSet = 256;

constexpr ResourceSet unknown{{}, true};

bool mayBeHandle(const Value &value) { return value.isHandle() || !value.dtype; }

/// Such a node gives back the ref that it wrote.
bool writesRef(const Node &node) {
  return node.inputs.front().wantsRef() && isWrite(node.op->semantics.effects[0]);
}

/// The output that holds the next value of input `index`, if the node is a loop.
const Value *carrierOf(const Node &node, unsigned index) {
  unsigned first = node.call->firstPassedInput;
  bool isCarried =
      node.call->kind == CallKind::Loop && index >= first && index - first < node.outputs.size();
  return isCarried ? &node.outputs[index - first] : nullptr;
}

} // namespace

Aliases::Aliases(Analyses &analyses)
    : resources(analyses.get<Resources>()), forwarding(analyses.get<BufferForwarding>()),
      sets(analyses.graph), turn(analyses.graph), argumentIndex(analyses.graph) {
  llvm::ArrayRef<const Body *> bodies = analyses.get<CallGraph>().calleesFirst();
  for (auto [index, body] : llvm::enumerate(bodies))
    turn[*body] = index;
  for (const Body *body : bodies) {
    for (auto [index, argument] : llvm::enumerate(body->arguments))
      argumentIndex[*argument] = index;
    solveToFixpoint<Dataflow::Forward>(analyses.graph, analyses.get<Topology>(), *body,
                                       [&](const Node &node) { return update(node); });
  }
}

bool Aliases::update(const Node &node) {
  if (node.call && !resources.declaredBy(node))
    return updateCall(node);
  bool hasChanged = false;
  for (const Value &output : node.outputs) {
    auto take = [&](const Value &input) { hasChanged |= extend(output, of(input)); };
    auto takeHandle = [&](const Input &input) {
      if (mayBeHandle(output) && mayBeHandle(*input.value))
        take(*input.value);
    };
    const Value *first = node.inputs.empty() ? nullptr : node.inputs.front().value;

    if (forwardsInput(node, 0))
      forEachForwardedInput(output, take);
    else if (first && (node.role() == Role::Reshape || (output.isRef() && writesRef(node))))
      take(*first);
    else if (const Value *view = reshapedView(output))
      take(*view);
    else if (first && (node.role() == Role::Cast || node.role() == Role::Choice))
      llvm::for_each(node.inputs, takeHandle);
    else if (!output.isHandle())
      continue;
    else if (const Resource *made = resources.declaredBy(node); made && output.port == 0)
      hasChanged |= !sets[output] && extend(output, only(*made));
    else
      hasChanged |= extend(output, unknown);
  }
  return hasChanged;
}

const Value *Aliases::reshapedView(const Value &output) {
  const Node &node = *output.node;
  auto isView = [&](const Input &input) {
    return llvm::any_of(of(*input.value).known, std::mem_fn(&Resource::isRefVariable));
  };
  if (output.port != 0 || llvm::none_of(node.inputs.take_front(2), isView))
    return nullptr;
  std::optional<unsigned> index = forwarding.reshapedInput(node);
  return index && isView(node.inputs[*index]) ? node.inputs[*index].value : nullptr;
}

bool Aliases::isSummarised(const Body &callee, const Node &call) const {
  return !callee.isDeclaration && turn[callee] < turn[*call.body];
}

bool Aliases::updateCall(const Node &node) {
  const Call &call = *node.call;
  bool isTraceable =
      call.kind != CallKind::Opaque &&
      llvm::all_of(call.invocations, [&](const Invocation &invocation) {
        return invocation.body && invocation.body->result && isSummarised(*invocation.body, node);
      });

  auto updateOnce = [&] {
    bool hasChanged = false;
    for (auto [index, input] : llvm::enumerate(node.inputs))
      if (const Value *carrier = carrierOf(node, index); carrier && carrier->isHandle())
        hasChanged |= extend(*carrier, of(*input.value));
    if (!isTraceable) {
      for (const Value &output : node.outputs)
        hasChanged |= output.isHandle() && extend(output, unknown);
      return hasChanged;
    }
    for (const Invocation &invocation : call.invocations) {
      for (auto [result, index] :
           llvm::zip_equal(invocation.body->result->inputs, invocation.resultOutputs)) {
        if (index == Invocation::none || !node.outputs[index].isHandle())
          continue;
        ResourceSet returned = of(*result.value);
        if (returned.hasUnknown || !result.value->isHandle())
          hasChanged |= extend(node.outputs[index], unknown);
        for (const Resource *inner : returned.known) {
          if (inner->scope == Resource::Scope::Private)
            resources.instanceOf(*inner, node);
          hasChanged |= extend(node.outputs[index], translate(*inner, node, invocation));
        }
      }
    }
    return hasChanged;
  };

  bool hasChanged = updateOnce();
  if (hasChanged && call.kind == CallKind::Loop)
    while (updateOnce()) {
    }
  return hasChanged;
}

ResourceSet Aliases::passedBy(const Node &call, unsigned index) const {
  const Value *carrier = carrierOf(call, index);
  return of(carrier && carrier->isHandle() ? *carrier : *call.inputs[index].value);
}

ResourceSet Aliases::translate(const Resource &inner, const Node &call,
                               const Invocation &invocation) {
  switch (inner.scope) {
  case Resource::Scope::Named:
    return only(inner);
  case Resource::Scope::Private: {
    const Resource *instance = resources.findInstance(inner, call);
    return instance ? only(*instance) : ResourceSet();
  }
  case Resource::Scope::Argument:
    break;
  }
  ResourceSet passed;
  for (const Node *argument : inner.declarations) {
    int index = invocation.argumentInputs[argumentIndex[*argument]];
    bool isKnown = index != Invocation::none && call.inputs[index].value->isHandle();
    passed = unite(passed, isKnown ? passedBy(call, index) : unknown);
  }
  return passed;
}

ResourceSet Aliases::only(const Resource &resource) {
  return {*new (storage) const Resource *(&resource)};
}

ResourceSet Aliases::unite(ResourceSet first, ResourceSet second) {
  bool hasUnknown = first.hasUnknown || second.hasUnknown;
  if (first.known.empty() || second.known.empty() || first.known == second.known)
    return {first.known.empty() ? second.known : first.known, hasUnknown};

  llvm::SmallVector<const Resource *> known;
  std::ranges::set_union(first.known, second.known, std::back_inserter(known), {}, &Resource::id,
                         &Resource::id);
  if (known.size() > largestSet) {
    lost.insert_range(second.known);
    return {first.known, true};
  }
  return {known.size() == first.known.size() ? first.known : llvm::ArrayRef(known).copy(storage),
          hasUnknown};
}

bool Aliases::extend(const Value &value, ResourceSet more) {
  if (more.empty())
    return false;
  ResourceSet united = unite(of(value), more);
  if (united == of(value))
    return false;
  sets[value] = new (storage) ResourceSet(united);
  return true;
}

} // namespace tftidy
