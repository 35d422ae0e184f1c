#include "analyzer/DisplayNames.h"
#include "analyzer/placement/Colocation.h"
#include "fixer/migration/MigrationRewriter.h"
#include "fixer/migration/Verdicts.h"
#include "fixer/patch/ChangeOp.h"

namespace tftidy {
namespace {

/// With more than this, the reads of one user wait for one NoOp, so that edges stay linear.
constexpr std::size_t mostDirectWaits = 4;

/// True if nothing that matters can come before the value: a constant, a variable, or its `read`.
bool isAlwaysReady(const Value &value) {
  const Node *node = value.node;
  if (node->role() == Role::Identity && node->inputs.size() == 1 && node->controls.empty() &&
      node->inputs[0].value->isRef())
    node = node->inputs[0].value->node;
  bool isSource = node->kind == NodeKind::Argument || node->role() == Role::Constant ||
                  node->role() == Role::Placeholder || node->op->semantics.makes != StateKind::None;
  return isSource && node->inputs.empty() && node->controls.empty();
}

/// The input by which a view has come to the node that gives it.
const Value &sourceOf(const Value &view) {
  assert(!view.isRef() && !view.node->inputs.empty() && "a view is derived from an input");
  const Node &node = *view.node;
  return *node.inputs[BufferForwarding::dataInput(node).value_or(
                          node.role() == Role::Identity ? view.port : 0)]
              .value;
}

/// True if a user of `view` waits for more than it would by taking the handle, which goes through
/// the same Switch and Enter nodes.
bool waitsOnTheWay(const Value &view) {
  constexpr unsigned longestWay = 32;
  const Value *value = &view;
  for (unsigned step = 0; step < longestWay && !value->isRef(); ++step, value = &sourceOf(*value)) {
    const Node &node = *value->node;
    if (node.role() != Role::Switch && node.role() != Role::Enter &&
        (!node.controls.empty() || node.inputs.size() > 1 || node.op->isStateful))
      return true;
  }
  return !value->isRef();
}

/// True if `earlier` has run by the time `user` does, whatever edges they have.
bool followsInBlock(const Node &user, const Node &earlier) {
  return user.runsInOrder && earlier.source->getBlock() == user.source->getBlock();
}

} // namespace

void MigrationRewriter::convertUses(const Node &user) {
  waits.reset();
  for (auto [index, input] : llvm::enumerate(user.inputs)) {
    const Value &value = *input.value;
    if (input.wantsRef() ||
        !(value.isRef() ? isMigrated(*value.node) : isMigrated(aliases.of(value))))
      continue;
    if (index == 0 && readInPlace(user))
      continue;
    if (value.isRef() || staleReads.isStale(user, index))
      readBefore(user, index);
  }
}

/// True if `user` can be given the handle in place of its first input.
bool MigrationRewriter::canTakeHandle(const Node &user) {
  const Value &value = *user.inputs[0].value;
  const StaleReads::RefView &view = staleReads.viewOf(value);
  const Resource *variable = aliases.of(value).only();
  if (!canEdit(user) || (!value.isRef() && (!variable || !view.canBeReadAgain || view.isReshaped ||
                                            !staleReads.hasFixedSize(*variable) ||
                                            analyses.get<MigrationVerdicts>().isFed(
                                                *groups.of(variable->declaration())))))
    return false;
  // Taking the handle ties the op to the variable, and with it whatever `_class` ties the op to.
  const auto &colocation = analyses.get<Colocation>();
  return !variable || &colocation.leaderOf(user) == &colocation.leaderOf(variable->declaration()) ||
         !colocation.requestOf(user) || colocation.requestOf(user)->mainAsker() == &user;
}

bool MigrationRewriter::readsOnlyHandle(const Node &user) {
  return canTakeHandle(user) && !waitsOnTheWay(*user.inputs[0].value);
}

/// Makes `user` itself the op that reads, where there is one that does the same.
bool MigrationRewriter::readInPlace(const Node &user) {
  const Value &value = *user.inputs[0].value;
  auto wantsResourceGather = [&](const Resource *variable) {
    return usesResourceGather(*variable);
  };
  llvm::StringRef op;
  if (user.is(ops::Identity) && value.isRef())
    op = ops::ReadVariableOp;
  else if (gathersRows(user) && llvm::all_of(aliases.of(value).known, wantsResourceGather))
    op = ops::ResourceGather;
  else if (user.is(ops::Shape))
    op = ops::VariableShape;
  if (op.empty() || !canTakeHandle(user))
    return false;

  OutputRef handle = handleOf(value);
  NodeEdit &edit = patch.edit(user);
  changeOp(edit, ops.lookUp(op));
  edit.inputs[0] = handle;
  edit.inputs.truncate(op == ops::ResourceGather ? 2 : 1);
  // Grappler does not look through a Snapshot, which costs next to nothing.
  if (op == ops::ResourceGather && isSparseLookup(user)) {
    const Value &indices = *user.inputs[1].value;
    edit.inputs[1] = addOp(user, InsertionPoint::Before, ops::Snapshot, OutputRef(indices),
                           indices.type, indices.dtype)
                         .output();
  }
  // What the dropped inputs waited for must still come first.
  for (const Input &input : llvm::drop_begin(user.inputs, edit.inputs.size()))
    if (!isAlwaysReady(*input.value))
      edit.controls.emplace_back(input.value->node);

  if (waitsOnTheWay(value) && !followsInBlock(user, *value.node))
    edit.controls.push_back(gateOn(user, value));
  return true;
}

void MigrationRewriter::readBefore(const Node &user, unsigned index) {
  const Value &value = *user.inputs[index].value;
  llvm::SmallVector<NodeRef> controls(waitsOf(user));
  if (value.isRef()) {
    llvm::erase(controls, NodeRef(value.node));
    if (auto plain = plainReads.find(&value);
        plain != plainReads.end() && controls.empty() && !user.runsInOrder) {
      patch.edit(user).inputs[index] = plain->second;
      return;
    }
  } else if ((user.runsInOrder || user.role() == Role::Merge) && waitsOnTheWay(value) &&
             !followsInBlock(user, *value.node)) {
    controls.push_back(gateOn(user, value));
  }

  noteBypassedPlaceholder(user, value);
  OutputRef handle = handleOf(value);
  NodeEdit &read =
      addRead(patch.add(user, InsertionPoint::Before, ops::ReadVariableOp, ops::ReadVariableOp),
              handle, value);
  read.controls.assign(controls.begin(), controls.end());
  OutputRef result = read.output();
  if (!value.isRef() && (staleReads.viewOf(value).isReshaped || mayChangeShape(value))) {
    read.outputs = {mlir::UnrankedTensorType::get(value.dtype)};
    mlir::Type sizes =
        mlir::RankedTensorType::get({mlir::ShapedType::kDynamic}, patch.builder.getI32Type());
    OutputRef shape =
        addOp(user, InsertionPoint::Before, ops::Shape, OutputRef(value), sizes, value.dtype)
            .output();
    result =
        addOp(user, InsertionPoint::Before, ops::Reshape, {result, shape}, value.type, value.dtype)
            .output();
  }
  patch.edit(user).inputs[index] = result;
}

/// A fed PlaceholderWithDefault is no view, but nothing in a graph can tell whether it was fed.
void MigrationRewriter::noteBypassedPlaceholder(const Node &user, const Value &view) {
  for (const Value *value = &view; !value->isRef() && traced.insert(value).second;
       value = &sourceOf(*value))
    if (value->node->is(ops::PlaceholderWithDefault))
      notes.push_back(
          formatMessage("feeding {0} no longer reaches {1}, which comes after a write to its "
                        "default; if you feed it, say so with --feed",
                        *value->node, user));
}

/// An unchecked assignment of as many elements is made in place, but changes the variable's shape.
bool MigrationRewriter::mayChangeShape(const Value &view) {
  return llvm::any_of(aliases.of(view).known, [&](const Resource *variable) {
    auto [entry, isNew] = changesShape.try_emplace({variable, view.node->body});
    if (isNew)
      entry->second = staleReads.hasFixedSize(*variable) &&
                      llvm::any_of(analyses.get<Accesses>().to(*variable, *view.node->body),
                                   [](const Access &access) {
                                     return access.leaf->boolAttribute("validate_shape") == false;
                                   });
    return entry->second;
  });
}

/// A ref is read when its user starts, which is after all the user's other inputs.
llvm::ArrayRef<NodeRef> MigrationRewriter::waitsOf(const Node &user) {
  if (waits)
    return *waits;
  waits.emplace();
  if (user.runsInOrder)
    return {};
  llvm::append_range(*waits, user.controls);
  // A Merge does not wait for its other inputs, which may be dead.
  if (user.role() != Role::Merge) {
    llvm::SmallPtrSet<const Value *, 4> seen;
    // The one view that is read again need not be waited for, if its handle waits for as much.
    llvm::SmallPtrSet<const Value *, 4> read;
    for (auto [index, input] : llvm::enumerate(user.inputs))
      if (staleReads.isStale(user, index) || (input.value->isRef() && !input.wantsRef()))
        read.insert(input.value);
    if (read.size() == 1 && !(*read.begin())->isRef() && !waitsOnTheWay(**read.begin()))
      seen = read;
    for (const Input &input : user.inputs)
      if (!isAlwaysReady(*input.value) && seen.insert(input.value).second)
        waits->push_back(gateOn(user, *input.value));
  }
  if (waits->size() > mostDirectWaits && user.inputs.size() > mostDirectWaits) {
    NodeEdit &ready = patch.add(user, InsertionPoint::Before, "ready", ops::NoOp);
    ready.controls.assign(waits->begin(), waits->end());
    *waits = {&ready};
  }
  return *waits;
}

/// A control edge would run the value's node even if the value is fed, and is alive even if the
/// value is the dead output of a Switch. An Identity of the value has neither fault.
NodeRef MigrationRewriter::gateOn(const Node &user, const Value &value) {
  if (value.isRef() || !value.dtype)
    return value.node;
  NodeEdit &gate =
      addOp(user, InsertionPoint::Before, ops::Identity, OutputRef(value), value.type, value.dtype);
  gate.device = user.runsInOrder ? "" : user.device;
  return &gate;
}

OutputRef MigrationRewriter::handleOf(const Value &value) {
  std::vector<const Value *> way;
  const Value *source = &value;
  for (; !source->isRef() && !handles.contains(source); source = &sourceOf(*source))
    way.push_back(source);
  OutputRef handle = source->isRef() ? handleOfRef(*source) : handles[source];

  for (const Value *view : llvm::reverse(way)) {
    const Node &node = *view->node;
    if (node.role() == Role::Switch || node.role() == Role::Enter) {
      NodeEdit &twin = patch.add(node, InsertionPoint::After, "handle", node.op->name);
      twin.attributes = node.attributes;
      twin.attributes.erase("_class");
      twin.attributes.erase("_output_shapes");
      twin.attributes.erase("device");
      patch.setDtype(twin, "T", resourceDtype);
      twin.inputs = {handle};
      if (node.role() == Role::Switch)
        twin.inputs.push_back(patch.editOf(node) ? patch.editOf(node)->inputs[1]
                                                 : *node.inputs[1].value);
      twin.controls.assign(node.controls.begin(), node.controls.end());
      twin.outputs.assign(node.outputs.size(), handleType(*view));
      for (const Value &output : node.outputs)
        handles[&output] = twin.output(output.port);
    } else {
      handles[view] = handle;
    }
    handle = handles[view];
  }
  return handle;
}

} // namespace tftidy
