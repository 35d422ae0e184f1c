#include "backend/scenario/DefaultSaver.h"

#include "backend/ops/host/ModelAsset.h"
#include "backend/scenario/MetaGraphFields.h"
#include "backend/tensor/Arrays.h"
#include "formats/proto/collections.pb.h"
#include "formats/proto/saved_model.pb.h"

namespace tftidy::backend {

static SavedVariable describe(const tensorflow::VariableDef &variable) {
  std::string node = llvm::StringRef(variable.variable_name()).rsplit(':').first.str();
  if (!variable.has_save_slice_info_def())
    return {node, node, ""};
  const tensorflow::SaveSliceInfoDef &part = variable.save_slice_info_def();
  std::string slice;
  for (std::int64_t size : part.full_shape())
    slice += say("{0} ", size);
  llvm::ListSeparator separator(":");
  for (auto [offset, size] : llvm::zip(part.var_offset(), part.var_shape()))
    slice += say("{0}{1},{2}", llvm::StringRef(separator), offset, size);
  return {node, part.full_name(), slice};
}

std::vector<SavedVariable> savedVariablesOf(const ModelFile &file, std::size_t program) {
  using tensorflow::MetaGraphDef;
  std::vector<SavedVariable> variables;
  for (llvm::StringRef encoded :
       metaGraphFields(file, program, MetaGraphDef::kCollectionDefFieldNumber)) {
    MetaGraphDef::CollectionDefEntry entry;
    if (!entry.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())) ||
        entry.key() != "variables")
      continue;
    for (const std::string &bytes : entry.value().bytes_list().value())
      if (tensorflow::VariableDef variable; variable.ParseFromString(bytes))
        variables.push_back(describe(variable));
  }
  return variables;
}

std::vector<ScenarioStep::Feed> readVariables(llvm::ArrayRef<SavedVariable> variables,
                                              const ModelFiles &files) {
  Checkpoint checkpoint = openCheckpoint(files);
  std::vector<ScenarioStep::Feed> values;
  for (const SavedVariable &variable : variables) {
    require(checkpoint.find(variable.key), "the checkpoint has no tensor {0}", quote(variable.key));
    llvm::Expected<Array> array = checkpoint.read(variable.key, variable.slice);
    if (!array)
      failMachine("{0}", llvm::toString(array.takeError()));
    values.push_back({variable.node, toTensor(*array)});
  }
  return values;
}

} // namespace tftidy::backend
