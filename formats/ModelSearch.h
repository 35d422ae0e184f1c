#pragma once

#include "formats/ModelFile.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace tftidy {

/// Takes the name that reports give an input, and the model or the `ReadError` that stopped it.
using ModelVisitor = llvm::function_ref<void(llvm::StringRef path, llvm::Expected<ModelFile>)>;

/// Opens each model that `paths` name, once, and one at a time.
///
/// A folder that is not a SavedModel is searched in the order of its names, for SavedModels and for
/// `.pb`, `.pbtxt`, `.meta` and `.mlir` files, gzipped or not. The search passes over hidden names,
/// links to folders, and files that turn out not to be models. To find none is an error.
void forEachModel(llvm::ArrayRef<std::string> paths, ModelVisitor visit);

} // namespace tftidy
