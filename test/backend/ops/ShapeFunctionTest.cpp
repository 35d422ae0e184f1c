// Kernels and shape functions each work out the shape of a result for themselves. Every run of the
// recorded graphs must fit what was inferred, both before the graph ran and from the run's inputs.
#include "analyzer/shapes/FactsPool.h"
#include "analyzer/state/Shapes.h"
#include "driver/run/Runnable.h"

#include "llvm/Support/Path.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace tftidy::backend {
namespace {

struct Tally {
  std::set<std::string> ran, withoutFunction, exact;
  std::set<std::string> disagreements;
};

const TensorFacts *factsOf(const Tensor &tensor, FactsPool &pool) {
  if (!tensor)
    return pool.unknown();
  Dimensions shape(tensor.shape().begin(), tensor.shape().end());
  bool isIndex =
      tensor.dtype() == DType::I32 || tensor.dtype() == DType::I64 || tensor.dtype() == DType::Bool;
  if (!isIndex || tensor.count() > mostKnownElements)
    return pool.intern(TensorFacts{.shape = shape});
  std::vector<std::int64_t> elements = tensor.ints();
  return pool.intern(TensorFacts{.shape = shape, .value = elements});
}

bool fits(const TensorFacts &inferred, const TensorFacts &actual) {
  auto isSame = [](std::int64_t one, std::int64_t other) {
    return one == unknownSize || one == other;
  };
  return areCompatible(inferred.shape, actual.shape) &&
         (!inferred.value || !actual.value ||
          std::ranges::equal(*inferred.value, *actual.value, isSame));
}

void tallyRun(const NodeRun &run, const Shapes &shapes, Tally &tally) {
  const Node &node = run.node;
  if (node.op->origin != OpDef::Origin::Registry || run.inputs.size() != node.inputs.size())
    return;
  // We give what TensorFlow's shape functions do, and for these its own kernels differ from them.
  if (node.is(ops::LookupTableExportV2, ops::TensorListElementShape, ops::FractionalAvgPool,
              ops::FractionalMaxPool, ops::MaxPoolWithArgmax))
    return;
  std::string op = node.op->name.str();
  (node.op->semantics.inferShapes ? tally.ran : tally.withoutFunction).insert(op);

  // The tensor on the edge of a ref or a handle is not what its shape describes.
  FactsPool pool;
  llvm::SmallVector<const TensorFacts *> inputs;
  for (auto [input, tensor] : llvm::zip_equal(node.inputs, run.inputs))
    inputs.push_back(input.value->isHandle() ? &shapes.factsOf(*input.value)
                                             : factsOf(tensor, pool));
  InferenceContext context(*node.op, node.attributes, inputs, node.outputs.size(), {});
  context.infer();
  // A kernel may be lenient about ranks and arguments, but not about sizes.
  if (context.fault() && context.fault()->kind == ShapeFault::Kind::Sizes)
    tally.disagreements.insert(node.name.str() + " ran, but " + context.fault()->pattern.str());

  for (auto [output, tensor, inferred] : llvm::zip(node.outputs, run.outputs, context.outputs())) {
    if (output.isHandle() || !tensor)
      continue;
    const TensorFacts &actual = *factsOf(tensor, pool);
    for (const TensorFacts *facts : {pool.intern(inferred), &shapes.factsOf(output)})
      if (!fits(*facts, actual))
        tally.disagreements.insert(node.name.str() + " gave " + displayName(tensor) + ", not " +
                                   toString(facts->shape) + " = " + Dims(facts->value).toString());
    if (inferred.shape.isFullyDefined())
      tally.exact.insert(op);
  }
}

void tallyGraph(const std::string &path, Runtime &runtime, Tally &tally) {
  Model model = llvm::cantFail(openToRun(path));
  Runnable runnable(model, 0, path, runtime, {});
  Assumptions none;
  Analyses analyses(*runnable.graph, none);
  ScenarioRunner runner(runnable.subject);
  runner.session.onRun = [&](const NodeRun &run) { tallyRun(run, analyses.get<Shapes>(), tally); };
  for (const Node *node : runnable.graph->bodies.front().nodes)
    if (node->isOp() && llvm::all_of(node->outputs, [](const Value &v) { return v.uses.empty(); }))
      // Some of the cases are meant to fail.
      std::ignore = attempt([&] { runner.play({.targets = {node->name.str()}}, 0); });
}

TEST(ShapeFunctions, KernelsGiveWhatTheyInfer) {
  std::unique_ptr<Runtime> runtime = llvm::cantFail(Runtime::open({}));
  Tally tally;
  for (const auto &entry : std::filesystem::directory_iterator(
           (llvm::sys::path::parent_path(__FILE__) + "/Inputs/recorded").str()))
    if (entry.path().extension() == ".gz")
      tallyGraph(entry.path(), *runtime, tally);

  EXPECT_EQ(llvm::join(tally.disagreements, "\n"), "");
  EXPECT_EQ(llvm::join(tally.withoutFunction, " "), "");
  EXPECT_GE(tally.ran.size(), 400U);
  EXPECT_GE(tally.exact.size(), 300U);
}

} // namespace
} // namespace tftidy::backend
