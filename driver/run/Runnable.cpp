#include "driver/run/Runnable.h"

#include "analyzer/view/BuildGraph.h"
#include "backend/cpu/CpuDevice.h"
#include "backend/gpu/GpuDevice.h"
#include "backend/ops/Families.h"
#include "driver/io/Failure.h"
#include "driver/io/OpenModel.h"
#include "formats/SavedModelFolder.h"
#include "support/Temporary.h"

#include "llvm/Support/FileSystem.h"

#include <unistd.h>

namespace tftidy {
namespace {

backend::ModelFiles filesOf(const Graph &graph, llvm::StringRef source,
                            const RunSettings &settings) {
  backend::ModelFiles files{.checkpoint = settings.checkpoint};
  // People often name the index file, and not the prefix.
  if (llvm::StringRef prefix = settings.checkpoint;
      prefix.consume_back(".index") && !llvm::sys::fs::exists(settings.checkpoint + ".index"))
    files.checkpoint = prefix;
  std::optional<std::string> folder =
      graph.traits.isLoadedAsAWhole ? savedModelFolderOf(source) : std::nullopt;
  if (!folder)
    return files;
  files.assets = *folder + "/assets";
  std::string own = *folder + "/variables/variables";
  if (files.checkpoint.empty() && llvm::sys::fs::exists(own + ".index")) {
    files.checkpoint = own;
    files.isCheckpointConfined = true;
  }
  return files;
}

} // namespace

std::set<llvm::StringRef> tagsIn(llvm::StringRef text) {
  auto tags = llvm::split(text, ',');
  return {tags.begin(), tags.end()};
}

std::uint64_t memoryLimitOf(const RunSettings &settings) {
  if (settings.memoryMegabytes != 0)
    return settings.memoryMegabytes << 20;
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize() / 4 * 3;
}

llvm::Expected<std::unique_ptr<Runtime>> Runtime::open(const RunSettings &settings) {
  std::uint64_t memory = memoryLimitOf(settings);
  std::unique_ptr<backend::Device> gpu;
  if (std::optional<backend::RunFailure> failure = backend::attempt([&] {
        if (settings.device == "gpu")
          gpu = backend::makeGpuDevice(backend::openCuda(),
                                       {settings.usesLibraries, settings.allowsTf32});
        else if (settings.device == "gpu-emulated")
          gpu = backend::makeGpuDevice(backend::makeEmulator(memory), {});
      }))
    return llvm::createStringError(failure->message());
  return std::make_unique<Runtime>(
      Runtime{backend::standardOps(),
              {backend::makeCpuDevice(settings.usesLibraries, settings.onMissingOneDnn),
               std::move(gpu), memory}});
}

std::string Runtime::takeSummary() {
  if (!machine.hasAccelerator())
    return "";
  backend::DeviceContext::Tally tally = machine.takeTally();
  std::string text =
      formatMessage("{0} ran on {1}, and {2} on the host", pluralize(tally.onAccelerator, "op"),
                    machine.name(), tally.onHost);
  if (!tally.declined.empty())
    text += "; the host also did the arithmetic of " + llvm::join(tally.declined, ", ");
  if (std::string libraries = machine.takeLibraryReport(); !libraries.empty())
    text += "; " + libraries;
  return text;
}

llvm::Expected<backend::ScenarioStep::Feed> readFeed(llvm::StringRef flag) {
  auto [name, file] = flag.split('=');
  if (file.empty())
    return llvm::createStringError("--feed takes NAME=FILE.npy, and not " + quote(flag));
  llvm::Expected<backend::Tensor> value = backend::readNpy(file);
  if (!value)
    return value.takeError();
  return backend::ScenarioStep::Feed{name.str(), std::move(*value)};
}

Runnable::Runnable(const Model &model, std::size_t program, llvm::StringRef source,
                   Runtime &runtime, const RunSettings &settings)
    : graph(buildGraph(*model.programs[program].module, *model.programs[program].ops)),
      subject{.graph = *graph,
              .signatures = backend::signaturesOf(*model.programs[program].metaGraph),
              .ops = runtime.ops,
              .machine = runtime.machine,
              .files = filesOf(*graph, source, settings),
              .stepLimit = std::chrono::duration<double>(settings.stepSeconds),
              .savedVariables = model.programs[program].metaGraph->savedVariables().vec()} {
  if (settings.onOverrun)
    subject.onOverrun = [stop = settings.onOverrun, source = source.str()](llvm::StringRef cause) {
      Temporary::removeAll();
      stop(source + ": " + cause.str());
    };
  if (settings.onProgress)
    subject.onProgress = [report = settings.onProgress, source = source.str()](llvm::StringRef step,
                                                                               std::uint64_t ops) {
      report(formatMessage("{0}: {1}, {2} ops", source, step, ops));
    };
}

llvm::Expected<Model> openToRun(llvm::StringRef path) { return openModel(path); }

llvm::Expected<std::size_t> chooseProgram(const Model &model, llvm::StringRef tags) {
  if (tags.empty() && model.programs.size() == 1)
    return 0;
  std::vector<std::string> choices;
  for (auto [index, program] : llvm::enumerate(model.programs)) {
    if (tagsIn(program.tags) == tagsIn(tags.empty() ? "serve" : tags))
      return index;
    choices.push_back(quote(program.tags));
  }
  return toError({model.file.path(),
                  {},
                  "choose a meta graph with --tags; it has " + llvm::join(choices, ", ")});
}

llvm::Expected<std::size_t> chooseProgram(const Model &model, const RunSettings &settings) {
  if (settings.prefersNoTags)
    for (auto [index, program] : llvm::enumerate(model.programs))
      if (program.tags.empty())
        return index;
  return chooseProgram(model, settings.tags);
}

} // namespace tftidy
