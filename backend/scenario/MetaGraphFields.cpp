#include "backend/scenario/MetaGraphFields.h"

#include "formats/proto/saved_model.pb.h"
#include "formats/protobuf/Wire.h"

namespace tftidy::backend {

static std::vector<llvm::StringRef> fieldsOf(llvm::StringRef message, int number) {
  std::vector<llvm::StringRef> payloads;
  WireReader reader(message);
  while (std::optional<WireField> field = reader.next())
    if (field->isBytes(number))
      payloads.push_back(field->payload);
  return payloads;
}

std::vector<llvm::StringRef> metaGraphFields(const ModelFile &file, std::size_t program,
                                             int number) {
  llvm::StringRef metaGraph = file.kind() == ModelKind::MetaGraph ? file.wire() : "";
  if (file.kind() == ModelKind::SavedModel)
    metaGraph = fieldsOf(file.wire(), tensorflow::SavedModel::kMetaGraphsFieldNumber)[program];
  return fieldsOf(metaGraph, number);
}

} // namespace tftidy::backend
