// What the jobs that run graphs have in common.
#pragma once

#include "backend/scenario/ScenarioRunner.h"
#include "driver/settings/RunSettings.h"
#include "importers/Model.h"

#include <set>

namespace tftidy {

/// The devices and ops. It must outlive every tensor of a run, so declare it first.
struct Runtime {
  static llvm::Expected<std::unique_ptr<Runtime>> open(const RunSettings &settings);

  /// "812 ops ran on gpu, and 95 on the host", since it was last asked. Empty if there is only the
  /// host.
  std::string takeSummary();

  backend::OpLibrary ops;
  backend::DeviceContext machine;
};

/// One program of a model, ready to be run.
struct Runnable {
  /// `source` is the path by which a SavedModel's variables and assets are found.
  Runnable(const Model &model, std::size_t program, llvm::StringRef source, Runtime &runtime,
           const RunSettings &settings);

  std::unique_ptr<Graph> graph;
  backend::LoadedModel subject;
};

/// In bytes.
std::uint64_t memoryLimitOf(const RunSettings &settings);

/// From "NAME=FILE.npy".
llvm::Expected<backend::ScenarioStep::Feed> readFeed(llvm::StringRef flag);

/// Errors name the file.
llvm::Expected<Model> openToRun(llvm::StringRef path);
/// The tags of "serve,gpu", whose order does not matter.
std::set<llvm::StringRef> tagsIn(llvm::StringRef text);
/// The index of the program with those tags; with none, of the only one, or of "serve".
llvm::Expected<std::size_t> chooseProgram(const Model &model, llvm::StringRef tags);
llvm::Expected<std::size_t> chooseProgram(const Model &model, const RunSettings &settings);

} // namespace tftidy
