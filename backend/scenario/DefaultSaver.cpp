#include "backend/scenario/DefaultSaver.h"

#include "backend/ops/host/ModelAsset.h"
#include "backend/tensor/Arrays.h"

namespace tftidy::backend {

std::vector<ScenarioStep::Feed> readVariables(llvm::ArrayRef<model::SavedVariable> variables,
                                              const ModelFiles &files) {
  Checkpoint checkpoint = openCheckpoint(files);
  std::vector<ScenarioStep::Feed> values;
  for (const model::SavedVariable &variable : variables) {
    require(checkpoint.find(variable.key), "the checkpoint has no tensor {0}", quote(variable.key));
    llvm::Expected<Array> array = checkpoint.read(variable.key, variable.slice);
    if (!array)
      failMachine("{0}", llvm::toString(array.takeError()));
    values.push_back({variable.node, toTensor(*array)});
  }
  return values;
}

} // namespace tftidy::backend
