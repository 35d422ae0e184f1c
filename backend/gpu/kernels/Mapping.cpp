#include "backend/gpu/kernels/Mapping.h"

namespace tftidy::backend {
namespace {

using Addressing = KernelSpec::Addressing;
using Kind = Mapping::Kind;

constexpr std::int64_t warp = 32;
/// Below this, a counter has room in 32 bits to step past its end.
constexpr std::int64_t mostNarrowCount = 1 << 30;
/// A smaller launch does not fill a large card even with one point a thread.
constexpr std::int64_t pointsWorthUnrolling = 1 << 19;
/// Enough to fill a large card.
constexpr std::int64_t manyBlocks = 1024;
/// Fewer would not pay for the meeting in shared memory.
constexpr std::int64_t termsPerThread = 16;
constexpr std::int64_t tripsWorthGrouping = 16;
constexpr std::int64_t longChain = 4096;

std::int64_t powerOfTwoFor(std::int64_t count, std::int64_t most) {
  return std::min<std::int64_t>(llvm::PowerOf2Ceil(count), most);
}

class Distributor {
public:
  Distributor(const Launch &launch, const KernelSpec &spec) : launch(launch), spec(spec) {
    for (auto [loop, size] : llvm::enumerate(launch.sizes)) {
      (spec.isSequential[loop] ? trips : results) *= size;
      if (spec.isSequential[loop])
        sequentialLoops.push_back(loop);
    }
  }

  std::optional<Distribution> distribute() {
    if (isReduction()) {
      if (!tryTiles())
        useTree();
    } else if (isScatter()) {
      useGroups();
    } else if (trips > longChain && results < warp) {
      return std::nullopt;
    } else {
      mapping.isUnrolled = trips == 1 && results >= pointsWorthUnrolling;
      plan.grid.x =
          llvm::divideCeil(results, threadsPerBlock * (mapping.isUnrolled ? unrolling : 1));
    }
    mapping.isWide = std::max(results, trips) >= mostNarrowCount;
    for (std::int64_t size : launch.sizes)
      plan.arguments.push_back(mapping.isWide ? 0 : reciprocalOf(size));
    for (std::int64_t number : {results, trips, std::int64_t{llvm::Log2_64(lanes)}})
      plan.arguments.push_back(number);
    return std::move(plan);
  }

private:
  bool isReduction() const {
    return spec.reducer != Reducer::None && trips > 1 && spec.formula.arity <= spec.inputCount &&
           spec.operands.back().addressing == Addressing::Strided;
  }

  /// True if trips meet in an output only where their indices are equal.
  bool isScatter() const {
    if (!spec.hasIndices || sequentialLoops.size() != 1 || trips < tripsWorthGrouping)
      return false;
    const StridedView &indices = launch.operands[spec.inputCount];
    for (int loop = 0; loop < spec.rank(); ++loop)
      if (!spec.isSequential[loop] && indices.strides[loop] != 0)
        return false;
    return indices.buffer && llvm::all_of(llvm::drop_begin(launch.operands, launch.firstOutput()),
                                          [](const StridedView &output) {
                                            return output.indexStride.value_or(0) != 0;
                                          });
  }

  /// The host has the indices, as it has checked them.
  void useGroups() {
    const StridedView &indices = launch.operands[spec.inputCount];
    const auto *values =
        reinterpret_cast<const std::int64_t *>(indices.buffer->onHost(Intent::Read));
    std::vector<std::pair<std::int64_t, std::int64_t>> order(trips);
    for (std::int64_t trip = 0; trip < trips; ++trip)
      order[trip] = {values[indices.offset + (trip * indices.strides[sequentialLoops[0]])], trip};
    llvm::sort(order);

    std::vector<std::int64_t> table;
    for (std::int64_t k = 0; k <= trips; ++k)
      if (k == 0 || k == trips || order[k].first != order[k - 1].first)
        table.push_back(k);
    std::int64_t bounds = std::ssize(table);
    for (std::int64_t &bound : table)
      bound += bounds;
    llvm::append_range(table, llvm::make_second_range(order));

    mapping.kind = Kind::Groups;
    plan.scratch = Tensor::ofInts(DType::I64, table);
    results *= bounds - 1;
    plan.grid.x = llvm::divideCeil(results, threadsPerBlock);
  }

