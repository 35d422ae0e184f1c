#include "backend/gpu/GpuDevice.h"

#include "backend/gpu/Pool.h"
#include "backend/gpu/cuda/Cublas.h"
#include "backend/gpu/cuda/Cudnn.h"
#include "backend/gpu/kernels/DeviceMath.h"
#include "backend/gpu/kernels/ToGpu.h"
#include "backend/gpu/kernels/ToPtx.h"
#include "backend/lowering/ToLinalg.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace tftidy::backend {
namespace {

/// One of NVIDIA's libraries, and how much of the work that it was offered it really took.
template <typename Library>
class LibraryUse {
public:
  /// Loading takes most of a second, so it waits for the first offer.
  bool offer(llvm::function_ref<std::unique_ptr<Library>()> load,
             llvm::function_ref<bool(Library &)> use) {
    ++offeredCount;
    if (!trouble.empty())
      return false;
    bool isTaken = false;
    std::optional<RunFailure> failure = attempt([&] {
      if (!library)
        library = load();
      isTaken = use(*library);
    });
    if (failure && failure->kind != RunFailure::Kind::Unsupported)
      throw std::move(*failure);
    if (failure)
      trouble = failure->cause;
    takenCount += isTaken;
    return isTaken;
  }

  /// Empty if it was offered nothing.
  std::string takeReport(llvm::StringRef name, llvm::StringRef work) {
    if (offeredCount == 0)
      return "";
    return formatMessage(trouble.empty() ? "{0} took {1} of {2}" : "{0} took {1} of {2} ({3})",
                         name, std::exchange(takenCount, 0),
                         pluralize(std::exchange(offeredCount, 0), work), trouble);
  }

private:
  std::unique_ptr<Library> library;
  std::string trouble; ///< If it is set, why the library is offered no more.
  std::uint64_t offeredCount = 0;
  std::uint64_t takenCount = 0;
};

class GpuDevice : public Device {
public:
  GpuDevice(std::unique_ptr<Driver> driver, GpuOptions options)
      : driver(std::move(driver)), options(options), pool(*this->driver) {}

  GpuDevice(const GpuDevice &) = delete;
  GpuDevice &operator=(const GpuDevice &) = delete;
  ~GpuDevice() override { driver->attach(); }

  std::string name() const override { return driver->name(); }

  std::string takeLibraryReport() override {
    llvm::SmallVector<std::string> parts = {cublas.takeReport("cuBLAS", "matrix product"),
                                            cudnn.takeReport("cuDNN", "convolution")};
    llvm::erase(parts, "");
    return llvm::join(parts, "; ");
  }

  DeviceMemory *memory() override { return &pool; }
  void finish() override {
    driver->attach();
    driver->finish();
  }

  bool run(const Launch &launch) override {
    if (isDenseCopy(launch)) {
      Driver::Address from = addressOf(launch.operands[0], pool, Intent::Read);
      driver->copy(addressOf(launch.operands[1], pool, Intent::Write), from,
                   launch.sizes[0] * widthOf(launch.operands[0].dtype));
      return true;
    }
    KernelSpec spec = launch.spec();
    std::optional<Distribution> plan = distribute(launch, spec);
    Driver::Kernel kernel = plan ? kernelFor(spec, plan->mapping, launch.name) : nullptr;
    if (!kernel)
      return false;

    Launch::Arguments arguments = launch.arguments(spec, &pool);
    arguments.append(plan->arguments);
    if (plan->scratch)
      arguments.push_back(
          addressOf(plan->scratch, pool, plan->mapping.isSplit ? Intent::Write : Intent::Read));
    if (plan->grid.x > LaunchLimits::gridX || plan->grid.y > LaunchLimits::gridY ||
        arguments.size_in_bytes() > LaunchLimits::parameterBytes)
      failMachine("a kernel over {0} is more than CUDA can launch", launch.sizes);
    driver->launch(kernel, plan->grid, arguments);
    return !plan->mapping.isSplit || run(combinationOf(launch, plan->scratch));
  }

  bool multiply(const MatrixProduct &product) override {
    return options.usesLibraries &&
           cublas.offer([&] { return Cublas::load(pool, options.allowsTf32); },
                        [&](Cublas &library) { return library.multiply(product); });
  }

  bool convolve(const Convolution &convolution) override {
    return options.usesLibraries &&
           cudnn.offer([&] { return Cudnn::load(*this, options.allowsTf32); },
                       [&](Cudnn &library) { return library.convolve(convolution); });
  }

private:
  /// Null if the formula has maths that a card cannot do.
  Driver::Kernel kernelFor(const KernelSpec &spec, const Mapping &mapping, llvm::StringRef op) {
    llvm::SmallString<64> key = spec.key();
    key += mapping.key();
    if (auto found = kernels.find(key); found != kernels.end())
      return found->second;
    std::string name = kernelNameFor(op, kernels.size());
    mlir::OwningOpRef<mlir::ModuleOp> module = lowerToLinalg(context, spec, name);
    Driver::Kernel kernel = nullptr;
    if (expandMath(*module)) {
      lowerToGpu(*module, spec, mapping);
      kernel = driver->load(lowerToNvvm(*module, llvmContext), name);
    }
    return kernels[key] = kernel;
  }

  std::unique_ptr<Driver> driver;
  GpuOptions options;
  Pool pool;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  llvm::LLVMContext llvmContext;
  llvm::StringMap<Driver::Kernel> kernels;
  LibraryUse<Cublas> cublas;
  LibraryUse<Cudnn> cudnn;
};

} // namespace

std::unique_ptr<Device> makeGpuDevice(std::unique_ptr<Driver> driver, GpuOptions options) {
  return std::make_unique<GpuDevice>(std::move(driver), options);
}

} // namespace tftidy::backend
