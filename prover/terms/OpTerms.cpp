#include "prover/terms/OpTerms.h"

namespace tftidy::prover {
namespace {

/// These say where a node runs or where it came from, and not what it computes.
bool isAnnotation(llvm::StringRef name) {
  return llvm::is_contained<llvm::StringRef>({"_class", "_output_shapes", "device", "_mlir_name",
                                              "_mlir_device", "_mlir_assigned_device",
                                              "function_type"},
                                             name);
}

/// The two forms of an op differ in these, so Kernels.cpp compares them.
bool dependsOnForm(llvm::StringRef name) {
  return name == "use_locking" || name == "validate_shape";
}

bool isTypeOrCountOf(llvm::ArrayRef<ArgDef> arguments, mlir::StringAttr name) {
  return llvm::any_of(arguments, [&](const ArgDef &argument) {
    return argument.typeAttribute == name || argument.typeListAttribute == name ||
           argument.countAttribute == name;
  });
}

} // namespace

llvm::StringRef resourceFormOf(const Node &node) {
  llvm::StringRef form = node.op->semantics.resourceForm;
  return form.empty() ? node.op->name : form;
}

Term OpTerms::of(const Node &node, OpTable &ops, const SourceFormat &format) {
  Term &term = known[{node.op, node.attributes}];
  if (term == Term::None)
    term = compute(node, node.isOp() ? ops.lookUp(resourceFormOf(node)) : *node.op, format);
  return term;
}

Term OpTerms::as(llvm::StringRef op, llvm::ArrayRef<mlir::Attribute> values) {
  llvm::SmallVector<Term> parts = {terms.borrowedText("as"), terms.borrowedText(op)};
  for (mlir::Attribute value : values)
    parts.push_back(attributes.of(value));
  return terms.make(TermKind::Tuple, parts);
}

Term OpTerms::ofAttributes(mlir::DictionaryAttr dictionary) {
  llvm::SmallVector<Term> parts;
  for (mlir::NamedAttribute entry : dictionary)
    if (!isAnnotation(entry.getName()))
      parts.append({attributes.of(entry.getName()), attributes.of(entry.getValue())});
  return terms.make(TermKind::Tuple, parts);
}

Term OpTerms::compute(const Node &node, const OpDef &form, const SourceFormat &format) {
  llvm::SmallVector<Term> parts = {terms.borrowedText(form.name)};
  auto add = [&](mlir::StringAttr name, mlir::Attribute value) {
    parts.append({attributes.of(name), attributes.of(value)});
  };
  // The operands settle the types of the inputs. MLIR has those of the outputs on the values.
  auto isImplied = [&](const OpDef &op, mlir::StringAttr name) {
    return isTypeOrCountOf(op.inputs, name) ||
           (!format.attributesAreComplete && isTypeOrCountOf(op.outputs, name)) ||
           (op.origin == OpDef::Origin::Registry && dependsOnForm(name));
  };

  for (const AttrDef &definition : form.attributes) {
    if (isImplied(form, definition.name))
      continue;
    mlir::Attribute value = node.attribute(definition.name);
    add(definition.name, value ? value : definition.defaultValue);
  }
  for (mlir::NamedAttribute entry : node.attributes) {
    const AttrDef *own = node.op->findAttribute(entry.getName());
    bool isDefault = own && own->defaultValue == entry.getValue();
    if (!form.findAttribute(entry.getName()) && !isAnnotation(entry.getName()) && !isDefault &&
        !isImplied(*node.op, entry.getName()))
      add(entry.getName(), entry.getValue());
  }
  return terms.make(TermKind::Tuple, parts);
}

} // namespace tftidy::prover
