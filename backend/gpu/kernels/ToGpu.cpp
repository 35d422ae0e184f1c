#include "backend/gpu/kernels/ToGpu.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

namespace tftidy::backend {
namespace {

using mlir::Value;
using Kind = Mapping::Kind;
using Values = llvm::SmallVector<mlir::Value>;
namespace arith = mlir::arith;
namespace gpu = mlir::gpu;
namespace linalg = mlir::linalg;
namespace memref = mlir::memref;
namespace scf = mlir::scf;

/// Writes the kernel that runs one `linalg.generic`. A point is an `index` for each loop. Counts of
/// threads and trips are `Scalar`s, and 32 bits wide wherever they fit.
class Outliner {
public:
  Outliner(mlir::FunctionOpInterface source, const KernelSpec &spec, const Mapping &mapping)
      : source(source), generic(*source.front().getOps<linalg::GenericOp>().begin()), spec(spec),
        mapping(mapping), builder(source), place(source.getLoc()),
        counter(mapping.isWide ? DType::U64 : DType::U32), total(spec.operands.back().dtype) {
    for (int loop = 0; loop < spec.rank(); ++loop)
      (spec.isSequential[loop] ? sequentialLoops : parallelLoops).push_back(loop);
  }

  void outline() {
    beginKernel();
    if (mapping.kind == Kind::Points)
      writePoints();
    else if (mapping.kind == Kind::Groups)
      writeGroups();
    else if (mapping.kind == Kind::Tree)
      writeTree();
    else
      writeTiles();
    make<gpu::ReturnOp>();
  }

private:
  template <typename Op, typename... Arguments>
  Op make(Arguments &&...arguments) {
    return Op::create(builder, place, std::forward<Arguments>(arguments)...);
  }

  void beginKernel() {
    builder.setInsertionPointToEnd(make<gpu::GPUModuleOp>(source.getName()).getBody());
    llvm::SmallVector<mlir::Type> types(source.getArgumentTypes());
    std::size_t inherited = types.size();
    types.append(spec.rank() + 3, builder.getI64Type());
    if (mapping.kind == Kind::Groups || mapping.isSplit)
      types.push_back(
          mlir::MemRefType::get(std::int64_t{1} << 56,
                                Scalar::storedType(builder, mapping.isSplit ? total : DType::I64)));
    kernel = make<gpu::GPUFuncOp>(source.getName(), builder.getFunctionType(types, {}));
    kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), builder.getUnitAttr());
    kernel.setKnownBlockSize(llvm::ArrayRef<std::int32_t>{threadsPerBlock, 1, 1});

    builder.setInsertionPointToEnd(&kernel.front());
    outside.map(source.getArguments(), kernel.getArguments());
    for (mlir::Operation &op : llvm::make_range(source.front().begin(), generic->getIterator()))
      builder.clone(op, outside);
    auto word = [&](std::size_t k) {
      return Scalar(builder, kernel.getArgument(inherited + k), DType::U64);
    };
    for (int loop = 0; loop < spec.rank(); ++loop) {
      sizes.push_back(countOf(kernel.getArgument(loop)));
      reciprocals.push_back(word(loop));
    }
    results = word(spec.rank()).to(counter);
    trips = word(spec.rank() + 1).to(counter);
    laneBits = word(spec.rank() + 2).to(counter);
    scratch = kernel.getArguments().back();
    thread = countOf(make<gpu::ThreadIdOp>(gpu::Dimension::x));
    block = countOf(make<gpu::BlockIdOp>(gpu::Dimension::x));
  }

  Value addShared(DType dtype, llvm::ArrayRef<std::int64_t> shape) {
    auto space = gpu::AddressSpaceAttr::get(builder.getContext(), gpu::AddressSpace::Workgroup);
    return kernel.addWorkgroupAttribution(
        mlir::MemRefType::get(shape, Scalar::storedType(builder, dtype), mlir::AffineMap(), space),
        place);
  }

  // Counts, and control flow.

  Value valueOf(Scalar count) { return count.toStored(builder, counter); }
  Value indexOf(Scalar count) {
    return make<arith::IndexCastUIOp>(builder.getIndexType(), valueOf(count));
  }
  Scalar countOf(Value index) {
    return {builder, make<arith::IndexCastUIOp>(Scalar::storedType(builder, counter), index),
            counter};
  }

  Value isLess(Scalar a, Scalar b) {
    return make<arith::CmpIOp>(arith::CmpIPredicate::ult, valueOf(a), valueOf(b));
  }

