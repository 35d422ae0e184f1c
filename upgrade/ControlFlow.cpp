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
  auto effects = llvm::filter_to_vector(ops, std::mem_fn(&Op::hasEffect));
  if (effects.empty())
    return "";
  llvm::DenseSet<const Op *> inside(llvm::from_range, ops);
  for (Op *fetched : results) {
    std::vector<Op *> needed =
        opsNeededBy(fetched, [&](Op &op) { return &op == fetched || inside.contains(&op); });
    for (const Op *effect : effects)
      if ((mayFetchAnything || (fetched->steps & ~effect->steps) != 0) &&
          !std::ranges::binary_search(needed, effect->id, {}, &Op::id))
        return formatMessage("{0} has an effect, and would also run when only {1} is needed",
                             quote(effect->name()), quote(fetched->name()));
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
