// The emulated GPU against the CPU, at the sizes that change how a launch is dealt out.
#include "backend/cpu/CpuDevice.h"
#include "backend/executor/DeviceContext.h"
#include "backend/gpu/GpuDevice.h"
#include "backend/gpu/Listing.h"
#include "backend/gpu/Pool.h"
#include "backend/gpu/kernels/ToGpu.h"
#include "backend/gpu/kernels/ToPtx.h"
#include "backend/lowering/ToLinalg.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace tftidy::backend {
namespace {

using S = Scalar;
using Kind = Mapping::Kind;
using testing::HasSubstr;

constexpr std::uint64_t gigabyte = 1 << 30;
constexpr auto product = [](S a, S b) { return a * b; };

/// Small whole numbers, whose sums are exact in any order.
Tensor sample(const Shape &shape, DType dtype = DType::F32, int bound = 7) {
  std::minstd_rand random(shape.count());
  std::vector<double> values(shape.count());
  for (double &value : values)
    value = static_cast<double>(random() % bound);
  Tensor tensor(dtype, shape);
  tensor.setNumbers(values);
  return tensor;
}

std::string failureOf(llvm::function_ref<void()> work) {
  std::optional<RunFailure> failure = attempt(work);
  return failure ? failure->message() : "";
}

/// Does nothing where ptxas is not installed.
void expectAssembles(const std::string &ptx) {
  if (!llvm::sys::fs::can_execute(PTXAS))
    return;
  llvm::SmallString<64> path;
  int file = -1;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("kernels", "ptx", file, path));
  llvm::FileRemover remover(path);
  llvm::raw_fd_ostream(file, /*shouldClose=*/true) << ptx;
  for (llvm::StringRef card : {"-arch=sm_80", "-arch=sm_90"})
    EXPECT_EQ(llvm::sys::ExecuteAndWait(PTXAS, {PTXAS, card, "-O1", "-w", path, "-o", "/dev/null"}),
              0);
}

struct GpuKernels : testing::Test {
  GpuKernels() {
    gpu.onLaunch = [this](const Launch &launch) {
      listing.add(launch);
      if (std::optional<Distribution> plan = distribute(launch, launch.spec()))
        mappings.push_back(plan->mapping);
    };
  }
  ~GpuKernels() override { expectAssembles(listing.print(80)); }
  /// Returns the mappings of the GPU's launches.
  std::vector<Mapping> expectAgreement(llvm::function_ref<Tensor(DeviceContext &)> work) {
    mappings.clear();
    EXPECT_TRUE(work(gpu).bytes() == work(cpu).bytes());
    EXPECT_THAT(gpu.tally().declined, testing::IsEmpty());
    return mappings;
  }

  Mapping sumOf(const Shape &shape, const Shape &kept) {
    return expectAgreement([&](DeviceContext &machine) {
             return machine.reduce(DType::F32, kept, Reducer::Sum, Formula::identity(),
                                   {sample(shape)});
           })
        .back();
  }

  Listing listing{Listing::Stage::Ptx};
  std::vector<Mapping> mappings;
  DeviceContext cpu{makeCpuDevice(false), nullptr, gigabyte};
  DeviceContext gpu{makeCpuDevice(false), makeGpuDevice(makeEmulator(gigabyte), {}), gigabyte};
};

TEST_F(GpuKernels, UnrollsLargeMapsAndEndsThemExactly) {
  EXPECT_TRUE(expectAgreement([](DeviceContext &machine) {
                return machine.compute(DType::F32, product,
                                       {sample({7, 1, 1009}), sample({77, 1})});
              })
                  .back()
                  .isUnrolled);
}

TEST_F(GpuKernels, SplitsLongReductions) {
  EXPECT_TRUE(sumOf({600011}, {1}).isSplit);
  EXPECT_TRUE(sumOf({20001, 3}, {1, 3}).isSplit);
  EXPECT_TRUE(sumOf({3, 20001}, {3, 1}).isSplit);
  EXPECT_TRUE(sumOf({41, 5, 301, 45}, {1, 5, 1, 45}).isSplit);
}

