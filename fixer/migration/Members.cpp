#include "analyzer/DisplayNames.h"
#include "analyzer/state/BufferProvenance.h"
#include "analyzer/state/Shapes.h"
#include "analyzer/state/VariableName.h"
#include "fixer/migration/EscapedViews.h"
#include "fixer/migration/KernelDifferences.h"
#include "fixer/migration/MigrationRewriter.h"
#include "fixer/migration/Verdicts.h"
#include "fixer/patch/ChangeOp.h"

namespace tftidy {
namespace {

constexpr llvm::StringLiteral recordedShapes = "_output_shapes";

bool isWriter(const Node &node) {
  return node.role() == Role::Compute && !node.inputs.empty() && node.outputs.size() == 1 &&
         node.outputs[0].isRef();
}

bool isVariableRef(const Value &ref, const Aliases &aliases) {
  return llvm::any_of(aliases.of(ref).known, std::mem_fn(&Resource::isRefVariable));
}

} // namespace

const OpDef &MigrationRewriter::counterpartOf(const OpDef &op) {
  const OpDef *&counterpart = counterparts[&op];
  if (!counterpart)
    counterpart = &ops.lookUp(op.semantics.resourceForm);
  return *counterpart;
}

mlir::Type MigrationRewriter::handleType(const Value &ref) {
  if (!isVariableRef(ref, aliases))
    return mlir::UnrankedTensorType::get(resourceDtype);
  mlir::TensorType held = mlir::UnrankedTensorType::get(tf_type::dropRef(ref.dtype));
  return mlir::UnrankedTensorType::get(tf_type::ResourceType::get(held.getContext(), held));
}

void MigrationRewriter::convertMember(const Node &node) {
  assert(!node.op->semantics.resourceForm.empty() && "its group would have been refused");
  NodeEdit &edit = patch.edit(node);
  changeOp(edit, counterpartOf(*node.op));
  for (auto [input, tensor] : llvm::zip(node.inputs, edit.inputs))
    if (input.wantsRef())
      tensor = handleOfRef(*input.value);
  for (auto [output, type] : llvm::zip(node.outputs, edit.outputs)) {
    if (output.isRef()) {
      type = handleType(output);
      edit.attributes.erase(recordedShapes);
    }
  }

  StateKind makes = node.op->semantics.makes;
  if (makes == StateKind::RefVariable || makes == StateKind::TemporaryVariable) {
    convertVariable(node, edit);
  } else if (makes == StateKind::Stack) {
    auto noLimit = mlir::DenseIntElementsAttr::get(
        mlir::RankedTensorType::get({}, patch.builder.getI32Type()), -1);
    NodeEdit &limit = addConstant(node, InsertionPoint::Before, noLimit);
    limit.controls.assign(node.controls.begin(), node.controls.end());
    edit.inputs.push_back(limit.output());
  } else if (makes == StateKind::TensorArray) {
    edit.outputs.push_back(mlir::RankedTensorType::get({}, patch.builder.getF32Type()));
  } else if (isWriter(node)) {
    edit.outputs.clear();
    if (node.is(ops::Assign))
      copyIfShared(node, edit);
    // ScatterUpdate locks by default, so only the others show that the owner asked for it.
    if (losesLock(node) && !node.is(ops::ScatterUpdate))
      notes.push_back(
          formatMessage("{0} no longer holds a lock, so steps that run it at the same time, from "
                        "several threads or workers, may lose updates",
                        node));
    keepValueUnderOldName(node, true);
  } else if (node.role() != Role::Compute) {
    patch.setDtype(edit, "T", resourceDtype);
    if (node.role() == Role::Choice)
      convertSelect(node, edit);
    // What a cond or a loop gives can be fetched; what is inside it cannot.
    const Frame *frame = analyses.get<Frames>().of(node);
    if (node.role() != Role::Switch && frame && !frame->parent &&
        isVariableRef(node.outputs[0], aliases))
      keepValueUnderOldName(node, false);
  }
}

void MigrationRewriter::convertVariable(const Node &node, NodeEdit &edit) {
  const Resource &variable = *analyses.get<Resources>().declaredBy(node);
  usesResourceGather(variable); // Says if it will be slower, whether or not it has gathers.
  HandleData contents = HandleData::declaredBy(node);
  // A stale shape is worse than none: the optimiser would fold it into constants.
  for (const Node *declaration : variable.declarations)
    for (const Access &access : analyses.get<Accesses>().to(variable, *declaration->body))
      if (access.leaf->boolAttribute("validate_shape") == false &&
          analyses.get<Shapes>().of(*access.leaf->inputs.back().value) != contents.shape)
        contents.shape.reset();

  mlir::MLIRContext *context = patch.builder.getContext();
  mlir::TensorType held = mlir::UnrankedTensorType::get(contents.dtype);
  if (contents.shape)
    held = mlir::RankedTensorType::get(*contents.shape, contents.dtype);
  edit.outputs = {mlir::RankedTensorType::get({}, tf_type::ResourceType::get(context, held))};
  if (edit.attributes.get("shape"))
    edit.attributes.set("shape", contents.shape ? tf_type::ShapeAttr::get(context, *contents.shape)
                                                : tf_type::ShapeAttr::unknown(context));

  bool isTemporary = variable.kind == StateKind::TemporaryVariable;
  edit.attributes.set("shared_name", patch.builder.getStringAttr(
                                         isTemporary ? llvm::StringRef(anonymousSharedName)
                                                     : possibleNamesOf(node, analyses).front()));
  if (isTemporary && needsFirstValue(node))
    giveFirstValue(node);
}

/// `Assign` copies its value, but `AssignVariableOp` keeps the buffer. If that is a ref variable's,
/// the resource would change with each write to that variable.
void MigrationRewriter::copyIfShared(const Node &assign, NodeEdit &edit) {
  const Value &value = *assign.inputs[1].value;
  auto staysRef = [&](const Resource &variable) { return !isMigrated(variable.declaration()); };
  if (!analyses.get<EscapedViews>().mayShareBuffer(value, staysRef))
    return;
  llvm::SmallVector<NodeRef> controls(waitsOf(assign));
  llvm::erase(controls, NodeRef(value.node));
  mlir::Type dtype = tf_type::dropRef(assign.inputs[0].value->dtype);
  NodeEdit &copy = addOp(assign, InsertionPoint::Before, ops::DeepCopy, edit.inputs[1],
                         tf_type::dropRef(value.type), dtype);
  copy.controls.assign(controls.begin(), controls.end());
  // For other dtypes, a GPU may have no kernel.
  if (dtype.isF32() && !assign.runsInOrder)
    copy.device = assign.device;
  edit.inputs[1] = copy.output();
}

void MigrationRewriter::giveFirstValue(const Node &temporary) {
  const Value &ref = temporary.outputs[0];
  HandleData contents = HandleData::declaredBy(temporary);
  auto type = mlir::RankedTensorType::get(*contents.shape, contents.dtype);
  NodeEdit &zeros =
      addConstant(temporary, InsertionPoint::After,
                  mlir::cast<mlir::DenseElementsAttr>(patch.builder.getZeroAttr(type)));
  zeros.controls = {&temporary};
  NodeEdit &set = addOp(temporary, InsertionPoint::After, ops::AssignVariableOp,
                        {ref, zeros.output()}, {}, contents.dtype);
  NodeEdit &ready = addOp(temporary, InsertionPoint::After, ops::Identity, OutputRef(ref),
                          handleType(ref), resourceDtype);
  ready.controls = {&set};
  handles[&ref] = ready.output();
}

void MigrationRewriter::convertSelect(const Node &node, NodeEdit &edit) {
  mlir::Type indexDtype = patch.builder.getI32Type();
  auto scalar = mlir::RankedTensorType::get({}, indexDtype);
  mlir::Type handle = edit.outputs[0];
  OutputRef index = edit.inputs.front();
  edit.inputs.erase(edit.inputs.begin());
  NodeRef indexIsReady =
      &addOp(node, InsertionPoint::Before, ops::Identity, index, scalar, indexDtype);
  for (auto [number, input] : llvm::enumerate(edit.inputs)) {
    NodeEdit &wanted =
        addConstant(node, InsertionPoint::Before,
                    mlir::DenseIntElementsAttr::get(scalar, static_cast<std::int32_t>(number)));
    wanted.controls = {indexIsReady};
    NodeEdit &isPicked = addOp(node, InsertionPoint::Before, ops::Equal, {index, wanted.output()},
                               patch.builder.getI1Type(), indexDtype);
    input = addOp(node, InsertionPoint::Before, ops::Switch, {input, isPicked.output()},
                  {handle, handle}, resourceDtype)
                .output(1);
  }
  edit.outputs.push_back(scalar);
}

void MigrationRewriter::keepValueUnderOldName(const Node &node, bool isWriter) {
  if (!node.hasName)
    return;
  const Value &ref = node.outputs[0];
  NodeEdit &read = patch.addHeir(node, isWriter ? "write" : "handle", ops::ReadVariableOp);
  addRead(read, isWriter ? patch.edit(node).inputs[0] : OutputRef(ref), ref);
  if (isWriter)
    read.controls = {&node};
  if (auto shapes = node.attributes.getAs<mlir::ArrayAttr>(recordedShapes);
      shapes && !shapes.empty())
    read.attributes.set(recordedShapes, patch.builder.getArrayAttr(shapes[0]));
  plainReads[&ref] = read.output();
}

OutputRef MigrationRewriter::handleOfRef(const Value &ref) {
  const Node &node = *ref.node;
  if (auto known = handles.find(&ref); known != handles.end())
    return known->second;
  if (!isWriter(node))
    return ref;
  NodeEdit &written = patch.add(node, InsertionPoint::After, "handle", ops::Identity);
  written.inputs = {patch.edit(node).inputs[0]};
  written.controls = {&node};
  written.outputs = {handleType(ref)};
  patch.setDtype(written, "T", resourceDtype);
  return handles[&ref] = written.output();
}

OutputRef MigrationRewriter::valueOfRef(const Value &ref) {
  if (auto known = plainReads.find(&ref); known != plainReads.end())
    return known->second;
  for (const Use &use : ref.uses)
    if (const NodeEdit *edit = patch.editOf(*use.node); edit && edit->op == ops::ReadVariableOp &&
                                                        use.node->controls.empty() &&
                                                        use.node->name.ends_with("/read"))
      return plainReads[&ref] = use.node->outputs[0];
  OutputRef handle = handleOfRef(ref);
  return plainReads[&ref] =
             addRead(patch.add(*ref.node, InsertionPoint::After, "read", ops::ReadVariableOp),
                     handle, ref)
                 .output();
}

void MigrationRewriter::redirectReferences() {
  for (const Reference &reference : analyses.graph.references) {
    const Node &node = *reference.node;
    if (!isMigrated(node) || node.outputs.empty() || !isVariableRef(node.outputs[0], aliases))
      continue;
    const Value &ref = reference.value ? *reference.value : node.outputs[0];
    bool hasHeir = patch.nameOf(&node) != node.name;
    bool wantsValue = reference.value && reference.kind != ReferenceKind::CollectionField &&
                      reference.kind != ReferenceKind::SignatureInput;
    // A context lists the Merge or Exit itself, and not what is read from it.
    bool wantsControlFlow = reference.kind == ReferenceKind::CollectionField &&
                            reference.owner.ends_with("_context") && !isWriter(node);
    if (ref.isRef() && ((hasHeir && !wantsControlFlow) || wantsValue))
      patch.redirect(reference, valueOfRef(ref));
  }
}

std::vector<Renaming> MigrationRewriter::renameOutputs(llvm::ArrayRef<const Node *> nodes) {
  std::vector<Renaming> renamings;
  for (const Node *node : prefetched(nodes))
    if (isMigrated(*node) && node->body->kind == BodyKind::Graph && node->hasName)
      listRenamings(*node, renamings);
  return renamings;
}

/// Lists each output that could be fetched, and whose name no longer gives its value.
void MigrationRewriter::listRenamings(const Node &node, std::vector<Renaming> &renamings) {
  const Frame *frame = analyses.get<Frames>().of(node);
  if ((frame && frame->parent) || node.outputs.empty() || !isVariableRef(node.outputs[0], aliases))
    return;
  auto nameOf = [&](OutputRef tensor) {
    return (*patch.nameOf(tensor.node) + ":" + llvm::Twine(tensor.port)).str();
  };
  bool hasHeir = patch.nameOf(&node) != node.name;
  for (const Value &output : llvm::drop_begin(node.outputs, hasHeir ? 1 : 0))
    renamings.push_back({(node.name + ":" + llvm::Twine(output.port)).str(),
                         nameOf(output.isRef() ? valueOfRef(output) : OutputRef(output))});
}

} // namespace tftidy
