#pragma once

#include "backend/tensor/Tensor.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace tftidy::backend {

/// One `Session.run`. It names things as a user does, so it suits a graph and its fix alike.
struct ScenarioStep {
  struct Feed {
    std::string name;
    Tensor value;
  };

  /// A node that is not computed, wherever it is. It waits for its inputs, and gives `outputs`.
  struct StandIn {
    std::string function; ///< Empty for the model's graph.
    std::string node;
    bool isOp = true; ///< False for an output of an op whose outputs are unknown.
    std::vector<Tensor> outputs;
  };

  std::string title; ///< For people: "step 2", "signature 'predict'".
  /// The MLIR function to run, which then runs whole; empty for the model's graph.
  std::string function;
  /// If it is set, the names below may also be keys of this signature.
  std::string signature;
  /// Variables, by `NameResolver::nameOfVariable`, to give a value. Such a step does nothing else.
  std::vector<Feed> assignments;
  std::vector<Feed> feeds;
  std::vector<std::string> targets;
  std::vector<std::string> fetches;
  std::vector<StandIn> standIns;
};

using Scenario = std::vector<ScenarioStep>;

/// Reads the JSON form. `readTensor` is given each file name as it is written there.
using TensorReader = llvm::function_ref<llvm::Expected<Tensor>(llvm::StringRef)>;
llvm::Expected<Scenario> parseScenario(llvm::StringRef text, TensorReader readTensor);
/// The same from a file, which names `.npy` files relative to itself. Errors name the file.
llvm::Expected<Scenario> readScenario(llvm::StringRef path);
llvm::Expected<Tensor> readNpy(llvm::StringRef path);

} // namespace tftidy::backend
