#include "backend/scenario/ScenarioRunner.h"

#include "analyzer/structure/Loader.h"
#include "backend/tensor/Arrays.h"
#include "tensor/DeclaredShape.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SetVector.h"

#include <set>

namespace tftidy::backend {
namespace {

/// The names that a Saver gives its nodes, for a graph that has no `SaverDef`.
constexpr llvm::StringRef usualRestoreOp = "save/restore_all";
constexpr llvm::StringRef usualFilename = "save/Const:0";

void addMlirInitializers(const Graph &graph, Scenario &steps) {
  if (graph.bodies.empty() || graph.traits.namesAreKeys)
    return;
  if (auto module = graph.bodies.front().source->getParentOfType<mlir::ModuleOp>())
    for (mlir::Operation &op : module)
      if (op.getName().getStringRef() == "tf_saved_model.session_initializer")
        for (auto symbol : op.getAttrOfType<mlir::ArrayAttr>("initializers")
                               .getAsRange<mlir::FlatSymbolRefAttr>())
          steps.push_back({.title = "initialising the model", .function = symbol.getValue().str()});
}

} // namespace

bool hasSaver(const LoadedModel &model) {
  return !model.savedVariables.empty() || Loader(model.graph).restoreOp ||
         llvm::any_of(model.graph.nodes, [](const Node *node) {
           return node->name == usualRestoreOp && node->body->kind == BodyKind::Graph;
         });
}

ScenarioRunner::ScenarioRunner(const LoadedModel &subject)
    : subject(subject), entrances(subject.graph, subject.signatures),
      session(subject.graph, subject.ops, subject.machine, subject.files, subject.stepLimit) {
  if (subject.onOverrun)
    watchdog = std::make_unique<Watchdog>(subject.stepLimit, subject.machine.memoryLimit(),
                                          subject.onOverrun);
}

Scenario ScenarioRunner::loadingSteps() const {
  const Graph &graph = subject.graph;
  Loader loader(graph);
  if (loader.initOps.size() > 1)
    fail("the model cannot be loaded: collection {0} has {1} entries, and there can be only one "
         "main op",
         quote(loader.initOps.front()->owner), loader.initOps.size());
  std::vector<ScenarioStep::Feed> assets;
  for (const Reference *asset : loader.assets)
    if (asset->node->kind != NodeKind::Missing)
      assets.push_back(
          {asset->text.str(),
           Tensor::ofString(formatMessage("{0}/{1}", subject.files.assetsAsTold(), asset->owner))});

  Scenario steps;
  if (!subject.files.checkpoint.empty()) {
    ScenarioStep restore{.title = "restoring the checkpoint"};
    if (!loader.savedByDefault.empty() &&
        (graph.traits.isLoadedAsAWhole ||
         !entrances.findNode(graph.bodies.front(), usualRestoreOp))) {
      restore.assignments = readVariables(subject.savedVariables, subject.files);
      steps.push_back(std::move(restore));
    } else if (loader.restoreOp || !graph.traits.isLoadedAsAWhole) {
      restore.feeds = assets;
      restore.feeds.push_back({(loader.filename ? loader.filename->text : usualFilename).str(),
                               Tensor::ofString(subject.files.checkpoint)});
      restore.targets = {(loader.restoreOp ? loader.restoreOp->text : usualRestoreOp).str()};
      steps.push_back(std::move(restore));
    }
  }
  for (const Reference *initOp : loader.initOps)
    steps.push_back(
        {.title = "initialising the model", .feeds = assets, .targets = {initOp->text.str()}});
  addMlirInitializers(graph, steps);
  return steps;
}

void ScenarioRunner::check(llvm::ArrayRef<ScenarioStep> steps) const {
  llvm::SetVector<const Node *> unrunnable;
  std::set<ExecutionPlan::Ends> seen;
  for (const ScenarioStep &step : steps) {
    if (!step.assignments.empty())
      continue;
    ExecutionPlan::Ends ends;
    if (std::optional<RunFailure> failure = attempt([&] { ends = entrances.resolve(step); }))
      failMachine("{0}: {1}", step.title, failure->cause);
    if (!seen.insert(ends).second)
      continue;
    auto standIns = entrances.resolveStandIns(step);
    for (const Node *node : unrunnableNodes(subject.graph, ends, subject.ops))
      if (!standIns.contains(node))
        unrunnable.insert(node);
  }
  if (!unrunnable.empty())
    unsupported("nothing was run, as these ops have no lowering: {0}",
                spellOps(unrunnable.getArrayRef()));
}

std::vector<Tensor> ScenarioRunner::play(const ScenarioStep &step, std::uint64_t seed) {
  for (const auto &[name, value] : step.assignments) {
    const Node *maker = entrances.findVariable(name);
    require(maker, "the model has no variable {0}", quote(name));
    session.variableOf(*maker).assign(subject.machine, session.admit(value), false);
  }
  if (!step.assignments.empty())
    return {};
  ExecutionPlan::Ends ends = entrances.resolve(step);
  session.standIns = entrances.resolveStandIns(step);
  std::vector<Tensor> feeds;
  for (auto [index, target] : llvm::enumerate(ends.feeds))
    feeds.push_back(index < step.feeds.size() ? adapt(*target, step.feeds[index].value)
                                              : bind(*target->node));
  session.deadline = subject.deadline;
  if (watchdog)
    watchdog->beginStep(step.title);
  llvm::scope_exit endStep([&] {
    if (watchdog)
      watchdog->endStep();
  });
  if (subject.onProgress)
    session.onProgress = [&](std::uint64_t ops) { subject.onProgress(step.title, ops); };
  return session.run(ends, feeds, seed);
}

/// As in Python, numbers are converted to the dtype of the tensor that they are fed to.
Tensor ScenarioRunner::adapt(const Value &target, const Tensor &given) {
  const Node &node = *target.node;
  bool isHandleArgument = node.kind == NodeKind::Argument && target.isHandle();
  llvm::ArrayRef<mlir::TensorType> subtypes = tf_type::subtypesOf(target.type);
  mlir::Type type = isHandleArgument && target.isResource()
                        ? (subtypes.empty() ? mlir::Type() : mlir::Type(subtypes.front()))
                        : elementTypeOf(target);
  DType dtype = type ? dtypeOf(type) : given.dtype();
  if (dtype != given.dtype() && !(isReal(dtype) && isReal(given.dtype())))
    failMachine("{0} is of {1}, and is fed {2}", target, dtype, given);

  if (node.is(ops::Placeholder, ops::PlaceholderV2, ops::PlaceholderWithDefault))
    if (PartialShapeRef declared =
            declaredShape(node.op->name, node.attribute("shape"), subject.graph.versions);
        !areCompatible(given.shape(), declared))
      fail("{0} has the shape {1}, and is fed {2}", target, toString(declared), given);

  Tensor value = session.admit(subject.machine.cast(given, dtype));
  if (!isHandleArgument)
    return value;
  return holdInVariable(formatMessage("{0}:{1}", node.body->functionName, entrances.nameOf(target)),
                        target.isRef(), value, /*isOnlyFirstValue=*/false);
}

Tensor ScenarioRunner::bind(const Node &argument) {
  mlir::Operation *bound = boundInputOf(argument);
  if (auto file = bound->getAttrOfType<mlir::StringAttr>("filename"))
    return Tensor::ofString(file.str());
  Tensor &value = session.memo(argument);
  if (!value)
    value = decodeConstant(bound->getAttr("value"), [&](DType dtype, const Shape &shape) {
      return subject.machine.allocate(dtype, shape);
    });
  return holdInVariable(bound->getAttrOfType<mlir::StringAttr>("sym_name"), false, value,
                        /*isOnlyFirstValue=*/true);
}

Tensor ScenarioRunner::holdInVariable(llvm::StringRef name, bool isRef, const Tensor &value,
                                      bool isOnlyFirstValue) {
  std::shared_ptr<Object> object =
      session.shared(isRef ? refVariableKind : resourceVariableKind, name, [&] {
        return std::make_shared<Variable>(isRef ? Variable::Kind::Ref : Variable::Kind::Resource,
                                          name.str(), value.dtype());
      });
  auto &variable = static_cast<Variable &>(*object);
  if (!isOnlyFirstValue || !variable.isInitialized())
    variable.assign(subject.machine, value, false);
  return Tensor::ofObject(isRef ? DType::Ref : DType::Resource, std::move(object));
}

std::string spellOps(llvm::ArrayRef<const Node *> nodes) {
  std::map<llvm::StringRef, std::vector<const Node *>> byOp;
  for (const Node *node : nodes)
    byOp[node->op->name].push_back(node);
  std::vector<std::string> parts;
  parts.reserve(byOp.size());
  for (const auto &[op, users] : byOp)
    parts.push_back(formatMessage(users.size() == 1 ? "{0} ({1})" : "{0} ({2} nodes, such as {1})",
                                  op, *users.front(), users.size()));
  return llvm::join(parts, ", ");
}

} // namespace tftidy::backend
