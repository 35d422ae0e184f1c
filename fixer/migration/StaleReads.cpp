#include "fixer/migration/StaleReads.h"

#include "analyzer/state/BufferProvenance.h"
#include "analyzer/state/Shapes.h"
#include "analyzer/view/Prefetched.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy {
namespace {

bool mayResize(const Access &write) { return write.leaf->boolAttribute("validate_shape") == false; }

} // namespace

StaleReads::StaleReads(Analyses &analyses)
    : analyses(analyses), aliases(analyses.get<Aliases>()), frames(analyses.get<Frames>()),
      budget(analyses.get<WorkBudget>()), views(analyses.graph), followsMerge(analyses.graph) {
  for (const Body &body : analyses.graph.bodies) {
    for (const Node *node : prefetchedWithEdges(analyses.get<Topology>().order(body))) {
      bool follows = node->role() == Role::Merge;
      node->forEachPredecessor([&](const Node &from) { follows |= followsMerge[from]; });
      followsMerge[*node] = follows;

      for (auto [index, input] : llvm::enumerate(node->inputs)) {
        if (input.wantsRef() ||
            llvm::none_of(aliases.of(*input.value).known, std::mem_fn(&Resource::isRefVariable)))
          continue;
        RefView view = pass(*node, index);
        if (analyses.get<BufferForwarding>().passesOn(*node, index))
          setOutputs(*node, index, view);
      }
    }
  }
}

llvm::ArrayRef<Access> StaleReads::writesTo(const Resource &variable, const Body &body) {
  auto [entry, isNew] = writes.try_emplace({&variable, &body});
  if (isNew)
    llvm::copy_if(analyses.get<Accesses>().to(variable, body), std::back_inserter(entry->second),
                  [](const Access &access) {
                    return isWrite(access.effect) && access.effect != Effect::Destroy;
                  });
  return entry->second;
}

/// The view that `node` gets by input `index`, after any new read that it needs there.
StaleReads::RefView StaleReads::pass(const Node &node, unsigned index) {
  const Value &value = *node.inputs[index].value;
  if (value.isRef())
    return {.readAt = &node, .guard = &value, .canBeReadAgain = true};

  if (isBackEdge(*value.node, node)) {
    RefView carried{.readAt = &node, .guard = node.outputs.data()};
    auto isMissed = [&](const Access &write) {
      return !budget.spend() ||
             (frames.of(node) && frames.isInside(*write.node, *frames.of(node)) &&
              !analyses.get<HappensBefore>().isBefore(*write.node, *value.node));
    };
    for (const Resource *variable : aliases.of(value).known)
      carried.missesLoopWrite |= llvm::any_of(writesTo(*variable, *node.body), isMissed);
    return carried;
  }

  RefView view = views[value];
  if (!view.readAt)
    return view;
  view.canBeReadAgain &= value.dtype != nullptr;
  if (view.canBeReadAgain)
    view.guard = &value;
  // The handle can follow a view through a Switch or an Enter, so their users are examined instead.
  // An op that looks only at the shape needs no new read: a view's shape never changes.
  Role role = node.role();
  bool needsNoRead =
      ((role == Role::Switch || role == Role::Enter) && index == 0) || role == Role::ShapeOnly;
  if (role == Role::Exit && !view.missesLoopWrite) {
    view.readAt = &node;
  } else if (!needsNoRead && needsNewRead(view, node, value)) {
    stale.insert({&node, index});
    readAgain.insert_range(aliases.of(value).known);
    view.readAt = &node;
  }
  return view;
}

void StaleReads::setOutputs(const Node &node, unsigned index, RefView view) {
  if (!view.readAt || node.outputs.empty())
    return;
  Role role = node.role();
  view.isReshaped |= !forwardsInput(node, index);
  if (role == Role::Merge || role == Role::Exit || role == Role::NextIteration ||
      node.is(ops::Bitcast) || (role == Role::Enter && node.boolAttribute("is_constant") != true))
    view.canBeReadAgain = false;

  if (role == Role::Merge) {
    const RefView &other = views[node.outputs[0]];
    view.readAt = &node;
    view.missesLoopWrite |= other.missesLoopWrite;
    if (other.readAt)
      view.guard = node.outputs.data();
  }
  if (role == Role::Switch)
    for (const Value &output : node.outputs)
      views[output] = view;
  else
    views[node.outputs[role == Role::Identity ? index : 0]] = view;
}

