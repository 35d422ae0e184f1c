#include "fixer/migration/Verdicts.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/loading/RuntimeNeeds.h"
#include "analyzer/order/Races.h"
#include "analyzer/state/VariableName.h"
#include "analyzer/structure/CallGraph.h"
#include "analyzer/structure/Names.h"
#include "analyzer/structure/TypeMismatches.h"
#include "analyzer/view/Prefetched.h"
#include "fixer/migration/EscapedViews.h"
#include "fixer/migration/KernelDifferences.h"
#include "fixer/patch/Patch.h"

namespace tftidy {
namespace {

using Level = FixVerdict::Level;

std::string explain(const StaleReads::Obstacle &obstacle) {
  using Kind = StaleReads::Obstacle::Kind;
  const Node &user = *obstacle.user;
  if (obstacle.kind == Kind::WrittenThrough)
    return formatMessage("{0} writes to the variable through a value that was read from it", user);
  const Node &writer = *obstacle.write.node;
  switch (obstacle.kind) {
  case Kind::NoWayToRead:
    return formatMessage("{0} sees what {1} writes through a value that cannot be read again there",
                         user, writer);
  case Kind::DependsOnSize:
    return formatMessage("whether {0} sees what {1} assigns depends on the size of that value",
                         user, writer);
  case Kind::Racy:
    return formatMessage(
        "{0} may get the value from before {1} resizes the variable, and would always get "
        "the new one",
        user, writer);
  case Kind::Stored:
    return formatMessage("{0} keeps the variable's buffer, which {1} changes later", user, writer);
  case Kind::MayBeShared:
    return formatMessage(
        "{0} may forward or keep the variable's buffer, and would no longer show what {1} "
        "writes to it later",
        user, writer);
  case Kind::WrittenThrough:
    break;
  }
  llvm_unreachable("unknown kind of obstacle");
}

/// A protobuf's call takes what its attributes say. In MLIR, the types on both sides must match.
bool leavesAsRef(const Node &user, unsigned index, Analyses &analyses) {
  if (analyses.graph.traits.attributesAreComplete)
    return passesAsRef(user, index);
  if (user.kind == NodeKind::Return)
    return analyses.get<CallGraph>().isCalled(*user.body);
  auto isUnseen = [](const Invocation &invocation) {
    return !invocation.body || invocation.body->isDeclaration;
  };
  return user.call && (user.call->kind == CallKind::Opaque ||
                       llvm::any_of(user.call->invocations, isUnseen) || passesAsRef(user, index));
}

llvm::StringRef nameOfTemporary(const Node &node) {
  llvm::StringRef name = node.stringAttribute("var_name");
  return name.empty() ? node.name : name;
}

/// TensorFlow keeps temporary variables by name, and fails where an anonymous one would not. Gives
/// each node at which it may, with the reason.
std::vector<std::pair<const Node *, std::string>> misnamedTemporaries(const StateGroups &groups) {
  std::vector<std::pair<const Node *, std::string>> found;
  std::map<std::pair<const Body *, llvm::StringRef>, const Node *> makers;
  for (const StateGroup &group : groups.all()) {
    llvm::SmallVector<llvm::StringRef, 1> names;
    for (const Node *node : group.members) {
      if (!node->is(ops::TemporaryVariable))
        continue;
      names.push_back(nameOfTemporary(*node));
      auto [first, isNew] = makers.try_emplace({node->body, names.back()}, node);
      if (!isNew && !names.back().empty())
        for (const Node *each : {first->second, node})
          found.emplace_back(each, formatMessage("{0} and {1} have the same `var_name`, and a step "
                                                 "that holds both at once would no longer fail",
                                                 *first->second, *node));
    }
    for (const Node *node : group.members)
      if (node->is(ops::DestroyTemporaryVariable) && !llvm::is_contained(names, "") &&
          !llvm::is_contained(names, nameOfTemporary(*node)))
        found.emplace_back(node, formatMessage("the `var_name` of {0} is not that of its variable, "
                                               "and a step that runs it would no longer fail",
                                               *node));
  }
  return found;
}

} // namespace

bool needsFirstValue(const Node &temporary) {
  return llvm::any_of(temporary.outputs.front().uses, [](const Use &use) {
    return use.index != 0 || use.node->op->semantics.effects[0] != Effect::Assign;
  });
}

MigrationVerdicts::MigrationVerdicts(Analyses &analyses)
    : analyses(analyses), groups(analyses.get<StateGroups>()), verdicts(groups.all().size()) {
  for (const Node *node : prefetchedWithEdges(analyses.graph.nodes)) {
    if (groups.of(*node)) {
      checkMember(*node);
      checkUsers(*node);
    }
  }
  for (auto &[node, reason] : misnamedTemporaries(groups))
    lower(*node, Level::Unsafe, std::move(reason));
  checkNames();
  checkLostRefs();
  checkStaleReads();
  checkKernels();
  checkRaces();
  for (const Body &body : analyses.graph.bodies)
    checkSteps(body);
  for (const std::string &text : analyses.assumptions.feeds)
    if (const Node *node = analyses.get<Names>().findFetch(text))
      for (const Value &output : node->outputs)
        checkFeed(output);

  if (analyses.get<WorkBudget>().isSpent() || !analyses.get<Topology>().cycles().empty())
    for (const StateGroup &group : groups.all())
      lower(*group.members.front(), Level::Refused,
            "the order of the graph's nodes could not be worked out");
}

void MigrationVerdicts::lower(const Node &member, Level level, std::string reason) {
  if (const StateGroup *group = groups.of(member); group && level > verdicts[group->id].level)
    verdicts[group->id] = {level, std::move(reason)};
}

/// Why the release that is to load the result could not run the node's resource form, or "".
static std::string lackOfTarget(const Node &node, llvm::VersionTuple target) {
  if (target.empty())
    return "";
  constexpr llvm::VersionTuple freesAnonymousVariables(2, 8);
  if (node.op->semantics.makes == StateKind::TemporaryVariable && target < freesAnonymousVariables)
    return formatMessage("TensorFlow {0} never frees an anonymous variable", target.getAsString());
  llvm::StringRef form = node.op->semantics.resourceForm;
  for (const history::Fact &fact : history::factsOf(form)) {
    using Kind = history::Fact::Kind;
    bool isAboutOp = fact.kind == Kind::Exists || fact.kind == Kind::HasCpuKernel;
    bool isAboutDtype =
        (fact.kind == Kind::Allows || fact.kind == Kind::RunsOnCpu) && !node.inputs.empty() &&
        node.inputs[0].value->dtype && (fact.attribute == "T" || fact.attribute == "dtype") &&
        llvm::is_contained(fact.values, historyName(tf_type::dropRef(node.inputs[0].value->dtype)));
    if ((isAboutOp || isAboutDtype) && !fact.releases[history::indexOf(target)])
      return formatMessage("TensorFlow {0} has no {1}{2}, which {3} would become",
                           target.getAsString(), form, isAboutOp ? "" : " for its dtype", node);
  }
  return "";
}

void MigrationVerdicts::checkMember(const Node &node) {
  auto refuse = [&](std::string reason) { lower(node, Level::Refused, std::move(reason)); };
  if (!canEdit(node))
    return refuse("graphs in the tfg dialect cannot be rewritten; convert this one first");
  if (!node.isOp() || node.call)
    return refuse(
        formatMessage("its ref passes into or out of a function or region, at {0}", node));
  if (node.op->semantics.resourceForm.empty())
    return refuse(formatMessage("{0} is {1}, which has no form for resources", node,
                                withArticle(node.op->name)));
  if (std::string lack = lackOfTarget(node, analyses.assumptions.targetRelease); !lack.empty())
    return refuse(std::move(lack));
  if (node.is(ops::RefSelect) && !analyses.graph.traits.namesAreKeys)
    return refuse(formatMessage("{0} is a RefSelect, which is rewritten only in a protobuf", node));

  bool isWellFormed =
      node.inputs.size() >= node.op->inputs.size() &&
      node.outputs.size() >= node.op->outputs.size() &&
      llvm::all_of(node.inputs,
                   [](const Input &input) {
                     return input.wanted.argument &&
                            (!input.wantsRef() ||
                             (input.value->isRef() && input.value->dtype == input.wanted.dtype));
                   }) &&
      llvm::all_of(node.outputs, [](const Value &output) { return output.dtype != nullptr; });
  if (!isWellFormed)
    return refuse(formatMessage("the inputs or attributes of {0} are wrong; fix that first", node));

  StateKind kind = node.op->semantics.makes;
  if (kind != StateKind::RefVariable && kind != StateKind::TemporaryVariable)
    return;
  HandleData contents = HandleData::declaredBy(node);
  if (!node.outputs[0].isRef() || tf_type::userName(contents.dtype) == "quint16")
    refuse("resource variables of its dtype cannot be assigned");
  if (kind == StateKind::TemporaryVariable && needsFirstValue(node) &&
      (!contents.dtype.isIntOrFloat() || !contents.shape ||
       mlir::ShapedType::isDynamicShape(*contents.shape)))
    refuse("it is updated before it is assigned, and no first value can be made for it");
}

void MigrationVerdicts::checkUsers(const Node &node) {
  for (const Value &output : node.outputs) {
    if (!output.isRef())
      continue;
    bool isVariable = llvm::all_of(analyses.get<Aliases>().of(output).known,
                                   std::mem_fn(&Resource::isRefVariable));
    for (auto [user, index] : output.uses) {
      const Input &input = user->inputs[index];
      if (input.wantsRef())
        continue;
      if (!isVariable)
        lower(node, Level::Refused, formatMessage("{0} takes its handle as a string", *user));
      else if (leavesAsRef(*user, index, analyses))
        lower(node, Level::Refused,
              formatMessage("its ref passes into or out of a function or region, at {0}", *user));
      else if (user->isOp() && !user->call && !input.wanted.argument)
        lower(node, Level::Refused,
              formatMessage("{0} takes its ref, and what {1} does with it is unknown", *user,
                            withArticle(user->op->name)));
    }
  }
}

void MigrationVerdicts::checkNames() {
  const Resources &resources = analyses.get<Resources>();
  llvm::DenseMap<std::tuple<const Body *, llvm::StringRef, llvm::StringRef>, const Resource *>
      byName;
  for (const Resource &resource : resources.all())
    if (resource.scope == Resource::Scope::Named && resource.kind == StateKind::ResourceVariable)
      byName[{nullptr, resource.container, resource.name}] = &resource;

  for (const Resource &resource : resources.all()) {
    const Node &variable = resource.declaration();
    if (resource.kind != StateKind::RefVariable || !variable.isOp())
      continue;
    auto names = possibleNamesOf(variable, analyses);
    if (names.size() != 1) {
      lower(variable, Level::Refused,
            formatMessage("it has {0}; give it a `shared_name`",
                          names.empty() ? "no name" : "several possible names"));
      continue;
    }
    llvm::StringRef container = variable.stringAttribute("container");
    const Resource *rival = byName.lookup({nullptr, container, names[0]});
    if (!rival && !analyses.graph.traits.namesAreKeys)
      rival = byName.try_emplace({variable.body, container, names[0]}, &resource).first->second;
    if (rival && rival != &resource && !rival->device.conflictWith(resource.device))
      lower(variable, Level::Refused,
            formatMessage("it would become one variable with {0}, as both are named {1}",
                          rival->declaration(), quote(names[0])));
  }
}

void MigrationVerdicts::checkStaleReads() {
  using Obstacle = StaleReads::Obstacle;
  for (const Obstacle &obstacle : llvm::concat<const Obstacle>(
           analyses.get<StaleReads>().obstacles(), analyses.get<EscapedViews>().obstacles())) {
    bool isUncertain =
        obstacle.kind == Obstacle::Kind::Racy || obstacle.kind == Obstacle::Kind::MayBeShared;
    lower(obstacle.write.resource->declaration(), isUncertain ? Level::Unsafe : Level::Refused,
          explain(obstacle));
  }
}

void MigrationVerdicts::checkLostRefs() {
  for (const TypeMismatches::TypeMismatch &mismatch :
       analyses.get<TypeMismatches>().of(TypeMismatches::Kind::ValueForRef))
    for (const Resource *variable : analyses.get<Aliases>().of(*mismatch.value).known)
      lower(variable->declaration(), Level::Refused,
            formatMessage("{0} needs its ref and gets only its value; fix that first",
                          *mismatch.uses.front().node));
}

void MigrationVerdicts::checkKernels() {
  for (const Resource &variable : analyses.get<Resources>().all())
    if (variable.isRefVariable())
      if (std::string difference = kernelDifferenceOf(variable, analyses); !difference.empty())
        lower(variable.declaration(), Level::Unsafe, std::move(difference));
}

void MigrationVerdicts::checkRaces() {
  for (const Race &race : analyses.get<Races>().all()) {
    bool firstReads = race.first.effect == Effect::Read;
    if (!race.first.resource->isRefVariable() ||
        (!firstReads && race.second.effect != Effect::Read))
      continue;
    lower(race.first.resource->declaration(), Level::Unsafe,
          formatMessage(
              "nothing orders {0}, which reads it, and {1}, which writes it, so what is read may "
              "change",
              *(firstReads ? race.first : race.second).node,
              *(firstReads ? race.second : race.first).node));
  }
}

void MigrationVerdicts::checkSteps(const Body &body) {
  auto &steps = analyses.get<Steps>();
  for (const Step &step : steps.of(body)) {
    for (const Value *value : step.feeds)
      checkFeed(*value);
    if (step.kind != Step::Kind::Fetch && step.kind != Step::Kind::Signature)
      continue;
    // A fetched ref or view is copied out only when the step ends.
    for (const Node *root : step.roots)
      for (const Value &output : root->outputs)
        for (const Resource *variable : analyses.get<Aliases>().of(output).known)
          for (const Access &write : analyses.get<Accesses>().to(*variable, body))
            if (variable->isRefVariable() && isWrite(write.effect) &&
                !analyses.get<HappensBefore>().isBefore(*write.node, *root) &&
                steps.runs(step, *write.node))
              lower(variable->declaration(), Level::Unsafe,
                    formatMessage(
                        "{0} is fetched in the step in which {1} writes the variable, and may no "
                        "longer show that write",
                        *root, *write.node));
  }
}

void MigrationVerdicts::checkFeed(const Value &value) {
  const StaleReads &reads = analyses.get<StaleReads>();
  for (const Resource *variable : analyses.get<Aliases>().of(value).known) {
    const Node &declaration = variable->declaration();
    if (!variable->isRefVariable())
      continue;
    fed.insert(groups.of(declaration));
    if (value.isRef() || reads.isReadAgain(*variable))
      lower(declaration, Level::Unsafe,
            formatMessage("{0} is fed, and {1}", value,
                          value.isRef() ? "becomes a handle, which cannot be"
                                        : "some of its users would read the variable instead"));
  }
}

} // namespace tftidy
