// A loop of Enter, Merge, Switch, NextIteration and Exit nodes becomes one `While`.
#include "analyzer/DisplayNames.h"
#include "upgrade/ControlFlow.h"
#include "upgrade/Outline.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::upgrade {
namespace {

/// The gradient of a `While` takes its first two variables for a counter and its limit.
constexpr unsigned ownVariables = 2;

bool isInvariant(const Op &op) {
  const tensorflow::AttrValue *flag = op.find("is_constant");
  return op.role() == Role::Enter && flag && flag->b();
}

class LoopConverter {
public:
  LoopConverter(ControlFlowPass &pass, llvm::ArrayRef<Op *> ops, llvm::ArrayRef<Op *> boundary)
      : pass(pass), draft(pass.draft), ops(ops), boundary(boundary) {}

  /// Why it cannot be converted, or "".
  std::string analyse() {
    for (auto step : {&LoopConverter::findSkeleton, &LoopConverter::findExits,
                      &LoopConverter::findRegions, &LoopConverter::checkEffects})
      if (std::string obstacle = (this->*step)(); !obstacle.empty())
        return obstacle;
    return "";
  }

  std::vector<Op *> convert() {
    std::string scope = llvm::StringRef(loopCond->name()).rsplit('/').first.str();
    const Op &outside = *variables.front().enter;
    std::vector<Output> inputs = {draft.addIntegers(scope + "/first_iteration", 0, false, &outside),
                                  draft.addIntegers(scope + "/no_limit", -1, false, &outside)};
    std::vector<TensorType> types(ownVariables, TensorType::scalar(tensorflow::DT_INT32));
    addCounter(scope, inputs[0], inputs[1]);
    for (const Variable &variable : variables) {
      inputs.push_back(variable.enter->inputs.front());
      types.push_back(variable.merge->outputs.front());
      llvm::append_range(controls, variable.enter->controls);
      draft.becomeIdentity(*variable.next, variable.next->inputs.front());
      body.results.push_back(variable.next->output());
    }
    for (auto [source, enter] : invariants) {
      inputs.push_back(source);
      types.push_back(source.type());
      body.results.push_back(enter->output());
    }
    draft.becomeIdentity(*loopCond, loopCond->inputs.front());
    condition.results = {loopCond->output()};
    condition.arguments = body.arguments;

    bool isStateful = condition.isStateful() || body.isStateful();
    Op &loop = draft.add(scope + "/While", isStateful ? ops::While : ops::StatelessWhile, inputs,
                         types, &outside);
    setTypes(loop, "T", types);
    const tensorflow::AttrValue *parallel = outside.find("parallel_iterations");
    loop.set("parallel_iterations").set_i(parallel ? parallel->i() : 10);
    outline(draft, condition, types, loop, "cond");
    outline(draft, body, types, loop, "body");
    finishCaller(loop, controls);
    removeOriginal(loop);
    return {inputs[0].op, inputs[1].op, &loop};
  }

private:
  struct Variable {
    Op *enter;
    Op *merge;
    Op *next;
  };

  std::string findSkeleton() {
    for (Op *op : ops) {
      if (op->isNamed)
        return obstacleOf(*op);
      if (op->role() == Role::LoopCond && std::exchange(loopCond, op))
        return "it has two LoopCond nodes";
      if (op->role() != Role::Merge || !belongsToLoop(*op))
        continue;
      Variable variable{op->inputs.front().op, op, op->inputs.back().op};
      if (variable.enter->role() == Role::NextIteration)
        std::swap(variable.enter, variable.next);
      if (op->inputs.size() != 2 || variable.enter->role() != Role::Enter ||
          isInvariant(*variable.enter) || !op->controls.empty() ||
          !nexts.insert(variable.next).second)
        return quote(op->name()) + " does not just join an Enter and its own NextIteration";
      if (op->outputs.front().isRef || op->outputs.front().dtype == tensorflow::DT_INVALID)
        return quote(op->name()) + " carries a ref; migrate that first";
      body.arguments[op->output()] = ownVariables + variables.size();
      variables.push_back(variable);
    }
    if (!loopCond || variables.empty())
      return "it has no LoopCond, or no loop variable";

    for (Op *op : ops) {
      if (op->role() != Role::Switch || !belongsToLoop(*op))
        continue;
      auto variable = body.arguments.find(op->inputs.front());
      if (variable == body.arguments.end() || !op->controls.empty())
        return quote(op->name()) + " does not just switch a loop variable";
      body.arguments[op->output(1)] = variable->second;
    }
    return "";
  }

  std::string findExits() {
    for (Op *op : boundary) {
      if (op->role() != Role::Exit)
        continue;
      Output input = op->inputs.front();
      if (input.port != 0 || !body.arguments.contains(input.op->output(1)) || !op->controls.empty())
        return quote(op->name()) + " does not just leave with a loop variable";
      exits.push_back(op);
    }
    return "";
  }

