#include "backend/gpu/Listing.h"

#include "backend/cpu/Jit.h"
#include "backend/gpu/kernels/DeviceMath.h"
#include "backend/gpu/kernels/ToGpu.h"
#include "backend/gpu/kernels/ToPtx.h"
#include "backend/lowering/ToLinalg.h"
#include "backend/lowering/ToLlvm.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace tftidy::backend {
namespace {

class Listener : public Device {
public:
  explicit Listener(Listing &listing) : listing(listing) {}

  std::string name() const override { return "a listing"; }
  DeviceMemory *memory() override { return nullptr; }
  bool run(const Launch &launch) override {
    if (!isDenseCopy(launch))
      listing.add(launch);
    return false;
  }
  bool multiply(const MatrixProduct &) override { return false; }
  bool convolve(const Convolution &) override { return false; }

private:
  Listing &listing;
};

} // namespace

Listing::Listing(Stage stage)
    : stage(stage), all(mlir::ModuleOp::create(mlir::UnknownLoc::get(&context))) {}

std::unique_ptr<Device> Listing::makeListener() { return std::make_unique<Listener>(*this); }

void Listing::add(const Launch &launch) {
  KernelSpec spec = launch.spec();
  std::optional<Distribution> plan = isForGpu() ? distribute(launch, spec) : std::nullopt;
  llvm::SmallString<64> key = spec.key();
  if (plan)
    key += plan->mapping.key();
  if (!keys.insert(key).second)
    return;

  mlir::OwningOpRef<mlir::ModuleOp> module =
      lowerToLinalg(context, spec, kernelNameFor(launch.name, kernelCount));
  if (isForGpu() && (!plan || !expandMath(*module))) {
    leftToHost.insert(launch.name.str());
    return;
  }
  if (plan)
    lowerToGpu(*module, spec, plan->mapping);
  module->getBody()->front().moveBefore(all->getBody(), all->getBody()->end());
  ++kernelCount;
  if (plan && plan->mapping.isSplit)
    add(combinationOf(launch, plan->scratch));
}

std::string Listing::print(int capability) {
  if (stage == Stage::Llvm) {
    approximateMath(*all);
    lowerToLoops(*all);
    return Jit().print(*all);
  }
  std::string text;
  for (const std::string &op : leftToHost)
    text += formatMessage("// The host does arithmetic of {0}.\n", op);
  if (stage == Stage::Ptx) {
    llvm::LLVMContext llvmContext;
    return text + PtxWriter(capability).write(*lowerToNvvm(*all, llvmContext));
  }
  llvm::raw_string_ostream(text) << *all << '\n';
  return text;
}

} // namespace tftidy::backend
