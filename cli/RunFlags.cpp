#include "cli/RunFlags.h"

#include "reporters/Escape.h"

#include "llvm/Support/Process.h"

#include <cmath>
#include <cstdlib>

namespace tftidy {

/// Sets `value` from the text of `flag`, unless that is empty.
static llvm::Error parseNumber(llvm::StringRef flag, llvm::StringRef text, double &value) {
  if (!text.empty() && (text.getAsDouble(value) || !std::isfinite(value) || value < 0))
    return llvm::createStringError(flag + " takes a number that is not negative, and not '" + text +
                                   "'");
  return llvm::Error::success();
}

static std::vector<std::string> devices() { return {"cpu", "gpu", "gpu-emulated"}; }

void RunFlags::declare(Arguments &arguments) {
  arguments.choice("--device",
                   "Where the arithmetic is done; gpu-emulated is an emulation on the host",
                   devices(), given.device);
  arguments.flag("--no-libraries", "Use generated code even for matrix products and convolutions",
                 avoidsLibraries);
  arguments.flag("--tf32", "Let a GPU multiply float32 as TensorFloat-32", given.allowsTf32);
  declareSession(arguments);
}

void RunFlags::declareSession(Arguments &arguments) {
  arguments.single({"--checkpoint", "PREFIX", "Restore this checkpoint through the model's saver"},
                   given.checkpoint);
  arguments.repeated(
      {"--tags", "TAG,...", "The meta graph of a SavedModel to run; '' for one with no tags"},
      tags);
  arguments.single({"--seed", "N", "Draw other random numbers and inputs"}, seed);
  arguments.single({"--time-limit", "SECONDS", "Stop a step that takes longer (default: 600)"},
                   timeLimit);
  arguments.single(
      {"--memory-limit", "MB", "Stop a run that takes more (default: 3/4 of the machine's)"},
      memoryLimit);
}

llvm::Expected<RunSettings> RunFlags::settings() {
  RunSettings settings = given;
  settings.usesLibraries = !avoidsLibraries;
  if (!tags.empty()) {
    settings.tags = tags.back();
    settings.prefersNoTags = settings.tags.empty();
  }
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
  nextProgress = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  if (llvm::errs().is_displayed() && llvm::sys::Process::GetEnv("TERM") != "dumb")
    settings.onProgress = [this](llvm::StringRef text) { showProgress(text); };
  settings.onMissingOneDnn = [this, told = std::make_shared<std::once_flag>()] {
    std::call_once(*told, [this] {
      endProgress();
      llvm::errs() << "tf-tidy: note: this is several times as fast with oneDNN 2: run "
                      "\"pip install 'onednn-cpu-gomp<2023'\", which needs the system's libgomp, "
                      "or install the package libdnnl2\n";
    });
  };
  settings.onOverrun = [this](llvm::StringRef cause) {
    endProgress();
    llvm::errs() << "tf-tidy: error: " << printable(cause) << '\n';
    std::_Exit(static_cast<int>(ExitStatus::Trouble));
  };
  return settings;
}

void RunFlags::showProgress(llvm::StringRef text) {
  using namespace std::chrono_literals;
  if (std::chrono::steady_clock::now() < nextProgress)
    return;
  nextProgress = std::chrono::steady_clock::now() + 200ms;
  hasShownProgress = true;
  // A line that wraps cannot be redrawn. Its end says the most.
  std::size_t width = std::max(llvm::sys::Process::StandardErrColumns(), 60U) - 1;
  std::string line = printable(text);
  llvm::errs() << "\r\x1B[K"
               << llvm::StringRef(line).take_back(width).drop_while(continuesCharacter);
}

void RunFlags::endProgress() {
  if (std::exchange(hasShownProgress, false))
    llvm::errs() << "\r\x1B[K";
}

void VerifyFlags::declare(Arguments &arguments) {
  arguments.single({"--scenario", "FILE.json", "Compare these steps in place of generated ones"},
                   scenario);
  arguments.repeated(
      {"--input-shape", "NAME=SIZE,...", "The shape of an input of the generated steps"},
      inputShapes);
  arguments.single(
      {"--budget", "SECONDS", "Stop comparing after this long (default: 600; 0 for never)"},
      budget);
  arguments.single({"--rtol", "X", "Let floats differ by this share of the original's"}, rtol);
  arguments.single({"--atol", "X", "Let floats differ by this much more"}, atol);
  run.declare(arguments);
  arguments.choice("--original-device", "Run the original here, to compare two devices", devices(),
                   originalDevice);
}

void VerifyFlags::declareFeeds(Arguments &arguments) {
  arguments.repeated({"--feed", "NAME=FILE.npy", "The value of an input of the generated steps"},
                     feeds);
}

llvm::Expected<VerifyOptions> VerifyFlags::options() {
  VerifyOptions options{.originalDevice = originalDevice,
                        .scenario = scenario,
                        .feeds = feeds,
                        .inputShapes = inputShapes};
  if (llvm::Error error = run.settings().moveInto(options.settings))
    return error;
  if (const std::string &device = options.settings.device;
      !originalDevice.empty() && originalDevice != device) {
    if (originalDevice != "cpu" && device != "cpu")
      return llvm::createStringError("of --original-device and --device, one must be cpu");
    // Two devices add in different orders. docs/gpu.md has the reasons for these numbers.
    options.rtol = options.settings.allowsTf32 ? 1e-2 : 1e-3;
    options.atol = options.settings.allowsTf32 ? 1e-2 : 1e-4;
  }
  // Whoever lets one step take longer means to wait for it.
  if (options.settings.stepSeconds <= RunSettings().stepSeconds)
    options.budgetSeconds = RunSettings().stepSeconds;
  if (llvm::Error error = parseNumber("--budget", budget, options.budgetSeconds))
    return error;
  if (llvm::Error error = parseNumber("--rtol", rtol, options.rtol))
    return error;
  if (llvm::Error error = parseNumber("--atol", atol, options.atol))
    return error;
  return options;
}

ExitStatus statusOf(llvm::ArrayRef<Verification> verifications) {
  auto has = [&](Verification::Verdict verdict) {
    return llvm::any_of(verifications, [&](const Verification &verification) {
      return verification.verdict == verdict && !verification.restsOnProof;
    });
  };
  if (has(Verification::Verdict::Different))
    return ExitStatus::Findings;
  return has(Verification::Verdict::Inconclusive) ? ExitStatus::Trouble : ExitStatus::Success;
}

} // namespace tftidy
