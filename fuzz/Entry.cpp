// What libFuzzer calls. It leaves flags with two dashes alone, so `--NAME` chooses the target.

#include "fuzz/Mutations.h"
#include "fuzz/Targets.h"

#include <cstdint>
#include <cstdlib>

static const tftidy::fuzz::Target *chosen = nullptr;

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)

extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  for (llvm::StringRef argument : llvm::ArrayRef(*argv, *argc))
    for (const tftidy::fuzz::Target &target : tftidy::fuzz::targets)
      if (argument == "--" + target.name.str())
        chosen = &target;
  if (chosen)
    return 0;
  llvm::errs() << "name a target, such as --npy, or use scripts/fuzz\n";
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  chosen->run(llvm::toStringRef(llvm::ArrayRef(data, size)));
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t *data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t *data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  tftidy::fuzz::Random random(seed);
  if (random() % 4 == 0)
    return LLVMFuzzerMutate(data, size, room);

  auto mutateBytes = [](llvm::StringRef bytes) {
    std::vector<std::uint8_t> copy(bytes.begin(), bytes.end());
    copy.resize(bytes.size() + 32);
    return std::string(copy.begin(),
                       copy.begin() + LLVMFuzzerMutate(copy.data(), bytes.size(), copy.size()));
  };
  llvm::StringRef input = llvm::toStringRef(llvm::ArrayRef(data, size));
  bool isText = llvm::none_of(input, [](char c) { return c >= 0 && c < ' ' && !llvm::isSpace(c); });
  std::string mutant = isText ? tftidy::fuzz::mutateText(input, random)
                              : tftidy::fuzz::mutateMessage(input, random, mutateBytes);
  return llvm::copy(llvm::StringRef(mutant).take_front(room), data) - data;
}

// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
