// The dataflow executor, with the frames and dead tensors of common_runtime/propagator_state.cc. A
// loop finishes one iteration before it begins the next, as with `parallel_iterations=1`. So a
// frame needs room for only one set of inputs.
#include "backend/executor/Executor.h"

#include "backend/executor/EarlyWrites.h"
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
  bool isEarly = false;   ///< It is computed now, and what waits for it is told in its turn.

  bool operator<(const Task &other) const { return rank > other.rank; }
};

bool isVariableHandle(const Tensor &handles) {
  return llvm::any_of(handles.objects(), [](const std::shared_ptr<Object> &object) {
    return dynamic_cast<const Variable *>(object.get()) != nullptr;
  });
}

/// With in-place ops any tensor may change later, like a view of a ref variable. It is marked as
/// one, so that whatever has to keep its value makes a copy.
void markAsLive(llvm::ArrayRef<Tensor> tensors) {
  struct Owner : Object {
    std::vector<Tensor> contents() const override { return {}; }
  };
  static const Owner anyOp;
  for (const Tensor &tensor : tensors)
    if (tensor && !holdsObjects(tensor.dtype()) && !tensor.buffer().liveViewOf)
      tensor.buffer().liveViewOf = &anyOp;
}

class Executor {
public:
  Executor(Session &session, const ExecutionPlan &plan, llvm::ArrayRef<Tensor> feeds)
      : session(session), plan(plan), feeds(feeds), fetches(plan.fetchCount),
        writesEarly(session.writesEarly && session.callers.empty()) {}

  std::vector<Tensor> run(std::uint64_t occasion) {
    std::unique_ptr<Frame> root = makeFrame(0, nullptr, occasion);
    std::vector<std::uint32_t> reordered;
    if (writesEarly)
      reordered = rootsForEarlyWrites(session, plan);
    for (std::uint32_t index : llvm::reverse(writesEarly ? reordered : plan.roots))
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
      return held.push({&item, &frame, UINT64_MAX});
    if (item.impact == ExecutionPlan::Impact::None) {
      if (!writesEarly || !postpone(item, frame))
        ready.push_back({&item, &frame});
      return;
    }
    held.push({&item, &frame, (static_cast<std::uint64_t>(item.impact) << 32) + item.node->id});
    if (writesEarly && item.impact == ExecutionPlan::Impact::ChangesVariable && !frame.parent &&
        frame.progress[item.indexInFrame].deadCount == 0 &&
        holdsLargeTensor(inputsOf(item, frame))) {
      largeWrites.push_back({.item = &item, .frame = &frame, .isEarly = true});
      mayWriteEarly = true;
    }
  }

  /// True if the item now waits for the other inputs of its user.
  bool postpone(const Item &item, Frame &frame) {
    if (frame.parent || !isBestRunLate(plan, item, inputsOf(item, frame)))
      return false;
    std::uint32_t user = item.edges.front().target;
    return frame.progress[plan.items[user].indexInFrame].edgesLeft > 1 &&
           postponed.try_emplace(user, Task{&item, &frame}).second;
  }

  std::optional<Task> nextEarlyWrite() {
    auto found = llvm::find_if(largeWrites, [&](const Task &task) {
      return isUnobserved(session, plan, *task.item, inputsOf(*task.item, *task.frame));
    });
    mayWriteEarly = found != largeWrites.end();
    return mayWriteEarly ? std::optional(*found) : std::nullopt;
  }

  std::optional<Task> nextTask() {
    if (std::optional<Task> task = mayWriteEarly ? nextEarlyWrite() : std::nullopt)
      return task;
    if (ready.empty() && !postponed.empty())
      return postponed.extract(postponed.begin()).mapped();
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
      if (!postponed.empty() && progress.edgesLeft == 1)
        if (auto last = postponed.extract(edge.target))
          ready.push_back(last.mapped());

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
    } else if (auto early = earlyOutputs.find(&item); early != earlyOutputs.end()) {
      outputs = std::move(early->second);
    } else if (!isDead && !evaluate(item, frame, inputs, outputs)) {
      assert(!task.isEarly && "a write to a variable never waits");
      waiting.push_back(task);
      return;
    }
    hasProgressed = true;
    if (!largeWrites.empty()) {
      if (item.impact == ExecutionPlan::Impact::ChangesVariable)
        llvm::erase_if(largeWrites, [&](const Task &other) { return other.item == &item; });
      // This may have been the last reader of a large variable.
      mayWriteEarly |= holdsLargeTensor(inputs);
    }
    llvm::fill(inputs, Tensor());
    if (task.isEarly) {
      earlyOutputs[&item] = std::move(outputs);
      return;
    }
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
      if (session.hasInPlaceOps)
        markAsLive(outputs);
      break;
    case Kind::Feed:
      outputs.front() = feeds[item.end];
      if (session.hasInPlaceOps)
        markAsLive(outputs);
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
      llvm::transform(standIn->second, outputs.begin(),
                      [&](const Tensor &given) { return session.admit(given); });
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

  const bool writesEarly;
  std::vector<Task> largeWrites; ///< Those that are held, and not yet computed.
  bool mayWriteEarly = false;    ///< False if none of them has become possible.
  llvm::DenseMap<const Item *, Outputs> earlyOutputs;
  /// By the item that takes the output of each. They still run before any write that is held.
  std::map<std::uint32_t, Task> postponed;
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
