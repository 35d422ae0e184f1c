#include "backend/gpu/GpuDevice.h"
#include "backend/gpu/cuda/Api.h"
#include "backend/gpu/kernels/ToPtx.h"

#include "llvm/IR/Module.h"

#include <deque>

namespace tftidy::backend {
namespace {

/// All work goes to the default stream of the card's primary context, which is also where cuBLAS
/// and cuDNN put theirs. One thread at a time may use it.
class CudaDriver : public Driver {
public:
  CudaDriver() {
    if (std::string failure = api.load(cuda::Library::Driver, "libcuda.so.1"); !failure.empty())
      failMachine("there is no GPU to run on: NVIDIA's driver did not load ({0})", failure);
    auto open = [&](int status) {
      if (status != cuda::driverSuccess)
        failMachine("there is no GPU to run on: {0}", describe(status));
    };
    open(api.cuInit(0));
    open(api.cuDeviceGet(&card, 0));
    char text[256] = {};
    open(api.cuDeviceGetName(text, sizeof(text) - 1, card));
    model = text;
    int major = 0;
    int minor = 0;
    open(api.cuDeviceGetAttribute(&major, cuda::capabilityMajor, card));
    open(api.cuDeviceGetAttribute(&minor, cuda::capabilityMinor, card));
    ptx.emplace((10 * major) + minor);
    open(api.cuDevicePrimaryCtxRetain(&context, card));
    open(api.cuCtxSetCurrent(context));
  }
  CudaDriver(const CudaDriver &) = delete;
  CudaDriver &operator=(const CudaDriver &) = delete;

  ~CudaDriver() override {
    api.cuCtxSynchronize();
    llvm::for_each(modules, api.cuModuleUnload);
    api.cuDevicePrimaryCtxRelease(card);
  }

  std::string name() const override { return "gpu (" + model + ")"; }

  std::optional<Address> allocate(std::size_t bytes) override {
    cuda::DevicePointer block = 0;
    int status = api.cuMemAlloc(&block, bytes);
    if (status == cuda::outOfMemory)
      return std::nullopt;
    check(status, "allocate memory");
    return block;
  }

  void release(Address block) noexcept override {
    // The driver does not promise to wait for the kernels that still read it.
    api.cuCtxSynchronize();
    api.cuMemFree(block);
  }

  void upload(Address to, const void *from, std::size_t bytes) override {
    check(api.cuMemcpyHtoD(to, from, bytes), "copy a tensor from the host");
  }
  void download(void *to, Address from, std::size_t bytes) override {
    check(api.cuMemcpyDtoH(to, from, bytes), "copy a tensor to the host");
  }
  void copy(Address to, Address from, std::size_t bytes) override {
    check(api.cuMemcpyDtoD(to, from, bytes), "copy a tensor");
  }

  Kernel load(std::unique_ptr<llvm::Module> source, const std::string &kernelName) override {
    // Without this, the failure of an earlier kernel would be blamed on this one.
    finish();
    char log[1024] = {};
    int options[] = {cuda::errorLog, cuda::errorLogSize};
    void *values[] = {log, cuda::asPointer(sizeof(log) - 1)};
    cuda::Handle module = nullptr;
    if (int status = api.cuModuleLoadDataEx(&module, ptx->write(*source).c_str(),
                                            std::size(options), options, values))
      failMachine("{0} could not compile kernel {1}: {2}{3}{4}", name(), kernelName,
                  describe(status), log[0] ? ": " : "", llvm::StringRef(log).trim());
    modules.push_back(module);
    LoadedKernel &kernel = kernels.emplace_back(LoadedKernel{.name = kernelName});
    check(api.cuModuleGetFunction(&kernel.function, module, kernelName.c_str()), "find a kernel");
    return &kernel;
  }

  void launch(Kernel kernel, Grid grid, llvm::ArrayRef<std::uint64_t> arguments) override {
    llvm::SmallVector<void *, 32> pointers;
    for (const std::uint64_t &argument : arguments)
      pointers.push_back(const_cast<std::uint64_t *>(&argument));
    latest = static_cast<const LoadedKernel *>(kernel);
    check(api.cuLaunchKernel(latest->function, grid.x, grid.y, 1, threadsPerBlock, 1, 1,
                             /*sharedMemBytes=*/0, /*stream=*/nullptr, pointers.data(), nullptr),
          "launch a kernel");
  }

  void attach() noexcept override { api.cuCtxSetCurrent(context); }
  void finish() override { check(api.cuCtxSynchronize(), "finish its work"); }

private:
  struct LoadedKernel {
    std::string name;
    cuda::Handle function = nullptr;
  };

  std::string describe(int status) const {
    const char *symbol = nullptr;
    const char *text = nullptr;
    api.cuGetErrorName(status, &symbol);
    api.cuGetErrorString(status, &text);
    return symbol && text ? formatMessage("{0} ({1})", text, symbol)
                          : formatMessage("CUDA error {0}", status);
  }

  /// A kernel's failure shows in some later call, so the latest kernel is only a clue.
  void check(int status, llvm::StringRef task) const {
    if (status != cuda::driverSuccess)
      failMachine("{0} failed to {1}: {2}{3}", name(), task, describe(status),
                  latest ? "; its latest kernel was " + latest->name : "");
  }

  cuda::Api api;
  int card = 0;
  cuda::Handle context = nullptr;
  std::string model;
  std::optional<PtxWriter> ptx;
  std::vector<cuda::Handle> modules;
  std::deque<LoadedKernel> kernels;
  const LoadedKernel *latest = nullptr;
};

} // namespace

std::unique_ptr<Driver> openCuda() { return std::make_unique<CudaDriver>(); }

} // namespace tftidy::backend
