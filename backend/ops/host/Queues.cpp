// Each op on a queue happens whole or waits, so a batch that is larger than the capacity never
// moves.

#include "backend/ops/Families.h"
#include "backend/ops/host/ElementShape.h"
#include "backend/ops/host/Elements.h"
#include "backend/ops/math/Philox.h"

#include <deque>

namespace tftidy::backend {
namespace {

enum class Discipline : std::uint8_t { Fifo, PaddingFifo, Random, Priority };
using Tuple = std::vector<Tensor>;

struct Queue : Object {
  Queue(const OpKernelContext &op, Discipline discipline)
      : discipline(discipline), dtypes(op.typesAttribute("component_types")),
        capacity(op.intAttribute("capacity")) {
    for (const std::optional<Shape> &shape : op.shapesAttribute("shapes")) {
      require(discipline == Discipline::PaddingFifo ? shape.has_value()
                                                    : ElementShape(shape).isComplete(),
              "the queue's shapes must be known");
      shapes.push_back(*shape);
    }
    require(shapes.size() == dtypes.size() ||
                (shapes.empty() && discipline != Discipline::PaddingFifo),
            "the queue has {0} shapes for {1} components", shapes.size(), dtypes.size());
    if (discipline == Discipline::Random) {
      reserve = std::max<std::int64_t>(op.intAttribute("min_after_dequeue"), 0);
      seeds = {op.intAttribute("seed"), op.intAttribute("seed2")};
      if (seeds.first != 0 || seeds.second != 0)
        ownRandom.emplace(Philox::ofSeeds(seeds.first, seeds.second));
    }
    if (discipline == Discipline::Priority) {
      if (shapes.size() == dtypes.size())
        shapes.insert(shapes.begin(), Shape());
      dtypes.insert(dtypes.begin(), DType::I64);
    }
    require(!dtypes.empty(), "the queue has no components");
  }

  std::int64_t size() const { return std::ssize(tuples); }

  bool isLike(const Queue &other) const {
    // A padding queue takes any shapes that could be its own.
    auto agree = [](const Shape &a, const Shape &b) {
      return std::ranges::equal(a, b, [](auto x, auto y) { return x == y || x < 0 || y < 0; });
    };
    return discipline == other.discipline && dtypes == other.dtypes && reserve == other.reserve &&
           (!other.ownRandom || seeds == other.seeds) &&
           (capacity == other.capacity || std::max(capacity, other.capacity) < 0) &&
           std::ranges::equal(shapes, other.shapes, agree);
  }

  void push(Tuple tuple) {
    auto place = tuples.end();
    if (discipline == Discipline::Priority) {
      auto priority = [](const Tuple &held) { return held.front().onlyInt(); };
      place = std::ranges::upper_bound(tuples, priority(tuple), {}, priority);
    }
    tuples.insert(place, std::move(tuple));
  }

  /// `random` serves a queue that has no seeds.
  Tuple pop(PhiloxStream &random) {
    if (discipline == Discipline::Random) {
      std::swap(tuples.back(), tuples[(ownRandom ? *ownRandom : random).next() % tuples.size()]);
      Tuple tuple = std::move(tuples.back());
      tuples.pop_back();
      return tuple;
    }
    Tuple tuple = std::move(tuples.front());
    tuples.pop_front();
    return tuple;
  }

  std::vector<Tensor> contents() const override {
    std::vector<Tensor> tensors = {Tensor::ofBool(isClosed)};
    for (const Tuple &tuple : tuples)
      llvm::append_range(tensors, tuple);
    return tensors;
  }

