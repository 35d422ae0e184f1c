// A SavedModel holds meta graphs, and a meta graph holds a graph. These functions put a message
// into the next larger one or take it out, and leave the message itself as it is.
#pragma once

#include "converter/ConversionWarnings.h"
#include "formats/ModelKind.h"
#include "formats/proto/saved_model.pb.h"

namespace tftidy {

/// Any protobuf model, as a SavedModel. What the file had no room for is absent.
llvm::Expected<tensorflow::SavedModel> parseAsSavedModel(llvm::StringRef wire, ModelKind kind);

/// Keeps only the meta graph that has exactly these tags, and returns its index.
llvm::Expected<int> selectMetaGraph(tensorflow::SavedModel &model,
                                    llvm::ArrayRef<std::string> tags);

/// Warns of each part of `model` that a smaller `target` has no room for. Several meta graphs are
/// refused.
llvm::Error checkFits(const tensorflow::SavedModel &model, ModelKind target,
                      ConversionWarnings &losses);

/// Warns of what keeps TensorFlow from loading `model`, which has no folder of variables or assets.
void checkStandsAlone(const tensorflow::SavedModel &model, ConversionWarnings &losses);

/// The part of `model` that is a message of this kind, in binary.
llvm::Expected<std::string> serializeAs(const tensorflow::SavedModel &model, ModelKind kind);

} // namespace tftidy
