#include "prover/terms/VariableTerms.h"

#include "analyzer/state/Resource.h"
#include "analyzer/state/VariableName.h"

namespace tftidy::prover {

bool declaresTemporary(const Node &node) {
  StateKind kind = node.op->semantics.makes;
  return kind == StateKind::TemporaryVariable ||
         (kind == StateKind::ResourceVariable &&
          node.stringAttribute("shared_name") == anonymousSharedName);
}

VariableTerms::VariableTerms(Correspondence &proof) : proof(proof) {
  std::vector<Declaration> before = declarationsIn(proof.original);
  std::vector<Declaration> after = declarationsIn(proof.fixed);
  auto storageOf = std::mem_fn(&Declaration::storage);
  llvm::DenseSet<Term> inOriginal(llvm::from_range, llvm::map_range(before, storageOf));
  llvm::DenseSet<Term> inFixed(llvm::from_range, llvm::map_range(after, storageOf));

  // A ref variable and a resource of one name are two variables, so only a whole one can move.
  for (Declaration &declaration : after) {
    Term asRef = inOtherForm(declaration.storage);
    if (proof.isRefStorage(asRef) && inOriginal.contains(asRef) && !inFixed.contains(asRef) &&
        !inOriginal.contains(declaration.storage))
      declaration.storage = asRef;
  }
  addHandles(before);
  addHandles(after);
}

Term VariableTerms::inOtherForm(Term storage) {
  llvm::ArrayRef<Term> parts = proof.terms.operandsOf(storage);
  return proof.terms.make(TermKind::Tuple,
                          {literal(proof.isRefStorage(storage) ? 0 : 1), parts[1], parts[2]});
}

std::vector<VariableTerms::Declaration> VariableTerms::declarationsIn(const Side &side) {
  Terms &terms = proof.terms;
  std::vector<Declaration> declarations;
  for (const Node *node : side.graph.nodes) {
    bool isRef = node->op->semantics.makes == StateKind::RefVariable;
    if ((!isRef && node->op->semantics.makes != StateKind::ResourceVariable) ||
        node->outputs.size() != 1 || !node->inputs.empty() || declaresTemporary(*node))
      continue;
    llvm::SmallVector<llvm::StringRef, 1> names = {node->stringAttribute("shared_name")};
    if (isRef)
      names = possibleNamesOf(*node, side.analyses);
    if (names.size() != 1)
      continue;
    llvm::StringRef container = node->stringAttribute("container");
    Term storage = terms.make(TermKind::Tuple,
                              {literal(isRef ? 1 : 0),
                               terms.borrowedText(container.empty() ? "localhost" : container),
                               terms.borrowedText(names.front())});
    declarations.push_back({node, storage});
  }
  return declarations;
}

/// Each device has a resource manager of its own. So the device is part of a handle's term where it
/// tells two declarations apart.
void VariableTerms::addHandles(llvm::ArrayRef<Declaration> declarations) {
  llvm::DenseMap<Term, llvm::StringRef> devices;
  llvm::DenseSet<Term> onSeveralDevices;
  for (auto [node, storage] : declarations)
    if (devices.try_emplace(storage, node->device).first->second != node->device)
      onSeveralDevices.insert(storage);

  for (auto [node, storage] : declarations) {
    Term dtype = proof.attributes.of(HandleData::declaredBy(*node).dtype);
    Term device =
        onSeveralDevices.contains(storage) ? proof.terms.borrowedText(node->device) : Term::None;
    handles[node] = proof.terms.make(TermKind::Variable, {storage, dtype, device});
  }
}

} // namespace tftidy::prover
