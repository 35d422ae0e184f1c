#include "driver/io/Output.h"

#include "support/OutputFile.h"

namespace tftidy {

llvm::Error writeOutput(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write) {
  auto writeBuffered = [&](llvm::raw_ostream &os) {
    constexpr std::size_t bufferBytes = std::size_t{1} << 16;
    os.SetBufferSize(bufferBytes);
    write(os);
  };

  if (path != standardOutput)
    return writeFile(path, [&](llvm::raw_ostream &os) {
      writeBuffered(os);
      return llvm::Error::success();
    });

  writeBuffered(llvm::outs());
  if (std::error_code failure = finishWriting(llvm::outs()))
    return llvm::createStringError("cannot write to standard output: " + failure.message());
  return llvm::Error::success();
}

void removeUnfinishedOutput() { Temporary::removeAll(); }

} // namespace tftidy
