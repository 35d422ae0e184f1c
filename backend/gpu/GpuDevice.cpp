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

class GpuDevice : public Device {
public:
  GpuDevice(std::unique_ptr<Driver> driver, GpuOptions options)
      : driver(std::move(driver)), options(options), pool(*this->driver) {}

  std::string name() const override {
    llvm::SmallVector<llvm::StringRef> libraries;
    if (cublas && *cublas)
      libraries.push_back("cuBLAS");
    if (cudnn && *cudnn)
      libraries.push_back("cuDNN");
    return driver->name() + (libraries.empty() ? "" : " with " + llvm::join(libraries, " and "));
  }

  DeviceMemory *memory() override { return &pool; }
  void finish() override { driver->finish(); }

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
    if (options.usesLibraries && !cublas)
      cublas = Cublas::load(pool, options.allowsTf32);
    return cublas && *cublas && (*cublas)->multiply(product);
  }

  bool convolve(const Convolution &convolution) override {
    if (options.usesLibraries && !cudnn)
      cudnn = Cudnn::load(*this, options.allowsTf32);
    return cudnn && *cudnn && (*cudnn)->convolve(convolution);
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
  /// Loading takes most of a second, so each waits for its first use. Null if it did not load.
  std::optional<std::unique_ptr<Cublas>> cublas;
  std::optional<std::unique_ptr<Cudnn>> cudnn;
};

} // namespace

std::unique_ptr<Device> makeGpuDevice(std::unique_ptr<Driver> driver, GpuOptions options) {
  return std::make_unique<GpuDevice>(std::move(driver), options);
}

} // namespace tftidy::backend