  void whenLess(Scalar a, Scalar b, llvm::function_ref<void()> then,
                llvm::function_ref<void()> otherwise = nullptr) {
    auto branch = make<scf::IfOp>(isLess(a, b), static_cast<bool>(otherwise));
    mlir::OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(branch.thenBlock());
    then();
    if (!otherwise)
      return;
    builder.setInsertionPointToStart(branch.elseBlock());
    otherwise();
  }

  /// A loop whose `body` updates `state`.
  void repeat(Scalar first, Scalar end, Scalar step, Values &state,
              llvm::function_ref<void(Scalar)> body) {
    auto loop = make<scf::ForOp>(valueOf(first), valueOf(end), valueOf(step), state);
    mlir::OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    state.assign(loop.getRegionIterArgs().begin(), loop.getRegionIterArgs().end());
    body({builder, loop.getInductionVar(), counter});
    if (!state.empty())
      make<scf::YieldOp>(state);
    state = loop.getResults();
  }

  void repeat(Scalar first, Scalar end, Scalar step, llvm::function_ref<void(Scalar)> body) {
    Values none;
    repeat(first, end, step, none, body);
  }

  /// Sets `loops` of `point` to the digits of `number`, and returns the part above them.
  Scalar peel(Scalar number, llvm::ArrayRef<int> loops, Values &point) {
    point.resize(spec.rank());
    for (int loop : llvm::reverse(loops)) {
      Scalar word = reciprocals[loop];
      Scalar above =
          mapping.isWide
              ? number / sizes[loop]
              : ((number.to(DType::U64) * (word & 0xffffffff)) >> (word >> 32)).to(counter);
      point[loop] = indexOf(number - above * sizes[loop]);
      number = above;
    }
    return number;
  }

  /// `point`, with `loops` at their trip `number`.
  Values locate(Scalar number, llvm::ArrayRef<int> loops, Values point = {}) {
    point.resize(spec.rank());
    if (!loops.empty())
      point[loops.front()] = indexOf(peel(number, loops.drop_front(), point));
    return point;
  }

  // The generic, at one point.

  Values indicesOf(unsigned operand, const Values &point) {
    mlir::AffineMap map = generic.getMatchingIndexingMap(&generic->getOpOperand(operand));
    return llvm::map_to_vector(llvm::seq(map.getNumResults()),
                               [&](unsigned k) { return point[map.getDimPosition(k)]; });
  }

  Value load(unsigned operand, const Values &point) {
    return make<memref::LoadOp>(outside.lookup(generic->getOperand(operand)),
                                indicesOf(operand, point));
  }

  /// The elements of the first `count` operands; null for those that the body does not read.
  Values loadAll(unsigned count, const Values &point) {
    return llvm::map_to_vector(llvm::seq(count), [&](unsigned k) {
      return generic.getBody()->getArgument(k).use_empty() ? Value() : load(k, point);
    });
  }

  Values evaluate(const Values &point, const Values &elements) {
    mlir::IRMapping values = outside;
    mlir::Block &body = *generic.getBody();
    values.map(body.getArguments(), elements);
    for (mlir::Operation &op : body.without_terminator())
      if (auto index = llvm::dyn_cast<linalg::IndexOp>(op))
        values.map(index.getResult(), point[index.getDim()]);
      else
        builder.clone(op, values);
    return llvm::map_to_vector(body.getTerminator()->getOperands(),
                               [&](Value yielded) { return values.lookup(yielded); });
  }

  void store(const Values &point, const Values &yielded) {
    for (auto [k, value] : llvm::enumerate(yielded))
      make<memref::StoreOp>(value, outside.lookup(generic.getOutputs()[k]),
                            indicesOf(generic.getInputs().size() + k, point));
  }

  /// Every load is issued before any is waited for.
  void visit(llvm::ArrayRef<Values> points) {
    auto loaded = llvm::map_to_vector(
        points, [&](const Values &point) { return loadAll(generic->getNumOperands(), point); });
    for (auto [point, elements] : llvm::zip(points, loaded))
      store(point, evaluate(point, elements));
  }

  Value accumulate(Value sum, llvm::ArrayRef<Values> points) {
    auto loaded = llvm::map_to_vector(
        points, [&](const Values &point) { return loadAll(generic.getInputs().size(), point); });
    for (auto [point, elements] : llvm::zip(points, loaded)) {
      elements.push_back(sum);
      sum = evaluate(point, elements).front();
    }
    return sum;
  }

  Value neutral() { return Scalar(neutralOf(spec.reducer, total)).toStored(builder, total); }

  Value combined(Value a, Value b) {
    return combine(spec.reducer, Scalar::fromStored(builder, a, total),
                   Scalar::fromStored(builder, b, total))
        .toStored(builder, total);
  }

  void combineIntoOutput(const Values &point, Value sum) {
    store(point, {combined(load(generic->getNumOperands() - 1, point), sum)});
  }

