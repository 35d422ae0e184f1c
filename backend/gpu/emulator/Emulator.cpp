// Runs kernels on the host, a thread at a time, and is stricter than a card: it checks every load
// and store against the bounds of its tensor, and those of shared memory for races.
#include "backend/cpu/Jit.h"
#include "backend/gpu/GpuDevice.h"
#include "backend/gpu/emulator/Threads.h"

#include "llvm/IR/Module.h"

#include <cstring>
#include <deque>

namespace tftidy::backend {
namespace {

/// An address is the number of a block and an offset, with a high bit that no host pointer has. So
/// the host cannot use one by mistake, and no overrun reaches another block.
constexpr int offsetBits = 40;
constexpr std::uint64_t firstAddress = std::uint64_t{1} << 62;

/// When a word of shared memory was last used. A phase is the time between two barriers.
struct History {
  std::uint64_t writePhase = 0;
  std::uint64_t readPhase = 0;
  std::uint32_t writer = 0;
  std::uint32_t reader = 0; ///< `threadsPerBlock` if there were several.
};

struct Block {
  std::unique_ptr<char[]> bytes;
  std::size_t size = 0;
  std::size_t usable = 0;
  std::vector<History> histories = {}; ///< Empty, except for shared memory.
};

struct LoadedKernel {
  std::string name;
  Jit::Entry entry = nullptr;
  std::size_t parameterCount = 0;
  std::size_t registerCount = 0;
};

class Emulator : public Driver {
public:
  explicit Emulator(std::uint64_t memoryBytes) : freeBytes(memoryBytes) {}

  std::string name() const override { return "gpu-emulated (an emulation on the host)"; }

  std::optional<Address> allocate(std::size_t bytes) override {
    std::unique_ptr<char[]> memory(bytes <= freeBytes ? new (std::nothrow) char[bytes] : nullptr);
    if (!memory)
      return std::nullopt;
    freeBytes -= bytes;
    return addBlock({std::move(memory), bytes, bytes});
  }

  void release(Address block) noexcept override {
    freeBytes += std::exchange(*blockAt(block), {}).size;
    vacant.push_back(block);
  }

  void reuse(Address block, std::size_t bytes) noexcept override {
    // As floats these are NaNs, so reading what was never written shows.
    std::memset(blockAt(block)->bytes.get(), 0xff, bytes);
    blockAt(block)->usable = bytes;
  }

  void upload(Address to, const void *from, std::size_t bytes) override {
    std::memcpy(rangeOfCopy(to, bytes), from, bytes);
  }
  void download(void *to, Address from, std::size_t bytes) override {
    std::memcpy(to, rangeOfCopy(from, bytes), bytes);
  }
  void copy(Address to, Address from, std::size_t bytes) override {
    upload(to, rangeOfCopy(from, bytes), bytes);
  }

  Kernel load(std::unique_ptr<llvm::Module> module, const std::string &name) override {
    llvm::Function &function = *module->getFunction(name);
    LoadedKernel kernel{.name = name, .parameterCount = function.arg_size()};
    std::size_t sharedBytes = 0;
    kernel.registerCount = makeResumable(function, thread, [&](std::size_t bytes) {
      sharedBytes += bytes;
      return addBlock({std::make_unique<char[]>(bytes), bytes, bytes, std::vector<History>(bytes)});
    });
    if (sharedBytes > LaunchLimits::sharedBytes)
      failIn(kernel, "it has too much shared memory");
    kernel.entry = jit.compile(*module, name, Jit::Effort::Quick);
    return &kernels.emplace_back(std::move(kernel));
  }

  void launch(Kernel handle, Grid grid, llvm::ArrayRef<std::uint64_t> arguments) override {
    const auto &kernel = *static_cast<const LoadedKernel *>(handle);
    if (arguments.size() != kernel.parameterCount)
      failIn(kernel, "it was given the wrong number of arguments");
    registers.resize(kernel.registerCount * threadsPerBlock);
    // Backwards, so that work which leans on the order of a loop on the host goes wrong here too.
    thread.gridY = grid.y;
    for (thread.blockY = grid.y; thread.blockY-- > 0;)
      for (thread.blockX = grid.x; thread.blockX-- > 0;)
        runBlock(kernel, arguments);
  }

