#include "backend/executor/Schedule.h"

namespace tftidy::backend {

static bool mayLookAtVariable(const Plan::Item &item, llvm::ArrayRef<Tensor> inputs) {
  return item.kind == Plan::Kind::Op && llvm::any_of(inputs, [&](const Tensor &input) {
           return input && (input.dtype() == DType::Ref || input.buffer().isLiveView ||
                            (input.dtype() == DType::Resource &&
                             item.node->op->semantics.takes == StateKind::ResourceVariable));
         });
}

std::optional<std::int64_t> Schedule::holdBack(const Plan::Item &item,
                                               llvm::ArrayRef<Tensor> inputs) const {
  auto rank = [](std::int64_t tier, std::int64_t order) { return (tier << 40) + order; };
  std::int64_t id = item.node->id;
  if (item.node == last && item.kind != Plan::Kind::Fetch)
    return rank(3, 0);
  if (item.impact == Plan::Impact::ChangesObject)
    return rank(0, id);
  if (item.impact == Plan::Impact::ChangesVariable)
    return rank(1, kind == Kind::ReadsFirst ? id : -id);
  if (kind == Kind::WritesFirst && mayLookAtVariable(item, inputs))
    return rank(2, -id);
  return std::nullopt;
}

} // namespace tftidy::backend
