// Ops that run functions or regions. The view says which input each argument takes.
#include "backend/ops/Operands.h"

namespace tftidy::backend {
namespace {

llvm::ArrayRef<Invocation> invocationsOf(const OpKernelContext &op, std::size_t least) {
  require(op.node.call && op.node.call->invocations.size() >= least, "it names too few functions");
  return op.node.call->invocations;
}

std::vector<Tensor> rawInputs(const OpKernelContext &op) {
  std::vector<Tensor> inputs;
  inputs.reserve(op.inputCount());
  for (int index = 0; index < op.inputCount(); ++index)
    inputs.push_back(op.rawInput(index));
  return inputs;
}

std::vector<Tensor> invoke(const OpKernelContext &op, const Invocation &invocation,
                           llvm::ArrayRef<Tensor> inputs, std::uint64_t trip) {
  std::vector<Tensor> arguments;
  for (auto [k, input] : llvm::enumerate(invocation.argumentInputs)) {
    require(input != Invocation::none, "it has too few inputs for {0}", *invocation.body);
    bool takesRef = invocation.body->arguments[k]->outputs.front().isRef();
    arguments.push_back(takesRef ? inputs[input] : dereference(inputs[input]));
  }
  return op.invoke(invocation, arguments, trip);
}

void invokeOnce(OpKernelContext &op, const Invocation &invocation, std::uint64_t trip = 0) {
  std::vector<Tensor> results = invoke(op, invocation, rawInputs(op), trip);
  for (auto [result, output] : llvm::zip(results, invocation.resultOutputs))
    if (output != Invocation::none)
      op.setOutput(output, std::move(result));
}

/// A scalar is true unless it is zero or empty; any other tensor, if it has elements.
bool isTrue(const Tensor &tensor) {
  if (tensor.rank() > 0)
    return tensor.count() > 0;
  return tensor.dtype() == DType::String ? !tensor.onlyString().empty() : tensor.onlyNumber() != 0;
}

void runIf(OpKernelContext &op) {
  invokeOnce(op, invocationsOf(op, 2)[isTrue(op.input(0)) ? 0 : 1]);
}

void runCase(OpKernelContext &op) {
  llvm::ArrayRef<Invocation> branches = invocationsOf(op, 1);
  std::int64_t index = op.intInput(0);
  invokeOnce(op, index >= 0 && index < std::ssize(branches) ? branches[index] : branches.back());
}

/// Puts `values` in place of the inputs that a loop carries.
void carry(const OpKernelContext &op, std::vector<Tensor> &inputs, llvm::ArrayRef<Tensor> values) {
  std::size_t first = op.node.call->firstPassedInput;
  require(std::cmp_equal(values.size(), op.outputCount()) && first + values.size() <= inputs.size(),
          "its body gives {0}, and it has {1}", pluralize(values.size(), "result"),
          pluralize(op.outputCount(), "output"));
  llvm::copy(values, inputs.begin() + first);
}

void finishLoop(OpKernelContext &op, llvm::ArrayRef<Tensor> inputs) {
  inputs = inputs.drop_front(op.node.call->firstPassedInput);
  require(op.outputCount() <= std::ssize(inputs), "it has more outputs than inputs");
  for (auto [index, output] : llvm::enumerate(op.node.outputs))
    op.setOutput(index, output.isRef() ? inputs[index] : dereference(inputs[index]));
}

void runWhile(OpKernelContext &op) {
  llvm::ArrayRef<Invocation> parts = invocationsOf(op, 2);
  std::vector<Tensor> inputs = rawInputs(op);
  for (std::uint64_t trip = 0;; ++trip) {
    std::vector<Tensor> verdict = invoke(op, parts[0], inputs, 2 * trip);
    require(!verdict.empty(), "its condition gives nothing");
    // A region may pass new values on to the body.
    if (verdict.size() > 1)
      carry(op, inputs, llvm::ArrayRef(verdict).drop_front());
    if (!isTrue(dereference(verdict.front())))
      return finishLoop(op, inputs);
    carry(op, inputs, invoke(op, parts[1], inputs, (2 * trip) + 1));
  }
}

void runFor(OpKernelContext &op) {
  const Invocation &body = invocationsOf(op, 1).front();
  std::int64_t start = scalarInput(op, 0).onlyInt();
  std::int64_t limit = scalarInput(op, 1).onlyInt();
  std::int64_t step = scalarInput(op, 2).onlyInt();
  require(start == limit || (step != 0 && (step > 0) == (start < limit)),
          "its step never reaches its limit");
  std::vector<Tensor> inputs = rawInputs(op);
  for (std::int64_t index = start; step > 0 ? index < limit : index > limit; index += step) {
    // The view binds the index to the place of the step.
    inputs[2] = Tensor::ofInt(op.input(0).dtype(), index);
    carry(op, inputs, invoke(op, body, inputs, index));
  }
  finishLoop(op, inputs);
}

} // namespace

void addCallOps(OpLibrary &ops) {
  ops.add("call func.call PartitionedCall StatefulPartitionedCall LegacyCall BatchFunction "
          "RemoteCall tf_device.cluster_func tf_device.launch_func",
          [](OpKernelContext &op) { invokeOnce(op, invocationsOf(op, 1).front()); });
  ops.add("tf_device.parallel_execute tf_device.replicate", [](OpKernelContext &op) {
    for (auto [index, invocation] : llvm::enumerate(invocationsOf(op, 1)))
      invokeOnce(op, invocation, index);
  });
  ops.add("If StatelessIf _If IfRegion", runIf);
  ops.add("Case StatelessCase CaseRegion", runCase);
  ops.add("While StatelessWhile _While WhileRegion", runWhile);
  ops.add("For ForRegion", runFor);
  ops.add("DeviceIndex", [](OpKernelContext &op) {
    std::vector<llvm::StringRef> kinds = op.stringsAttribute("device_names");
    op.setOutput(Tensor::ofInt(DType::I32, llvm::find(kinds, "CPU") - kinds.begin()));
  });
  ops.add("ToBool", [](OpKernelContext &op) { op.setOutput(Tensor::ofBool(isTrue(op.input(0)))); });
}

} // namespace tftidy::backend
