#include "analyzer/state/BufferForwarding.h"

#include "analyzer/state/BufferProvenance.h"
#include "tensor/DenseElements.h"
#include "tensor/PartialShape.h"

namespace tftidy {
namespace {

using Integers = llvm::SmallVector<std::int64_t>;
using StaticShape = llvm::ArrayRef<std::int64_t>;

/// Two for each axis of a tensor of the highest rank, as paddings have.
constexpr std::int64_t mostIntegers = std::int64_t{2} * highestRank;
constexpr unsigned longestRefChain = 32;

std::optional<Integers> integersOf(const Node &node, unsigned index) {
  auto elements = index < node.inputs.size()
                      ? mlir::dyn_cast_if_present<mlir::DenseIntElementsAttr>(
                            constantElementsOf(*node.inputs[index].value))
                      : nullptr;
  if (!elements || elements.size() > mostIntegers || elements.getElementType().isInteger(1))
    return std::nullopt;
  return llvm::map_to_vector(elements, [](const llvm::APInt &each) { return each.getSExtValue(); });
}

bool allEqual(llvm::ArrayRef<std::int64_t> integers, std::int64_t wanted) {
  return std::cmp_equal(llvm::count(integers, wanted), integers.size());
}

/// The axes that are not of size 1, in the order given; nothing if one is out of range.
std::optional<Integers> longAxes(llvm::ArrayRef<std::int64_t> axes, StaticShape shape) {
  Integers found;
  for (std::int64_t axis : axes) {
    axis += axis < 0 ? std::ssize(shape) : 0;
    if (axis < 0 || axis >= std::ssize(shape))
      return std::nullopt;
    if (shape[axis] != 1)
      found.push_back(axis);
  }
  return found;
}

/// As `NonSingletonDimensionsAlign` in kernels/transpose_functor.h.
std::optional<bool> keepsOrder(llvm::ArrayRef<std::int64_t> permutation,
                               std::optional<StaticShape> shape) {
  if (llvm::equal(permutation, llvm::seq<std::int64_t>(std::ssize(permutation))))
    return true;
  std::optional<Integers> axes = shape ? longAxes(permutation, *shape) : std::nullopt;
  return axes ? std::optional(llvm::is_sorted(*axes)) : std::nullopt;
}

std::optional<bool> reducesNothing(llvm::ArrayRef<std::int64_t> reduced,
                                   std::optional<StaticShape> shape) {
  if (reduced.empty())
    return true;
  std::optional<Integers> axes = shape ? longAxes(reduced, *shape) : std::nullopt;
  return axes ? std::optional(axes->empty()) : std::nullopt;
}

/// A part may be shared too, if it happens to be aligned in memory.
std::optional<bool> slicesWhole(const Node &slice, std::optional<StaticShape> shape) {
  std::optional<Integers> begin = integersOf(slice, 1);
  std::optional<Integers> sizes = integersOf(slice, 2);
  if (!begin || !sizes || !allEqual(*begin, 0))
    return std::nullopt;
  for (auto [axis, size] : llvm::enumerate(*sizes))
    if (size != -1 && (!shape || axis >= shape->size() || (*shape)[axis] != size))
      return std::nullopt;
  return true;
}

} // namespace

mlir::DenseElementsAttr constantElementsOf(const Value &value) {
  const Node &source = *lookThroughCopies(value).node;
  return source.role() == Role::Constant ? asDenseElements(source.attribute("value")) : nullptr;
}

std::optional<unsigned> BufferForwarding::dataInput(const Node &node) {
  if (node.role() != Role::Reshape && node.op->semantics.shortcut == Shortcut::None)
    return std::nullopt;
  unsigned index = node.is(ops::Split) ? 1 : 0;
  return index < node.inputs.size() && !node.outputs.empty() ? std::optional(index) : std::nullopt;
}

std::optional<unsigned> BufferForwarding::reshapedInput(const Node &node) {
  std::optional<unsigned> index = dataInput(node);
  return index && takesShortcut(node) == true ? index : std::nullopt;
}

std::optional<bool> BufferForwarding::takesShortcut(const Node &node) {
  if (node.role() == Role::Reshape)
    return true;
  const Value &data = *node.inputs.front().value;
  Shortcut shortcut = node.op->semantics.shortcut;
  switch (shortcut) {
  case Shortcut::Always:
    return true;
  case Shortcut::OneInput:
    return node.inputs.size() == 1;
  case Shortcut::OneOutput: // The parts of a real split may be shared, as those of a slice may.
    return node.outputs.size() == 1 ? std::optional(true) : std::nullopt;
  case Shortcut::SameDtype:
    if (!data.dtype || !node.outputs.front().dtype)
      return std::nullopt;
    return tf_type::dropRef(data.dtype) == node.outputs.front().dtype;
  case Shortcut::Slice:
    return slicesWhole(node, fixedShapeOf(data));
  default:
    break;
  }

  std::optional<Integers> operand = integersOf(node, 1);
  if (!operand)
    return std::nullopt;
  if (shortcut == Shortcut::Tile || shortcut == Shortcut::Pad)
    return allEqual(*operand, shortcut == Shortcut::Tile ? 1 : 0);
  std::optional<StaticShape> shape = fixedShapeOf(data);
  if (shortcut == Shortcut::Transpose)
    return keepsOrder(*operand, shape);
  if (shortcut == Shortcut::Reduction)
    return reducesNothing(*operand, shape);
  return shape && llvm::equal(*shape, *operand) ? std::optional(true) : std::nullopt;
}

BufferUse BufferForwarding::useOf(const Node &node, unsigned index) {
  if (passesOn(node, index))
    return BufferUse::Forwards;
  Shortcut shortcut = node.op->semantics.shortcut;
  bool isData = shortcut == Shortcut::OneInput || dataInput(node) == index;
  if (node.role() == Role::ShapeOnly || (isData && takesShortcut(node) == false))
    return BufferUse::Reads;
  const ArgDef *argument = node.inputs[index].wanted.argument;
  return argument ? argument->bufferUse : BufferUse::Unknown;
}

std::optional<llvm::ArrayRef<std::int64_t>> BufferForwarding::fixedShapeOf(const Value &view) {
  const Resource *variable = analyses.get<Resources>().declaredBy(*lookThroughCopies(view).node);
  if (!variable || !variable->isRefVariable())
    return std::nullopt;
  if (!resized)
    findResizedVariables();
  auto shape = HandleData::declaredBy(variable->declaration()).shape;
  bool isFixed = shape && !mlir::ShapedType::isDynamicShape(*shape) &&
                 !resized->contains(variable) && !resized->contains(nullptr);
  return isFixed ? shape : std::nullopt;
}

void BufferForwarding::findResizedVariables() {
  resized.emplace();
  for (const Node *assign : analyses.graph.nodes) {
    if (assign->op->semantics.effects[0] != Effect::Assign || assign->inputs.empty() ||
        !assign->inputs.front().wantsRef() || assign->boolAttribute("validate_shape") != false)
      continue;
    // Writers and control flow give the ref that is their first input.
    const Node *source = assign;
    for (unsigned link = 0; link < longestRefChain && !source->inputs.empty() &&
                            source->role() != Role::Merge && source->inputs.front().value->isRef();
         ++link)
      source = source->inputs.front().value->node;
    resized->insert(analyses.get<Resources>().declaredBy(*source));
  }
}

} // namespace tftidy
