// The dataflow executor, with the frames and dead tensors of common_runtime/propagator_state.cc. A
// loop finishes one iteration before it begins the next, as with `parallel_iterations=1`. So a
// frame needs room for only one set of inputs.
#include "backend/executor/Executor.h"

#include "backend/executor/Session.h"

#include "llvm/Support/xxhash.h"

#include <queue>

namespace tftidy::backend {
namespace {

using Kind = ExecutionPlan::Kind;
using Item = ExecutionPlan::Item;
using Outputs = llvm::SmallVector<Tensor, 2>;

/// What an item still waits for in this iteration, as in common_runtime/pending_counts.h.
struct Progress {
  std::uint32_t edgesLeft; ///< For a Merge, only control edges count.
  std::uint32_t deadCount = 0;
  int liveInput = -1; ///< For a Merge, the first input to arrive alive.
  bool isQueued = false;
};

struct Frame {
  const ExecutionPlan::Frame *plan;
  Frame *parent;
  std::uint64_t occasion;
  std::uint64_t trip = 0;
  std::uint32_t entersLeft;
  std::size_t busyCount = 0; ///< Queued items and live inner frames.
  std::vector<Tensor> inputs;
  std::vector<Progress> progress;
  /// What loop constants give in every trip, and what back edges give in the next.
  std::vector<std::pair<const Item *, Tensor>> constants;
  std::vector<std::pair<const Item *, Tensor>> carried;
  llvm::SmallVector<const Item *> takenExits;
  std::map<std::uint32_t, std::unique_ptr<Frame>> inner;
};

struct Task {
  const Item *item;
  Frame *frame;
  std::uint64_t rank = 0; ///< Of tasks that are held back, the least runs first.

  bool operator<(const Task &other) const { return rank > other.rank; }
};

bool isVariableHandle(const Tensor &handles) {
  return llvm::any_of(handles.objects(), [](const std::shared_ptr<Object> &object) {
    return dynamic_cast<const Variable *>(object.get()) != nullptr;
  });
}

class Executor {
public:
  Executor(Session &session, const ExecutionPlan &plan, llvm::ArrayRef<Tensor> feeds)
      : session(session), plan(plan), feeds(feeds), fetches(plan.fetchCount) {}

  std::vector<Tensor> run(std::uint64_t occasion) {
    std::unique_ptr<Frame> root = makeFrame(0, nullptr, occasion);
    for (std::uint32_t index : llvm::reverse(plan.roots))
      enqueue(plan.items[index], *root);
    while (std::optional<Task> task = nextTask()) {
      try {
        process(*task);
      } catch (RunFailure &failure) {
        if (!failure.node)
          blame(*task, failure);
        throw;
      }
    }
    if (!waiting.empty()) {
      RunFailure failure(RunFailure::Kind::Blocked, "it would wait for ever, as " + waitReason);
      failure.node = waiting.back().item->node;
      throw std::move(failure);
    }
    require(root->busyCount == 0, "a loop waits for a value that it has to give first");
    return std::move(fetches);
  }

private:
  std::unique_ptr<Frame> makeFrame(std::uint32_t index, Frame *parent, std::uint64_t occasion) {
    const ExecutionPlan::Frame &planned = plan.frames[index];
    auto frame = std::make_unique<Frame>(Frame{.plan = &planned,
                                               .parent = parent,
                                               .occasion = occasion,
                                               .entersLeft = planned.enterCount});
    resetTrip(*frame);
    return frame;
  }

  void resetTrip(Frame &frame) const {
    frame.inputs.clear();
    frame.inputs.resize(frame.plan->inputCount);
    frame.progress.clear();
    for (std::uint32_t index : frame.plan->items) {
      const Item &item = plan.items[index];
      frame.progress.push_back(
          {item.controlCount + (item.kind == Kind::Merge ? 0 : item.inputCount)});
    }
  }

  static llvm::MutableArrayRef<Tensor> inputsOf(const Item &item, Frame &frame) {
    return llvm::MutableArrayRef(frame.inputs).slice(item.firstInput, item.inputCount);
  }

  static void blame(Task task, RunFailure &failure) {
    failure.node = task.item->node;
    failure.isOfFetch = task.item->kind == Kind::Fetch;
    for (const Tensor &input : inputsOf(*task.item, *task.frame))
      std::ignore = input && attempt([&] {
                      bool isHandle = input.dtype() == DType::Resource && input.count() == 1;
                      for (const Tensor &value : isHandle &&input.onlyObject()
                                                     ? input.onlyObject()->contents()
                                                     : std::vector{dereference(input)}) {
                        failure.shapesAtHand.push_back(value.shape());
                        if (isInteger(value.dtype()) && value.rank() <= 1 && value.count() <= 5)
                          failure.shapesAtHand.emplace_back(llvm::ArrayRef(value.ints()));
                      }
                    });
  }

