#pragma once

#include "support/Temporary.h"

#include "llvm/Support/Error.h"

#include <filesystem>
#include <set>

namespace tftidy {

/// A new folder that is to be a store with its models fixed. It has a temporary name until it is
/// whole.
class Mirror {
public:
  /// Nothing may be at `output` but an empty folder.
  static llvm::Expected<std::unique_ptr<Mirror>> start(llvm::StringRef store,
                                                       llvm::StringRef output);
  Mirror(llvm::StringRef store, llvm::StringRef output);

  /// Where to write the result of the model file at `path`, which is then not copied.
  std::string claim(llvm::StringRef path);
  /// Where that will be in the end.
  std::string nameOf(llvm::StringRef path) const;
  /// Copies all that was not claimed, such as checkpoints, and gives the folder its name.
  llvm::Error commit();

private:
  std::filesystem::path placeOf(llvm::StringRef path) const;

  std::filesystem::path store;
  std::filesystem::path output;
  Temporary staging;
  std::set<std::filesystem::path> claimed;
};

} // namespace tftidy
