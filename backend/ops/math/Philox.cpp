#include "backend/ops/math/Philox.h"

#include <cmath>
#include <numbers>

namespace tftidy::backend {
namespace {

/// `Wide` is an unsigned integer of 64 bits, or a `Scalar` of one. Each word has 32 bits in it.
template <typename Wide>
std::array<Wide, 4> encrypt(Wide key, Wide low, Wide high) {
  constexpr std::uint32_t mask = UINT32_MAX;
  std::array<Wide, 4> words = {low & mask, low >> 32, high & mask, high >> 32};
  std::array<Wide, 2> keys = {key & mask, key >> 32};
  for (int round = 0; round < 10; ++round) {
    Wide first = words[0] * 0xD2511F53U;
    Wide second = words[2] * 0xCD9E8D57U;
    words = {(second >> 32) ^ words[1] ^ keys[0], second & mask, (first >> 32) ^ words[3] ^ keys[1],
             first & mask};
    keys = {(keys[0] + 0x9E3779B9U) & mask, (keys[1] + 0xBB67AE85U) & mask};
  }
  return words;
}

template <typename Float>
std::array<Float, 2> boxMuller(Float first, Float second) {
  Float radius = std::sqrt(-2 * std::log(std::max<Float>(first, leastUniform)));
  auto angle = static_cast<Float>(2 * std::numbers::pi * second);
  return {std::sin(angle) * radius, std::cos(angle) * radius};
}

const Tensor *inputNamed(const OpKernelContext &op, llvm::StringRef name) {
  for (auto [index, argument] : llvm::enumerate(op.node.op->inputs))
    if (argument.name.strref() == name)
      return &op.input(index);
  return nullptr;
}

} // namespace

Philox Philox::of(const OpKernelContext &op) {
  if (const Tensor *seed = inputNamed(op, "seed")) {
    requireShape(*seed, {2}, "the seed");
    std::vector<std::int64_t> halves = seed->ints();
    // The seed is scrambled first, so that it does not matter which of its halves is the good one.
    Block mixed = Philox{0x02461E293EC8F720, static_cast<std::uint64_t>(halves[0]),
                         static_cast<std::uint64_t>(halves[1])}
                      .block();
    return {llvm::Make_64(mixed[1], mixed[0]), 0, llvm::Make_64(mixed[3], mixed[2])};
  }
  const Tensor *key = inputNamed(op, "key");
  const Tensor *counter = inputNamed(op, "counter");
  const Tensor *algorithm = inputNamed(op, "alg");
  if (!key || !counter || !algorithm)
    return ofSeeds(op.seed(), 0);
  constexpr std::int64_t philox = 1;
  constexpr std::int64_t automatic = 3;
  requireRank(*algorithm, 0, "the algorithm");
  require(algorithm->onlyInt() == philox || algorithm->onlyInt() == automatic,
          "only XLA has algorithm {0}", algorithm->onlyInt());
  requireShape(*key, {1}, "the key");
  require(counter->rank() == 1 && counter->count() >= 2, "the counter must have two numbers");
  std::vector<std::int64_t> halves = counter->ints();
  return {static_cast<std::uint64_t>(key->onlyInt()), static_cast<std::uint64_t>(halves[0]),
          static_cast<std::uint64_t>(halves[1])};
}

Philox::Block Philox::block() const {
  Block words;
  llvm::copy(encrypt(key, low, high), words.begin());
  return words;
}

Tensor Philox::blocks(DeviceContext &machine, std::int64_t count) const {
  Tensor words = machine.allocate(DType::U32, {count, 4});
  auto column = [&](int index) { return StridedView(words).select(1, index); };
  machine.map(
      [](Scalar place, Scalar key, Scalar low, Scalar high) {
        Scalar sum = low + place.to(DType::U64);
        return encrypt(key, sum, high + (sum < low).to(DType::U64));
      },
      {StridedView::positions({count}), StridedView::bits(DType::U64, key),
       StridedView::bits(DType::U64, low), StridedView::bits(DType::U64, high)},
      {column(0), column(1), column(2), column(3)});
  return words;
}

std::uint32_t PhiloxStream::next() {
  if (used == words.size()) {
    words = generator.block();
    generator = generator.skipped(1);
    used = 0;
  }
  return words[used++];
}

float PhiloxStream::nextFloat() { return static_cast<float>(next() & 0x7FFFFF) * 0x1p-23F; }

double PhiloxStream::nextDouble() {
  std::uint32_t high = next() & 0xFFFFF;
  return static_cast<double>(llvm::Make_64(high, next())) * 0x1p-52;
}

std::array<float, 2> PhiloxStream::nextNormalFloats() {
  float first = nextFloat();
  return boxMuller(first, nextFloat());
}

std::array<double, 2> PhiloxStream::nextNormalDoubles() {
  double first = nextDouble();
  return boxMuller(first, nextDouble());
}

} // namespace tftidy::backend
