// The fixer takes an op's use of a buffer from ops/buffer_use.tsv and the schemas, and the kernels
// of the back end state it for themselves. `verify` can judge a migration only if the two agree.
#include "analyzer/state/BufferForwarding.h"
#include "driver/run/Runnable.h"

#include "llvm/Support/Path.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace tftidy::backend {
namespace {

/// The names of ops, by what their runs showed.
struct Tally {
  std::set<std::string> readers, forwarders;
  std::set<std::string> sharingReaders, copyingForwarders;
};

bool isAmong(const Tensor &tensor, llvm::ArrayRef<Tensor> others) {
  return llvm::any_of(
      others, [&](const Tensor &other) { return other && &other.buffer() == &tensor.buffer(); });
}

void tallyRun(const NodeRun &run, BufferForwarding &forwarding, Tally &tally) {
  const Node &node = run.node;
  if (!node.isOp() || node.call || run.inputs.size() != node.inputs.size())
    return;
  // One buffer may come in twice, and then either input may be the one that is handed on.
  llvm::SmallVector<Tensor> mayBeShared;
  for (auto [index, input] : llvm::enumerate(run.inputs))
    if (forwarding.useOf(node, index) != BufferUse::Reads)
      mayBeShared.push_back(input);

  for (auto [index, input] : llvm::enumerate(run.inputs)) {
    if (!input || input.count() == 0 || node.inputs[index].value->isHandle())
      continue;
    if (forwarding.passesOn(node, index))
      (isAmong(input, run.outputs) ? tally.forwarders : tally.copyingForwarders)
          .emplace(node.op->name);
    else if (!isAmong(input, mayBeShared))
      (isAmong(input, run.outputs) ? tally.sharingReaders : tally.readers).emplace(node.op->name);
  }
}

void tallyGraph(const std::string &path, Runtime &runtime, Tally &tally) {
  Model model = llvm::cantFail(openToRun(path));
  Runnable runnable(model, 0, path, runtime, {});
  Assumptions none;
  Analyses analyses(*runnable.graph, none);
  ScenarioRunner runner(runnable.subject);
  runner.session.onRun = [&](const NodeRun &run) {
    tallyRun(run, analyses.get<BufferForwarding>(), tally);
  };
  for (const Node *node : runnable.graph->bodies.front().nodes)
    if (node->isOp() && llvm::all_of(node->outputs, [](const Value &v) { return v.uses.empty(); }))
      // Some of the cases are meant to fail.
      std::ignore = attempt([&] { runner.play({.targets = {node->name.str()}}, 0); });
}

TEST(BufferUse, KernelsShareBuffersAsTheTableSays) {
  std::unique_ptr<Runtime> runtime = llvm::cantFail(Runtime::open({}));
  Tally tally;
  for (const auto &entry : std::filesystem::directory_iterator(
           (llvm::sys::path::parent_path(__FILE__) + "/Inputs/recorded").str()))
    if (entry.path().extension() == ".gz")
      tallyGraph(entry.path(), *runtime, tally);

  EXPECT_THAT(tally.sharingReaders, testing::IsEmpty());
  EXPECT_THAT(tally.copyingForwarders, testing::IsEmpty());
  EXPECT_THAT(tally.forwarders, testing::IsSupersetOf({"Identity", "Reshape", "Squeeze"}));
  EXPECT_GE(tally.readers.size(), 300U);
}

} // namespace
} // namespace tftidy::backend
