#include "fuzz/Targets.h"

#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

#include <filesystem>

namespace tftidy::fuzz {
namespace {

// `Inputs` has a folder for each target. The reader must refuse the files named `bad-*`.
TEST(FuzzTargets, TakeOrRefuseTheKeptInputs) {
  namespace fs = std::filesystem;
  for (const Target &target : targets)
    for (const fs::path &path :
         fs::directory_iterator(fs::path(__FILE__).parent_path() / "Inputs" / target.name.str()))
      EXPECT_EQ(target.run((*llvm::MemoryBuffer::getFile(path.string()))->getBuffer()),
                !path.filename().string().starts_with("bad-"))
          << path;
}

} // namespace
} // namespace tftidy::fuzz
