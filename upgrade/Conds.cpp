// The Switch and Merge nodes of a cond become one `If`, from the innermost outward.
#include "analyzer/DisplayNames.h"
#include "upgrade/ControlFlow.h"
#include "upgrade/Outline.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

namespace tftidy::upgrade {
namespace {

/// One branch of a cond. Null stands for the frame itself.
struct Branch {
  const Branch *parent;
  Output predicate;
  unsigned outcome;
  unsigned depth;
};

unsigned depthOf(const Branch *branch) { return branch ? branch->depth : 0; }

const Branch *ancestorAt(const Branch *branch, unsigned depth) {
  while (depthOf(branch) > depth)
    branch = branch->parent;
  return branch;
}

bool isCondSwitch(const Op &op) {
  return op.role() == Role::Switch && op.inputs.size() == 2 && op.outputs.size() == 2 &&
         !belongsToLoop(op);
}
bool isCondMerge(const Op &op) { return op.role() == Role::Merge && !belongsToLoop(op); }

Output withoutCopies(Output tensor) {
  while (tensor.op->is(ops::Identity) && tensor.op->inputs.size() == 1 &&
         !tensor.op->inputs.front().type().isRef)
    tensor = tensor.op->inputs.front();
  return tensor;
}

/// The ops of one frame as an acyclic graph. A loop inside it is only its Enter and Exit nodes.
class FrameGraph {
public:
  explicit FrameGraph(llvm::ArrayRef<Op *> ops) : ops(ops) {
    for (auto [index, op] : llvm::enumerate(ops)) {
      indexOf[op] = index;
      if (op->role() == Role::Enter)
        enters[op->loop].push_back(op);
    }
  }

  template <typename Visit>
  void forEachPredecessor(const Op &op, const Visit &visit) const {
    if (op.role() == Role::Exit)
      for (Op *enter : enters.find(op.loop)->second)
        visit(*enter);
    else if (op.role() != Role::Merge || !belongsToLoop(op))
      op.forEachPredecessor([&](Op &source) {
        if (indexOf.contains(&source))
          visit(source);
      });
  }

  /// The classes, in an order in which edges point forward, or backward. Those on a cycle and
  /// after one are left out.
  std::vector<unsigned> sort(llvm::function_ref<unsigned(unsigned)> classOf,
                             bool isBackward) const {
    std::vector<llvm::SmallVector<unsigned, 2>> successors(ops.size());
    std::vector<unsigned> waiting(ops.size());
    for (auto [index, op] : llvm::enumerate(ops))
      forEachPredecessor(*op, [&, to = classOf(index)](const Op &source) {
        if (unsigned from = classOf(indexOf.lookup(&source)); from != to || &source == op) {
          successors[isBackward ? to : from].push_back(isBackward ? from : to);
          ++waiting[isBackward ? from : to];
        }
      });
    std::vector<unsigned> order;
    for (unsigned index = 0; index < ops.size(); ++index)
      if (waiting[index] == 0)
        order.push_back(index);
    for (std::size_t next = 0; next < order.size(); ++next)
      for (unsigned successor : successors[order[next]])
        if (--waiting[successor] == 0)
          order.push_back(successor);
    return order;
  }

  llvm::ArrayRef<Op *> ops;
  llvm::DenseMap<const Op *, unsigned> indexOf;

private:
  llvm::DenseMap<const Frame *, std::vector<Op *>> enters;
};

/// Which branch each op of a frame runs in.
class Nesting {
public:
  explicit Nesting(const FrameGraph &graph) {
    std::vector<unsigned> order = graph.sort(std::identity(), /*isBackward=*/false);
    hasCycle = order.size() < graph.ops.size();
    for (unsigned index : order)
      place(*graph.ops[index], graph);
  }

  const Branch *of(const Op &op) const { return branchOf.lookup(&op); }
  const Branch *of(Output tensor) {
    const Branch *around = of(*tensor.op);
    if (!isCondSwitch(*tensor.op))
      return around;
    Output predicate = withoutCopies(tensor.op->inputs[1]);
    Branch branch{around, predicate, tensor.port, depthOf(around) + 1};
    deepest = std::max(deepest, branch.depth);
    return &branches.try_emplace({around, predicate, tensor.port}, branch).first->second;
  }

