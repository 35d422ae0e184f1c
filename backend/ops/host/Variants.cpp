#include "backend/ops/host/Variants.h"

#include "backend/ops/host/Elements.h"

namespace tftidy::backend {

Tensor TensorList::get(std::int64_t index) const {
  requireIndex(index, length);
  const std::shared_ptr<Chunk> &chunk = chunks[index / chunkSize];
  return chunk ? (*chunk)[index % chunkSize] : Tensor();
}

void TensorList::set(std::int64_t index, Tensor value) {
  requireIndex(index, length);
  std::shared_ptr<Chunk> &chunk = chunks[index / chunkSize];
  if (chunk.use_count() != 1)
    chunk = chunk ? std::make_shared<Chunk>(*chunk) : std::make_shared<Chunk>();
  (*chunk)[index % chunkSize] = std::move(value);
}

void TensorList::resize(const DeviceContext &machine, std::int64_t newSize) {
  require(newSize >= 0, "a list cannot have the size {0}", newSize);
  requireRoom(machine, newSize, sizeof(Tensor));
  for (std::int64_t index = newSize; index < length && index % chunkSize != 0; ++index)
    set(index, {});
  length = newSize;
  chunks.resize(llvm::divideCeil(newSize, chunkSize));
}

void TensorList::push(const DeviceContext &machine, Tensor value) {
  resize(machine, length + 1);
  set(length - 1, std::move(value));
}

std::vector<Tensor> TensorList::contents() const {
  std::vector<Tensor> tensors = {Tensor::ofInt(DType::I64, length)};
  for (std::int64_t index = 0; index < length; ++index)
    if (Tensor value = get(index))
      tensors.insert(tensors.end(), {Tensor::ofInt(DType::I64, index), value});
  return tensors;
}

std::vector<Tensor> Optional::contents() const {
  std::vector<Tensor> tensors = values.value_or(std::vector<Tensor>());
  tensors.push_back(Tensor::ofBool(values.has_value()));
  return tensors;
}

std::vector<Tensor> TensorMap::contents() const {
  std::vector<Tensor> tensors;
  for (const Entry &entry : llvm::make_second_range(entries))
    tensors.insert(tensors.end(), {entry.key, entry.value});
  return tensors;
}

std::vector<Tensor> RaggedTensor::contents() const {
  std::vector<Tensor> tensors = {values};
  for (const std::vector<std::int64_t> &axis : splits)
    tensors.push_back(Tensor::ofInts(DType::I64, axis));
  return tensors;
}

static std::shared_ptr<Object> addObjects(const OpKernelContext &op, const Object *first,
                                          const Object *second) {
  const auto *list = dynamic_cast<const TensorList *>(first);
  if (const auto *other = dynamic_cast<const TensorList *>(second); list && other) {
    require(list->dtype == other->dtype && list->size() == other->size(),
            "a list of {0} {1} cannot be added to one of {2} {3}", list->size(), list->dtype,
            other->size(), other->dtype);
    auto sum = std::make_shared<TensorList>(*list);
    sum->elementShape = list->elementShape.merged(other->elementShape);
    for (std::int64_t index = 0; index < list->size(); ++index)
      if (Tensor term = other->get(index))
        sum->set(index, list->get(index) ? addTensors(op, list->get(index), term) : term);
    return sum;
  }

  const auto *map = dynamic_cast<const TensorMap *>(first);
  if (const auto *other = dynamic_cast<const TensorMap *>(second); map && other) {
    auto sum = std::make_shared<TensorMap>(*map);
    for (const auto &[key, entry] : other->entries)
      if (auto [place, isNew] = sum->entries.emplace(key, entry); !isNew)
        place->second.value = addTensors(op, place->second.value, entry.value);
    return sum;
  }
  const auto *ragged = dynamic_cast<const RaggedTensor *>(first);
  if (const auto *other = dynamic_cast<const RaggedTensor *>(second); ragged && other) {
    require(ragged->splits == other->splits, "the ragged tensors have different rows");
    return std::make_shared<RaggedTensor>(ragged->splits,
                                          addTensors(op, ragged->values, other->values));
  }
  const auto *optional = dynamic_cast<const Optional *>(first);
  const auto *other = dynamic_cast<const Optional *>(second);
  require(optional && other, "these two variants cannot be added");
  require(optional->contents().size() == other->contents().size(),
          "the optionals hold different numbers of tensors");
  auto sum = std::make_shared<Optional>(*optional);
  if (sum->values && other->values)
    for (auto [total, term] : llvm::zip_equal(*sum->values, *other->values))
      total = addTensors(op, total, term);
  return sum;
}

Tensor addVariants(const OpKernelContext &op, const Tensor &first, const Tensor &second) {
  requireShape(second, first.shape(), "each term");
  Tensor sum = op.allocate(DType::Variant, first.shape());
  for (auto [total, a, b] : llvm::zip_equal(sum.objects(), first.objects(), second.objects()))
    total = addObjects(op, a.get(), b.get());
  return sum;
}

Tensor addTensors(const OpKernelContext &op, const Tensor &first, const Tensor &second) {
  requireDType(second, first.dtype(), "each term");
  if (first.dtype() == DType::Variant)
    return addVariants(op, first, second);
  requireShape(second, first.shape(), "each term");
  return op.machine.compute(first.dtype(), [](Scalar a, Scalar b) { return a + b; },
                            {first, second});
}

static Tensor zerosLike(const OpKernelContext &op, const Tensor &tensor) {
  return tensor.dtype() == DType::Variant ? zerosLikeVariant(op, tensor)
                                          : op.machine.filled(tensor.dtype(), tensor.shape(), 0);
}

static std::shared_ptr<Object> zerosLike(const OpKernelContext &op, const Object *object) {
  if (const auto *list = dynamic_cast<const TensorList *>(object)) {
    auto zeros = std::make_shared<TensorList>(*list);
    for (std::int64_t index = 0; index < list->size(); ++index)
      if (Tensor value = list->get(index))
        zeros->set(index, zerosLike(op, value));
    return zeros;
  }
  if (dynamic_cast<const TensorMap *>(object))
    return std::make_shared<TensorMap>();
  if (const auto *ragged = dynamic_cast<const RaggedTensor *>(object))
    return std::make_shared<RaggedTensor>(ragged->splits, zerosLike(op, ragged->values));
  const auto *optional = dynamic_cast<const Optional *>(object);
  require(optional, "this variant has no zeros");
  auto zeros = std::make_shared<Optional>(*optional);
  if (zeros->values)
    for (Tensor &value : *zeros->values)
      value = zerosLike(op, value);
  return zeros;
}

Tensor zerosLikeVariant(const OpKernelContext &op, const Tensor &tensor) {
  Tensor zeros = op.allocate(DType::Variant, tensor.shape());
  for (auto [zero, object] : llvm::zip_equal(zeros.objects(), tensor.objects()))
    zero = zerosLike(op, object.get());
  return zeros;
}

} // namespace tftidy::backend
