#include "driver/io/Input.h"

#include "formats/Content.h"
#include "formats/ReadError.h"

namespace tftidy {

llvm::Error readInput(llvm::StringRef path, llvm::function_ref<llvm::Error(llvm::StringRef)> use) {
  auto content = readContent(path);
  return llvm::handleErrors(
      content ? use((*content)->getBuffer()) : content.takeError(),
      [&](const ReadError &error) {
        std::string place =
            error.line == 0 ? "" : llvm::formatv(":{0}:{1}", error.line, error.column).str();
        return llvm::createStringError(path + place + ": " + error.cause);
      },
      [&](const llvm::ErrorInfoBase &error) {
        return llvm::createStringError(path + ": " + error.message());
      });
}

llvm::Error inputError(const llvm::Twine &cause, std::uint32_t line, std::uint32_t column) {
  return readError(cause, line, column);
}

} // namespace tftidy
