#include "prover/order/Dependencies.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/order/Steps.h"
#include "prover/terms/Describe.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::prover {

Outcome Dependencies::compareAnchors() {
  return proof.forEachPair([&](const Node &before, const Node &after) -> Outcome {
    std::string fault;
    if (before.role() == Role::Merge || before.role() == Role::ControlTrigger)
      fault = compareMerges(before, after);
    else
      fault =
          compare({proof.original.waitsOf(before), &before}, {proof.fixed.waitsOf(after), &after});
    if (fault.empty())
      return std::nullopt;
    return Gap{&before, displayName(before), "it " + fault,
               prover::describe(before, proof.original), prover::describe(after, proof.fixed)};
  });
}

/// Such a node needs none of its inputs in particular, so each is compared by itself.
std::string Dependencies::compareMerges(const Node &before, const Node &after) {
  for (unsigned index = 0; index < before.inputs.size(); ++index) {
    Term one = proof.original.operand(before, index).waits;
    Term other = proof.fixed.operand(after, index).waits;
    if (one == other)
      continue;
    auto waiter = [&](Term waits, const Value &value, const Side &side) {
      return side.fed.contains(&value)
                 ? Waiter{waits, {}}
                 : Waiter{waits, value.node, proof.orderIn(side).guardOf(value)};
    };
    std::string fault = compare(waiter(one, *before.inputs[index].value, proof.original),
                                waiter(other, *after.inputs[index].value, proof.fixed));
    if (!fault.empty())
      return fault;
  }
  return compare({proof.original.controlWaitsOf(before), before.controls},
                 {proof.fixed.controlWaitsOf(after), after.controls});
}

std::string Dependencies::compare(const Waiter &before, const Waiter &after) {
  if (before.waits == after.waits)
    return "";
  inFix = &after;
  readers.reset();
  if (Term lost = firstMissing(before.waits, after, proof.fixed); lost != Term::None)
    return "no longer waits for " + describe(lost);
  if (Term added = firstMissing(after.waits, before, proof.original); added != Term::None)
    return "now waits for " + describe(added);
  return "";
}

Term Dependencies::firstMissing(Term waits, const Waiter &other, const Side &side) {
  const Terms &terms = proof.terms;
  // A large set is opened only if the other side lacks it as a whole.
  llvm::SmallDenseSet<Term, 16> known(llvm::from_range, terms.membersOf(other.waits));
  known.insert(other.waits);
  llvm::SmallVector<Term> unopened(terms.membersOf(other.waits));
  llvm::SmallVector<Term> pending = {waits};
  while (!pending.empty() && proof.budget.spend()) {
    Term event = pending.pop_back_val();
    if (event == Term::None || !known.insert(event).second)
      continue;
    if (terms.kindOf(event) == TermKind::Set) {
      llvm::append_range(pending, terms.operandsOf(event));
      continue;
    }
    if (isImplied(event, other, side))
      continue;

    known.erase(event);
    while (!unopened.empty() && !known.contains(event) && proof.budget.spend())
      if (Term set = unopened.pop_back_val(); terms.kindOf(set) == TermKind::Set)
        for (Term member : terms.operandsOf(set))
          if (known.insert(member).second)
            unopened.push_back(member);
    if (!known.contains(event))
      return event;
  }
  return Term::None;
}

bool Dependencies::isImplied(Term event, const Waiter &waiter, const Side &side) {
  const Terms &terms = proof.terms;
  bool isOriginal = &side == &proof.original;
  switch (terms.kindOf(event)) {
  case TermKind::IsSet: // The fix may well fail less often.
    return !isOriginal || isAlreadySet(terms.operandsOf(event)[0], waiter);
  case TermKind::Branch:
    return llvm::is_contained(terms.membersOf(waiter.guard), event) ||
           llvm::any_of(waiter.nodes, [&](const Node *node) {
             Term guard = proof.orderIn(side).guardOf(*node);
             return llvm::is_contained(terms.membersOf(guard), event);
           });
  case TermKind::Finished: {
    const Node *anchor = &terms.nodeOf(event);
    anchor = isOriginal ? anchor : proof.original.counterparts[*anchor];
    auto needsIt = [&](const Node *node) { return proof.orderIn(side).needs(*node, *anchor); };
    return anchor && (llvm::any_of(waiter.nodes, needsIt) ||
                      (isOriginal && isHarmlessAddition(event, waiter)));
  }
  default:
    return false;
  }
}

