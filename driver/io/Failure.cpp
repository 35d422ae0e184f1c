#include "driver/io/Failure.h"

#include "formats/ReadError.h"

#include "llvm/Support/FormatVariadic.h"

namespace tftidy {

Failure failureOf(llvm::StringRef path, llvm::Error error) {
  Failure failure{.path = path.str()};
  llvm::handleAllErrors(
      std::move(error),
      [&](const ReadError &unreadable) {
        failure = {failure.path, {unreadable.line, unreadable.column}, unreadable.cause};
      },
      [&](const llvm::ErrorInfoBase &other) { failure.cause = other.message(); });
  return failure;
}

llvm::Error toError(const Failure &failure) {
  std::string place = failure.path;
  if (failure.position)
    place += llvm::formatv(":{0}:{1}", failure.position.line, failure.position.column);
  return llvm::createStringError(place + ": " + failure.cause);
}

} // namespace tftidy