  void enqueue(const Item &item, Frame &frame) {
    ++frame.busyCount;
    frame.progress[item.indexInFrame].isQueued = true;
    if (item.node == session.latest && item.kind != Kind::Fetch)
      held.push({&item, &frame, UINT64_MAX});
    else if (item.impact != ExecutionPlan::Impact::None)
      held.push({&item, &frame, (static_cast<std::uint64_t>(item.impact) << 32) + item.node->id});
    else
      ready.push_back({&item, &frame});
  }

  std::optional<Task> nextTask() {
    if (ready.empty() && held.empty() && std::exchange(hasProgressed, false))
      std::swap(ready, waiting);
    if (!ready.empty()) {
      Task task = ready.back();
      ready.pop_back();
      return task;
    }
    if (held.empty())
      return std::nullopt;
    Task task = held.top();
    held.pop();
    return task;
  }

  /// Sends `outputs` along the edges of `source`. A dead item has none.
  void propagate(const Item &source, llvm::ArrayRef<Tensor> outputs, bool isDead, Frame &frame) {
    for (const ExecutionPlan::Edge &edge : source.edges) {
      const Item &target = plan.items[edge.target];
      Progress &progress = frame.progress[target.indexInFrame];
      if (progress.isQueued)
        continue;
      bool isControl = edge.port == ExecutionPlan::control;
      bool isLive = !isDead && (isControl || outputs[edge.port]);
      bool isMerge = target.kind == Kind::Merge;
      if (isLive && !isControl && progress.liveInput < 0)
        frame.inputs[target.firstInput + edge.input] = outputs[edge.port];
      if (!isMerge || isControl)
        --progress.edgesLeft;
      else if (isLive && progress.liveInput < 0)
        progress.liveInput = edge.input;
      progress.deadCount += !isLive && !(isMerge && isControl);

      if (progress.edgesLeft == 0 &&
          (!isMerge || progress.liveInput >= 0 ||
           progress.deadCount >= target.inputCount - target.backEdgeCount))
        enqueue(target, frame);
    }
  }

  void process(Task task) {
    const Item &item = *task.item;
    Frame &frame = *task.frame;
    const Progress &progress = frame.progress[item.indexInFrame];
    bool isDead = item.kind == Kind::Merge ? progress.liveInput < 0
                                           : progress.deadCount > 0 && item.kind != Kind::Trigger;
    llvm::MutableArrayRef<Tensor> inputs = inputsOf(item, frame);
    Outputs outputs(item.outputCount);
    if (item.kind == Kind::Fetch) {
      require(!isDead, "it is fetched, and is in a branch that was not taken");
      fetches[item.end] = inputs.front();
    } else if (!isDead && !evaluate(item, frame, inputs, outputs)) {
      waiting.push_back(task);
      return;
    }
    hasProgressed = true;
    llvm::fill(inputs, Tensor());
    send(item, outputs, isDead, frame);
    --frame.busyCount;
    settle(&frame);
  }

  /// False if the item has to wait.
  bool evaluate(const Item &item, Frame &frame, llvm::ArrayRef<Tensor> inputs, Outputs &outputs) {
    auto passOn = [&](const Tensor &input) {
      const Tensor &value = dereference(input);
      outputs.front() = item.node->outputs.front().isRef() ? input : value;
    };
    std::uint64_t occasion = frame.parent ? mixIn(frame.occasion, frame.trip) : frame.occasion;
    switch (item.kind) {
    case Kind::Op:
      if (!runOp(item, inputs, outputs, occasion))
        return false;
      break;
    case Kind::Feed:
      outputs.front() = feeds[item.end];
      return true;
    case Kind::Merge: {
      int chosen = frame.progress[item.indexInFrame].liveInput;
      passOn(inputs[chosen]);
      if (outputs.size() > 1)
        outputs[1] = Tensor::ofInt(DType::I32, chosen);
      break;
    }
    case Kind::Fetch:
    case Kind::Join:
    case Kind::Trigger:
      break;
    default:
      passOn(inputs.front());
    }
    session.noteRun({*item.node, inputs, outputs, occasion});
    return true;
  }