  void useTree() {
    // A warp reads neighbours: the terms of one result if they are innermost, and else results.
    std::int64_t wanted = powerOfTwoFor(llvm::divideCeil(trips, termsPerThread), threadsPerBlock);
    lanes = spec.isSequential.back()
                ? std::max(wanted, powerOfTwoFor(trips, warp))
                : std::min(wanted, threadsPerBlock / powerOfTwoFor(results, warp));
    std::int64_t blocks = llvm::divideCeil(results, threadsPerBlock / lanes);
    std::int64_t splits = std::min(manyBlocks / blocks, trips / (lanes * termsPerThread));

    mapping.kind = Kind::Tree;
    mapping.isUnrolled = launch.sizes.count() >= pointsWorthUnrolling;
    mapping.isSplit = splits > 1;
    plan.grid.x = blocks;
    if (!mapping.isSplit)
      return;
    plan.grid.y = splits;
    Shape shape = {splits};
    for (int loop = 0; loop < spec.rank(); ++loop)
      if (!spec.isSequential[loop])
        shape.push_back(launch.sizes[loop]);
    plan.scratch = Tensor(spec.operands.back().dtype, shape);
  }

  std::optional<Mapping::Factor> findFactor(std::uint8_t input) const {
    const Shape &own = launch.operands[input].strides;
    const Shape &other = launch.operands[1 - input].strides;
    std::int64_t depthStride = own[sequentialLoops[0]];
    if (spec.operands[input].addressing != Addressing::Strided || depthStride == 0)
      return std::nullopt;
    std::optional<Mapping::Factor> longest;
    for (int loop = 0; loop < spec.rank(); ++loop)
      if (own[loop] != 0 && other[loop] == 0 && !spec.isSequential[loop] &&
          launch.sizes[loop] >= (longest ? launch.sizes[longest->loop] : tileSide / 8))
        longest = {input, static_cast<std::uint8_t>(loop), depthStride < own[loop]};
    return longest;
  }

  bool tryTiles() {
    if (spec.inputCount != 2 || spec.hasIndices || sequentialLoops.size() != 1)
      return false;
    std::optional<Mapping::Factor> rows = findFactor(0);
    std::optional<Mapping::Factor> columns = findFactor(1);
    if (!rows || !columns)
      return false;
    if (const Shape &out = launch.operands.back().strides; out[rows->loop] < out[columns->loop])
      std::swap(rows, columns);
    std::int64_t blocks = results;
    for (std::int64_t size : {launch.sizes[rows->loop], launch.sizes[columns->loop]})
      blocks = blocks / size * llvm::divideCeilSigned(size, tileSide);
    // A few deep tiles would leave the card idle, where a tree splits the depth.
    if (blocks < warp && trips > blocks * longChain / 4)
      return false;
    mapping = {.kind = Kind::Tiles, .rows = *rows, .columns = *columns};
    plan.grid.x = blocks;
    return true;
  }

  const Launch &launch;
  const KernelSpec &spec;
  llvm::SmallVector<int> sequentialLoops;
  std::int64_t results = 1;
  std::int64_t trips = 1;
  std::int64_t lanes = 1;
  Distribution plan;
  Mapping &mapping = plan.mapping;
};

} // namespace

llvm::SmallString<16> Mapping::key() const {
  static_assert(std::has_unique_object_representations_v<Mapping>);
  return llvm::StringRef(reinterpret_cast<const char *>(this), sizeof(*this));
}

std::optional<Distribution> distribute(const Launch &launch, const KernelSpec &spec) {
  return Distributor(launch, spec).distribute();
}

bool isDenseCopy(const Launch &launch) {
  auto isDense = [&](const StridedView &view) {
    return view.buffer && view.strides == Shape{1} && view.dtype == launch.operands[0].dtype;
  };
  return launch.formula.evaluate == Formula::identity().evaluate && !launch.hasIndices &&
         launch.reducer == Reducer::None && llvm::all_of(launch.operands, isDense);
}

Launch combinationOf(const Launch &launch, const Tensor &partials) {
  StridedView total = launch.operands.back();
  for (int loop = total.rank() - 1; loop >= 0; --loop)
    if (launch.isSequential(loop))
      total = total.select(loop, 0);
  Launch combination(Formula::identity(), launch.reducer, StridedView(partials), total);
  combination.name = launch.name;
  return combination;
}

std::uint64_t reciprocalOf(std::uint64_t divisor) {
  std::uint64_t shift = 31 + llvm::Log2_64_Ceil(divisor);
  return llvm::divideCeil(std::uint64_t{1} << shift, divisor) | (shift << 32);
}

} // namespace tftidy::backend
