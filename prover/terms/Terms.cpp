#include "prover/terms/Terms.h"

namespace tftidy::prover {

static constexpr std::size_t largestFlattenedSet = 16;

static Term tagOf(TermKind kind) { return literal(static_cast<std::uint32_t>(kind)); }

Terms::Terms(const Graph &original)
    : original(original), firstFinished(1 + original.valueCount),
      firstInterned(firstFinished + original.nodes.size()), values(original.valueCount) {
  for (const Node *node : original.nodes)
    for (const Value &output : node->outputs)
      values[output.id] = &output;
}

Term Terms::add(llvm::ArrayRef<Term> spelling) {
  spellings.push_back(spelling.copy(storage));
  return literal(firstInterned + spellings.size() - 1);
}

Term Terms::make(TermKind kind, llvm::ArrayRef<Term> operands) {
  llvm::SmallVector<Term, 16> spelling = {tagOf(kind)};
  llvm::append_range(spelling, operands);
  if (auto known = compounds.find(spelling); known != compounds.end())
    return known->second;
  Term term = add(spelling);
  compounds[spellings.back()] = term;
  return term;
}

Term Terms::text(llvm::StringRef bytes) {
  auto known = texts.find(bytes);
  return known != texts.end() ? known->second : borrowedText(bytes.copy(storage));
}

Term Terms::borrowedText(llvm::StringRef bytes) {
  auto [entry, isNew] = texts.try_emplace(bytes);
  if (isNew)
    entry->second = add(tagOf(TermKind::Text));
  return entry->second;
}

TermKind Terms::kindOf(Term term) const {
  auto number = static_cast<std::uint32_t>(term);
  if (number >= firstInterned)
    return static_cast<TermKind>(spellings[number - firstInterned].front());
  if (number >= firstFinished)
    return TermKind::Finished;
  return term == Term::None ? TermKind::None : TermKind::Output;
}

llvm::ArrayRef<Term> Terms::operandsOf(Term term) const {
  assert(static_cast<std::uint32_t>(term) >= firstInterned && "only an interned term has operands");
  return spellings[static_cast<std::uint32_t>(term) - firstInterned].drop_front();
}

llvm::ArrayRef<Term> Terms::membersOf(const Term &set) const {
  if (set == Term::None)
    return {};
  return kindOf(set) == TermKind::Set ? operandsOf(set) : llvm::ArrayRef(set);
}

Term Terms::setOf(llvm::SmallVectorImpl<Term> &members) {
  llvm::sort(members);
  members.erase(llvm::unique(members), members.end());
  if (members.size() > 1)
    return make(TermKind::Set, members);
  return members.empty() ? Term::None : members.front();
}

Term Terms::unite(llvm::ArrayRef<Term> sets) {
  const Term *first = llvm::find_if(sets, [](Term set) { return set != Term::None; });
  if (first == sets.end())
    return Term::None;
  if (llvm::all_of(sets, [&](Term set) { return set == Term::None || set == *first; }))
    return *first;

  llvm::SmallVector<Term, 32> members;
  for (const Term &set : sets) {
    llvm::ArrayRef<Term> own = membersOf(set);
    llvm::append_range(members, own.size() > largestFlattenedSet ? llvm::ArrayRef(set) : own);
  }
  return setOf(members);
}

} // namespace tftidy::prover
