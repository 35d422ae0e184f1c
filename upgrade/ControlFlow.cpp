#include "upgrade/ControlFlow.h"

#include "analyzer/DisplayNames.h"
#include "upgrade/Outline.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::upgrade {

bool belongsToLoop(const Op &op) {
  return llvm::any_of(op.inputs, [&](Output input) {
    Role source = input.op->role();
    return (op.role() == Role::Merge && source == Role::NextIteration) ||
           (op.role() == Role::Switch && source == Role::LoopCond);
  });
}

std::string ControlFlowPass::obstacleToJoining(llvm::ArrayRef<Op *> ops,
                                               llvm::ArrayRef<Op *> results) const {
  std::uint64_t steps = 0;
  for (const Op *result : results)
    steps |= result->steps;
  // The one op also needs the inputs of all of them, and what those come from.
  llvm::DenseSet<const Op *> inside(llvm::from_range, ops);
  inside.insert_range(results);
  auto mayNewlyRun = [&](Op &op) {
    return mayFetchAnything || inside.contains(&op) || (steps & ~op.steps) != 0;
  };
  auto hazards = llvm::filter_to_vector(
      opsNeededBy(llvm::to_vector(llvm::concat<Op *const>(ops, results)), mayNewlyRun),
      [&](const Op *op) {
        return op->hasEffect || (!mayFetchAnything && op->role() == Role::Placeholder);
      });
  if (hazards.empty())
    return "";
  for (Op *fetched : results) {
    std::vector<Op *> needed = opsNeededBy(fetched, mayNewlyRun);
    for (const Op *op : hazards)
      if ((mayFetchAnything || (fetched->steps & ~op->steps) != 0) &&
          !std::ranges::binary_search(needed, op->id, {}, &Op::id))
        return formatMessage("{0} {1} when only {2} is needed", quote(op->name()),
                             op->hasEffect ? "has an effect, and would also run"
                                           : "would also have to be fed",
                             quote(fetched->name()));
  }
  return "";
}

static unsigned depthOf(const Frame *frame) {
  unsigned depth = 0;
  for (; frame->parent; frame = frame->parent)
    ++depth;
  return depth;
}

ControlFlowResult convertControlFlow(Draft &draft, const Frames &frames,
                                     llvm::ArrayRef<std::vector<Op *>> steps) {
  ControlFlowResult result;
  for (const Op *op : draft.ops()) {
    bool isBoundary = op->role() == Role::Enter || op->role() == Role::Exit;
    bool takesFromLoop = llvm::any_of(op->inputs, [](Output in) { return in.op->loop != nullptr; });
    if ((!op->frame && takesFromLoop) ||
        (isBoundary && (!op->frame || !op->loop || !op->loop->parent)) ||
        !frames.mismatches().empty() || !frames.strayEnters().empty()) {
      result.leftovers.push_back({op->name(), "the graph's loops are malformed"});
      return result;
    }
  }
  convertTensorArrays(draft, result);
  bool mayFetchAnything =
      steps.empty() || steps.size() > std::numeric_limits<std::uint64_t>::digits;
  for (auto [index, fetches] :
       llvm::enumerate(steps.take_front(mayFetchAnything ? 0 : steps.size())))
    for (Op *op : opsNeededBy(fetches, [](Op &) { return true; }))
      op->steps |= std::uint64_t{1} << index;

  // An op that was added outside all loops has no frame.
  auto keyOf = [](const Frame *frame) { return frame && frame->parent ? frame : nullptr; };
  llvm::DenseMap<const Frame *, std::vector<Op *>> members;
  llvm::MapVector<const Frame *, std::vector<Op *>> boundaries;
  for (Op *op : draft.ops()) {
    members[keyOf(op->frame)].push_back(op);
    if (op->loop)
      boundaries[op->loop].push_back(op);
  }
  auto innermostFirst = boundaries.takeVector();
  std::ranges::stable_sort(innermostFirst, std::greater(),
                           [](const auto &entry) { return depthOf(entry.first); });

  ControlFlowPass pass{draft, Users(draft), mayFetchAnything, result};
  for (const auto &[loop, boundary] : innermostFirst) {
    std::vector<Op *> ops = std::move(members[loop]);
    convertConds(pass, ops);
    llvm::append_range(members[keyOf(loop->parent)], convertLoop(pass, ops, boundary));
  }
  convertConds(pass, members[nullptr]);
  return result;
}

} // namespace tftidy::upgrade
