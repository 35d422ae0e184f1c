#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>
#include <string>

namespace tftidy {

struct SavedModelOptions {
  /// The SavedModel folder whose variables, assets and other files are carried over.
  std::optional<std::string> source;
  bool isText = false;
  /// `fingerprint.pb` holds hashes of the protobuf, so it is wrong once that has changed.
  bool dropsFingerprint = false;
};

/// The folder of the SavedModel whose protobuf is at `file`; nothing if the file stands alone.
std::optional<std::string> savedModelFolderOf(llvm::StringRef file);

/// Makes `folder` a SavedModel whose protobuf is what `write` produces, whole or not at all.
///
/// The folder may be missing, empty, the source itself, or another SavedModel. With no source, only
/// the protobuf of that is replaced. With one, all of it is, unless it has a file that the source
/// lacks, or the source needs its files.
llvm::Error writeSavedModel(llvm::StringRef folder, const SavedModelOptions &options,
                            llvm::function_ref<llvm::Error(llvm::raw_ostream &)> write);

} // namespace tftidy
