#include "fixer/patch/RegionResultUpdater.h"

#include "analyzer/view/Syntax.h"
#include "dialects/tf_executor/TfExecutor.h"

#include "mlir/IR/Builders.h"

namespace tftidy {
namespace {

bool isContainer(mlir::Operation *op) {
  syntax::Form form = syntax::formOf(op->getName());
  return form == syntax::Form::Sequence || form == syntax::Form::Dataflow;
}

bool isData(mlir::Value value) { return !syntax::isControl(value.getType()); }

} // namespace

RegionResultUpdater::FreeSlots &RegionResultUpdater::enlist(mlir::Operation *container) {
  unsigned depth = 0;
  for (mlir::Operation *outer = container; outer; outer = outer->getParentOp())
    ++depth;
  return containers[depth][container];
}

void RegionResultUpdater::expose(mlir::Value value) {
  if (mlir::Operation *parent = value.getParentRegion()->getParentOp(); isContainer(parent))
    enlist(parent);
}

void RegionResultUpdater::unthread(mlir::Value value) {
  mlir::Operation *container = value.getParentRegion()->getParentOp();
  if (!isContainer(container))
    return;
  mlir::Operation *terminator = value.getParentBlock()->getTerminator();
  auto yields = llvm::map_to_vector(
      llvm::make_filter_range(value.getUses(),
                              [&](mlir::OpOperand &use) { return use.getOwner() == terminator; }),
      [](mlir::OpOperand &use) { return use.getOperandNumber(); });
  for (unsigned slot : yields) {
    // What a graph fetches must still run, even if nothing takes its value any more.
    if (mlir::isa<tf_executor::FetchOp>(terminator)) {
      mlir::Value control = value.getDefiningOp()->getResults().back();
      if (!llvm::is_contained(terminator->getOperands(), control))
        terminator->insertOperands(terminator->getNumOperands(), control);
    }
    mlir::Value outer = container->getResult(slot);
    unthread(outer);
    outer.replaceAllUsesWith(value);
    enlist(container).push_back(slot);
    // The slot needs some value until it is rebuilt, and `value` may be gone by then.
    terminator->setOperand(slot, outer);
  }
}

void RegionResultUpdater::rebuild(mlir::Operation *container, FreeSlots freeSlots) {
  mlir::Block &block = container->getRegion(0).front();
  mlir::Operation *terminator = block.getTerminator();
  llvm::SmallVector<mlir::Value> yields(terminator->getOperands());
  auto controls =
      llvm::to_vector(llvm::drop_begin(yields, llvm::find_if_not(yields, isData) - yields.begin()));
  yields.pop_back_n(controls.size());
  std::size_t oldCount = yields.size();
  llvm::sort(freeSlots, std::greater<>());
  for (unsigned slot : freeSlots)
    yields[slot] = nullptr;

  llvm::DenseMap<mlir::Value, unsigned> slotOf;
  for (auto [slot, value] : llvm::enumerate(yields))
    if (value)
      slotOf.try_emplace(value, slot);
  std::vector<std::pair<mlir::OpOperand *, unsigned>> outsideUses;
  for (mlir::Operation &op : block) {
    for (mlir::Value result : op.getResults()) {
      for (mlir::OpOperand &use : result.getUses()) {
        if (container->isProperAncestor(use.getOwner()))
          continue;
        auto [entry, isNew] = slotOf.try_emplace(result);
        if (isNew) {
          entry->second = freeSlots.empty() ? yields.size() : freeSlots.pop_back_val();
          yields.resize(std::max<std::size_t>(yields.size(), entry->second + 1));
          yields[entry->second] = result;
        }
        outsideUses.emplace_back(&use, entry->second);
      }
    }
  }
  // An island of one op yields all its results, so that it can be written with `wraps`.
  if (mlir::isa<tf_executor::IslandOp>(container) && llvm::hasNItems(block, 2) &&
      llvm::all_of(llvm::enumerate(yields), [&](auto entry) {
        return !entry.value() || (entry.index() < block.front().getNumResults() &&
                                  entry.value() == block.front().getResult(entry.index()));
      }))
    yields.assign(block.front().result_begin(), block.front().result_end());

  llvm::SmallVector<mlir::Value> kept;
  llvm::SmallVector<unsigned> newSlot;
  for (mlir::Value value : yields) {
    newSlot.push_back(kept.size());
    if (value)
      kept.push_back(value);
  }
  llvm::SmallVector<mlir::Type> types(mlir::ValueRange(kept).getTypes());
  mlir::ResultRange oldControls = container->getResults().drop_front(oldCount);
  llvm::append_range(types, oldControls.getTypes());
  llvm::append_range(kept, controls);
  terminator->setOperands(kept);

  mlir::Operation *rebuilt = container;
  if (!llvm::equal(types, container->getResultTypes()) || llvm::is_contained(yields, nullptr)) {
    mlir::OperationState state(container->getLoc(), container->getName(), container->getOperands(),
                               types, container->getAttrs());
    state.addRegion()->takeBody(container->getRegion(0));
    rebuilt = mlir::OpBuilder(container).create(state);
    for (unsigned slot = 0; slot < std::min(oldCount, yields.size()); ++slot)
      if (yields[slot])
        container->getResult(slot).replaceAllUsesWith(rebuilt->getResult(newSlot[slot]));
    oldControls.replaceAllUsesWith(rebuilt->getResults().take_back(oldControls.size()));
    container->erase();
  }
  for (auto [use, slot] : outsideUses)
    use->set(rebuilt->getResult(newSlot[slot]));
  if (mlir::Operation *parent = rebuilt->getParentOp(); isContainer(parent))
    enlist(parent);
}

void RegionResultUpdater::finish() {
  while (!containers.empty()) {
    auto deepest = containers.extract(containers.begin());
    for (auto &[container, freeSlots] : deepest.mapped())
      rebuild(container, std::move(freeSlots));
  }
}

} // namespace tftidy
