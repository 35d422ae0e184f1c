// The values that a variant can hold, and the arithmetic that gradients need on them.
#pragma once

#include "backend/executor/OpKernelContext.h"
#include "backend/ops/host/ElementShape.h"

#include <array>

namespace tftidy::backend {

/// Each op on a list makes a new one, so copies share whatever neither has changed.
class TensorList : public Object {
public:
  TensorList(DType dtype, ElementShape elementShape)
      : dtype(dtype), elementShape(std::move(elementShape)) {}

  std::int64_t size() const { return length; }
  /// No tensor if it was never set, which reads as zeros. Fails if there is no such index.
  Tensor get(std::int64_t index) const;
  /// Fails if there is no such index.
  void set(std::int64_t index, Tensor value);
  void resize(const DeviceContext &machine, std::int64_t newSize);
  void push(const DeviceContext &machine, Tensor value);

  std::vector<Tensor> contents() const override;

  DType dtype;
  ElementShape elementShape;
  std::int64_t capacity = -1; ///< Negative if there is no limit.

private:
  static constexpr std::int64_t chunkSize = 32;
  using Chunk = std::array<Tensor, chunkSize>;

  std::int64_t length = 0;
  std::vector<std::shared_ptr<Chunk>> chunks; ///< Null where no element is set.
};

struct Optional : Object {
  explicit Optional(std::optional<std::vector<Tensor>> values = std::nullopt)
      : values(std::move(values)) {}
  std::vector<Tensor> contents() const override;

  std::optional<std::vector<Tensor>> values;
};

struct TensorMap : Object {
  struct Entry {
    Tensor key;
    Tensor value;
  };
  std::vector<Tensor> contents() const override;

  std::map<std::string, Entry> entries; ///< By a text that only equal keys share.
};

struct RaggedTensor : Object {
  RaggedTensor(std::vector<std::vector<std::int64_t>> splits, Tensor values)
      : splits(std::move(splits)), values(std::move(values)) {}
  std::vector<Tensor> contents() const override;

  /// For each ragged axis, outermost first: where each row begins, and where the last one ends.
  std::vector<std::vector<std::int64_t>> splits;
  Tensor values;
};

template <typename Value>
Tensor toVariant(Value value) {
  return Tensor::ofObject(DType::Variant, std::make_shared<Value>(std::move(value)));
}

/// These take variants that hold any of the above.
Tensor addVariants(const OpKernelContext &op, const Tensor &first, const Tensor &second);
Tensor zerosLikeVariant(const OpKernelContext &op, const Tensor &tensor);

/// The sum of two tensors of one dtype and shape, be they numbers or variants.
Tensor addTensors(const OpKernelContext &op, const Tensor &first, const Tensor &second);

} // namespace tftidy::backend
