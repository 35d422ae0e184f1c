#pragma once

#include "driver/settings/RunSettings.h"

#include "llvm/Support/Error.h"

#include <optional>
#include <vector>

namespace tftidy {

struct RunOptions {
  RunSettings settings;
  /// The file of steps. Without it, the members below make one step.
  std::string scenario;
  std::string signature;
  std::vector<std::string> feeds; ///< Each is "NAME=FILE.npy".
  std::vector<std::string> fetches;
  std::vector<std::string> targets;
  /// Nodes that run first, in a step of their own.
  std::vector<std::string> initializers;
  /// Fetch K of step N is written there as "stepN-K.npy". If it is empty, nothing is.
  std::string outputFolder;
};

struct RunReport {
  struct Fetched {
    std::size_t step;
    std::string name;
    std::string summary; ///< The dtype, the shape and the first elements.
  };
  std::vector<Fetched> values;
  /// Where and why the graph failed, if it did. No file is then written.
  std::optional<std::string> failure;
  /// Where the ops ran, if that was not only the host.
  std::string placement;
};

/// An error means that the job could not be done, and says nothing against the graph.
llvm::Expected<RunReport> runModel(llvm::StringRef path, const RunOptions &options);

/// The page that lists the ops that can be run.
std::string describeOps();

} // namespace tftidy