TEST_F(GpuKernels, SharesShortReductions) {
  for (std::int64_t terms : {2, 3, 31, 33, 257, 1000})
    for (std::int64_t results : {2, 33, 300}) {
      EXPECT_EQ(sumOf({results, terms}, {results, 1}).kind, Kind::Tree);
      EXPECT_EQ(sumOf({terms, results}, {1, results}).kind, Kind::Tree);
    }
}

TEST_F(GpuKernels, TilesProductsInEveryLayout) {
  auto matrices = [](std::int64_t rows, std::int64_t columns, bool isTransposed) {
    return isTransposed ? StridedView(sample({2, columns, rows})).transposed({0, 2, 1})
                        : StridedView(sample({2, rows, columns}));
  };
  for (int layout = 0; layout < 4; ++layout)
    EXPECT_THAT(expectAgreement([&](DeviceContext &machine) {
                  Tensor result(DType::F32, {2, 70, 129});
                  machine.multiply(
                      {matrices(70, 35, layout & 1), matrices(35, 129, layout & 2), result});
                  return result;
                }),
                testing::Contains(testing::Field(&Mapping::kind, Kind::Tiles)));
}

TEST_F(GpuKernels, AppliesRepeatedIndicesInOrder) {
  for (std::int64_t width : {1, 37})
    EXPECT_EQ(expectAgreement([&](DeviceContext &machine) {
                Tensor table = sample({400, width});
                machine.mapIndexed([](S x, S old) { return old * 0.5 + x; },
                                   sample({3000, 1}, DType::I64, 400), {sample({3000, width})},
                                   StridedView(table).indexed(0, 3000));
                return table;
              })
                  .back()
                  .kind,
              Kind::Groups);
}

TEST_F(GpuKernels, LeavesOneLongChainToTheHost) {
  Tensor state = Tensor::ofNumber(DType::F32, 0);
  gpu.beginOp("Chain");
  gpu.map([](S x, S old) { return old + x; }, {gpu.filled(DType::F32, {5000}, 1)}, {state});
  EXPECT_EQ(state.onlyNumber(), 5000);
  EXPECT_THAT(gpu.tally().declined, testing::ElementsAre("Chain"));
}

TEST(GpuMapping, DividesByMultiplying) {
  for (std::uint64_t divisor : {1, 2, 3, 7, 641, 65537, 1 << 29, (1 << 29) + 1, (1 << 30) - 1})
    for (std::uint64_t n :
         {0UL, divisor - 1, divisor, (INT32_MAX / divisor * divisor) - 1, 0x7fffffffUL}) {
      std::uint64_t word = reciprocalOf(divisor);
      EXPECT_EQ((n * (word & 0xffffffff)) >> (word >> 32), n / divisor) << n << " / " << divisor;
    }
}

TEST(GpuMapping, StaysWithinTheLimitsOfALaunchAtAnySizeThatACardHolds) {
  for (const Shape &kept :
       {Shape{1, 1}, Shape{1, 1 << 18}, Shape{1 << 18, 1}, Shape{1 << 18, 1 << 18}}) {
    Launch launch(Formula::identity(), Reducer::Sum,
                  StridedView(Tensor(DType::U8, {1 << 18, 1 << 18})),
                  StridedView(Tensor(DType::U8, kept)));
    Distribution plan = *distribute(launch, launch.spec());
    EXPECT_LE(plan.grid.x, LaunchLimits::gridX);
    EXPECT_LE(plan.grid.y, LaunchLimits::gridY);
    EXPECT_GE(plan.grid.x * plan.grid.y, 1000);
    EXPECT_EQ(plan.mapping.isWide, kept[0] == kept[1]);
  }
}

