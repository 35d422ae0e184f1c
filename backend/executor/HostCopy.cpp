#include "backend/executor/HostCopy.h"

#include <cstring>

namespace tftidy::backend {
namespace {

template <typename Element>
class Copier {
public:
  Copier(const Launch &launch, Element *target, const Element *source)
      : launch(launch), from(launch.operands.front()), to(launch.operands.back()), target(target),
        source(source) {
    if (launch.hasIndices)
      indices = reinterpret_cast<std::int64_t *>(index().buffer->onHost(Intent::Read));
    copyLoop(0, to.offset, from.buffer ? from.offset : 0, indices ? index().offset : 0);
  }

private:
  const StridedView &index() const { return launch.operands[1]; }

  void copyLoop(int loop, std::int64_t toAt, std::int64_t fromAt, std::int64_t indexAt) {
    std::int64_t size = launch.sizes[loop];
    std::int64_t toStep = to.strides[loop];
    std::int64_t fromStep = from.strides[loop];
    std::int64_t indexStep = indices ? index().strides[loop] : 0;
    if (loop + 1 < launch.sizes.rank()) {
      for (std::int64_t k = 0; k < size; ++k)
        copyLoop(loop + 1, toAt + (k * toStep), fromAt + (k * fromStep), indexAt + (k * indexStep));
      return;
    }

    auto at = [&](auto *base, const StridedView &view, std::int64_t start, std::int64_t k) {
      return base + start + (k * view.strides[loop]) +
             (view.indexStride ? indices[indexAt + (k * indexStep)] * *view.indexStride : 0);
    };
    bool isRow = indexStep == 0 && toStep == 1;
    if (isRow && fromStep == 1)
      std::copy_n(at(source, from, fromAt, 0), size, at(target, to, toAt, 0));
    else if (isRow && fromStep == 0)
      std::fill_n(at(target, to, toAt, 0), size, Element(*at(source, from, fromAt, 0)));
    else
      for (std::int64_t k = 0; k < size; ++k)
        *at(target, to, toAt, k) = *at(source, from, fromAt, k);
  }

  const Launch &launch;
  const StridedView &from;
  const StridedView &to;
  Element *target;
  const Element *source;
  const std::int64_t *indices = nullptr;
};

template <typename Bits>
void copyBits(const Launch &launch) {
  const StridedView &from = launch.operands.front();
  auto immediate = static_cast<Bits>(from.offset);
  Copier<Bits>(
      launch, reinterpret_cast<Bits *>(launch.operands.back().buffer->onHost(Intent::Write)),
      from.buffer ? reinterpret_cast<Bits *>(from.buffer->onHost(Intent::Read)) : &immediate);
}

} // namespace

void copyOnHost(const Launch &launch) {
  Buffer *from = launch.operands.front().buffer.get();
  Buffer &to = *launch.operands.back().buffer;
  switch (DType dtype = launch.operands.back().dtype; widthOf(dtype)) {
  case 0:
    if (dtype == DType::String)
      Copier(launch, to.strings.data(), from->strings.data());
    else
      Copier(launch, to.objects.data(), from->objects.data());
    return;
  case 1:
    return copyBits<std::uint8_t>(launch);
  case 2:
    return copyBits<std::uint16_t>(launch);
  case 4:
    return copyBits<std::uint32_t>(launch);
  default:
    return copyBits<std::uint64_t>(launch);
  }
}

bool suitsHostCopy(const Launch &launch) {
  constexpr std::int64_t few = 1 << 12;
  constexpr std::int64_t longRow = 16;
  // Past this, a kernel gains by using every core.
  constexpr std::int64_t many = 1 << 17;
  const StridedView &from = launch.operands.front();
  if (from.source == StridedView::Source::Position)
    return false;
  bool hasRows = launch.operands.back().strides.back() == 1 && launch.sizes.back() >= longRow &&
                 (from.strides.back() == 0 || from.strides.back() == 1);
  return launch.sizes.count() <= (hasRows ? many : few);
}

} // namespace tftidy::backend