/// True if `user` may see the write in the original, and would not through `view` after the
/// rewrite.
bool StaleReads::isMissedBy(const RefView &view, const Access &write, const Node &user) {
  const Node &writer = *write.node;
  // What the result of an MLIR graph does not need can still be run by its name.
  if (const Steps &steps = analyses.get<Steps>();
      steps.isRun(user) && !steps.mayShareStep(writer, user))
    return false;
  assert(view.readAt && view.guard && "only a view can miss a write");
  auto &order = analyses.get<HappensBefore>();
  // The write of an earlier trip: it is missed by a read outside the loop, or one that runs ahead.
  for (const Frame *loop = frames.of(user); loop && loop->parent; loop = loop->parent) {
    if (!frames.isInside(writer, *loop))
      continue;
    if (!frames.isInside(*view.readAt, *loop))
      return true;
    if (view.canBeReadAgain && order.isBeforeNextIteration(writer, user, *loop) &&
        !order.isBeforeNextIteration(writer, *view.readAt, *loop))
      return true;
  }
  if (&writer == &user || analyses.get<Branches>().exclude(*view.guard, writer))
    return false;
  if (view.missesLoopWrite || !order.isBefore(writer, user))
    return view.missesLoopWrite;
  // Through a cond or a loop, order may be claimed that does not always hold. Reading again is
  // never wrong, so that is done if the user has another way to wait for the write.
  bool mayBeUnordered = view.canBeReadAgain && followsMerge[*view.readAt] &&
                        (user.inputs.size() > 1 || !user.controls.empty()) &&
                        hasFixedSize(*write.resource);
  return mayBeUnordered || &writer == view.readAt || !order.isBefore(writer, *view.readAt);
}

/// An `Assign` of another size gives the variable a new buffer (`AssignOp` in kernels/assign_op.h),
/// and earlier views keep the old one. So only the writes that are made in place call for a new
/// read.
bool StaleReads::needsNewRead(const RefView &view, const Node &user, const Value &value) {
  using Kind = Obstacle::Kind;
  auto &order = analyses.get<HappensBefore>();
  bool isProbed = analyses.get<BufferProvenance>().of(value).isProbed;
  bool isNeeded = false;
  for (const Resource *variable : aliases.of(value).known) {
    const Access *growth = nullptr;
    // Writes come in order, so those after a growth go to the new buffer.
    for (const Access &write : writesTo(*variable, *user.body)) {
      if (!budget.spend())
        return false; // Every migration is then refused.
      if ((isProbed && write.effect == Effect::Assign) || !isMissedBy(view, write, user) ||
          (growth && order.isBefore(*growth->node, *write.node)))
        continue;
      std::optional<Kind> obstacle;
      if (!mayResize(write) || hasFixedSize(*variable)) {
        if (!view.canBeReadAgain)
          obstacle = Kind::NoWayToRead;
        else if (growth)
          obstacle = Kind::DependsOnSize;
        isNeeded = true;
      } else if (!order.isBefore(*view.readAt, *write.node)) {
        obstacle = Kind::Racy;
        isNeeded = true;
      } else if (onlyGrows(write) && !isNeeded) {
        growth = &write;
      } else {
        obstacle = Kind::DependsOnSize;
      }
      if (obstacle) {
        found.push_back({*obstacle, &user, write});
        break;
      }
      if (isNeeded && hasFixedSize(*variable))
        break;
    }
  }
  return isNeeded && view.canBeReadAgain;
}

bool StaleReads::onlyGrows(const Access &write) {
  // These give a larger tensor, or else the very numbers that the variable holds already.
  const Node &source = *lookThroughCopies(*write.leaf->inputs.back().value).node;
  llvm::StringRef op = source.op->name;
  bool isConcat = op == ops::ConcatV2 || op == ops::Concat;
  if (!write.isDirect() || (!isConcat && op != ops::Tile && op != ops::Pad))
    return false;
  return llvm::any_of(source.inputs.take_front(isConcat ? source.inputs.size() : 1),
                      [&](const Input &input) {
                        return aliases.of(*input.value).only() == write.resource &&
                               (input.value->isRef() || views[*input.value].canBeReadAgain);
                      });
}

bool StaleReads::hasFixedSize(const Resource &variable) {
  if (auto known = fixedSizes.find(&variable); known != fixedSizes.end())
    return known->second;
  std::optional<std::uint64_t> size;
  bool isFixed = true;
  auto allow = [&](PartialShapeRef shape) {
    std::optional<std::uint64_t> count = numElements(shape);
    isFixed &= count && (!size || size == count);
    size = count;
  };

  llvm::SmallSetVector<const Body *, 1> bodies;
  for (const Node *declaration : variable.declarations)
    bodies.insert(declaration->body);
  bool hasCheckedAssign = false;
  for (const Body *body : bodies) {
    for (const Access &write : writesTo(variable, *body)) {
      if (mayResize(write))
        allow(analyses.get<Shapes>().of(*write.leaf->inputs.back().value));
      else
        hasCheckedAssign |= write.effect == Effect::Assign;
    }
  }
  if (size && hasCheckedAssign)
    allow(HandleData::declaredBy(variable.declaration()).shape);
  return fixedSizes[&variable] = isFixed;
}

} // namespace tftidy
