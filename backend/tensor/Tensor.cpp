#include "backend/tensor/Tensor.h"

#include <charconv>
#include <cstring>

namespace tftidy::backend {

static std::uint64_t bitsAt(llvm::StringRef bytes, unsigned width, std::int64_t index) {
  const char *element = bytes.data() + (index * width);
  std::uint64_t bits = 0;
  // The common widths are spelt out so that the copy is inlined.
  if (width == sizeof(std::uint32_t))
    std::memcpy(&bits, element, sizeof(std::uint32_t));
  else if (width == sizeof(std::uint64_t))
    std::memcpy(&bits, element, sizeof(std::uint64_t));
  else
    std::memcpy(&bits, element, width);
  return bits;
}

Tensor::Tensor(DType dtype, Shape shape) : type(dtype), sizes(std::move(shape)) {
  std::int64_t elements = count();
  storage = new Buffer(elements * widthOf(dtype));
  if (dtype == DType::String)
    storage->strings.resize(elements);
  else if (holdsObjects(dtype))
    storage->objects.resize(elements);
}

Tensor Tensor::ofInts(DType dtype, const Shape &shape, llvm::ArrayRef<std::int64_t> values) {
  require(isInteger(dtype) || dtype == DType::Bool, "{0} cannot hold integers", dtype);
  require(shape.count() == std::ssize(values), "{0} values do not fill {1}", values.size(), shape);
  Tensor tensor(dtype, shape);
  unsigned width = widthOf(dtype);
  char *next = tensor.mutableBytes().data();
  for (std::int64_t value : values)
    next = std::copy_n(reinterpret_cast<const char *>(&value), width, next);
  return tensor;
}

Tensor Tensor::ofNumber(DType dtype, double value) {
  Tensor tensor(dtype, {});
  tensor.setNumbers(value);
  return tensor;
}

Tensor Tensor::ofString(std::string value) {
  Tensor tensor(DType::String, {});
  tensor.strings().front() = std::move(value);
  return tensor;
}

Tensor Tensor::ofObject(DType dtype, std::shared_ptr<Object> value) {
  Tensor tensor(dtype, {});
  tensor.objects().front() = std::move(value);
  return tensor;
}

Tensor Tensor::reshaped(Shape shape) const {
  require(shape.count() == count(), "{0} cannot take the shape {1}", *this, shape);
  Tensor tensor = *this;
  tensor.sizes = std::move(shape);
  return tensor;
}

Tensor Tensor::rows(std::int64_t first, std::int64_t rowCount) const {
  require(first >= 0 && rowCount >= 0 && rowCount <= size(0) - first,
          "{0} has no {1} rows from row {2} on", *this, rowCount, first);
  Tensor tensor = *this;
  tensor.sizes[0] = rowCount;
  tensor.start += first * sizes.from(1).count();
  return tensor;
}

Tensor Tensor::bitcast(DType dtype, Shape shape) const {
  unsigned width = widthOf(dtype);
  require(width != 0 && widthOf(type) != 0 && shape.count() * width == count() * widthOf(type) &&
              start * widthOf(type) % width == 0,
          "{0} cannot be seen as {1}{2}", *this, dtype, shape);
  Tensor tensor = *this;
  tensor.start = start * widthOf(type) / width;
  tensor.type = dtype;
  tensor.sizes = std::move(shape);
  return tensor;
}

llvm::StringRef Tensor::bytes() const {
  std::size_t width = widthOf(type);
  require(width != 0, "numbers are wanted, and not {0}", *this);
  return {storage->onHost(Intent::Read) + (start * width), count() * width};
}

llvm::MutableArrayRef<char> Tensor::mutableBytes() const {
  std::size_t size = bytes().size();
  return {storage->onHost(Intent::Write) + (start * widthOf(type)), size};
}

llvm::MutableArrayRef<std::string> Tensor::strings() const {
  require(type == DType::String, "strings are wanted, and not {0}", *this);
  return llvm::MutableArrayRef(storage->strings).slice(start, count());
}

llvm::MutableArrayRef<std::shared_ptr<Object>> Tensor::objects() const {
  require(holdsObjects(type), "a handle or a variant is wanted, and not {0}", *this);
  return llvm::MutableArrayRef(storage->objects).slice(start, count());
}

static std::int64_t intAt(const Tensor &tensor, llvm::StringRef bytes, std::int64_t index) {
  unsigned width = widthOf(tensor.dtype());
  std::uint64_t bits = bitsAt(bytes, width, index);
  return isUnsigned(tensor.dtype()) ? bits : llvm::SignExtend64(bits, 8 * width);
}

static llvm::StringRef integerBytes(const Tensor &tensor) {
  require(isInteger(tensor.dtype()) || tensor.dtype() == DType::Bool,
          "integers are wanted, and not {0}", tensor);
  return tensor.bytes();
}

std::vector<std::int64_t> Tensor::ints() const {
  llvm::StringRef raw = integerBytes(*this);
  std::vector<std::int64_t> values(count());
  for (auto [index, value] : llvm::enumerate(values))
    value = intAt(*this, raw, index);
  return values;
}

std::vector<double> Tensor::numbers() const {
  require(isReal(type), "real numbers are wanted, and not {0}", *this);
  llvm::StringRef raw = bytes();
  std::vector<double> values(count());
  for (auto [index, value] : llvm::enumerate(values))
    value = decodeNumber(type, bitsAt(raw, widthOf(type), index));
  return values;
}

void Tensor::setNumbers(llvm::ArrayRef<double> values) const {
  require(isReal(type) && std::ssize(values) == count(), "{0} cannot hold {1} real numbers", *this,
          values.size());
  char *next = mutableBytes().data();
  for (double value : values) {
    std::uint64_t bits = encodeNumber(type, value);
    next = std::copy_n(reinterpret_cast<const char *>(&bits), widthOf(type), next);
  }
}

void Tensor::requireOneElement() const {
  require(count() == 1, "one value is wanted, and not {0}", *this);
}

std::int64_t Tensor::onlyInt() const {
  requireOneElement();
  return intAt(*this, integerBytes(*this), 0);
}

double Tensor::onlyNumber() const {
  requireOneElement();
  return numbers().front();
}

const std::string &Tensor::onlyString() const {
  requireOneElement();
  return strings().front();
}

const std::shared_ptr<Object> &Tensor::onlyObject() const {
  requireOneElement();
  return objects().front();
}

std::string displayName(const Tensor &tensor) {
  return displayName(tensor.dtype()) + displayName(tensor.shape());
}

/// The fewest digits that tell it from every other number of its type.
static std::string shortest(auto number) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), number).ptr};
}