  // The four kinds of kernel.

  void writePoints() {
    int perThread = mapping.isUnrolled ? unrolling : 1;
    Scalar first = block * (threadsPerBlock * perThread) + thread;
    auto visitResult = [&](Scalar result) {
      Values point = locate(result, parallelLoops);
      if (sequentialLoops.empty())
        return visit(point);
      repeat(0, trips, 1, [&](Scalar trip) { visit(locate(trip, sequentialLoops, point)); });
    };
    if (!mapping.isUnrolled)
      return whenLess(first, results, [&] { visitResult(first); });
    whenLess(
        first + threadsPerBlock * (unrolling - 1), results,
        [&] {
          visit(llvm::map_to_vector(llvm::seq(unrolling), [&](int k) {
            return locate(first + threadsPerBlock * k, parallelLoops);
          }));
        },
        [&] { repeat(first, results, threadsPerBlock, visitResult); });
  }

  void writeGroups() {
    auto entry = [&](Scalar at) {
      return Scalar(builder, make<memref::LoadOp>(scratch, indexOf(at)), DType::U64).to(counter);
    };
    Scalar result = block * threadsPerBlock + thread;
    whenLess(result, results, [&] {
      Values point;
      Scalar group = peel(result, parallelLoops, point);
      repeat(entry(group), entry(group + 1), 1,
             [&](Scalar at) { visit(locate(entry(at), sequentialLoops, point)); });
    });
  }

  /// Combines the trips from `first` on, `step` apart and below `end`.
  Value sumOfTrips(const Values &point, Scalar first, Scalar end, Scalar step) {
    Values sum = {neutral()};
    auto add = [&](Scalar trip, int count) {
      sum[0] = accumulate(sum[0], llvm::map_to_vector(llvm::seq(count), [&](int k) {
                            return locate(trip + step * k, sequentialLoops, point);
                          }));
    };
    if (mapping.isUnrolled) {
      Scalar stride = step * unrolling;
      Scalar wholeRounds = end - end % stride;
      repeat(first, wholeRounds, stride, sum, [&](Scalar trip) { add(trip, unrolling); });
      first = first + wholeRounds;
    }
    repeat(first, end, step, sum, [&](Scalar trip) { add(trip, 1); });
    return sum[0];
  }

  void writeTree() {
    constexpr int threadBits = llvm::ConstantLog2<threadsPerBlock>();
    Value shared = addShared(total, threadsPerBlock);
    Scalar lanes = 1 << laneBits;
    Scalar slotBits = threadBits - laneBits;
    bool areLanesNeighbours = spec.isSequential.back();
    Scalar lane = areLanesNeighbours ? thread & (lanes - 1) : thread >> slotBits;
    Scalar slot = areLanesNeighbours ? thread >> laneBits : thread & ((1 << slotBits) - 1);
    Scalar result = (block << slotBits) + slot;
    Scalar part = countOf(make<gpu::BlockIdOp>(gpu::Dimension::y));
    Scalar parts = countOf(make<gpu::GridDimOp>(gpu::Dimension::y));

    // A thread with no result must still come to each barrier.
    Values point = locate(result, parallelLoops);
    Value own = indexOf(thread);
    make<memref::StoreOp>(sumOfTrips(point, (part << laneBits) + lane,
                                     select(result < results, trips, 0), parts << laneBits),
                          shared, own);
    repeat(0, laneBits, 1, [&](Scalar round) {
      make<gpu::BarrierOp>();
      Scalar half = lanes >> (round + 1);
      whenLess(lane, half, [&] {
        Value partner = indexOf(thread + (areLanesNeighbours ? half : half << slotBits));
        Value mine = make<memref::LoadOp>(shared, own);
        make<memref::StoreOp>(combined(mine, make<memref::LoadOp>(shared, partner)), shared, own);
      });
    });
    whenLess(select(lane == 0, result, results), results, [&] {
      Value sum = make<memref::LoadOp>(shared, own);
      if (mapping.isSplit)
        make<memref::StoreOp>(sum, scratch, indexOf(part * results + result));
      else
        combineIntoOutput(point, sum);
    });
  }

  struct TileOperand {
    Mapping::Factor factor;
    Scalar first; ///< Where this block's tile starts along the factor's loop.
    Scalar own;   ///< This thread's first place within the tile.
    Value tile;   ///< [depth, place].
  };
  /// The threads of a block stand in a square, and each takes every `span`th row and column.
  static constexpr int span = 16;
  static constexpr int share = tileSide / span;

