#pragma once

#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <utility>

namespace tftidy {

/// Why an input cannot be read. The caller knows the file's name and adds it.
struct ReadError : llvm::ErrorInfo<ReadError> {
  explicit ReadError(std::string cause, std::uint32_t line = 0, std::uint32_t column = 0)
      : cause(std::move(cause)), line(line), column(column) {}

  void log(llvm::raw_ostream &os) const override { os << cause; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  static inline char ID = 0; // NOLINT(readability-identifier-naming): LLVM's RTTI looks for it.

  std::string cause;
  std::uint32_t line;   ///< From 1; 0 if the cause has no place in a text.
  std::uint32_t column; ///< From 1, in bytes.
  /// The input is some other kind of file, not a broken model, so a folder search passes over it.
  bool isOtherKind = false;
  /// That other kind is a model too, such as an ONNX one, so a search says that it passed over it.
  bool isOtherModel = false;
  /// Nothing shows whether the input is, holds or was a model, so a search goes by its name.
  bool isUnrecognised = false;
};

inline llvm::Error readError(const llvm::Twine &cause, std::uint32_t line = 0,
                             std::uint32_t column = 0) {
  return llvm::make_error<ReadError>(cause.str(), line, column);
}

inline llvm::Error notAModel(const llvm::Twine &cause) {
  auto error = std::make_unique<ReadError>(cause.str());
  error->isOtherKind = true;
  return llvm::Error(std::move(error));
}

inline llvm::Error otherModel(const llvm::Twine &cause) {
  auto error = std::make_unique<ReadError>(cause.str());
  error->isOtherKind = error->isOtherModel = true;
  return llvm::Error(std::move(error));
}

inline llvm::Error unrecognised(const llvm::Twine &cause) {
  auto error = std::make_unique<ReadError>(cause.str());
  error->isUnrecognised = true;
  return llvm::Error(std::move(error));
}

/// For content that is in no known format.
inline llvm::Error unknownContent(const llvm::Twine &what) {
  return unrecognised(what + "; if it should be a model, it is damaged, or its download failed");
}

} // namespace tftidy
