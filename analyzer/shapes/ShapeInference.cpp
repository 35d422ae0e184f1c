#include "analyzer/shapes/ShapeInference.h"

#include "analyzer/shapes/SizeTracer.h"
#include "analyzer/shapes/StatedShapes.h"
#include "analyzer/state/Aliases.h"
#include "analyzer/structure/CallGraph.h"
#include "analyzer/view/Prefetched.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace tftidy {
namespace {

using FactsVector = llvm::SmallVector<const TensorFacts *, 8>;

constexpr unsigned deepestCall = 48;
/// After this many rounds, what a loop still changes is given up.
constexpr unsigned mostRounds = 4;
/// How many nodes may be visited for particular calls.
constexpr std::size_t visitsForEachNode = 8;
constexpr std::size_t visitsForFree = 200'000;

/// True if TensorFlow's importer infers the call's results from its function
/// (`RunShapeFn` in common_runtime/shape_refiner.cc).
bool importerEnters(const Node &call) {
  return (call.op->origin == OpDef::Origin::Function ||
          call.is(ops::PartitionedCall, ops::StatefulPartitionedCall)) &&
         call.boolAttribute("_disable_call_shape_inference") != true;
}

/// True if each body takes the node's inputs as they are, and gives its outputs.
bool isPlainCall(const Node &node) {
  const Call &call = *node.call;
  if (call.kind == CallKind::Opaque || call.kind == CallKind::Together ||
      call.invocations.empty() || node.is(ops::BatchFunction))
    return false;
  return llvm::all_of(call.invocations, [&](const Invocation &invocation) {
    bool isCondition = call.kind == CallKind::Loop && &invocation != &call.invocations.back();
    return invocation.body && invocation.body->result &&
           !llvm::is_contained(invocation.argumentInputs, Invocation::none) &&
           (isCondition || invocation.resultOutputs.size() == node.outputs.size());
  });
}

/// False if the node has the wrong number or dtypes of inputs, which other rules report.
bool isWellFormed(const Node &node, const SourceFormat &traits) {
  return llvm::all_of(node.inputs, [&](const Input &input) {
    mlir::Type given = input.value->dtype;
    mlir::Type wanted = input.wanted.dtype;
    return (input.wanted.argument || !traits.attributesAreComplete) &&
           (!given || !wanted || tf_type::dropRef(given) == tf_type::dropRef(wanted));
  });
}

/// True for an `Assign` that gives its variable the shape of the value, whatever that is.
bool assignsAnyShape(const Node &node) {
  return node.op->semantics.effects[0] == Effect::Assign && node.inputs.size() == 2 &&
         node.inputs[0].value->isRef() && node.boolAttribute("validate_shape") == false;
}

} // namespace

class ShapeInference::Solver {
public:
  Solver(ShapeInference &result, Analyses &analyses, Knowledge knowledge)
      : result(result), pool(result.pool), facts(result.facts), graph(analyses.graph),
        topology(analyses.get<Topology>()), isImporter(knowledge == Knowledge::Importer),
        inferrer(pool, graph, knowledge), stated(pool), states(graph),
        budget(visitsForFree + (visitsForEachNode * graph.nodes.size())) {}

  /// Callers come first, so that what a body is left with is what holds for all its calls.
  void solve(const CallGraph &calls) {
    for (const Body *body : calls.calleesFirst()) {
      for (const Node *call : calls.callsIn(*body))
        for (const Invocation &invocation : call->call->invocations)
          if (invocation.body && !states[*invocation.body].isListed)
            states[*invocation.body].hasUnknownCallers = true; // It is recursive.
      states[*body].isListed = true;
    }
    for (const Body *body : llvm::reverse(calls.calleesFirst())) {
      Activation activation{*body, SizeTracer(inferrer, topology, facts)};
      run(activation, argumentsOfAllCalls(*body));
      states[*body].isBusy = true; // Its facts are final.
    }
  }

