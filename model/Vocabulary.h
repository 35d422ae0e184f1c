#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace tftidy::model {

/// How `InitializeTableFromTextFile` takes a file apart.
struct VocabularyFormat {
  static constexpr std::int64_t lineNumber = -1;
  static constexpr std::int64_t wholeLine = -2;

  enum class Cell : std::uint8_t { Text, Integer, Real };
  struct Column {
    std::int64_t index; ///< Or one of the two above.
    Cell cell;
  };

  Column key;
  Column value;
  char delimiter;
  std::int64_t size; ///< How many lines are read; negative for all.
};

/// Why TensorFlow cannot fill a table from `text`, as the end of a sentence; or "" if it can.
std::string faultOfVocabulary(llvm::StringRef text, const VocabularyFormat &format);

} // namespace tftidy::model
