#include "prover/terms/Side.h"

#include "analyzer/structure/CallGraph.h"
#include "analyzer/structure/Frames.h"
#include "analyzer/structure/Names.h"

namespace tftidy::prover {

const Value *findTensor(llvm::StringRef text, Analyses &analyses) {
  const Node *node = analyses.get<Names>().findFetch(text);
  if (!node || text.starts_with("^"))
    return nullptr;
  unsigned port = 0;
  if (text.drop_front(node->name.size()).starts_with(":") &&
      text.drop_front(node->name.size() + 1).getAsInteger(10, port))
    return nullptr;
  return port < node->outputs.size() ? &node->outputs[port] : nullptr;
}

Side::Side(Analyses &analyses, Terms &terms)
    : analyses(analyses), graph(analyses.graph), terms(terms), symbols(graph), finished(graph),
      anchors(graph), counterparts(graph) {
  auto addFeed = [&](const Value *value) {
    if (value && (value->node->role() != Role::Placeholder || !value->node->controls.empty()))
      fed.insert(value);
  };
  for (const std::string &text : analyses.assumptions.feeds)
    addFeed(findTensor(text, analyses));
  for (const Reference &reference : graph.references)
    if (reference.kind == ReferenceKind::SignatureInput ||
        reference.kind == ReferenceKind::SaverFilename || reference.kind == ReferenceKind::Asset)
      addFeed(reference.value ? reference.value : findTensor(reference.text, analyses));
}

bool hasEffects(const Node &node) {
  return node.isOp() && (node.op->isStateful || !node.op->hasSignature() || node.call ||
                         (node.role() == Role::Compute &&
                          llvm::any_of(node.inputs, std::mem_fn(&Input::wantsRef))));
}

Symbol contentOf(Symbol view, const Node &reader, Terms &terms) {
  return {.term = terms.make(TermKind::Content, view.term),
          .waits = terms.unite({view.waits, terms.make(TermKind::IsSet, view.term)}),
          .handle = view.term,
          .takenAt = &reader};
}

Term branchTo(const Value &output, const Side &side) {
  const Frame *frame = side.analyses.get<Frames>().of(*output.node);
  Term loop = frame && frame->parent ? side.terms.borrowedText(frame->name) : Term::None;
  return side.terms.make(TermKind::Branch,
                         {side.operand(*output.node, 1).term, literal(output.port), loop});
}

Symbol Side::operand(const Node &node, unsigned index) const {
  const Value &value = *node.inputs[index].value;
  return value.isRef() && !takesHandle(node, index) ? contentOf(symbols[value], node, terms)
                                                    : symbols[value];
}

bool Side::takesHandle(const Node &node, unsigned index) const {
  const Input &input = node.inputs[index];
  if (!input.value->isRef())
    return input.value->isResource();
  if (input.wanted.argument)
    return input.wantsRef();
  if (node.kind == NodeKind::Return)
    return !graph.traits.attributesAreComplete && analyses.get<CallGraph>().isCalled(*node.body);
  if (!node.call || node.call->kind == CallKind::Opaque)
    return true;
  for (const Invocation &invocation : node.call->invocations) {
    if (!invocation.body || invocation.body->isDeclaration)
      return true;
    for (auto [argument, given] : llvm::zip(invocation.body->arguments, invocation.argumentInputs))
      if (std::cmp_equal(given, index) && argument->outputs.front().isRef())
        return true;
  }
  return false;
}

Term Side::controlWaitsOf(const Node &node) const {
  return terms.unite(
      llvm::map_to_vector<8>(node.controls, [&](const Node *from) { return finished[*from]; }));
}

Term Side::waitsOf(const Node &node) const {
  llvm::SmallVector<Term, 8> sets;
  for (unsigned index = 0; index < node.inputs.size(); ++index)
    sets.push_back(operand(node, index).waits);
  for (const Node *from : node.controls)
    sets.push_back(finished[*from]);
  return terms.unite(sets);
}

} // namespace tftidy::prover
