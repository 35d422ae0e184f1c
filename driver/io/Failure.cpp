#include "driver/io/Failure.h"

#include "formats/ReadError.h"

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

} // namespace tftidy
