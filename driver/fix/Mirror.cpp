#include "driver/fix/Mirror.h"

#include "formats/SavedModelFolder.h"
#include "support/FolderCopy.h"
#include "support/Messages.h"

namespace tftidy {

namespace fs = std::filesystem;

Mirror::Mirror(llvm::StringRef store, llvm::StringRef output)
    : store(store.str()), output(output.str()), staging(output) {}

llvm::Expected<std::unique_ptr<Mirror>> Mirror::start(llvm::StringRef store,
                                                      llvm::StringRef output) {
  output = output.rtrim('/');
  std::error_code failure;
  if (fs::file_status status = fs::symlink_status(output.str(), failure);
      fs::exists(status) && !(fs::is_directory(status) && fs::is_empty(output.str(), failure)))
    return llvm::createStringError(quote(output) + " exists; a store is written to a new folder");
  auto mirror = std::make_unique<Mirror>(store, output);
  if (!fs::create_directory(mirror->staging.path(), failure))
    return llvm::createStringError("cannot write " + quote(output) + ": " + failure.message());
  return mirror;
}

/// From the top of the store. A SavedModel's is that of its folder.
fs::path Mirror::placeOf(llvm::StringRef path) const {
  return fs::path(savedModelFolderOf(path).value_or(path.str()))
      .lexically_normal()
      .lexically_relative(store.lexically_normal());
}

std::string Mirror::claim(llvm::StringRef path) {
  fs::path place = staging.path() / *claimed.insert(placeOf(path)).first;
  std::error_code showsWhenWriting;
  fs::create_directories(place.parent_path(), showsWhenWriting);
  return place.string();
}

std::string Mirror::nameOf(llvm::StringRef path) const { return (output / placeOf(path)).string(); }

llvm::Error Mirror::commit() {
  try {
    fs::path source = fs::canonical(store);
    fs::path copy = fs::canonical(staging.path());
    fs::path target = fs::weakly_canonical(fs::absolute(output));
    copyFolder(source, copy, [&](const fs::path &name) {
      return claimed.contains(name) || source / name == copy || source / name == target;
    });
    prepareToReplace(copy, target);
    fs::rename(copy, target);
  } catch (const fs::filesystem_error &error) {
    return llvm::createStringError("cannot write " + quote(output.string()) + ": " +
                                   error.code().message() + " at " + quote(error.path1().string()));
  }
  return llvm::Error::success();
}

} // namespace tftidy
