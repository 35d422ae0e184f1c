#include "prover/order/Guards.h"

namespace tftidy::prover {
namespace {

/// A guard that leaves branches out is still true, and this keeps a long chain of Switches linear.
constexpr std::size_t mostBranches = 64;

struct Branch {
  Branch(Term term, const Terms &terms)
      : predicate(terms.operandsOf(term)[0]), port(terms.operandsOf(term)[1]),
        loop(terms.operandsOf(term)[2]) {}

  Term predicate;
  Term port;
  Term loop;
};

bool conflict(Term first, Term second, bool onlyOutsideLoops, const Terms &terms) {
  for (Term one : terms.membersOf(first)) {
    Branch mine(one, terms);
    for (Term other : terms.membersOf(second))
      if (Branch theirs(other, terms); mine.predicate == theirs.predicate &&
                                       mine.port != theirs.port && mine.loop == theirs.loop &&
                                       (!onlyOutsideLoops || mine.loop == Term::None))
        return true;
  }
  return false;
}

Term filter(Term guard, Terms &terms, llvm::function_ref<bool(Term)> keeps) {
  llvm::SmallVector<Term> kept(llvm::make_filter_range(terms.membersOf(guard), keeps));
  return terms.setOf(kept);
}

} // namespace

Term conjoin(Term first, Term second, Terms &terms) {
  if (first == second || second == Term::None)
    return first;
  if (first == Term::None)
    return second;
  llvm::SmallVector<Term, 16> branches(terms.membersOf(first));
  llvm::append_range(branches, terms.membersOf(second));
  Term both = terms.setOf(branches);
  if (branches.size() <= mostBranches)
    return both;
  branches.erase(branches.begin(), branches.end() - mostBranches);
  return terms.setOf(branches);
}

Term commonPart(Term first, Term second, Terms &terms) {
  return filter(first, terms,
                [&](Term branch) { return llvm::is_contained(terms.membersOf(second), branch); });
}

Term outsideLoop(Term guard, Term loop, Terms &terms) {
  return filter(guard, terms, [&](Term branch) { return Branch(branch, terms).loop != loop; });
}

bool exclude(Term first, Term second, const Terms &terms) {
  return conflict(first, second, /*onlyOutsideLoops=*/false, terms);
}

bool excludeForWholeStep(Term first, Term second, const Terms &terms) {
  return conflict(first, second, /*onlyOutsideLoops=*/true, terms);
}

} // namespace tftidy::prover