  bool runOp(const Item &item, llvm::ArrayRef<Tensor> inputs, Outputs &outputs,
             std::uint64_t occasion) {
    if (auto standIn = session.standIns.find(item.node); standIn != session.standIns.end()) {
      require(standIn->second.size() == outputs.size(), "its stand-in has other outputs");
      for (auto [input, given] : llvm::zip(item.node->inputs, inputs))
        if (given.dtype() == DType::Resource ? isVariableHandle(given)
                                             : given.dtype() == DType::Ref && input.wantsRef())
          unsupported("there is no lowering for it, and it may change a variable");
      llvm::copy(standIn->second, outputs.begin());
      return true;
    }
    if (!item.function)
      unsupported("there is no lowering for it");
    OpKernelContext call(session, *item.node, inputs, outputs, occasion);
    session.machine.beginOp(item.node->op->name);
    (*item.function)(call);
    if (!call.waitsBecause.empty()) {
      waitReason = std::move(call.waitsBecause);
      return false;
    }
    session.machine.endOp();
    if (item.node->role() != Role::Switch)
      for (auto [port, output] : llvm::enumerate(outputs))
        require(output || item.node->outputs[port].uses.empty(), "it gives no output {0}", port);
    return true;
  }

  void send(const Item &item, const Outputs &outputs, bool isDead, Frame &frame) {
    switch (item.kind) {
    case Kind::Enter:
    case Kind::ConstantEnter: {
      std::unique_ptr<Frame> &slot = frame.inner[item.innerFrame];
      if (!slot) {
        slot = makeFrame(item.innerFrame, &frame, mixIn(frame.occasion, frame.trip));
        ++frame.busyCount;
      }
      Frame &inner = *slot;
      if (item.kind == Kind::ConstantEnter)
        inner.constants.emplace_back(&item, outputs.front());
      propagate(item, outputs, isDead, inner);
      --inner.entersLeft;
      return settle(&inner);
    }
    case Kind::Exit:
      // An Exit is dead in every trip but the last, which is no news outside.
      if (!isDead && !llvm::is_contained(frame.takenExits, &item)) {
        frame.takenExits.push_back(&item);
        propagate(item, outputs, false, *frame.parent);
      }
      return;
    case Kind::NextIteration:
      if (!isDead)
        frame.carried.emplace_back(&item, outputs.front());
      return;
    default:
      return propagate(item, outputs, isDead, frame);
    }
  }

  /// If nothing is left to do in the trip of `frame`, begins the next or ends the loop.
  void settle(Frame *frame) {
    while (frame->parent && frame->busyCount == 0 && frame->entersLeft == 0) {
      if (frame->carried.empty()) {
        frame = &finish(*frame);
        continue;
      }
      ++frame->trip;
      resetTrip(*frame);
      for (const auto &[item, value] :
           llvm::concat<std::pair<const Item *, Tensor>>(frame->constants, frame->carried))
        propagate(*item, value, !value, *frame);
      frame->carried.clear();
    }
  }

  /// Destroys `frame`, and returns its parent.
  Frame &finish(Frame &frame) {
    Frame &parent = *frame.parent;
    for (std::uint32_t index : frame.plan->exits)
      if (!llvm::is_contained(frame.takenExits, &plan.items[index]))
        propagate(plan.items[index], {}, true, parent);
    parent.inner.erase(frame.plan - plan.frames.data());
    --parent.busyCount;
    return parent;
  }

  Session &session;
  const ExecutionPlan &plan;
  llvm::ArrayRef<Tensor> feeds;
  std::vector<Tensor> fetches;
  /// Last in, first out: a tensor is then used while it is still in the cache.
  std::vector<Task> ready;
  std::priority_queue<Task> held;
  std::vector<Task> waiting;
  std::string waitReason;
  bool hasProgressed = false;
};

} // namespace

std::vector<Tensor> execute(Session &session, const ExecutionPlan &plan,
                            llvm::ArrayRef<Tensor> feeds, std::uint64_t occasion) {
  return Executor(session, plan, feeds).run(occasion);
}

std::uint64_t mixIn(std::uint64_t hash, std::uint64_t number) {
  std::uint64_t words[] = {hash, number};
  return llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t *>(words), sizeof(words)});
}

std::uint64_t mixIn(std::uint64_t hash, const Node &node) {
  if (node.hasName)
    return mixIn(hash, llvm::xxh3_64bits(node.name));
  // A fix adds nodes, so an op with no name is known by its place among those of its kind.
  auto before = llvm::ArrayRef(node.body->nodes).take_until([&](auto *n) { return n == &node; });
  return mixIn(mixIn(hash, llvm::xxh3_64bits(node.op->name)),
               llvm::count_if(before, [&](const Node *other) { return other->op == node.op; }));
}

} // namespace tftidy::backend