  llvm::DenseMap<const Op *, const Branch *> branchOf;
  /// The ops whose conds do not nest, each with the op that shows it.
  llvm::DenseMap<const Op *, const Op *> tangled;
  unsigned deepest = 0;
  bool hasCycle;

private:
  void place(Op &op, const FrameGraph &graph) {
    llvm::SmallVector<const Branch *> sources;
    if (op.role() != Role::Exit && !belongsToLoop(op))
      for (Output input : op.inputs)
        sources.push_back(of(input));
    bool isPlain = true;
    if (isCondMerge(op)) {
      isPlain = sources.size() == 2 && sources[0] && sources[1] && sources[0] != sources[1] &&
                sources[0]->parent == sources[1]->parent &&
                sources[0]->predicate == sources[1]->predicate;
      sources = {isPlain ? sources[0]->parent : nullptr};
      for (const Op *control : op.controls)
        isPlain &= ancestorAt(sources[0], depthOf(of(*control))) == of(*control);
    } else {
      graph.forEachPredecessor(op, [&](const Op &source) { sources.push_back(of(source)); });
    }

    const Branch *own = nullptr;
    for (const Branch *source : sources)
      own = depthOf(source) > depthOf(own) ? source : own;
    for (const Branch *source : sources)
      isPlain &= ancestorAt(own, depthOf(source)) == source;
    // A ControlTrigger runs even if what it waits for is dead.
    if (!isPlain || op.role() == Role::ControlTrigger) {
      tangled[&op] = &op;
      op.forEachPredecessor([&](const Op &source) { tangled[&source] = &op; });
    }
    branchOf[&op] = op.role() == Role::ControlTrigger ? nullptr : own;
  }

  std::map<std::tuple<const Branch *, Output, unsigned>, Branch> branches;
};

struct Cond {
  std::vector<Op *> switches;
  std::vector<Op *> members;
  std::vector<Op *> merges;
  bool isOnCycle = true;
};

class CondConverter {
public:
  CondConverter(ControlFlowPass &pass, Nesting &nesting, const Cond &cond, unsigned depth)
      : pass(pass), nesting(nesting), cond(cond), depth(depth) {}

  /// Why it cannot be converted, or "".
  std::string analyse() {
    for (const Op *op : llvm::concat<Op *const>(cond.switches, cond.members, cond.merges))
      if (const Op *cause = nesting.tangled.lookup(op))
        return quote(cause->name()) + " takes from branches that do not nest";
    for (const Op *op : cond.switches)
      if (op->isNamed || op->outputs[0].isRef || op->outputs[0].dtype == tensorflow::DT_INVALID)
        return op->isNamed ? obstacleOf(*op)
                           : quote(op->name()) + " uses a ref; migrate that first";
    for (const Op *op : cond.members)
      if (std::string obstacle = obstacleOf(*op); !obstacle.empty())
        return obstacle;
    for (Op *merge : cond.merges)
      for (const Op *user : pass.users.of(*merge))
        if (llvm::is_contained(user->inputs, merge->output(1)))
          return quote(user->name()) + " asks which input " + quote(merge->name()) + " took";
    if (cond.isOnCycle)
      return "what it computes feeds back into it, as in its gradient";

    llvm::DenseSet<const Op *> inside(llvm::from_range, cond.members);
    inside.insert_range(cond.merges);
    needed = opsNeededBy(cond.merges, [&](Op &op) { return inside.contains(&op); });
    // The Identity that marks a branch is there even if nothing waits for it.
    for (const Op *op : cond.members)
      if ((op->hasEffect ||
           (cond.merges.empty() && pass.mayFetchAnything && !op->is(ops::Identity))) &&
          !std::ranges::binary_search(needed, op->id, {}, &Op::id))
        return quote(op->name()) + " is in a branch, and no Merge waits for it";
    return pass.obstacleToJoining(cond.members, cond.merges);
  }

  /// Null if it has no result, and is only removed.
  Op *convert() {
    for (Op *op : llvm::concat<Op *const>(cond.switches, cond.members))
      op->isRemoved = true;
    if (cond.merges.empty())
      return nullptr;

    const Op &first = *cond.switches.front();
    inputs = {first.inputs[1]};
    for (Op *op : needed)
      if (op->isRemoved)
        add(*op);
    std::vector<TensorType> resultTypes;
    for (Op *merge : cond.merges) {
      for (Output input : merge->inputs)
        regions[nesting.of(input)->outcome].results.push_back(capture(input));
      resultTypes.push_back(merge->outputs.front());
    }
    regions[1].arguments = regions[0].arguments;

    Draft &draft = pass.draft;
    auto types = llvm::map_to_vector(llvm::drop_begin(inputs), std::mem_fn(&Output::type));
    bool isStateful = regions[0].isStateful() || regions[1].isStateful();
    Op &caller = draft.add(llvm::StringRef(cond.merges.front()->name()).rsplit('/').first + "/If",
                           isStateful ? ops::If : ops::StatelessIf, inputs, resultTypes, &first);
    caller.set("Tcond").set_type(tensorflow::DT_BOOL);
    setTypes(caller, "Tin", types);
    setTypes(caller, "Tout", resultTypes);
    outline(draft, regions[1], types, caller, "then_branch");
    outline(draft, regions[0], types, caller, "else_branch");
    finishCaller(caller, controls);
    for (auto [index, merge] : llvm::enumerate(cond.merges))
      draft.becomeIdentity(*merge, caller.output(index));
    nesting.branchOf[&caller] = nesting.of(first);
    return &caller;
  }

private:
  bool isMember(const Op &op) const { return depthOf(nesting.of(op)) >= depth; }

