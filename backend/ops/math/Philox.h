// Philox 4x32-10, the generator behind TensorFlow's seeded numbers (Salmon and others, 2011).
#pragma once

#include "backend/executor/OpKernelContext.h"

#include <array>

namespace tftidy::backend {

/// A key, and a counter of 128 bits. Each count gives a block of four words.
struct Philox {
  using Block = std::array<std::uint32_t, 4>;

  /// As the `seed` and `seed2` of a stateful op give it.
  static Philox ofSeeds(std::uint64_t seed, std::uint64_t seed2) { return {seed, 0, seed2}; }
  /// From the inputs `seed`, or `key`, `counter` and `alg`, of a stateless op. Any other op gets
  /// one from its place in the run.
  static Philox of(const OpKernelContext &op);

  Philox skipped(std::uint64_t blocks) const {
    return {key, low + blocks, high + (low + blocks < low)};
  }
  Block block() const;
  /// The first `count` blocks, as uint32[count, 4], made on the device.
  Tensor blocks(DeviceContext &machine, std::int64_t count) const;

  std::uint64_t key;
  std::uint64_t low;
  std::uint64_t high;
};

/// The words of a generator, one at a time, on the host.
class PhiloxStream {
public:
  explicit PhiloxStream(Philox generator) : generator(generator) {}

  std::uint32_t next();
  /// In [0, 1).
  float nextFloat();
  double nextDouble();
  /// Two independent standard normal numbers.
  std::array<float, 2> nextNormalFloats();
  std::array<double, 2> nextNormalDoubles();
  /// Drops what is left of the present block.
  void endBlock() { used = words.size(); }

private:
  Philox generator;
  Philox::Block words = {};
  std::size_t used = words.size();
};

/// Numbers that come two from a block. TensorFlow uses the second first.
class Pairs {
public:
  template <typename Draw>
  double next(Draw draw) {
    if (left == 0) {
      pair = draw();
      left = 2;
    }
    return pair[--left];
  }
  double nextUniform(PhiloxStream &random) {
    return next([&] { return std::array{random.nextDouble(), random.nextDouble()}; });
  }

private:
  std::array<double, 2> pair = {};
  int left = 0;
};

/// Box-Muller takes the logarithm of no less than this.
constexpr double leastUniform = 1e-7;

} // namespace tftidy::backend
