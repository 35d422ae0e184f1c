#include "cli/RunFlags.h"

#include <cmath>

namespace tftidy {

void RunFlags::declare(Arguments &arguments) {
  arguments.choice("--device", "Where the arithmetic is done", {"cpu"}, given.device);
  arguments.single({"--checkpoint", "PREFIX", "Restore this checkpoint through the model's saver"},
                   given.checkpoint);
  arguments.single({"--tags", "TAG,...", "The meta graph of a SavedModel to run"}, given.tags);
  arguments.single({"--seed", "N", "Draw other random numbers and inputs"}, seed);
  arguments.single({"--time-limit", "SECONDS", "Stop a step that takes longer (default: 600)"},
                   timeLimit);
  arguments.single(
      {"--memory-limit", "MB", "Stop a run that takes more (default: 3/4 of the machine's)"},
      memoryLimit);
  arguments.flag("--no-libraries", "Use generated code even for matrix products and convolutions",
                 avoidsLibraries);
}

llvm::Expected<RunSettings> RunFlags::settings() const {
  RunSettings settings = given;
  settings.usesLibraries = !avoidsLibraries;
  if (!seed.empty() && llvm::StringRef(seed).getAsInteger(10, settings.seed))
    return llvm::createStringError("--seed takes a whole number, and not '" + seed + "'");
  std::uint32_t megabytes = 0;
  if (!memoryLimit.empty() &&
      (llvm::StringRef(memoryLimit).getAsInteger(10, megabytes) || megabytes == 0))
    return llvm::createStringError("--memory-limit takes a number of megabytes, and not '" +
                                   memoryLimit + "'");
  settings.memoryMegabytes = megabytes;
  if (llvm::Error error = parseNumber("--time-limit", timeLimit, settings.stepSeconds))
    return error;
  return settings;
}

llvm::Error parseNumber(llvm::StringRef flag, llvm::StringRef text, double &value) {
  if (!text.empty() && (text.getAsDouble(value) || !std::isfinite(value) || value < 0))
    return llvm::createStringError(flag + " takes a number that is not negative, and not '" + text +
                                   "'");
  return llvm::Error::success();
}

} // namespace tftidy
