#pragma once

#include "backend/tensor/Buffer.h"
#include "backend/tensor/DType.h"
#include "backend/tensor/Failure.h"
#include "backend/tensor/Shape.h"

namespace tftidy::backend {

/// Row-major elements in a shared buffer. Copying a tensor never copies its elements, and `const`
/// does not protect them: write only to a tensor that you have made or that a variable gave you.
///
/// Whatever looks at elements brings them to the host, and fails if the dtype does not suit.
class Tensor {
public:
  /// No tensor at all, which is what a dead edge carries.
  Tensor() = default;
  /// Its numbers are not set. Ops use `OpKernelContext::allocate`, which knows the limit on memory.
  Tensor(DType dtype, Shape shape);

  static Tensor ofInts(DType dtype, const Shape &shape, llvm::ArrayRef<std::int64_t> values);
  static Tensor ofInts(DType dtype, llvm::ArrayRef<std::int64_t> values) {
    return ofInts(dtype, {std::ssize(values)}, values);
  }
  /// Scalars.
  static Tensor ofInt(DType dtype, std::int64_t value) { return ofInts(dtype, {}, value); }
  static Tensor ofBool(bool value) { return ofInt(DType::Bool, value); }
  static Tensor ofNumber(DType dtype, double value);
  static Tensor ofString(std::string value);
  static Tensor ofObject(DType dtype, std::shared_ptr<Object> value);

  explicit operator bool() const { return storage != nullptr; }
  DType dtype() const { return type; }
  const Shape &shape() const { return sizes; }
  int rank() const { return sizes.rank(); }
  /// Fails if there is no such axis. A negative one counts from the end.
  std::int64_t size(int axis) const { return sizes[normalizeAxis(axis, rank())]; }
  std::int64_t count() const { return sizes.count(); }
  Buffer &buffer() const { return *storage; }
  /// Where it starts in its buffer, in elements.
  std::int64_t offset() const { return start; }

  /// These share the buffer.
  Tensor reshaped(Shape shape) const;
  Tensor rows(std::int64_t first, std::int64_t rowCount) const;
  Tensor row(std::int64_t index) const { return rows(index, 1).reshaped(sizes.from(1)); }
  Tensor bitcast(DType dtype, Shape shape) const;

  /// For any dtype but strings and objects.
  llvm::StringRef bytes() const;
  llvm::MutableArrayRef<char> mutableBytes() const;
  llvm::MutableArrayRef<std::string> strings() const;
  llvm::MutableArrayRef<std::shared_ptr<Object>> objects() const;

  /// For integers of any width, and booleans.
  std::vector<std::int64_t> ints() const;
  /// For any real dtype.
  std::vector<double> numbers() const;
  void setNumbers(llvm::ArrayRef<double> values) const;
  /// These fail unless there is exactly one element.
  std::int64_t onlyInt() const;
  double onlyNumber() const;
  const std::string &onlyString() const;
  const std::shared_ptr<Object> &onlyObject() const;

private:
  void requireOneElement() const;

  llvm::IntrusiveRefCntPtr<Buffer> storage;
  std::int64_t start = 0;
  DType type = DType::F32;
  Shape sizes;
};

/// "float32[2, 3]".
std::string displayName(const Tensor &tensor);

/// Element `index` as a person would write it. A string is quoted, but not escaped.
std::string spellElement(const Tensor &tensor, std::int64_t index);
/// The first elements, as "[1, 2, ...]"; a scalar has no brackets.
std::string spellElements(const Tensor &tensor, std::int64_t most);

void requireRank(const Tensor &tensor, int rank, llvm::StringRef what);
void requireShape(const Tensor &tensor, const Shape &shape, llvm::StringRef what);
void requireDType(const Tensor &tensor, DType dtype, llvm::StringRef what);

} // namespace tftidy::backend