std::string spellElement(const Tensor &tensor, std::int64_t index) {
  Tensor element = tensor.reshaped({tensor.count()}).row(index);
  DType dtype = tensor.dtype();
  if (dtype == DType::String)
    return quote(element.onlyString());
  if (holdsObjects(dtype))
    return "<" + displayName(dtype) + ">";
  if (dtype == DType::Bool)
    return element.onlyInt() ? "true" : "false";
  if (isInteger(dtype))
    return isUnsigned(dtype) ? shortest(static_cast<std::uint64_t>(element.onlyInt()))
                             : shortest(element.onlyInt());
  if (isFloat(dtype))
    return dtype == DType::F64 ? shortest(element.onlyNumber())
                               : shortest(static_cast<float>(element.onlyNumber()));
  Tensor parts = element.bitcast(dtype == DType::C64 ? DType::F32 : DType::F64, {2});
  return "(" + spellElement(parts, 0) + ", " + spellElement(parts, 1) + ")";
}

std::string spellElements(const Tensor &tensor, std::int64_t most) {
  if (tensor.rank() == 0)
    return spellElement(tensor, 0);
  std::vector<std::string> elements;
  for (std::int64_t index = 0; index < std::min(most, tensor.count()); ++index)
    elements.push_back(spellElement(tensor, index));
  if (tensor.count() > most)
    elements.emplace_back("...");
  return "[" + llvm::join(elements, ", ") + "]";
}

void requireRank(const Tensor &tensor, int rank, llvm::StringRef what) {
  require(tensor.rank() == rank, "{0} must have rank {1}, and is {2}", what, rank, tensor);
}

void requireShape(const Tensor &tensor, const Shape &shape, llvm::StringRef what) {
  require(fits(tensor.shape(), shape), "{0} must have the shape {1}, and is {2}", what, shape,
          tensor);
}

void requireDType(const Tensor &tensor, DType dtype, llvm::StringRef what) {
  require(tensor.dtype() == dtype, "{0} must be of {1}, and is {2}", what, dtype, tensor);
}

} // namespace tftidy::backend
