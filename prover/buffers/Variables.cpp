#include "prover/buffers/Variables.h"

#include "analyzer/state/Resource.h"
#include "analyzer/state/Shapes.h"

namespace tftidy::prover {

static bool passesRefsOn(const Node &node) { return node.isOp() && node.role() != Role::Compute; }

bool isUncheckedAssign(const Node &node) {
  return node.op->semantics.effects[0] == Effect::Assign && node.inputs.size() == 2 &&
         node.boolAttribute("validate_shape") == false;
}

Variables::Variables(Correspondence &proof)
    : proof(proof), variables(1), callers(proof.original.graph) {
  addDeclarations();
  for (const Body &body : proof.original.graph.bodies)
    for (const Node *node : proof.original.analyses.get<Topology>().order(body))
      if (proof.original.counterparts[*node])
        addAccesses(*node);
  for (Variable &variable : variables) {
    summarise(variable);
    addWritesOfCalls(variable);
  }
}

void Variables::addDeclarations() {
  const Terms &terms = proof.terms;
  auto keyOf = [&](const Node &node, const Side &side) {
    StateKind kind = node.op->semantics.makes;
    if (kind == StateKind::None || node.outputs.empty())
      return Term::None;
    Term handle = side.symbols[node.outputs[0]].term;
    if (terms.kindOf(handle) == TermKind::Fed)
      handle = terms.operandsOf(handle)[1];
    if (terms.kindOf(handle) == TermKind::Variable)
      return proof.isRefInOriginal(handle) ? proof.storageOf(handle) : Term::None;
    return kind == StateKind::TemporaryVariable || kind == StateKind::ResourceVariable ? handle
                                                                                       : Term::None;
  };

  for (const Node *node : proof.original.graph.nodes) {
    if (Term key = keyOf(*node, proof.original); key != Term::None && node->outputs[0].isRef()) {
      Variable *&variable = declared[key];
      variable = variable ? variable : &variables.emplace_back();
      variable->declarations.push_back(node);
    }
    if (node->call)
      for (const Invocation &invocation : node->call->invocations)
        if (invocation.body)
          callers[*invocation.body].push_back(node);
  }
  for (const Node *node : proof.fixed.graph.nodes)
    if (node->op->semantics.makes == StateKind::ResourceVariable)
      if (Variable *variable = declared.lookup(keyOf(*node, proof.fixed)))
        variable->isMigrated = true;
}

llvm::ArrayRef<Variable *> Variables::namedBy(Term handle) {
  if (auto known = named.find(handle); known != named.end())
    return known->second;
  const Terms &terms = proof.terms;
  llvm::SmallSetVector<Variable *, 2> found;
  llvm::SmallSetVector<Term, 4> handles;
  handles.insert(handle);
  for (std::size_t next = 0; next < handles.size() && proof.budget.spend(); ++next) {
    Term term = handles[next];
    TermKind kind = terms.kindOf(term);
    const Node *maker = kind == TermKind::Output ? terms.valueOf(term).node : nullptr;
    if (auto known = named.find(term); known != named.end()) {
      found.insert_range(known->second);
      proof.budget.spend(known->second.size());
    } else if (Variable *variable =
                   declared.lookup(kind == TermKind::Variable ? proof.storageOf(term) : term)) {
      found.insert(variable);
    } else if (kind == TermKind::Fed) {
      handles.insert(terms.operandsOf(term)[1]);
    } else if (maker && passesRefsOn(*maker)) {
      for (const Input &input : maker->inputs)
        if (input.value->isRef())
          handles.insert(proof.original.symbols[*input.value].term);
    } else if (!maker || maker->op->semantics.makes == StateKind::None ||
               maker->op->semantics.makes == StateKind::RefVariable) {
      found.insert(&variables.front());
    }
  }
  return named[handle] = found.getArrayRef().copy(storage);
}

void Variables::addAccesses(const Node &anchor) {
  if (passesRefsOn(anchor))
    return;
  bool isFirst = true;
  for (auto [index, input] : llvm::enumerate(anchor.inputs)) {
    if (!input.value->isRef() || !proof.original.takesHandle(anchor, index))
      continue;
    Effect effect = anchor.op->semantics.effects[std::exchange(isFirst, false) ? 0 : 1];
    for (Variable *variable : namedBy(proof.original.symbols[*input.value].term)) {
      if (isWrite(effect) || effect == Effect::Unknown)
        variable->writes.push_back(
            {&anchor, &anchor, effect == Effect::Unknown || isUncheckedAssign(anchor)});
      else
        variable->probes.push_back(&anchor);
    }
  }
}

void Variables::summarise(Variable &variable) {
  std::optional<PartialShapeRef> common;
  auto allow = [&](PartialShapeRef shape) {
    variable.keepsShape &= isFullyDefined(shape) && shape == common.value_or(shape);
    variable.keepsSize &=
        numElements(shape) && numElements(shape) == numElements(common.value_or(shape));
    common = shape;
  };
  bool hasCheckedAssign = false;
  for (const Write &write : variable.writes) {
    variable.isOnlySetUp &= !variable.isUnknown() && setsUp(*write.leaf, variable);
    if (isUncheckedAssign(*write.leaf) && !variable.isUnknown())
      allow(proof.original.analyses.get<Shapes>().of(*write.leaf->inputs[1].value));
    else if (write.mayReshape)
      allow(std::nullopt);
    else
      hasCheckedAssign |= write.leaf->op->semantics.effects[0] == Effect::Assign;
  }
  if (common && hasCheckedAssign && !variable.isUnknown())
    for (const Node *declaration : variable.declarations)
      allow(HandleData::declaredBy(*declaration).shape);
  for (Write &write : variable.writes)
    write.mayReshape &= !variable.keepsShape;
}

bool Variables::setsUp(const Node &write, const Variable &variable) const {
  if (write.op->semantics.effects[0] != Effect::Assign || write.inputs.size() != 2)
    return false;
  const Value *source = proof.original.symbols[*write.inputs[1].value].source;
  llvm::StringRef name = write.name;
  return variable.writes.size() == 1 || (source && source->node->has(Trait::Restores)) ||
         (name.consume_front(variable.declarations.front()->name) && name == "/Assign");
}

void Variables::addWritesOfCalls(Variable &variable) {
  llvm::DenseSet<std::pair<const Node *, unsigned>> seen;
  for (std::size_t next = 0; next < variable.writes.size() && !variable.isTemporary(); ++next) {
    Write write = variable.writes[next];
    for (const Node *call : callers[*write.node->body])
      if (proof.budget.spend() && proof.original.counterparts[*call] &&
          seen.insert({call, write.mayReshape}).second)
        variable.writes.push_back({call, write.leaf, write.mayReshape});
  }
}

} // namespace tftidy::prover