  Discipline discipline;
  std::vector<DType> dtypes;
  std::vector<Shape> shapes; ///< Empty if they are not known.
  std::int64_t capacity;     ///< Negative if there is no limit.
  std::int64_t reserve = 0;  ///< How many tuples must stay while it is open.
  std::pair<std::int64_t, std::int64_t> seeds;
  /// With seeds, it shuffles as TensorFlow does.
  std::optional<PhiloxStream> ownRandom;
  bool isClosed = false;
  std::deque<Tuple> tuples;
};

Queue &queueOf(const OpKernelContext &op) { return op.object<Queue>(0, "a queue"); }

OpFunction makeQueue(Discipline discipline) {
  return [=](OpKernelContext &op) {
    auto wanted = std::make_shared<Queue>(op, discipline);
    std::shared_ptr<Object> shared = op.shared("queue", [&] { return wanted; });
    require(
        static_cast<const Queue &>(*shared).isLike(*wanted),
        "the queue that it shares is of another kind or size, or has other seeds or components");
    op.setHandle(std::move(shared));
  };
}

void enqueue(OpKernelContext &op, bool isBatch) {
  Queue &queue = queueOf(op);
  Tuple given = op.inputs(1);
  require(given.size() == queue.dtypes.size(), "the queue has {0} components, and is given {1}",
          queue.dtypes.size(), given.size());
  std::int64_t count = isBatch ? given.front().size(0) : 1;
  for (auto [index, value] : llvm::enumerate(given)) {
    requireDType(value, queue.dtypes[index], "the component");
    if (!queue.shapes.empty())
      requireShape(value, (isBatch ? Shape{count} : Shape()) + queue.shapes[index],
                   "the component");
    require(!isBatch || value.size(0) == count, "the components differ in their first size");
  }
  require(!queue.isClosed, "the queue is closed");
  if (queue.capacity >= 0 && count > queue.capacity - queue.size())
    return op.wait("the queue is full");
  if (!isBatch)
    return queue.push(std::move(given));

  requireRoom(op.machine, count, given.size() * sizeof(Tensor));
  for (Tensor &value : given)
    value = snapshotOf(op.machine, value);
  for (std::int64_t row = 0; row < count; ++row) {
    Tuple tuple;
    for (const Tensor &value : given)
      tuple.push_back(value.row(row));
    queue.push(std::move(tuple));
  }
}

/// Takes `wanted` tuples, or from a closed queue at least `least`. Gives nothing if the op waits.
std::optional<std::vector<Tuple>> take(OpKernelContext &op, std::int64_t wanted,
                                       std::int64_t least) {
  Queue &queue = queueOf(op);
  require(op.outputCount() == std::ssize(queue.dtypes),
          "the queue has {0} components, and is asked for {1}", queue.dtypes.size(),
          op.outputCount());
  for (auto [index, dtype] : llvm::enumerate(queue.dtypes))
    require(op.outputType(index) == dtype, "component {0} is of {1}, and is asked for as {2}",
            index, dtype, op.outputType(index));
  if (!queue.isClosed && wanted > 0 && queue.size() - queue.reserve < wanted) {
    op.wait(queue.tuples.empty() ? "the queue is empty" : "the queue has too few elements");
    return std::nullopt;
  }
  require(queue.size() >= least, "the queue is closed, and has {0} of the {1} elements wanted",
          queue.size(), wanted);
  PhiloxStream random(Philox::of(op));
  std::vector<Tuple> taken(std::min(wanted, queue.size()));
  for (Tuple &tuple : taken)
    tuple = queue.pop(random);
  return taken;
}

/// Stacks one component, padding each with zeros to the largest on every axis of unknown size.
Tensor batchOf(const OpKernelContext &op, llvm::ArrayRef<Tuple> tuples, int component) {
  const Queue &queue = queueOf(op);
  Shape shape = queue.shapes[component];
  for (auto [axis, size] : llvm::enumerate(shape)) {
    size = std::max<std::int64_t>(size, 0);
    for (const Tuple &tuple : tuples)
      size = std::max(size, tuple[component].size(axis));
  }
  shape = Shape{std::ssize(tuples)} + shape;
  DType dtype = queue.dtypes[component];
  Tensor batch = queue.discipline == Discipline::PaddingFifo ? op.machine.filled(dtype, shape, 0)
                                                             : op.allocate(dtype, shape);
  for (auto [row, tuple] : llvm::enumerate(tuples)) {
    StridedView corner = batch.row(row);
    for (auto [axis, size] : llvm::enumerate(tuple[component].shape()))
      corner = corner.slice(axis, 0, size);
    op.machine.copy(corner, tuple[component]);
  }
  return batch;
}

void dequeueBatch(OpKernelContext &op, bool mayBeShort) {
  std::int64_t wanted = op.intInput(1);
  require(wanted >= 0, "a batch cannot have {0} elements", wanted);
  require(!queueOf(op).shapes.empty(), "a queue gives batches only if it has `shapes`");
  if (auto tuples = take(op, wanted, mayBeShort ? std::min<std::int64_t>(wanted, 1) : wanted))
    for (int component = 0; component < op.outputCount(); ++component)
      op.setOutput(component, batchOf(op, *tuples, component));
}

} // namespace

void addQueueOps(OpLibrary &ops) {
  auto add = [&](llvm::StringRef name, const OpFunction &run) {
    ops.add(llvm::formatv("{0} {0}V2", name).str(), run);
  };
  add("FIFOQueue", makeQueue(Discipline::Fifo));
  add("PaddingFIFOQueue", makeQueue(Discipline::PaddingFifo));
  add("RandomShuffleQueue", makeQueue(Discipline::Random));
  add("PriorityQueue", makeQueue(Discipline::Priority));
  ops.add("FakeQueue", [](OpKernelContext &op) { op.setHandle(op.input(0).onlyObject()); });

  add("QueueEnqueue", [](OpKernelContext &op) { enqueue(op, /*isBatch=*/false); });
  add("QueueEnqueueMany", [](OpKernelContext &op) { enqueue(op, /*isBatch=*/true); });
  add("QueueDequeue", [](OpKernelContext &op) {
    if (auto tuples = take(op, 1, 1))
      for (auto [index, value] : llvm::enumerate(tuples->front()))
        op.setOutput(index, value);
  });
  add("QueueDequeueMany", [](OpKernelContext &op) { dequeueBatch(op, /*mayBeShort=*/false); });
  add("QueueDequeueUpTo", [](OpKernelContext &op) { dequeueBatch(op, /*mayBeShort=*/true); });
  add("QueueClose", [](OpKernelContext &op) { queueOf(op).isClosed = true; });
  add("QueueIsClosed",
      [](OpKernelContext &op) { op.setOutput(Tensor::ofBool(queueOf(op).isClosed)); });
  add("QueueSize",
      [](OpKernelContext &op) { op.setOutput(Tensor::ofInt(DType::I32, queueOf(op).size())); });
}

} // namespace tftidy::backend
