#include "ops/shapes/InferenceContext.h"

#include "dialects/tf_type/DataType.h"
#include "formats/Array.h"
#include "ops/OpDef.h"
#include "tensor/DenseElements.h"

#include "llvm/ADT/STLExtras.h"

namespace tftidy {

using Part = InputPlace::Part;

void InferenceContext::infer() {
  if (!op.semantics.inferShapes)
    return;
  op.semantics.inferShapes(*this);
  if (isMalformed || firstFault)
    llvm::fill(inferred, InferredTensor());
  if (isMalformed)
    firstFault.reset();
}

void InferenceContext::checkKernel() {
  if (op.semantics.checkKernel)
    op.semantics.checkKernel(*this);
  if (isMalformed)
    firstFault.reset();
}

/// MLIR leaves out the attributes that count tensors, so a sole list takes those that are left.
static std::optional<PortRange> portsOf(const OpDef &op, llvm::ArrayRef<ArgDef> arguments,
                                        unsigned argument, int total,
                                        mlir::DictionaryAttr attributes) {
  if (argument >= arguments.size())
    return std::nullopt;
  int lists = llvm::count_if(arguments, std::mem_fn(&ArgDef::isList));
  if (lists > 1) {
    if (op.countPorts(arguments, attributes) != total)
      return std::nullopt;
    return PortRange{static_cast<int>(*op.countPorts(arguments.take_front(argument), attributes)),
                     static_cast<int>(*op.countPorts(arguments[argument], attributes))};
  }
  int surplus = total - static_cast<int>(arguments.size());
  if (lists == 0 ? surplus != 0 : surplus < -1)
    return std::nullopt;
  bool isAfterList = llvm::any_of(arguments.take_front(argument), std::mem_fn(&ArgDef::isList));
  return PortRange{static_cast<int>(argument) + (isAfterList ? surplus : 0),
                   arguments[argument].isList() ? surplus + 1 : 1};
}

PortRange InferenceContext::inputsOf(unsigned argument) {
  std::optional<PortRange> range = portsOf(op, op.inputs, argument, inputCount(), attributes);
  isMalformed |= !range;
  return range.value_or(PortRange());
}

PortRange InferenceContext::outputsOf(unsigned argument) {
  std::optional<PortRange> range = portsOf(op, op.outputs, argument, outputCount(), attributes);
  isMalformed |= !range;
  return range.value_or(PortRange());
}

const TensorFacts &InferenceContext::facts(int index) const {
  static const TensorFacts nothing;
  index += index < 0 ? inputCount() : 0;
  return index >= 0 && index < inputCount() ? *inputs[index] : nothing;
}

InputPlace InferenceContext::placeOf(int index, Part part) const {
  index += index < 0 ? inputCount() : 0;
  return {.input = index < inputCount() ? index : -1, .part = part};
}

Dims InferenceContext::input(int index) const {
  return Dims(facts(index).shape, placeOf(index, Part::Shape));
}

Dims InferenceContext::partialValue(int index) const {
  return Dims(facts(index).value, placeOf(index, Part::Value));
}

Dims InferenceContext::value(int index) const {
  return useOfValue(index) >= ValueUse::Read ? partialValue(index) : Dims();
}

bool InferenceContext::canFold() const {
  return llvm::all_of(inputs, [](const TensorFacts *input) {
    return (input->value && input->use >= ValueUse::Fold) || input->literal;
  });
}

Dim InferenceContext::scalar(int index) const {
  Dims elements = value(index);
  return elements.rank() == 1 ? elements[0] : Dim();
}

Dim InferenceContext::sizeFrom(int index) {
  if (value(index).hasRank())
    input(index, 0);
  return nonNegative(scalar(index));
}

Dims InferenceContext::shapeFrom(int index) {
  Dim length = input(index, 1)[0];
  Dims sizes = partialValue(index);
  if (!sizes.hasRank())
    return Dims::ofRank(length.size);
  for (int axis = 0; axis < sizes.rank(); ++axis) {
    if (sizes[axis].isBelow(-1) && useOfValue(index) != ValueUse::FoldPacked)
      invalid("needs sizes of -1 or more, but gets {}", {sizes[axis]});
    if (sizes[axis].isBelow(0))
      sizes.set(axis, {});
  }
  return sizes;
}

Dims InferenceContext::partialShapeFrom(int index) {
  if (input(index).rank() != 0)
    return shapeFrom(index);
  if (scalar(index).differsFrom(-1))
    invalid("takes a scalar for a shape only if it is -1, but gets {}", {scalar(index)});
  return {};
}

mlir::DenseElementsAttr InferenceContext::literal(int index) const {
  return asDenseElements(facts(index).literal);
}

Dims InferenceContext::content(int index, unsigned which) const {
  if (which >= contents(index).size())
    return {};
  return Dims(contents(index)[which].shape,
              which == 0 ? placeOf(index, Part::Content) : InputPlace());
}

Dims InferenceContext::variable(int index) const {
  bool isRef = std::cmp_less(index, op.inputs.size()) && op.inputs[index].isRef;
  return isRef ? input(index) : content(index);
}

mlir::Attribute InferenceContext::attribute(llvm::StringRef name) const {
  return op.valueOf(attributes, name);
}

std::int64_t InferenceContext::integer(llvm::StringRef name) {
  auto number = mlir::dyn_cast_if_present<mlir::IntegerAttr>(attribute(name));
  std::optional<std::int64_t> value = number ? number.getValue().trySExtValue() : std::nullopt;
  isMalformed |= !value;
  return value.value_or(0);
}

double InferenceContext::real(llvm::StringRef name) {
  auto number = mlir::dyn_cast_if_present<mlir::FloatAttr>(attribute(name));
  isMalformed |= !number;
  return number ? number.getValueAsDouble() : 0;
}

bool InferenceContext::flag(llvm::StringRef name) {
  auto value = mlir::dyn_cast_if_present<mlir::BoolAttr>(attribute(name));
  isMalformed |= !value;
  return value && value.getValue();
}

llvm::StringRef InferenceContext::text(llvm::StringRef name) {
  auto value = mlir::dyn_cast_if_present<mlir::StringAttr>(attribute(name));
  const AttrDef *definition = op.findAttribute(name);
  isMalformed |= !value || (definition && !definition->allowed.empty() &&
                            !llvm::is_contained(definition->allowed, value));
  return value ? value.getValue() : "";
}

mlir::Type InferenceContext::dtype(llvm::StringRef name) const {
  mlir::Attribute value = attribute(name);
  return value ? tf_type::asTypeAttr(value) : nullptr;
}

std::int64_t InferenceContext::bytesOf(llvm::StringRef name) const {
  std::optional<int> number = dtype(name) ? tf_type::dataTypeOf(dtype(name)) : std::nullopt;
  return number ? storedElementBytes(static_cast<tensorflow::DataType>(*number)) : 0;
}

Dims InferenceContext::toShape(mlir::Attribute attribute) {
  tf_type::ShapeAttr shape = attribute ? tf_type::asShapeAttr(attribute) : nullptr;
  isMalformed |= !shape;
  if (!shape || !shape.hasRank())
    return {};
  Dims sizes = Dims::scalar();
  for (std::int64_t size : shape.getShape())
    sizes.append(size < 0 ? unknownSize : size);
  return sizes;
}

Dims InferenceContext::shape(llvm::StringRef name) { return toShape(attribute(name)); }

llvm::ArrayRef<mlir::Attribute> InferenceContext::list(llvm::StringRef name) {
  auto elements = mlir::dyn_cast_if_present<mlir::ArrayAttr>(attribute(name));
  isMalformed |= !elements;
  return elements ? elements.getValue() : llvm::ArrayRef<mlir::Attribute>();
}

std::int64_t InferenceContext::length(llvm::StringRef name) { return std::ssize(list(name)); }

llvm::SmallVector<std::int64_t> InferenceContext::integers(llvm::StringRef name) {
  llvm::SmallVector<std::int64_t> values;
  for (mlir::Attribute element : list(name)) {
    auto number = mlir::dyn_cast<mlir::IntegerAttr>(element);
    std::optional<std::int64_t> value = number ? number.getValue().trySExtValue() : std::nullopt;
    isMalformed |= !value;
    values.push_back(value.value_or(0));
  }
  return values;
}

llvm::SmallVector<double> InferenceContext::reals(llvm::StringRef name) {
  llvm::SmallVector<double> values;
  for (mlir::Attribute element : list(name)) {
    auto number = mlir::dyn_cast<mlir::FloatAttr>(element);
    isMalformed |= !number;
    values.push_back(number ? number.getValueAsDouble() : 0);
  }
  return values;
}

llvm::SmallVector<Dims, 0> InferenceContext::shapes(llvm::StringRef name) {
  llvm::SmallVector<Dims, 0> values;
  for (mlir::Attribute element : list(name))
    values.push_back(toShape(element));
  return values;
}

Dims InferenceContext::withRank(const Dims &shape, std::int64_t rank) {
  if (shape.rank() == rank)
    return shape;
  if (shape.hasRank())
    wrongRank("needs a shape of rank {}, but gets {}", {rank, shape});
  return Dims::ofRank(rank);
}

Dims InferenceContext::withRankAtLeast(const Dims &shape, std::int64_t rank) {
  if (!shape.hasRank() || shape.rank() >= rank)
    return shape;
  wrongRank("needs a shape of rank {} or more, but gets {}", {rank, shape});
  return {};
}

Dims InferenceContext::withRankAtMost(const Dims &shape, std::int64_t rank) {
  if (!shape.hasRank() || shape.rank() <= rank)
    return shape;
  wrongRank("needs a shape of rank {} or less, but gets {}", {rank, shape});
  return {};
}

Dim InferenceContext::merge(Dim first, Dim second) {
  if (first.differsFrom(second))
    mismatch("needs equal sizes, but gets {} and {}", {first, second});
  return first.isKnown() ? first : second;
}

Dims InferenceContext::merge(const Dims &first, const Dims &second) {
  if (!first.hasRank() || !second.hasRank())
    return first.hasRank() ? first : second;
  if (first.rank() != second.rank()) {
    wrongRank("needs shapes of equal rank, but gets {} and {}", {first, second});
    return {};
  }
  Dims merged = first;
  for (int axis = 0; axis < first.rank(); ++axis)
    merged.set(axis, merge(first[axis], second[axis]));
  return merged;
}

Dims InferenceContext::broadcast(const Dims &first, const Dims &second) {
  if (!first.hasRank() || !second.hasRank())
    return {};
  Dims result = first.rank() >= second.rank() ? first : second;
  for (int axis = -std::min(first.rank(), second.rank()); axis < 0; ++axis) {
    Dim left = first[axis];
    Dim right = second[axis];
    if (left.is(1) || right.is(1))
      result.set(axis, left.is(1) ? right : left);
    else if (left.differsFrom(right))
      mismatch("cannot broadcast {} with {}", {left, right});
    else if (left.isKnown() && right.isKnown())
      result.set(axis, left);
    else // The importer infers nothing from a size of 0.
      result.set(axis, left.isAbove(1) ? left : (right.isAbove(1) ? right : Dim()));
  }
  return result;
}

Dim InferenceContext::divide(Dim dividend, Dim divisor) {
  if (!dividend.isKnown() || !divisor.isKnown())
    return {};
  if (divisor.size <= 0)
    invalid("needs a positive divisor, but gets {}", {divisor});
  else if (dividend.size % divisor.size != 0)
    mismatch("needs a multiple of {}, but gets {}", {divisor, dividend});
  return dividend / divisor;
}

Dim InferenceContext::subtract(Dim first, Dim second) {
  Dim difference = first - second;
  if (difference.isBelow(0))
    mismatch("cannot take {} from {}", {second, first});
  return difference;
}

Dim InferenceContext::nonNegative(Dim size) {
  if (!size.isBelow(0))
    return size;
  invalid("needs a size of 0 or more, but gets {}", {size});
  return {};
}

std::optional<int> InferenceContext::axisOf(const Dims &shape, Dim axis, int extra) {
  if (!shape.hasRank() || !axis.isKnown())
    return std::nullopt;
  int rank = shape.rank() + extra;
  if (axis.size >= -rank && axis.size < rank)
    return static_cast<int>(axis.size < 0 ? axis.size + rank : axis.size);
  invalid("is given the axis {}, which is out of range for {}", {axis, shape});
  return std::nullopt;
}

void InferenceContext::fail(ShapeFault::Kind kind, llvm::StringRef pattern, Operands operands) {
  if (!firstFault)
    firstFault = {kind, pattern, operands};
}

void InferenceContext::mismatch(llvm::StringRef pattern, Operands operands) {
  fail(ShapeFault::Kind::Sizes, pattern, operands);
}

void InferenceContext::wrongRank(llvm::StringRef pattern, Operands operands) {
  fail(ShapeFault::Kind::Rank, pattern, operands);
}

void InferenceContext::invalid(llvm::StringRef pattern, Operands operands) {
  fail(ShapeFault::Kind::Argument, pattern, operands);
}

void InferenceContext::setOutput(int index, Dims shape) {
  for (int axis = 0; axis < shape.rank(); ++axis)
    if (shape[axis].isBelow(0))
      shape.set(axis, {});
  if (index < outputCount())
    inferred[index].shape = std::move(shape);
}

void InferenceContext::setOutputs(PortRange range, const Dims &shape) {
  for (int k = 0; k < range.count; ++k)
    setOutput(range.first + k, shape);
}

void InferenceContext::setValue(int index, Dims elements, ValueUse otherwise) {
  if (index >= outputCount() || !elements.hasRank() || elements.rank() > mostKnownElements)
    return;
  ValueUse use = ValueUse::Fold;
  if (!mayExceedImporter()) {
    use = canFold() && otherwise < ValueUse::Read ? ValueUse::Fold : otherwise;
    if (use >= ValueUse::Read && !elements.isFullyDefined())
      use = otherwise < ValueUse::Read ? otherwise : ValueUse::None;
  }
  if (use == ValueUse::None)
    return;
  inferred[index].value = std::move(elements);
  inferred[index].use = use;
}

void InferenceContext::addContent(int index, Dims shape, mlir::Type dtype) {
  if (index < outputCount())
    inferred[index].contents.push_back({std::move(shape), dtype});
}

void InferenceContext::forwardContents(int input, int output) {
  for (auto [which, held] : llvm::enumerate(contents(input)))
    addContent(output, content(input, which), held.dtype);
}

void InferenceContext::forward(int input, int output) {
  setOutput(output, this->input(input));
  forwardContents(input, output);
}

} // namespace tftidy