  /// The variables that are not taken to have the shape that they declare.
  llvm::DenseSet<const Node *> resizable;
  /// The nodes for which `assignsAnyShape` holds.
  llvm::SetVector<const Node *> uncheckedAssigns;

private:
  /// One run of a body: at depth 0 for all its calls, and else for one.
  struct Activation {
    const Body &body;
    SizeTracer tracer;
    unsigned depth = 0;
    /// What is assumed to come around each dataflow loop, by its Merge.
    llvm::MapVector<const Node *, const TensorFacts *> carried = {};
  };

  struct BodyState {
    std::optional<FactsVector> arguments; ///< What holds for the calls seen so far.
    bool isListed = false;
    bool hasUnknownCallers = false;
    bool isBusy = false;
  };

  FactsVector argumentsOfAllCalls(const Body &body) {
    const BodyState &state = states[body];
    bool isKnown = state.arguments && !state.hasUnknownCallers && !body.isEntry && !isImporter;
    FactsVector arguments;
    for (unsigned k = 0; k < body.arguments.size(); ++k) {
      const TensorFacts *passed = isKnown ? (*state.arguments)[k] : pool.unknown();
      const TensorFacts *both = pool.refine(passed, stated.ofArgument(body, k));
      result.hasOtherConflicts |= !both;
      arguments.push_back(both ? both : passed);
    }
    return arguments;
  }

  void run(Activation &activation, FactsList arguments) {
    const Body &body = activation.body;
    states[body].isBusy = true;
    for (auto [argument, given] : llvm::zip_equal(body.arguments, arguments))
      setOutputs(*argument, given, activation);
    unsigned round = 0;
    do {
      for (const Node *node : prefetchedWithEdges(topology.order(body)))
        if (node->kind != NodeKind::Argument)
          visit(*node, activation);
    } while (relaxLoops(activation, ++round));
    states[body].isBusy = false;
  }

  /// Takes in what came around each dataflow loop. True if that is news.
  bool relaxLoops(Activation &activation, unsigned round) {
    bool isChanged = false;
    for (auto &[merge, assumed] : activation.carried) {
      const TensorFacts *entered = pool.withoutValue(facts[merge->outputs.front()]);
      const TensorFacts *relaxed = entered;
      for (const Input &input : merge->inputs)
        if (isBackEdge(*input.value->node, *merge))
          relaxed = pool.relax(relaxed, facts[*input.value]);
      relaxed = pool.relax(assumed ? assumed : entered, relaxed);
      // An annotation may keep the Merge from following.
      isChanged |= relaxed != (assumed ? assumed : entered);
      assumed = relaxed;
    }
    if (isChanged && round >= mostRounds)
      for (auto &[merge, assumed] : activation.carried)
        assumed = pool.unknown();
    return isChanged;
  }

  /// At first, a loop is taken to keep the shape that enters it.
  const TensorFacts *factsAround(const Node &merge, Activation &activation) {
    const auto *entry = llvm::find_if(merge.inputs, [&](const Input &input) {
      return topology.pointsForward(*input.value->node, merge);
    });
    if (isImporter || entry == merge.inputs.end() || merge.outputs.empty())
      return pool.unknown();
    const TensorFacts *assumed = activation.carried[&merge];
    return assumed ? assumed : facts[*entry->value];
  }

  void visit(const Node &node, Activation &activation) {
    if (node.outputs.empty() && !node.call && !node.op->semantics.inferShapes)
      return;
    if (assignsAnyShape(node))
      uncheckedAssigns.insert(&node);
    if (resizable.contains(&node)) {
      facts[node.outputs.front()] = pool.unknown();
      return;
    }
    FactsVector inputs;
    for (const Input &input : node.inputs)
      inputs.push_back(node.role() == Role::Merge && isBackEdge(*input.value->node, node)
                           ? factsAround(node, activation)
                           : facts[*input.value]);
    std::optional<ShapeFault> fault;
    FactsList outputs = inferrer.infer(node, inputs, fault);
    if (fault)
      record(node, std::move(*fault), activation);
    if (!node.call)
      return setOutputs(node, outputs, activation);

    FactsVector results(outputs);
    for (auto [own, given] : llvm::zip(results, inferCall(node, inputs, activation))) {
      const TensorFacts *both = pool.refine(given, own);
      result.hasOtherConflicts |= !both;
      own = both ? both : given;
    }
    setOutputs(node, results, activation);
  }

