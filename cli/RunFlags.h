#pragma once

#include "cli/Command.h"
#include "driver/verify/Verify.h"

#include "llvm/Support/Error.h"

#include <chrono>

namespace tftidy {

/// The flags of every command that runs graphs.
class RunFlags {
public:
  void declare(Arguments &arguments);
  /// Only those that do not choose a device.
  void declareSession(Arguments &arguments);
  /// They refer to this object, which shows their progress if standard error is a terminal.
  llvm::Expected<RunSettings> settings();
  /// Clears the line of progress.
  void endProgress();

private:
  void showProgress(llvm::StringRef text);

  std::chrono::steady_clock::time_point nextProgress;
  bool hasShownProgress = false;
  RunSettings given;
  std::string timeLimit;
  std::string memoryLimit;
  std::vector<std::string> tags; ///< The last one counts, and it may be empty.
  std::string seed;
  bool avoidsLibraries = false;
};

/// Those too, and the ones that say how two graphs are compared.
class VerifyFlags {
public:
  void declare(Arguments &arguments);
  /// For a command in which `--feed` means nothing else.
  void declareFeeds(Arguments &arguments);
  llvm::Expected<VerifyOptions> options();

  RunFlags run;

private:
  std::string scenario;
  std::string originalDevice;
  std::string rtol;
  std::string atol;
  std::string budget;
  std::vector<std::string> feeds;
  std::vector<std::string> inputShapes;
};

/// That of the worst.
ExitStatus statusOf(llvm::ArrayRef<Verification> verifications);

} // namespace tftidy
