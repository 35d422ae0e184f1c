#include "fixer/migration/EscapedViews.h"

#include "analyzer/order/Initialization.h"
#include "analyzer/state/BufferProvenance.h"
#include "analyzer/structure/CallGraph.h"
#include "analyzer/view/Prefetched.h"

namespace tftidy {
namespace {

using Kind = StaleReads::Obstacle::Kind;

/// What it takes from the budget to remember that a value may hold a variable's buffer.
constexpr std::uint64_t costOfHolder = 16;

bool hasState(const Node &node) {
  return node.op->isStateful || !node.op->hasSignature() ||
         llvm::any_of(node.inputs, std::mem_fn(&Input::wantsRef));
}

bool isTraceable(const Node &call) {
  return call.call->kind != CallKind::Opaque &&
         llvm::all_of(call.call->invocations, [](const Invocation &invocation) {
           return invocation.body && invocation.body->result;
         });
}

/// The initialiser and the restore op run before anything else does.
bool setsUp(const Access &write, const Accesses &accesses) {
  const Node &source = *lookThroughCopies(*write.leaf->inputs.back().value).node;
  return isInitializer(write, accesses) || source.has(Trait::Restores);
}

} // namespace

/// All that may come to hold a buffer from one use of it: a forward walk, into callees and through
/// stacks and tensor arrays, that ends at the ops which only read.
class EscapedViews::Holders {
public:
  Holders(Analyses &analyses, Use origin)
      : analyses(analyses), forwarding(analyses.get<BufferForwarding>()), origin(*origin.node) {
    follow(origin);
    auto &budget = analyses.get<WorkBudget>();
    std::size_t next = 0;
    while (next < values.size()) { // `follow` appends to them.
      for (Use use : values[next++]->uses) {
        if (!budget.spend())
          return; // Every migration is then refused.
        if (use.node->body == this->origin.body && looksAt(use))
          readers.insert(use.node);
        follow(use);
      }
    }
  }

  llvm::SmallSetVector<const Value *, 4> values;
  /// The nodes of the origin's body that look at the numbers of one of those values.
  llvm::SmallSetVector<const Node *, 4> readers;
  const Node *keeper = nullptr; ///< A node that may keep the buffer beyond the step.
  const Node *writer = nullptr; ///< A node that writes to it.
  bool isCarriedRoundLoop = false;

private:
  bool looksAt(Use use) {
    return use.node->role() != Role::ShapeOnly && !forwarding.passesOn(*use.node, use.index);
  }

  void addOutputsOf(const Node &node) {
    for (const Value &output : node.outputs)
      if (!output.isHandle())
        values.insert(&output);
  }

  void follow(Use use) {
    const Node &node = *use.node;
    if (node.kind == NodeKind::Return)
      return leave(*node.body, use.index);
    if (node.call && isTraceable(node))
      return enter(node, use.index);
    if (!node.isOp() && node.outputs.empty())
      return;
    isCarriedRoundLoop |= node.role() == Role::NextIteration;

    BufferUse kind = forwarding.useOf(node, use.index);
    if (kind == BufferUse::Reads)
      return;
    if (kind == BufferUse::Writes)
      writer = &node;
    if (node.role() == Role::Identity && use.index < node.outputs.size())
      values.insert(&node.outputs[use.index]);
    else if (node.role() == Role::Merge && !node.outputs.empty())
      values.insert(node.outputs.data());
    else
      addOutputsOf(node);
    if (kind == BufferUse::Retains || (kind == BufferUse::Unknown && hasState(node)))
      store(node);
  }

  void store(const Node &node) {
    StateKind kind = node.op->semantics.takes;
    ResourceSet stores = analyses.get<Aliases>().of(*node.inputs.front().value);
    bool endsWithStep = (kind == StateKind::Stack || kind == StateKind::TensorArray) &&
                        node.body == origin.body && !stores.empty() && !stores.hasUnknown &&
                        llvm::none_of(stores.known, [](const Resource *each) {
                          return each->scope == Resource::Scope::Argument;
                        });
    if (!endsWithStep) {
      keeper = keeper ? keeper : &node;
      return;
    }
    for (const Resource *each : stores.known)
      if (visitedStores.insert(each).second)
        for (const Access &access : analyses.get<Accesses>().to(*each, *node.body))
          if (access.effect == Effect::Read || access.effect == Effect::Take)
            addOutputsOf(*access.node);
  }