  void setOutputs(const Node &node, FactsList outputs, Activation &activation) {
    for (auto [output, inferred] : llvm::zip(node.outputs, outputs)) {
      facts[output] = inferred;
      if (!graph.traits.attributesAreComplete) { // A type overrules all else.
        const TensorFacts *both = pool.refine(inferred, stated.byType(output));
        facts[output] = both ? both : stated.byType(output);
      }
    }
    // A function's annotations are for the shapes that it was traced with.
    if (activation.depth == 0 && node.isOp())
      if (std::optional<FactsList> annotation = stated.annotationOf(node))
        applyAnnotation(node, *annotation, activation);
  }

  /// As `ValidateShape` in common_runtime/graph_constructor.cc.
  void applyAnnotation(const Node &node, FactsList annotation, Activation &activation) {
    llvm::SmallVector<unsigned, 2> ports;
    for (auto [output, shape] : llvm::zip(node.outputs, annotation)) {
      if (const TensorFacts *both = pool.refine(facts[output], shape))
        facts[output] = both;
      else
        ports.push_back(output.port);
    }
    if (ports.empty() && annotation.size() >= node.outputs.size())
      return;
    result.hasOtherConflicts = true;
    if (!isImporter || !isWellFormed(node, graph.traits))
      return;
    StaleAnnotation &stale = result.stale.emplace_back(&node, ports);
    if (ports.empty())
      return;
    const Value &output = node.outputs[ports.front()];
    stale.stated = annotation[output.port]->shape;
    stale.inferred = facts[output]->shape;
    SizePlace place{.value = &output, .facts = facts[output]};
    for (int axis = static_cast<int>(stale.stated->size()) - 1;
         stale.stated->size() == stale.inferred->size() && axis >= 0; --axis)
      if (Dim((*stale.stated)[axis]).differsFrom((*stale.inferred)[axis]))
        place.index = static_cast<std::int16_t>(axis);
    stale.origin = activation.tracer.originOf(place);
  }

  void record(const Node &node, ShapeFault fault, Activation &activation) {
    if (!isWellFormed(node, graph.traits) || !faulty.insert(&node).second)
      return;
    NodeFault found{&node, std::move(fault), {}, activation.tracer.calls()};
    for (const ShapeFault::Operand &operand : found.fault.operands) {
      SizePlace input = activation.tracer.placeIn(node, operand.from);
      found.traces.push_back({input, activation.tracer.originOf(input)});
    }
    result.nodeFaults.push_back(std::move(found));
  }

  /// What the bodies give; empty if that is not known.
  FactsVector inferCall(const Node &node, FactsVector inputs, Activation &activation) {
    const Call &call = *node.call;
    if (!isPlainCall(node) || (isImporter && !importerEnters(node))) {
      for (const Invocation &invocation : call.invocations)
        if (invocation.body)
          states[*invocation.body].hasUnknownCallers = true;
      return {};
    }
    if (call.kind == CallKind::Loop)
      return inferLoop(node, std::move(inputs), activation);

    std::optional<FactsVector> either;
    for (const Invocation &invocation : branchesThatMayRun(node, inputs)) {
      FactsVector results = invoke(node, invocation, inputs, activation);
      for (unsigned k = 0; either && k < results.size(); ++k)
        results[k] = pool.relax((*either)[k], results[k]);
      either = std::move(results);
    }
    return *either;
  }

  static llvm::ArrayRef<Invocation> branchesThatMayRun(const Node &node, FactsList inputs) {
    llvm::ArrayRef<Invocation> all = node.call->invocations;
    Dims selector(node.call->kind == CallKind::OneOf && !inputs.empty() ? inputs[0]->value
                                                                        : std::nullopt);
    if (!selector[0].isKnown() || inputs[0]->shape != llvm::ArrayRef<std::int64_t>())
      return all;
    std::int64_t index = node.has(Trait::BranchesOnIndex) ? selector[0].size : selector[0].is(0);
    return index >= 0 && index < std::ssize(all) ? all.slice(index, 1) : all.take_back();
  }

