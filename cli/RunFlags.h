#pragma once

#include "cli/Arguments.h"
#include "driver/RunSettings.h"

#include "llvm/Support/Error.h"

namespace tftidy {

/// The flags of every command that runs graphs.
class RunFlags {
public:
  void declare(Arguments &arguments);
  llvm::Expected<RunSettings> settings() const;

private:
  RunSettings given;
  std::string timeLimit;
  std::string memoryLimit;
  std::string seed;
  bool avoidsLibraries = false;
};

/// Sets `value` from the text of `flag`, unless that is empty. It must not be negative.
llvm::Error parseNumber(llvm::StringRef flag, llvm::StringRef text, double &value);

} // namespace tftidy