  void finish() override {}

private:
  [[noreturn]] void failIn(const LoadedKernel &kernel, llvm::StringRef cause) const {
    failMachine("kernel {0} failed on {1}: {2}", kernel.name, name(), cause);
  }

  Address addBlock(Block block) {
    if (vacant.empty()) {
      vacant.push_back(firstAddress + (blocks.size() << offsetBits));
      blocks.emplace_back();
    }
    *blockAt(vacant.back()) = std::move(block);
    return vacant.pop_back_val();
  }

  Block *blockAt(Address address) {
    std::uint64_t number = (address - firstAddress) >> offsetBits;
    return number < blocks.size() ? &blocks[number] : nullptr;
  }

  static std::size_t offsetOf(Address address) { return address % (Address{1} << offsetBits); }

  /// Null unless the whole range is in one tensor.
  char *range(Address address, std::size_t bytes) {
    Block *block = blockAt(address);
    return block && offsetOf(address) + bytes <= block->usable
               ? block->bytes.get() + offsetOf(address)
               : nullptr;
  }

  char *rangeOfCopy(Address address, std::size_t bytes) {
    char *start = range(address, bytes);
    if (!start)
      failMachine("a copy went outside its tensor on {0}", name());
    return start;
  }

  void runBlock(const LoadedKernel &kernel, llvm::ArrayRef<std::uint64_t> arguments) {
    firstPhaseOfBlock = phase + 1;
    std::uint32_t barrier = 0;
    do {
      ++phase;
      std::optional<std::uint32_t> reached;
      for (thread.number = threadsPerBlock; thread.number-- > 0;) {
        thread.barrier = barrier;
        thread.registers = registers.data() + (thread.number * kernel.registerCount);
        kernel.entry(arguments.data());
        if (reached.value_or(thread.barrier) != thread.barrier)
          fault = "its threads did not come to the same barrier";
        if (fault)
          failIn(kernel, std::exchange(fault, nullptr));
        reached = thread.barrier;
      }
      barrier = *reached;
    } while (barrier != 0);
  }

  /// Nothing can be thrown through a kernel, so after a fault its thread goes on with a spare word.
  void *access(Address address, std::uint32_t bytes, bool isStore) {
    char *start = range(address, bytes);
    if (!start || (address & (bytes - 1)) != 0) {
      fault = start ? "an address is not aligned" : "it went outside a tensor";
      spare = 0;
      return &spare;
    }
    if (std::vector<History> &histories = blockAt(address)->histories; !histories.empty())
      recordUse(histories[offsetOf(address)], isStore);
    return start;
  }

  void recordUse(History &history, bool isStore) {
    bool isReadByOthers = history.readPhase == phase && history.reader != thread.number;
    if ((history.writePhase == phase && history.writer != thread.number) ||
        (isStore && isReadByOthers))
      fault = "two threads raced in shared memory";
    else if (!isStore && history.writePhase < firstPhaseOfBlock)
      fault = "it read shared memory that was never written";
    (isStore ? history.writePhase : history.readPhase) = phase;
    (isStore ? history.writer : history.reader) = isReadByOthers ? threadsPerBlock : thread.number;
  }

  std::uint64_t freeBytes;
  std::vector<Block> blocks;
  llvm::SmallVector<Address> vacant;
  Jit jit;
  std::deque<LoadedKernel> kernels;

  EmulatedThread thread{
      .access =
          [](void *self, Address address, std::uint32_t bytes, std::uint32_t isStore) {
            return static_cast<Emulator *>(self)->access(address, bytes, isStore);
          },
      .owner = this};
  std::vector<std::uint64_t> registers;
  std::uint64_t phase = 0;
  std::uint64_t firstPhaseOfBlock = 0;
  const char *fault = nullptr;
  std::uint64_t spare = 0;
};

} // namespace

std::unique_ptr<Driver> makeEmulator(std::uint64_t memoryBytes) {
  return std::make_unique<Emulator>(memoryBytes);
}

} // namespace tftidy::backend