  void enter(const Node &call, unsigned index) {
    if (!entered.insert({&call, index}).second)
      return;
    // A loop that makes no trip gives what it was given.
    if (unsigned first = call.call->firstPassedInput;
        call.call->kind == CallKind::Loop && index >= first && index - first < call.outputs.size())
      values.insert(&call.outputs[index - first]);
    for (const Invocation &invocation : call.call->invocations) {
      for (auto [argument, input] :
           llvm::zip(invocation.body->arguments, invocation.argumentInputs))
        if (std::cmp_equal(input, index))
          addOutputsOf(*argument);
      if (!callers[invocation.body].insert({&call, &invocation}))
        continue;
      for (unsigned result : llvm::to_vector(returned[invocation.body]))
        giveBack(call, invocation, result);
    }
  }

  void leave(const Body &body, unsigned result) {
    if (&body == origin.body && analyses.get<CallGraph>().isCalled(body))
      keeper = keeper ? keeper : body.result;
    if (returned[&body].insert(result))
      for (auto [call, invocation] : llvm::to_vector(callers[&body]))
        giveBack(*call, *invocation, result);
  }

  void giveBack(const Node &call, const Invocation &invocation, unsigned result) {
    int output = result < invocation.resultOutputs.size() ? invocation.resultOutputs[result]
                                                          : Invocation::none;
    if (output == Invocation::none)
      return;
    values.insert(&call.outputs[output]);
    if (call.call->kind == CallKind::Loop)
      enter(call, call.call->firstPassedInput + output);
  }