/// More order only takes outcomes away, if the node that is waited for runs anyway and is alive.
bool Dependencies::isHarmlessAddition(Term event, const Waiter &before) {
  const Side &side = proof.original;
  const Node &anchor = proof.terms.nodeOf(event);
  if (!mayBeDead) {
    mayBeDead.emplace(side.graph);
    for (const Body &body : side.graph.bodies)
      for (const Node *node : side.analyses.get<Topology>().order(body))
        node->forEachPredecessor([&](const Node &from) {
          if ((*mayBeDead)[from] || from.op->semantics.isDataflowControl())
            (*mayBeDead)[*node] = true;
        });
  }
  auto cutsAnEdge = [](const Value *fed) { return fed->node->role() != Role::Constant; };
  return before.nodes.size() == 1 && side.isAnchor(*before.nodes[0]) && !(*mayBeDead)[anchor] &&
         llvm::none_of(side.fed, cutsAnEdge) &&
         side.analyses.get<Steps>().alwaysRunsWith(*before.nodes[0], anchor) &&
         llvm::all_of(side.graph.references, [&](const Reference &reference) {
           MustOrder &order = proof.orderIn(side);
           return order.needs(*reference.node, anchor) ||
                  !order.mayLeadTo(*before.nodes[0], *reference.node);
         });
}

bool Dependencies::isAlreadySet(Term handle, const Waiter &before) {
  const Side &side = proof.original;
  if (!users) {
    users.emplace();
    for (const Node *node : side.graph.nodes)
      for (auto [index, input] : llvm::enumerate(node->inputs))
        if (input.value->isRef() &&
            (!side.takesHandle(*node, index) ||
             (node->role() == Role::Compute && node->op->semantics.effects[0] != Effect::Probe)))
          (*users)[side.symbols[*input.value].term].push_back(node);
  }
  MustOrder &order = proof.orderIn(side);
  llvm::ArrayRef<const Node *> candidates = (*users)[handle];
  return llvm::any_of(candidates, [&](const Node *user) {
    if (llvm::none_of(before.nodes, [&](const Node *node) { return order.needs(*node, *user); }))
      return false;
    const Node *counterpart = side.counterparts[*user];
    if (counterpart && llvm::all_of(readersOf(handle), [&](const Node *reader) {
          return proof.orderIn(proof.fixed).needs(*reader, *counterpart);
        }))
      return true;
    // Otherwise it must have been set before the step, which a read after an assignment does not
    // show.
    return llvm::none_of(candidates, [&](const Node *other) {
      return !proof.budget.spend() || (other->op->semantics.effects[0] == Effect::Assign &&
                                       other->body == user->body && order.needs(*user, *other));
    });
  });
}

llvm::ArrayRef<const Node *> Dependencies::readersOf(Term handle) {
  if (readers)
    return (*readers)[handle];
  readers.emplace();
  const Side &side = proof.fixed;
  llvm::SmallSetVector<const Node *, 16> region(llvm::from_range, inFix->nodes);
  for (std::size_t next = 0; next < region.size() && proof.budget.spend(); ++next) {
    const Node &node = *region[next];
    auto note = [&](const Symbol &symbol) {
      if (symbol.isContent() && symbol.takenAt == &node)
        (*readers)[symbol.handle].push_back(&node);
    };
    for (unsigned index = 0; index < node.inputs.size(); ++index)
      note(side.operand(node, index));
    for (const Value &output : node.outputs)
      note(side.symbols[output]);
    node.forEachPredecessor([&](const Node &from) {
      if (!side.isAnchor(from))
        region.insert(&from);
    });
  }
  return (*readers)[handle];
}

std::string Dependencies::describe(Term event) const {
  const Terms &terms = proof.terms;
  switch (terms.kindOf(event)) {
  case TermKind::Finished:
    return displayName(terms.nodeOf(event));
  case TermKind::Unmatched:
    return displayName(
               *proof.fixed.graph.nodes[static_cast<std::uint32_t>(terms.operandsOf(event)[0])]) +
           ", which matches nothing in the original";
  case TermKind::Branch: {
    Term predicate = terms.operandsOf(event)[0];
    return terms.kindOf(predicate) == TermKind::Output
               ? formatMessage("a branch on {0}", terms.valueOf(predicate))
               : "a branch";
  }
  case TermKind::IsSet:
    return "a read of a variable that need not have been set";
  default:
    return "a tensor that may be fed";
  }
}

} // namespace tftidy::prover
