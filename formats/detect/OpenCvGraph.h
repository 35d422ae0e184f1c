#pragma once

#include "formats/ModelFile.h"

namespace tftidy {

/// A `ReadError` if `file` is a text graph for OpenCV's dnn module. That parses as a GraphDef, but
/// leaves its constants to a frozen graph beside it, and TensorFlow cannot import it.
llvm::Error refuseOpenCvGraph(const ModelFile &file);

} // namespace tftidy
