#include "formats/ModelSearch.h"

#include "formats/ReadError.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

bool hasModelExtension(llvm::StringRef path) {
  path.consume_back_insensitive(".gz");
  return llvm::is_contained({".pb", ".pbtxt", ".meta", ".mlir"},
                            llvm::StringRef(llvm::sys::path::extension(path).lower()));
}

class Search {
public:
  explicit Search(ModelVisitor visit) : visit(visit) {}

  void addArgument(llvm::StringRef path) {
    if (path == "-" || !fs::is_directory(path))
      addModel(path);
    else if (!addFolder(path))
      visit(path, readError("this folder holds no model: no SavedModel, and no graph in a .pb, "
                            ".pbtxt, .meta or .mlir file"));
  }

private:
  /// Opens a path that ought to be a model, so that every failure counts.
  void addModel(llvm::StringRef path) {
    std::string name = ModelFile::nameOf(path);
    if (isNew(name))
      visit(name, ModelFile::open(path));
  }

  // The next two return whether they came upon a model, or upon something that could not be read.

  bool addCandidate(llvm::StringRef path) {
    // A link that leads nowhere is reported; a pipe would block.
    if (!hasModelExtension(path) || (fs::exists(path) && !fs::is_regular_file(path)))
      return false;
    llvm::Expected<ModelFile> file = ModelFile::open(path);
    if (file) {
      if (isNew(path))
        visit(path, std::move(file));
      return true;
    }
    llvm::Error error = llvm::handleErrors(file.takeError(), [](std::unique_ptr<ReadError> cause) {
      return cause->isOtherKind ? llvm::Error::success() : llvm::Error(std::move(cause));
    });
    if (!error)
      return false;
    if (isNew(path))
      visit(path, std::move(error));
    else
      llvm::consumeError(std::move(error));
    return true;
  }

  bool addFolder(llvm::StringRef folder) {
    if (savedModelIn(folder)) {
      addModel(folder);
      return true;
    }

    std::vector<fs::directory_entry> entries;
    std::error_code failure;
    for (fs::directory_iterator next(folder, failure, /*follow_symlinks=*/false), end;
         !failure && next != end; next.increment(failure))
      if (!llvm::sys::path::filename(next->path()).starts_with("."))
        entries.push_back(*next);
    if (failure) {
      visit(folder, readError("cannot search the folder: " + failure.message()));
      return true;
    }

    llvm::sort(entries, [](const auto &a, const auto &b) { return a.path() < b.path(); });
    bool found = false;
    for (const fs::directory_entry &entry : entries)
      found |= entry.type() == fs::file_type::directory_file ? addFolder(entry.path())
                                                             : addCandidate(entry.path());
    return found;
  }

  bool isNew(llvm::StringRef path) {
    llvm::SmallString<128> real;
    return seen.insert(fs::real_path(path, real) ? path.str() : std::string(real)).second;
  }

  ModelVisitor visit;
  std::set<std::string> seen;
};

} // namespace

void forEachModel(llvm::ArrayRef<std::string> paths, ModelVisitor visit) {
  Search search(visit);
  for (const std::string &path : paths)
    search.addArgument(path);
}

} // namespace tftidy
