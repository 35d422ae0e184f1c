#include "prover/terms/AttributeTerms.h"

#include "dialects/tfpb/Tfpb.h"

#include "llvm/Support/ScopedPrinter.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace tftidy::prover {

Term AttributeTerms::of(mlir::Type type) {
  if (!type)
    return Term::None;
  Term &term = known[type.getAsOpaquePointer()];
  if (term == Term::None)
    term = terms.text(llvm::to_string(type));
  return term;
}

Term AttributeTerms::of(mlir::Attribute attribute) {
  if (!attribute)
    return Term::None;
  if (Term term = known.lookup(attribute.getAsOpaquePointer()); term != Term::None)
    return term;
  Term term = compute(attribute);
  known[attribute.getAsOpaquePointer()] = term;
  return term;
}

Term AttributeTerms::tuple(llvm::StringRef tag, llvm::ArrayRef<Term> parts) {
  llvm::SmallVector<Term> operands = {terms.borrowedText(tag)};
  llvm::append_range(operands, parts);
  return terms.make(TermKind::Tuple, operands);
}

/// Whatever may be or hold a large tensor is taken apart, and the rest is printed.
Term AttributeTerms::compute(mlir::Attribute attribute) {
  if (auto string = mlir::dyn_cast<mlir::StringAttr>(attribute))
    return tuple("string", terms.borrowedText(string));
  if (auto tensor = mlir::dyn_cast<tfpb::TensorAttr>(attribute))
    return tuple("proto", terms.borrowedText(tensor.getEncoded()));
  if (auto dense = mlir::dyn_cast<mlir::DenseIntOrFPElementsAttr>(attribute))
    return tuple("dense", {of(dense.getType()), bytes(dense.getRawData())});
  if (auto resource = mlir::dyn_cast<mlir::DenseResourceElementsAttr>(attribute);
      resource && resource.getRawHandle().getBlob())
    return tuple("blob", {of(resource.getType()), bytes(resource.getData())});
  if (auto function = mlir::dyn_cast<tf_type::FuncAttr>(attribute))
    return tuple("function", {of(function.getName()), of(function.getAttrs())});

  llvm::SmallVector<Term> parts;
  if (auto array = mlir::dyn_cast<mlir::ArrayAttr>(attribute)) {
    for (mlir::Attribute element : array)
      parts.push_back(of(element));
    return tuple("array", parts);
  }
  if (auto dictionary = mlir::dyn_cast<mlir::DictionaryAttr>(attribute)) {
    for (mlir::NamedAttribute entry : dictionary)
      parts.append({of(entry.getName()), of(entry.getValue())});
    return tuple("dictionary", parts);
  }
  return terms.text(llvm::to_string(attribute));
}

} // namespace tftidy::prover
