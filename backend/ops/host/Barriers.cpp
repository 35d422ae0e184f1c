// A barrier collects the components of each key, and gives out those that are complete
// (kernels/barrier_ops.cc).

#include "backend/ops/Operands.h"
#include "backend/ops/host/Elements.h"

namespace tftidy::backend {
namespace {

struct Barrier : Object {
  struct Entry {
    std::int64_t index; ///< Of the insertion that first had its key.
    std::string key;
    std::vector<Tensor> components;
  };

  explicit Barrier(const OpKernelContext &op)
      : dtypes(op.typesAttribute("component_types")), shapes(op.shapesAttribute("shapes")) {
    require(shapes.empty() || shapes.size() == dtypes.size(),
            "the barrier has {0} shapes for {1} components", shapes.size(), dtypes.size());
    require(op.intAttribute("capacity") == -1, "a barrier cannot have a capacity");
    if (llvm::is_contained(shapes, std::nullopt))
      shapes.clear();
  }

  std::vector<Tensor> contents() const override {
    std::vector<Tensor> tensors = {Tensor::ofBool(isClosed)};
    auto add = [&](const Entry &entry) {
      tensors.push_back(Tensor::ofString(entry.key));
      llvm::copy_if(entry.components, std::back_inserter(tensors),
                    std::mem_fn(&Tensor::operator bool));
    };
    llvm::for_each(llvm::make_second_range(incomplete), add);
    llvm::for_each(llvm::make_second_range(ready), add);
    return tensors;
  }

  std::vector<DType> dtypes;
  std::vector<std::optional<Shape>> shapes;
  std::map<std::string, Entry> incomplete;
  std::multimap<std::int64_t, Entry> ready;
  std::int64_t nextIndex = INT64_MIN;
  bool isClosed = false;
  bool isCancelled = false;
};

Barrier &barrierOf(const OpKernelContext &op) { return op.object<Barrier>(0, "a barrier"); }

void makeBarrier(OpKernelContext &op) {
  std::shared_ptr<Object> made =
      op.shared("barrier", [&] { return std::make_shared<Barrier>(op); });
  const auto &barrier = static_cast<const Barrier &>(*made);
  Barrier wanted(op);
  require(barrier.dtypes == wanted.dtypes && barrier.shapes == wanted.shapes,
          "the barrier that it shares has other components");
  op.setHandle(std::move(made));
}

void insert(OpKernelContext &op) {
  Barrier &barrier = barrierOf(op);
  std::int64_t component = op.intAttribute("component_index");
  requireIndex(component, std::ssize(barrier.dtypes));
  requireRank(op.input(1), 1, "the keys");
  Tensor values = snapshotOf(op.machine, op.input(2));
  requireDType(values, barrier.dtypes[component], "the values");
  require(values.size(0) == op.input(1).count() && (values.count() > 0 || values.size(0) == 0),
          "there must be a value for each key, and none can be empty");
  require(!barrier.isCancelled, "the barrier is closed");
  bool hasNewKey = false;
  for (auto [row, key] : llvm::enumerate(op.input(1).strings())) {
    if (!barrier.incomplete.contains(key)) {
      require(!barrier.isClosed, "the barrier is closed, and {0} is a new key", quote(key));
      barrier.incomplete[key] = {barrier.nextIndex, key,
                                 std::vector<Tensor>(barrier.dtypes.size())};
      hasNewKey = true;
    }
    Barrier::Entry &entry = barrier.incomplete[key];
    require(!entry.components[component], "{0} already has component {1}", quote(key), component);
    if (!barrier.shapes.empty())
      requireShape(values.row(row), *barrier.shapes[component], "each value");
    entry.components[component] = values.row(row);
    if (llvm::all_of(entry.components, std::mem_fn(&Tensor::operator bool))) {
      barrier.ready.emplace(entry.index, entry);
      barrier.incomplete.erase(key);
    }
  }
  barrier.nextIndex += hasNewKey;
}

void take(OpKernelContext &op) {
  Barrier &barrier = barrierOf(op);
  std::int64_t wanted = scalarInput(op, 1).onlyInt();
  require(wanted >= 0, "a batch cannot have {0} elements", wanted);
  require(op.outputCount() == std::ssize(barrier.dtypes) + 2, "the barrier has {0} components",
          barrier.dtypes.size());
  require(!barrier.shapes.empty(), "a barrier gives batches only if it has `shapes`");
  if (barrier.isClosed) {
    std::int64_t left = std::ssize(barrier.ready);
    if (op.flag("allow_small_batch"))
      wanted = std::min(wanted, left);
    else
      left += std::ssize(barrier.incomplete);
    require(left >= std::max<std::int64_t>(wanted, 1),
            "the barrier is closed, and has only {0} elements", left);
  }
  if (std::ssize(barrier.ready) < wanted)
    return op.wait("the barrier has too few complete elements");
  std::vector<std::int64_t> indices;
  TensorBuilder keys(op.machine, DType::String);
  std::vector<std::vector<Tensor>> columns(barrier.dtypes.size());
  for (; wanted > 0; --wanted) {
    Barrier::Entry entry = std::move(barrier.ready.extract(barrier.ready.begin()).mapped());
    indices.push_back(entry.index);
    keys.add(entry.key);
    for (auto [column, value] : llvm::zip_equal(columns, entry.components))
      column.push_back(value);
  }
  op.setOutput(0, Tensor::ofInts(DType::I64, indices));
  op.setOutput(1, keys.finish());
  for (auto [k, column] : llvm::enumerate(columns))
    op.setOutput(2 + k, stack(op.machine, op.outputType(2 + k), *barrier.shapes[k], column));
}

void closeBarrier(OpKernelContext &op) {
  Barrier &barrier = barrierOf(op);
  bool cancels = op.flag("cancel_pending_enqueues");
  require(!barrier.isClosed || (cancels && !barrier.isCancelled), "the barrier is already closed");
  barrier.isClosed = true;
  barrier.isCancelled = cancels;
  if (cancels)
    barrier.incomplete.clear();
}

} // namespace

void addBarrierOps(OpLibrary &ops) {
  ops.add("Barrier", makeBarrier);
  ops.add("BarrierInsertMany", insert);
  ops.add("BarrierTakeMany", take);
  ops.add("BarrierClose", closeBarrier);
  ops.add("BarrierReadySize", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofInt(DType::I32, std::ssize(barrierOf(op).ready)));
  });
  ops.add("BarrierIncompleteSize", [](OpKernelContext &op) {
    op.setOutput(Tensor::ofInt(DType::I32, std::ssize(barrierOf(op).incomplete)));
  });
}

} // namespace tftidy::backend
