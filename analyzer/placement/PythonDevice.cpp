#include "analyzer/placement/PythonDevice.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {

/// As Python's `int` reads it, and `str` writes it.
static std::optional<std::string> integer(llvm::StringRef text) {
  text = text.trim();
  text.consume_front("+");
  std::int64_t number = 0;
  return llvm::to_integer(text, number, 10) ? std::optional(std::to_string(number)) : std::nullopt;
}

std::optional<std::string> deviceAfterPythonImport(llvm::StringRef text) {
  std::string job;
  std::string replica;
  std::string task;
  std::string device;
  for (llvm::StringRef field : llvm::split(text, '/')) {
    llvm::SmallVector<llvm::StringRef, 3> words(llvm::split(field, ':'));
    llvm::StringRef key = words.front();
    bool isShortForm =
        words.size() <= 2 &&
        llvm::is_contained<llvm::StringRef>({"CPU", "GPU", "TPU", "EPU", "CUSTOM"}, key.upper());
    if (words.size() == 2 && key == "job") {
      job = "/" + field.str();
    } else if (words.size() == 2 && (key == "replica" || key == "task")) {
      std::optional<std::string> number = integer(words.back());
      if (!number)
        return std::nullopt;
      (key == "task" ? task : replica) = "/" + key.str() + ":" + *number;
    } else if (isShortForm || (words.size() == 3 && key == "device")) {
      std::optional<std::string> number =
          words.size() == 1 || words.back() == "*" ? "*" : integer(words.back());
      if (!number || !device.empty())
        return std::nullopt;
      llvm::StringRef type = isShortForm ? key : words[1];
      bool isRaised = isShortForm || type == "cpu" || type == "gpu";
      device = "/device:" + (isRaised ? type.upper() : type.str()) + ":" + *number;
    } else if (!key.empty()) {
      return std::nullopt;
    }
  }
  return job + replica + task + device;
}

} // namespace tftidy