/// Launches as a device does, but lets a test meddle first.
struct GpuEmulator : testing::Test {
  void run(const Launch &launch, llvm::function_ref<void(Mapping &)> remap,
           llvm::function_ref<void(mlir::Operation *)> rewrite) {
    KernelSpec spec = launch.spec();
    Distribution plan = *distribute(launch, spec);
    remap(plan.mapping);
    mlir::OwningOpRef<mlir::ModuleOp> module = lowerToLinalg(context, spec, "k");
    lowerToGpu(*module, spec, plan.mapping);
    module->walk(rewrite);
    Launch::Arguments arguments = launch.arguments(spec, &pool);
    arguments.append(plan.arguments);
    std::unique_ptr<llvm::Module> lowered = lowerToNvvm(*module, llvmContext);
    expectAssembles(PtxWriter(80).write(*llvm::CloneModule(*lowered)));
    driver->launch(driver->load(std::move(lowered), "k"), plan.grid, arguments);
  }

  std::unique_ptr<Driver> driver = makeEmulator(1 << 20);
  Pool pool{*driver};
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  llvm::LLVMContext llvmContext;
};

constexpr auto unchanged = [](auto &&) {};

TEST_F(GpuEmulator, CountsIn64BitsAsIn32) {
  for (Reducer reducer : {Reducer::None, Reducer::Sum}) {
    std::vector<double> results[2];
    for (bool isWide : {false, true}) {
      Tensor result = sample({reducer == Reducer::None ? 40 : 1, 9, 11});
      run(
          {product, reducer, {sample({40, 1, 11}), sample({40, 9, 11})}, StridedView(result)},
          [&](Mapping &mapping) { mapping.isWide = isWide; }, unchanged);
      results[isWide] = result.numbers();
    }
    EXPECT_EQ(results[0], results[1]);
  }
}

TEST_F(GpuEmulator, SeesAnOverrunOfOneElement) {
  StridedView shifted = sample({10});
  shifted.offset = 1;
  EXPECT_THAT(failureOf([&] {
                run({Formula::identity(), Reducer::None, shifted, StridedView(sample({10}))},
                    unchanged, unchanged);
              }),
              HasSubstr("it went outside a tensor"));
}

TEST_F(GpuEmulator, SeesAMissingBarrier) {
  auto dropBarriers = [](mlir::Operation *op) {
    if (op->getName().getStringRef() == "gpu.barrier")
      op->erase();
  };
  EXPECT_THAT(failureOf([&] {
                run({Formula::identity(), Reducer::Sum, StridedView(sample({100})),
                     StridedView(sample({1}))},
                    unchanged, dropBarriers);
              }),
              HasSubstr("two threads raced in shared memory"));
}

TEST_F(GpuEmulator, KeepsItsMemoryApartFromTheHost) {
  float number = 0;
  EXPECT_THAT(
      failureOf([&] { driver->download(&number, reinterpret_cast<std::uintptr_t>(&number), 4); }),
      HasSubstr("a copy went outside"));
  driver->download(&number, pool.allocate(4), 4);
  EXPECT_TRUE(std::isnan(number));
}

TEST_F(GpuEmulator, LendsBlocksAgainAndGivesThemUpWhenMemoryIsShort) {
  std::uint64_t first = pool.allocate(600000);
  pool.release(first, 600000);
  EXPECT_EQ(pool.allocate(599000), first);
  EXPECT_THAT(failureOf([&] { pool.allocate(700000); }), HasSubstr("is out of memory"));
  pool.release(first, 599000);
  EXPECT_EQ(failureOf([&] { pool.allocate(700000); }), "");
}

struct Function {
  const char *name;
  Formula formula;
  long double (*exact)(long double, long double);
  bool takesFloat64;
};

