#include "analyzer/state/Origins.h"

#include "analyzer/state/BufferProvenance.h"
#include "tensor/DenseElements.h"

#include "llvm/ADT/SetVector.h"

namespace tftidy {
namespace {

constexpr std::size_t longestTrail = 256;
/// A constant that repeats one string can claim any size.
constexpr std::int64_t mostRepeats = 1 << 20;

using Trail = llvm::SmallSetVector<const Value *, 8>;

/// Adds the tensors that `value` is one step from.
void stepBack(const Value &value, const Execution &execution,
              llvm::function_ref<void(const Value &)> add) {
  const Node &node = *value.node;
  if (node.kind == NodeKind::Argument) {
    std::size_t index = llvm::find(node.body->arguments, &node) - node.body->arguments.begin();
    for (auto [call, invocation] : execution.callersOf(*node.body))
      if (index < invocation->argumentInputs.size() &&
          invocation->argumentInputs[index] != Invocation::none)
        add(*call->inputs[invocation->argumentInputs[index]].value);
  } else {
    forEachForwardedInput(value, add);
  }
}

llvm::SmallVector<const Value *, 1>
follow(const Value &start,
       llvm::function_ref<void(const Value &, llvm::function_ref<void(const Value &)>)> step) {
  llvm::SmallVector<const Value *, 1> ends;
  Trail trail;
  trail.insert(&start);
  for (std::size_t next = 0; next < trail.size(); ++next) {
    if (next == longestTrail)
      return {};
    const Value *value = trail[next];
    bool isEnd = true;
    step(*value, [&](const Value &source) {
      isEnd = false;
      trail.insert(&source);
    });
    if (isEnd)
      ends.push_back(value);
  }
  return ends;
}

} // namespace

llvm::SmallVector<const Value *, 1> originsOf(const Value &value, const Execution &execution) {
  auto copied = [&](const Value &of, llvm::function_ref<void(const Value &)> add) {
    stepBack(of, execution, add);
  };
  // A ref stands for its variable only where a ref is wanted.
  bool wantsHandle = value.isHandle() && value.dtype != nullptr &&
                     !mlir::isa<tf_type::StringType>(tf_type::dropRef(value.dtype));
  if (wantsHandle)
    return follow(value, copied);

  auto addAssigned = [&](const Value &handle, llvm::function_ref<void(const Value &)> add) {
    for (const Use &use : handle.uses)
      if (use.index == 0 && use.node->is(ops::Assign, ops::AssignVariableOp) &&
          use.node->inputs.size() == 2 && execution.in(Execution::Phase::Initialise, *use.node))
        add(*use.node->inputs[1].value);
  };
  return follow(value, [&](const Value &of, llvm::function_ref<void(const Value &)> add) {
    const Node &node = *of.node;
    if (node.is(ops::ReadVariableOp) && node.inputs.size() == 1)
      for (const Value *handle : follow(*node.inputs[0].value, copied))
        addAssigned(*handle, add);
    else if (node.op->semantics.makes == StateKind::RefVariable)
      addAssigned(of, add);
    else
      copied(of, add);
  });
}

std::optional<std::vector<llvm::StringRef>> constantStrings(const Value &value) {
  const Node &node = *lookThroughCopies(value).node;
  if (node.role() != Role::Constant || !mlir::isa_and_present<tf_type::StringType>(value.dtype))
    return std::nullopt;
  auto strings = mlir::dyn_cast_if_present<mlir::DenseStringElementsAttr>(
      asDenseElements(node.attribute("value")));
  if (!strings || (strings.isSplat() && strings.size() > mostRepeats))
    return std::nullopt;
  auto values = strings.getValues<llvm::StringRef>();
  return std::vector<llvm::StringRef>(values.begin(), values.end());
}

} // namespace tftidy
