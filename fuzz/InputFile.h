#pragma once

#include "support/Temporary.h"

namespace tftidy::fuzz {

/// A file alone in a temporary folder, for a reader that takes a path.
class InputFile {
public:
  explicit InputFile(llvm::StringRef content);

  std::string path() const { return folder.path() + "/input"; }

private:
  Temporary folder;
};

} // namespace tftidy::fuzz