  std::string findRegions() {
    condition.ops = opsNeededBy(loopCond, [&](Op &op) { return isInsideLoop(op); });
    body.ops = opsNeededBy(llvm::map_to_vector(variables, std::mem_fn(&Variable::next)),
                           [&](Op &op) { return isInsideLoop(op); });
    for (const Region *region : {&condition, &body}) {
      for (Op *op : region->ops) {
        bool isResult = region == &body ? nexts.contains(op) : op == loopCond;
        if (std::string obstacle = isResult ? "" : obstacleOf(*op); !obstacle.empty())
          return obstacle;
        if (std::string obstacle = captureInputsOf(*op, region == &body); !obstacle.empty())
          return obstacle;
      }
    }
    return "";
  }

  bool isOwnEnter(const Op &op) const {
    return op.role() == Role::Enter && op.loop == loopCond->frame;
  }
  bool isInsideLoop(const Op &op) const { return !belongsToLoop(op) && !isOwnEnter(op); }

  std::string captureInputsOf(const Op &op, bool isInBody) {
    for (Output input : op.inputs) {
      if (isOwnEnter(*input.op) && isInvariant(*input.op)) {
        Output source = input.op->inputs.front();
        std::size_t index = invariants.try_emplace(source, input.op).first - invariants.begin();
        body.arguments[input] = ownVariables + variables.size() + index;
        llvm::append_range(controls, input.op->controls);
      } else if (!isInsideLoop(*input.op) && (!body.arguments.contains(input) ||
                                              (!isInBody && input.op->role() == Role::Switch))) {
        return quote(op.name()) + " takes " + quote(input.name()) + ", which is no loop variable";
      }
    }
    for (Op *control : op.controls) {
      if (isOwnEnter(*control) && !isInvariant(*control))
        return quote(op.name()) + " runs only in the first iteration";
      if (isOwnEnter(*control))
        control->forEachPredecessor([&](Op &source) { controls.push_back(&source); });
    }
    return "";
  }

  std::string checkEffects() {
    // What the Switch nodes do not hold back also runs when the condition has failed.
    llvm::DenseSet<const Op *> isHeldBack;
    for (std::size_t known = 1; known != isHeldBack.size();) {
      known = isHeldBack.size();
      for (const Op *op : body.ops)
        op->forEachPredecessor([&](const Op &source) {
          if (source.role() == Role::Switch || isHeldBack.contains(&source))
            isHeldBack.insert(op);
        });
    }
    for (const Op *op : body.ops)
      if (!isHeldBack.contains(op) &&
          (op->hasEffect || (op->schema->isStateful &&
                             std::ranges::binary_search(condition.ops, op->id, {}, &Op::id))))
        return quote(op->name()) + " has state, and runs with the condition as well as the body";

    std::vector<Op *> running;
    llvm::copy_if(ops, std::back_inserter(running), [](Op *op) { return belongsToLoop(*op); });
    llvm::append_range(running, llvm::concat<Op *const>(condition.ops, body.ops));
    return pass.obstacleToJoining(running, exits);
  }

  void addCounter(const std::string &scope, Output counter, Output limit) {
    body.arguments[counter] = 0;
    body.arguments[limit] = 1;
    Output one = draft.addIntegers(scope + "/one", 1, false);
    Op &next = draft.add(scope + "/next_iteration", ops::Add, {counter, one}, counter.type());
    next.set("T").set_type(tensorflow::DT_INT32);
    llvm::append_values(body.ops, one.op, &next);
    body.results = {next.output(), limit};
  }

  void removeOriginal(Op &loop) {
    for (Op *op : llvm::concat<Op *const>(ops, body.ops))
      op->isRemoved = true;
    for (Op *op : boundary)
      op->isRemoved = op->role() == Role::Enter;
    for (Op *exit : exits)
      draft.becomeIdentity(*exit, loop.output(body.arguments[exit->inputs[0].op->output(1)]));
  }

  ControlFlowPass &pass;
  Draft &draft;
  llvm::ArrayRef<Op *> ops;
  llvm::ArrayRef<Op *> boundary;

  Op *loopCond = nullptr;
  std::vector<Variable> variables;
  llvm::DenseSet<const Op *> nexts;
  std::vector<Op *> exits;
  /// By what they bring in.
  llvm::MapVector<Output, Op *, std::map<Output, unsigned>> invariants;
  std::vector<Op *> controls;
  Region condition;
  Region body;
};

} // namespace

std::vector<Op *> convertLoop(ControlFlowPass &pass, llvm::ArrayRef<Op *> ops,
                              llvm::ArrayRef<Op *> boundary) {
  LoopConverter converter(pass, ops, boundary);
  if (std::string obstacle = converter.analyse(); !obstacle.empty()) {
    pass.result.leftovers.push_back({boundary.front()->name(), "its loop stays, as " + obstacle});
    return {};
  }
  ++pass.result.loops;
  return converter.convert();
}

} // namespace tftidy::upgrade
