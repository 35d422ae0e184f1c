#include "backend/cpu/CpuDevice.h"

#include "backend/cpu/Jit.h"
#include "backend/cpu/OneDnn.h"
#include "backend/lowering/ToLinalg.h"
#include "backend/lowering/ToLlvm.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Parallel.h"

namespace tftidy::backend {
namespace {

/// Vectorising a kernel takes as long as the quick form needs for about this many points.
constexpr std::int64_t pointsWorthVectorising = 1 << 20;
/// A sum of fewer points than this always takes the quick form, and one of more never does.
constexpr std::int64_t longSum = 1 << 10;
/// Waking the other cores takes as long as about this many loads and stores.
constexpr std::int64_t accessesWorthSharing = 1 << 16;
/// Generated code takes about a second for this many multiplications of a product.
constexpr double multiplicationsWorthALibrary = 1 << 30;

class CpuDevice : public Device {
public:
  CpuDevice(bool usesLibrary, std::function<void()> onMissingLibrary)
      : wantsLibrary(usesLibrary),
        onMissingLibrary(usesLibrary ? std::move(onMissingLibrary) : nullptr) {}

  std::string name() const override { return "cpu"; }
  DeviceMemory *memory() override { return nullptr; }

  bool run(const Launch &launch) override {
    KernelSpec spec = launch.spec();
    std::int64_t points = launch.sizes.count();
    Jit::Entry entry = kernelFor(spec, points);

    std::optional<int> loop = points * std::ssize(launch.operands) >= accessesWorthSharing
                                  ? loopToShare(launch, spec)
                                  : std::nullopt;
    if (!loop) {
      entry(launch.arguments(spec, nullptr).data());
      return true;
    }
    std::int64_t size = launch.sizes[*loop];
    std::int64_t share = llvm::divideCeil(size, cores);
    llvm::SmallVector<Launch::Arguments, 2> parts;
    for (std::int64_t first = 0; first < size; first += share)
      parts.push_back(
          launch.arguments(spec, nullptr, {*loop, first, std::min(share, size - first)}));
    auto runPart = [&](std::size_t index) { entry(parts[index].data()); };
    // oneDNN's threads spin between its calls, so a second pool would fight them for the cores.
    if (OneDnn *dnn = library(); !dnn || !dnn->runOnThreads(parts.size(), runPart))
      llvm::parallelFor(0, parts.size(), runPart);
    return true;
  }

  bool multiply(const MatrixProduct &product) override {
    if (!library() && product.result.dtype == DType::F32)
      noteWorkWithoutLibrary(product.result.sizes.count(), product.left.sizes[2]);
    return library() && library()->multiply(product);
  }

  bool convolve(const Convolution &convolution) override {
    if ((!library() || !library()->hasConvolutions()) && convolution.output.dtype() == DType::F32)
      noteWorkWithoutLibrary(convolution.output.shape().count(),
                             convolution.filter.shape().count() /
                                 std::max<std::int64_t>(convolution.filter.shape().back(), 1));
    return library() && library()->convolve(convolution);
  }

private:
  struct Kernel {
    Jit::Entry quick = nullptr;
    Jit::Entry vectorised = nullptr;
    std::int64_t pointsSoFar = 0;
  };

  Jit::Entry kernelFor(const KernelSpec &spec, std::int64_t points) {
    Kernel &kernel = kernels[spec.key()];
    kernel.pointsSoFar += points;
    // The two forms round a sum differently, so its form must not depend on what has run before.
    bool isRegrouped = spec.reducer == Reducer::Sum && spec.isSequential.back();
    bool isHot = isRegrouped ? points >= longSum : kernel.pointsSoFar >= pointsWorthVectorising;
    Jit::Entry &entry = isHot ? kernel.vectorised : kernel.quick;
    if (entry)
      return entry;

    if (!jit)
      jit.emplace();
    mlir::OwningOpRef<mlir::ModuleOp> module = lowerToLinalg(context, spec, "kernel");
    approximateMath(*module);
    lowerToLoops(*module);
    entry = jit->compile(*module, "kernel", isHot ? Jit::Effort::Vectorised : Jit::Effort::Quick);
    return entry;
  }

  /// The outermost loop that gives each core a fair share, or else the longest that can be shared.
  std::optional<int> loopToShare(const Launch &launch, const KernelSpec &spec) const {
    std::optional<int> longest;
    for (int loop = 0; loop < spec.rank() && cores > 1; ++loop) {
      if (spec.isSequential[loop])
        continue;
      if (launch.sizes[loop] >= 8 * cores || launch.sizes[loop] % cores == 0)
        return loop;
      if (!longest || launch.sizes[loop] > launch.sizes[*longest])
        longest = loop;
    }
    return longest;
  }

  void noteWorkWithoutLibrary(std::int64_t sums, std::int64_t terms) {
    multiplications += static_cast<double>(sums) * static_cast<double>(terms);
    if (multiplications >= multiplicationsWorthALibrary && onMissingLibrary)
      std::exchange(onMissingLibrary, nullptr)();
  }

  OneDnn *library() {
    if (std::exchange(wantsLibrary, false))
      oneDnn = OneDnn::load();
    return oneDnn.get();
  }

  std::int64_t cores = llvm::hardware_concurrency().compute_thread_count();
  bool wantsLibrary;
  std::function<void()> onMissingLibrary;
  double multiplications = 0;
  std::unique_ptr<OneDnn> oneDnn;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  std::optional<Jit> jit;
  llvm::StringMap<Kernel> kernels;
};

} // namespace

std::unique_ptr<Device> makeCpuDevice(bool usesLibrary, std::function<void()> onMissingLibrary) {
  return std::make_unique<CpuDevice>(usesLibrary, std::move(onMissingLibrary));
}

} // namespace tftidy::backend