  /// Past an edge it repeats the last element, which no result takes in.
  void fillTile(const TileOperand &side, Values point, Scalar depth) {
    for (int round = 0; round < tileSide * tileDepth / threadsPerBlock; ++round) {
      Scalar number = thread + threadsPerBlock * round;
      Scalar k = side.factor.isDenseInDepth ? number % tileDepth : number / tileSide;
      Scalar at = side.factor.isDenseInDepth ? number / tileDepth : number % tileSide;
      point[sequentialLoops[0]] = indexOf(min(depth + k, trips - 1));
      point[side.factor.loop] = indexOf(min(side.first + at, sizes[side.factor.loop] - 1));
      make<memref::StoreOp>(load(side.factor.input, point), side.tile,
                            Values{indexOf(k), indexOf(at)});
    }
  }

  void writeTiles() {
    Scalar rest = block;
    auto sideOf = [&](Mapping::Factor factor, Scalar own) {
      Scalar tiles = (sizes[factor.loop] + (tileSide - 1)) / tileSide;
      // One more in each row spreads a column over the banks of shared memory.
      TileOperand side{factor, rest % tiles * tileSide, own,
                       addShared(spec.operands[factor.input].dtype, {tileDepth, tileSide + 1})};
      rest = rest / tiles;
      llvm::erase(parallelLoops, factor.loop);
      return side;
    };
    TileOperand columns = sideOf(mapping.columns, thread % span);
    TileOperand rows = sideOf(mapping.rows, thread / span);
    Values point = locate(rest, parallelLoops);

    Values sums(std::size_t{share} * share, neutral());
    repeat(0, trips, tileDepth, sums, [&](Scalar depth) {
      fillTile(rows, point, depth);
      fillTile(columns, point, depth);
      make<gpu::BarrierOp>();
      repeat(0, min(trips - depth, tileDepth), 1, sums, [&](Scalar k) {
        auto read = [&](const TileOperand &side) {
          return llvm::map_to_vector(llvm::seq(share), [&](int n) -> Value {
            return make<memref::LoadOp>(side.tile,
                                        Values{indexOf(k), indexOf(side.own + span * n)});
          });
        };
        Values lefts = read(rows);
        Values rights = read(columns);
        for (auto [n, sum] : llvm::enumerate(sums)) {
          Values elements(3, sum);
          elements[rows.factor.input] = lefts[n / share];
          elements[columns.factor.input] = rights[n % share];
          sum = evaluate(point, elements).front();
        }
      });
      make<gpu::BarrierOp>();
    });

    auto forEachPlace = [&](const TileOperand &side, llvm::function_ref<void(int)> body) {
      for (int n = 0; n < share; ++n) {
        Scalar at = side.first + side.own + span * n;
        point[side.factor.loop] = indexOf(at);
        whenLess(at, sizes[side.factor.loop], [&] { body(n); });
      }
    };
    forEachPlace(rows, [&](int row) {
      forEachPlace(columns,
                   [&](int column) { combineIntoOutput(point, sums[(row * share) + column]); });
    });
  }

  mlir::FunctionOpInterface source;
  linalg::GenericOp generic;
  const KernelSpec &spec;
  const Mapping &mapping;
  mlir::OpBuilder builder;
  mlir::Location place;
  DType counter;
  DType total; ///< That of the last output.
  llvm::SmallVector<int> parallelLoops;
  llvm::SmallVector<int> sequentialLoops;

  gpu::GPUFuncOp kernel;
  /// From the values around the generic to those of the kernel.
  mlir::IRMapping outside;
  llvm::SmallVector<Scalar> sizes;
  llvm::SmallVector<Scalar> reciprocals;
  Scalar results, trips, laneBits, thread, block;
  Value scratch;
};

} // namespace

void lowerToGpu(mlir::ModuleOp module, const KernelSpec &spec, const Mapping &mapping) {
  module.getContext()->loadDialect<gpu::GPUDialect>();
  auto source = llvm::cast<mlir::FunctionOpInterface>(module.getBody()->front());
  Outliner(source, spec, mapping).outline();
  source.erase();
  // A kernel's own order of sums is the only one: ptxas and the emulator must not pick others.
  module.walk([](arith::AddFOp sum) { sum.setFastmath(arith::FastMathFlags::none); });
}

void dissolveGpuModules(mlir::ModuleOp module) {
  for (auto holder : llvm::make_early_inc_range(module.getOps<gpu::GPUModuleOp>())) {
    holder.getBody()->front().moveBefore(holder);
    holder.erase();
  }
}

std::string kernelNameFor(llvm::StringRef op, std::size_t number) {
  llvm::StringRef name = op.drop_until(llvm::isAlpha).take_while(llvm::isAlnum);
  return formatMessage("{0}_{1}", name.empty() ? "kernel" : name, number);
}

} // namespace tftidy::backend