  Analyses &analyses;
  BufferForwarding &forwarding;
  const Node &origin;
  llvm::SmallPtrSet<const Resource *, 2> visitedStores;
  llvm::DenseSet<std::pair<const Node *, unsigned>> entered;
  llvm::DenseMap<const Body *, llvm::SmallSetVector<std::pair<const Node *, const Invocation *>, 1>>
      callers;
  llvm::DenseMap<const Body *, llvm::SmallSetVector<unsigned, 2>> returned;
};

EscapedViews::EscapedViews(Analyses &analyses) : analyses(analyses) {
  const Aliases &aliases = analyses.get<Aliases>();
  auto &forwarding = analyses.get<BufferForwarding>();
  auto &budget = analyses.get<WorkBudget>();
  for (const Node *node : prefetchedWithEdges(analyses.graph.nodes)) {
    for (auto [index, input] : llvm::enumerate(node->inputs)) {
      ResourceSet variables = aliases.of(*input.value);
      if (input.wantsRef() ||
          llvm::none_of(variables.known, std::mem_fn(&Resource::isRefVariable)) ||
          forwarding.passesOn(*node, index) || forwarding.useOf(*node, index) == BufferUse::Reads)
        continue;
      Holders holders(analyses, {node, static_cast<std::uint32_t>(index)});
      if (!budget.spend(costOfHolder * holders.values.size() * variables.known.size()))
        return;
      for (const Value *value : holders.values)
        llvm::append_range(held[value], variables.known);
      if (holders.keeper)
        retained.insert_range(variables.known);
      // `initialized_value()` is the same before and after the initialiser.
      bool isProbed = analyses.get<BufferProvenance>().of(*input.value).isProbed;
      for (const Resource *variable : variables.known)
        judge(*node, holders, *variable, isProbed);
    }
  }
}

void EscapedViews::judge(const Node &origin, const Holders &holders, const Resource &variable,
                         bool isProbed) {
  if (holders.writer)
    return found.push_back({Kind::WrittenThrough, holders.writer, {.resource = &variable}});
  auto &forwarding = analyses.get<BufferForwarding>();
  auto kindAt = [&](const Node &node) {
    bool isSure = (node.call && isTraceable(node)) ||
                  llvm::any_of(llvm::seq<unsigned>(node.inputs.size()), [&](unsigned index) {
                    return forwarding.useOf(node, index) == BufferUse::Retains;
                  });
    return isSure ? Kind::Stored : Kind::MayBeShared;
  };

  const Accesses &accesses = analyses.get<Accesses>();
  llvm::SmallSetVector<const Body *, 2> bodies;
  bodies.insert(origin.body);
  for (const Node *declaration : variable.declarations)
    bodies.insert(declaration->body);
  for (const Body *body : bodies) {
    for (const Access &write : analyses.get<StaleReads>().writesTo(variable, *body)) {
      if (!analyses.get<WorkBudget>().spend())
        return;
      if (holders.keeper && !setsUp(write, accesses))
        return found.push_back({kindAt(*holders.keeper), holders.keeper, write});
      if (body == origin.body && (!isProbed || write.effect != Effect::Assign) &&
          showsThrough(write, origin, holders))
        return found.push_back({kindAt(origin), &origin, write});
    }
  }
}

/// True if some step may make the write after `origin` has run, and before a reader has.
bool EscapedViews::showsThrough(const Access &write, const Node &origin, const Holders &holders) {
  const Node &writer = *write.node;
  auto &steps = analyses.get<Steps>();
  auto &order = analyses.get<HappensBefore>();
  const Frames &frames = analyses.get<Frames>();
  auto sharesLoop = [&](const Node &node) {
    for (const Frame *loop = frames.of(node); loop && loop->parent; loop = loop->parent)
      if (frames.isInside(writer, *loop))
        return true;
    return false;
  };
  if (!steps.mayShareStep(origin, writer))
    return false;
  bool repeats = sharesLoop(origin);
  if (!repeats && (analyses.get<Branches>().exclude(origin, writer) ||
                   (&writer != &origin && order.isBefore(writer, origin))))
    return false;

  for (const Node *reader : holders.readers) {
    if (!analyses.get<WorkBudget>().spend())
      return false;
    // In a loop, a reader that comes before the write comes after that of the trip before.
    bool seesEarlierTrip = sharesLoop(*reader) &&
                           (holders.isCarriedRoundLoop || frames.of(*reader) != frames.of(origin));
    bool isInside = reader == &writer && !write.isDirect();
    if ((seesEarlierTrip || isInside || !order.isBefore(*reader, writer)) &&
        steps.sharedBy(*reader, writer))
      return true;
  }
  // What is fetched is copied out when the step ends.
  return llvm::any_of(holders.values, [&](const Value *value) {
    const Node &node = *value->node;
    return node.body == origin.body && steps.isAskedFor(node) && steps.sharedBy(node, writer);
  });
}

bool EscapedViews::mayShareBuffer(const Value &value,
                                  llvm::function_ref<bool(const Resource &)> isWanted) {
  auto hasWanted = [&](llvm::ArrayRef<const Resource *> variables) {
    return llvm::any_of(variables, [&](const Resource *variable) {
      return variable->isRefVariable() && isWanted(*variable);
    });
  };
  if (auto known = held.find(&value); hasWanted(analyses.get<Aliases>().of(value).known) ||
                                      (known != held.end() && hasWanted(known->second)))
    return true;
  if (retained.empty())
    return false;

  // A retained buffer can come back out of any state, so only a newly computed tensor is not one.
  const Node &source = *lookThroughCopies(value).node;
  auto &forwarding = analyses.get<BufferForwarding>();
  bool isComputed = source.isOp() && !hasState(source) &&
                    llvm::all_of(llvm::seq<unsigned>(source.inputs.size()), [&](unsigned index) {
                      return forwarding.useOf(source, index) == BufferUse::Reads;
                    });
  return !isComputed && hasWanted(retained.getArrayRef());
}

} // namespace tftidy
