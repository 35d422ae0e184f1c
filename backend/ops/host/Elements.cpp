#include "backend/ops/host/Elements.h"

#include "llvm/Support/MathExtras.h"

namespace tftidy::backend {

Elements::Elements(const Tensor &tensor) : width(widthOf(tensor.dtype())) {
  if (tensor.dtype() == DType::String)
    strings = tensor.strings();
  else
    bytes = tensor.bytes();
}

std::string Elements::key(std::int64_t first, std::int64_t count) const {
  if (width != 0)
    return bytes.substr(first * width, count * width).str();
  if (count == 1)
    return strings[first];
  std::string joined;
  for (const std::string &text : strings.slice(first, count))
    joined.append(std::to_string(text.size())).append(":").append(text);
  return joined;
}

void TensorBuilder::add(llvm::StringRef element) {
  bool isString = dtype == DType::String;
  require(isString || element.size() == widthOf(dtype), "an element is not of {0}", dtype);
  spent += element.size() + (isString ? sizeof(std::string) : 0);
  requireRoom(machine, spent, 1);
  if (isString)
    strings.emplace_back(element);
  else
    bytes += element;
  ++added;
}

Tensor TensorBuilder::finish(Shape shape) {
  Tensor tensor = machine.allocate(dtype, {added});
  if (dtype == DType::String)
    llvm::move(strings, tensor.strings().begin());
  else
    llvm::copy(bytes, tensor.mutableBytes().begin());
  return tensor.reshaped(std::move(shape));
}

void requireRoom(const DeviceContext &machine, std::uint64_t count, std::uint64_t bytesEach) {
  if (llvm::SaturatingMultiply(count, bytesEach) > machine.memoryLimit())
    failMachine("the result would pass the limit of {0} MB; see --memory-limit",
                machine.memoryLimit() >> 20);
}

Shape coordinatesOf(std::int64_t position, const Shape &shape) {
  Shape coordinates = shape;
  for (std::int64_t &coordinate : llvm::reverse(coordinates))
    position /= std::exchange(coordinate, position % coordinate);
  return coordinates;
}

Tensor pick(const DeviceContext &machine, const Tensor &tensor,
            llvm::ArrayRef<std::int64_t> positions, Shape shape) {
  Elements elements(tensor);
  TensorBuilder picked(machine, tensor.dtype());
  std::string zero(widthOf(tensor.dtype()), '\0');
  for (std::int64_t position : positions)
    picked.add(position < 0 ? zero : elements[position]);
  return picked.finish(std::move(shape));
}

Tensor pick(const DeviceContext &machine, const Tensor &tensor,
            llvm::ArrayRef<std::int64_t> positions) {
  return pick(machine, tensor, positions, {std::ssize(positions)});
}

std::vector<long double> exactNumbers(const Tensor &tensor) {
  if (!isInteger(tensor.dtype())) {
    std::vector<double> numbers = tensor.numbers();
    return {numbers.begin(), numbers.end()};
  }
  std::vector<long double> numbers;
  numbers.reserve(tensor.count());
  for (std::int64_t value : tensor.ints())
    numbers.push_back(tensor.dtype() == DType::U64
                          ? static_cast<long double>(static_cast<std::uint64_t>(value))
                          : value);
  return numbers;
}

Tensor snapshotOf(DeviceContext &machine, const Tensor &tensor) {
  return tensor.buffer().liveViewOf ? machine.copyOf(tensor) : tensor;
}

Tensor stack(DeviceContext &machine, DType dtype, const Shape &shape,
             llvm::ArrayRef<Tensor> parts) {
  std::vector<Tensor> rows;
  rows.reserve(parts.size());
  for (const Tensor &part : parts) {
    requireShape(part, shape, "each element");
    rows.push_back(part.reshaped(Shape{1} + shape));
  }
  return concatenate(machine, dtype, shape, rows);
}

Tensor concatenate(DeviceContext &machine, DType dtype, const Shape &rowShape,
                   llvm::ArrayRef<Tensor> parts) {
  std::int64_t rows = 0;
  Shape pattern = Shape{-1} + rowShape;
  for (const Tensor &part : parts) {
    requireDType(part, dtype, "each element");
    requireShape(part, pattern, "each element");
    require(!llvm::AddOverflow(rows, part.size(0), rows), "there are too many rows");
  }
  Tensor whole = machine.allocate(dtype, pattern.with(0, rows));
  std::int64_t next = 0;
  for (const Tensor &part : parts) {
    machine.copy(whole.rows(next, part.size(0)), part);
    next += part.size(0);
  }
  return whole;
}

std::vector<Tensor> splitRows(const Tensor &tensor, const Tensor &lengths) {
  requireRank(lengths, 1, "the lengths");
  std::vector<Tensor> parts;
  std::int64_t next = 0;
  for (std::int64_t length : lengths.ints()) {
    parts.push_back(tensor.rows(next, length));
    next += length;
  }
  require(next == tensor.size(0), "the lengths add up to {0}, but the value is {1}", next, tensor);
  return parts;
}

} // namespace tftidy::backend