/// Every pair of special values, and then numbers of every size.
std::array<std::vector<double>, 2> hardArguments(DType dtype) {
  std::vector<double> special = {NAN};
  for (double x : {0.0, 1e-320, 1e-45, 1e-40, 1e-10, 0.5,   1.0,           2.0,  3.0,     M_PI,
                   1e5, 88.5,   103.0, 709.5, 710.3, 744.0, 0x1.f37c8ap95, 3e38, 1.7e308, HUGE_VAL})
    special.insert(special.end(), {x, -x});
  std::array<std::vector<double>, 2> arguments;
  for (double x : special)
    for (double y : special) {
      arguments[0].push_back(x);
      arguments[1].push_back(y);
    }
  std::minstd_rand random(static_cast<int>(dtype));
  for (int reach : {1, 5, dtype == DType::F32 ? 140 : 1060})
    for (std::vector<double> &values : arguments)
      for (int k = 0; k < 3000; ++k)
        values.push_back(std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random),
                                    std::uniform_int_distribution(-reach, reach)(random)));
  return arguments;
}

TEST_F(GpuKernels, NeedsNoLibdeviceToBeRightInTheLastPlaces) {
#define UNARY(f, wide)                                                                             \
  {#f, [](S x, S) { return f(x); }, [](long double x, long double) { return std::f(x); }, wide}
#define BINARY(f, ours, wide)                                                                      \
  {                                                                                                \
    #f, [](S x, S y) { return ours; }, [](long double x, long double y) { return std::f(x, y); },  \
        wide                                                                                       \
  }
  // NOLINTBEGIN(bugprone-macro-parentheses)
  const Function functions[] = {UNARY(expm1, true),
                                UNARY(log, true),
                                UNARY(log1p, true),
                                UNARY(sinh, true),
                                UNARY(cosh, true),
                                UNARY(asinh, true),
                                UNARY(acosh, true),
                                UNARY(atanh, true),
                                UNARY(asin, true),
                                UNARY(acos, true),
                                UNARY(atan, true),
                                UNARY(sin, false),
                                UNARY(cos, false),
                                UNARY(tan, false),
                                UNARY(erfc, false),
                                UNARY(exp, true),
                                UNARY(tanh, true),
                                UNARY(erf, false),
                                BINARY(atan2, atan2(x, y), true),
                                BINARY(pow, pow(x, y), false),
                                BINARY(fmod, x % y, false)};
  // NOLINTEND(bugprone-macro-parentheses)
  for (DType dtype : {DType::F32, DType::F64}) {
    auto inputs = llvm::map_to_vector(hardArguments(dtype), [&](const std::vector<double> &values) {
      Tensor tensor(dtype, {std::ssize(values)});
      tensor.setNumbers(values);
      return tensor;
    });
    for (const Function &function : functions) {
      if (dtype == DType::F64 && !function.takesFloat64)
        continue;
      std::vector<double> got =
          gpu.compute(dtype, function.formula, {inputs[0], inputs[1]}).numbers();
      if (dtype == DType::F32 &&
          llvm::is_contained({"exp", "tanh", "erf"}, llvm::StringRef(function.name))) {
        EXPECT_THAT(got,
                    testing::Pointwise(
                        testing::NanSensitiveDoubleEq(),
                        cpu.compute(dtype, function.formula, {inputs[0], inputs[1]}).numbers()));
        continue;
      }
      int faults = 0;
      for (auto [x, y, value] : llvm::zip(inputs[0].numbers(), inputs[1].numbers(), got)) {
        auto wanted = static_cast<double>(function.exact(x, y));
        std::uint64_t a = encodeNumber(dtype, value);
        std::uint64_t b = encodeNumber(dtype, wanted);
        bool isRight = std::isnan(wanted)
                           ? std::isnan(value)
                           : std::max(a, b) - std::min(a, b) <= (dtype == DType::F32 ? 1 : 4);
        if (!isRight && ++faults <= 3)
          ADD_FAILURE() << displayName(dtype) << ' ' << function.name << '(' << x << ", " << y
                        << ") is " << value << ", and not " << wanted << ": "
                        << static_cast<std::int64_t>(a - b);
      }
    }
  }
  EXPECT_THAT(gpu.tally().declined, testing::IsEmpty());
}

} // namespace
} // namespace tftidy::backend