  FactsVector inferLoop(const Node &node, FactsVector inputs, Activation &activation) {
    const Call &call = *node.call;
    std::size_t end = call.firstPassedInput + node.outputs.size();
    if (end > inputs.size())
      return {};
    for (std::size_t k = 0; k < end; ++k)
      inputs[k] = pool.withoutValue(inputs[k]);
    auto carried = llvm::MutableArrayRef(inputs).slice(call.firstPassedInput, node.outputs.size());
    for (unsigned round = 1, changes = 1; changes != 0; ++round) {
      changes = 0;
      for (auto [before, after] :
           llvm::zip_equal(carried, invoke(node, call.invocations.back(), inputs, activation))) {
        const TensorFacts *relaxed = pool.relax(before, after);
        changes += std::exchange(before, relaxed) == relaxed ? 0 : 1;
      }
      if (changes != 0 && round >= mostRounds)
        llvm::fill(carried, pool.unknown());
    }
    for (const Invocation &condition : call.invocations.drop_back())
      invoke(node, condition, inputs, activation);
    return FactsVector(carried.begin(), carried.end());
  }

  FactsVector invoke(const Node &node, const Invocation &invocation, FactsList inputs,
                     Activation &caller) {
    const Body &body = *invocation.body;
    FactsVector arguments;
    for (int index : invocation.argumentInputs)
      arguments.push_back(isImporter && inputs[index]->use < ValueUse::Read
                              ? pool.withoutValue(inputs[index])
                              : inputs[index]);
    if (caller.depth == 0)
      addCall(states[body], arguments);
    if (auto known = resultsOfCalls.find({&body, arguments}); known != resultsOfCalls.end())
      return FactsVector(known->second);

    FactsVector results(body.result->inputs.size(), pool.unknown());
    if (states[body].isBusy || caller.depth >= deepestCall || budget < body.nodes.size())
      return results;
    budget -= body.nodes.size();
    Activation callee{body,
                      SizeTracer(inferrer, topology, facts, &caller.tracer, &node, &invocation),
                      caller.depth + 1};
    run(callee, arguments);
    for (auto [known, input] : llvm::zip_equal(results, body.result->inputs))
      known = isImporter ? pool.withoutValue(facts[*input.value]) : facts[*input.value];
    resultsOfCalls[{&body, pool.keep(arguments)}] = pool.keep(results);
    return results;
  }

  void addCall(BodyState &callee, FactsList arguments) {
    if (!callee.arguments)
      callee.arguments.emplace(arguments);
    for (auto [known, given] : llvm::zip_equal(*callee.arguments, arguments))
      known = pool.relax(known, given);
  }

  ShapeInference &result;
  FactsPool &pool;
  ValueMap<const TensorFacts *> &facts;
  const Graph &graph;
  const Topology &topology;
  bool isImporter;
  NodeInferrer inferrer;
  StatedShapes stated;
  BodyMap<BodyState> states;
  llvm::DenseMap<std::pair<const Body *, FactsList>, FactsList> resultsOfCalls;
  llvm::DenseSet<const Node *> faulty;
  std::size_t budget;
};

ShapeInference::ShapeInference(Analyses &analyses, Knowledge knowledge)
    : facts(analyses.graph, pool.unknown()) {
  Solver first(*this, analyses, knowledge);
  first.solve(analyses.get<CallGraph>());
  auto mayResize = [&](const Node *assign) {
    PartialShapeRef before = factsOf(*assign->inputs[0].value).shape;
    return before && (!isFullyDefined(before) || before != factsOf(*assign->inputs[1].value).shape);
  };
  if (knowledge == Knowledge::Importer || llvm::none_of(first.uncheckedAssigns, mayResize))
    return;

  // The importer believes the declared shape of such a variable, and we must not.
  Solver second(*this, analyses, knowledge);
  for (const Node *assign : first.uncheckedAssigns)
    for (const Resource *variable : analyses.get<Aliases>().of(*assign->inputs[0].value).known)
      for (const Node *declaration : variable->declarations)
        if (declaration->isOp() && !declaration->outputs.empty())
          second.resizable.insert(declaration);
  nodeFaults.clear();
  mayMissFaults = true;
  second.solve(analyses.get<CallGraph>());
}

} // namespace tftidy