  void add(Op &op) {
    regions[nesting.of(op)->outcome].ops.push_back(&op);
    for (Output input : op.inputs)
      capture(input);
    for (Op *control : op.controls) {
      if (control->isRemoved && !isMember(*control)) // It is a Switch.
        control->forEachPredecessor([&](Op &source) { controls.push_back(&source); });
      else if (!isMember(*control))
        controls.push_back(control);
    }
  }

  Output capture(Output tensor) {
    if (isMember(*tensor.op))
      return tensor;
    Output source = tensor;
    if (depthOf(nesting.of(tensor)) >= depth) {
      const Op &gate = *tensor.op;
      source = gate.inputs[0];
      llvm::append_range(controls, gate.controls);
      if (gate.inputs[1] != inputs.front() && !gate.inputs[1].op->controls.empty())
        controls.push_back(gate.inputs[1].op);
    }
    auto [entry, isNew] = argumentOf.try_emplace(source, inputs.size() - 1);
    if (isNew)
      inputs.push_back(source);
    regions[0].arguments[tensor] = entry->second;
    return tensor;
  }

  ControlFlowPass &pass;
  Nesting &nesting;
  const Cond &cond;
  unsigned depth;

  std::vector<Op *> needed;
  std::array<Region, 2> regions; ///< By outcome.
  std::vector<Output> inputs;
  std::map<Output, unsigned> argumentOf;
  std::vector<Op *> controls;
};

/// The conds whose branches have this depth. Each is all that is connected through its branches.
std::vector<Cond> findConds(const FrameGraph &graph, Nesting &nesting, unsigned depth) {
  llvm::IntEqClasses classes(graph.ops.size());
  for (auto [index, op] : llvm::enumerate(graph.ops)) {
    auto join = [&, to = index](const Op &source) {
      classes.join(to, graph.indexOf.lookup(&source));
    };
    graph.forEachPredecessor(*op, [&](const Op &source) {
      if (depthOf(nesting.of(source)) >= depth)
        join(source);
    });
    for (Output input : op->inputs)
      if (graph.indexOf.contains(input.op) && depthOf(nesting.of(input)) >= depth)
        join(*input.op);
  }

  llvm::MapVector<unsigned, Cond> conds;
  for (auto [index, op] : llvm::enumerate(graph.ops)) {
    unsigned own = depthOf(nesting.of(*op));
    bool takesFromBranch =
        llvm::any_of(op->inputs, [&](Output input) { return depthOf(nesting.of(input)) >= depth; });
    if (own >= depth)
      conds[classes.findLeader(index)].members.push_back(op);
    else if (isCondSwitch(*op) && own + 1 == depth)
      conds[classes.findLeader(index)].switches.push_back(op);
    else if (isCondMerge(*op) && takesFromBranch)
      conds[classes.findLeader(index)].merges.push_back(op);
  }
  for (bool isBackward : {false, true})
    for (unsigned leader :
         graph.sort([&](unsigned index) { return classes.findLeader(index); }, isBackward))
      if (auto *found = conds.find(leader); found != conds.end())
        found->second.isOnCycle = false;

  std::vector<Cond> all;
  for (auto &[leader, cond] : conds) {
    // A Merge that leads straight to a Switch of the same cond is a cycle within the class.
    for (const Op *op : llvm::concat<Op *const>(cond.switches, cond.members))
      op->forEachPredecessor([&, own = leader](const Op &source) {
        cond.isOnCycle |= isCondMerge(source) && depthOf(nesting.of(source)) < depth &&
                          graph.indexOf.contains(&source) &&
                          classes.findLeader(graph.indexOf.lookup(&source)) == own;
      });
    if (!cond.switches.empty())
      all.push_back(std::move(cond));
  }
  return all;
}

} // namespace

void convertConds(ControlFlowPass &pass, std::vector<Op *> &ops) {
  auto dropRemoved = [&] { llvm::erase_if(ops, std::mem_fn(&Op::isRemoved)); };
  dropRemoved();
  auto first = llvm::find_if(ops, [](const Op *op) { return isCondSwitch(*op); });
  if (first == ops.end())
    return;
  Nesting nesting{FrameGraph(ops)};
  if (nesting.hasCycle) {
    pass.result.leftovers.push_back({(*first)->name(), "its cond stays, as the graph has a cycle"});
    return;
  }

  for (unsigned depth = nesting.deepest; depth > 0; --depth) {
    for (const Cond &cond : findConds(FrameGraph(ops), nesting, depth)) {
      CondConverter converter(pass, nesting, cond, depth);
      if (std::string obstacle = converter.analyse(); !obstacle.empty()) {
        pass.result.leftovers.push_back(
            {cond.switches.front()->name(), "its cond stays, as " + obstacle});
      } else if (Op *caller = converter.convert()) {
        ops.push_back(caller);
        ++pass.result.conds;
      }
    }
    dropRemoved();
  }
}

} // namespace tftidy::upgrade
