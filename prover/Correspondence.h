#pragma once

#include "analyzer/order/WorkBudget.h"
#include "prover/order/MustOrder.h"
#include "prover/terms/OpTerms.h"
#include "prover/terms/Side.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy::prover {

/// The two graphs of one proof, and what relates them.
struct Correspondence {
  Correspondence(Analyses &originalAnalyses, Analyses &fixedAnalyses)
      : terms(originalAnalyses.graph), attributes(terms), opTerms(terms, attributes),
        original(originalAnalyses, terms), fixed(fixedAnalyses, terms),
        budget(fixedAnalyses.get<WorkBudget>()), bodies(originalAnalyses.graph) {}

  /// True if the handle is a ref in the original. The fix may have a resource in its place.
  bool isRefInOriginal(Term handle) const {
    if (terms.kindOf(handle) == TermKind::Output)
      return terms.valueOf(handle).isRef();
    return terms.kindOf(handle) == TermKind::Variable && isRefStorage(storageOf(handle));
  }
  /// Form, container and name. Declarations with the same storage may be one variable.
  Term storageOf(Term variable) const { return terms.operandsOf(variable)[0]; }
  bool isRefStorage(Term storage) const { return terms.operandsOf(storage)[0] == literal(1); }

  /// Calls `visit` with each anchor of the original that has a counterpart, and with that, until it
  /// gives a true value.
  template <typename Visitor>
  auto forEachPair(Visitor visit) const {
    using Result = std::invoke_result_t<Visitor, const Node &, const Node &>;
    for (const Node *node : original.graph.nodes)
      if (const Node *counterpart = original.counterparts[*node])
        if (Result result = visit(*node, *counterpart))
          return result;
    return Result();
  }

  /// Built on first use, which must be after the graphs have been evaluated.
  MustOrder &orderIn(const Side &side) {
    std::optional<MustOrder> &order = orders[&side == &fixed ? 1 : 0];
    return order ? *order : order.emplace(side);
  }

  Terms terms;
  AttributeTerms attributes;
  OpTerms opTerms;
  Side original;
  Side fixed;
  /// Once that of either graph is spent, nothing is proved.
  WorkBudget &budget;

  /// For each body of the original, that of the fix.
  BodyMap<const Body *> bodies;
  /// The assumptions that only some proofs need.
  llvm::SmallSetVector<llvm::StringRef, 4> assumptions;

private:
  std::array<std::optional<MustOrder>, 2> orders;
};

} // namespace tftidy::prover
