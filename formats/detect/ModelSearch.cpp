#include "formats/detect/ModelSearch.h"

#include "formats/ReadError.h"
#include "formats/detect/OpenCvGraph.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

std::string extensionOf(llvm::StringRef path) {
  path.consume_back_insensitive(".gz");
  return llvm::sys::path::extension(path).lower();
}

bool hasModelExtension(llvm::StringRef path) {
  return llvm::is_contained<llvm::StringRef>({".pb", ".pbtxt", ".meta", ".mlir"},
                                             extensionOf(path));
}

bool hasOtherModelExtension(llvm::StringRef path) {
  return llvm::is_contained<llvm::StringRef>({".tflite", ".lite", ".onnx", ".h5", ".hdf5", ".keras",
                                              ".pt", ".pth", ".safetensors", ".gguf", ".mlmodel",
                                              ".caffemodel", ".graphdef", ".mlirbc"},
                                             extensionOf(path));
}

/// Other tools keep their notes on the file or folder NAME in NAME.meta.
bool isSidecar(llvm::StringRef path) { return path.consume_back(".meta") && fs::exists(path); }

/// With the links followed, except for a link that is `path` itself.
std::string realLocation(llvm::StringRef path) {
  std::string absolute = absolutePath(path);
  llvm::SmallString<128> real;
  if (fs::real_path(llvm::sys::path::parent_path(absolute), real))
    return absolute;
  llvm::sys::path::append(real, llvm::sys::path::filename(absolute));
  return std::string(real);
}

/// What the last list says that matches a path, in either of its spellings.
bool areExcluded(
    llvm::ArrayRef<PathPatterns> lists, llvm::ArrayRef<std::string> spellings,
    llvm::function_ref<std::optional<bool>(const PathPatterns &, llvm::StringRef)> ask) {
  for (const PathPatterns &list : llvm::reverse(lists))
    for (const std::string &path : spellings)
      if (std::optional<bool> verdict = ask(list, path))
        return *verdict;
  return false;
}

/// The folders above `folder` whose `.gitignore` bears on it, outermost first: up to the top of its
/// repository, or outside one, up to the working folder.
std::vector<llvm::StringRef> enclosingFolders(llvm::StringRef folder) {
  std::string here = absolutePath(".");
  std::vector<llvm::StringRef> chain;
  std::size_t withinHere = 0;
  while (!fs::exists(folder + "/.git")) {
    folder = llvm::sys::path::parent_path(folder);
    if (folder.empty()) {
      chain.resize(withinHere);
      break;
    }
    chain.push_back(folder);
    if (folder == here)
      withinHere = chain.size();
  }
  std::ranges::reverse(chain);
  return chain;
}

class Search {
public:
  explicit Search(const SearchOptions &options) : options(options) {}

  void addArgument(llvm::StringRef path) {
    std::string name = path == "-" ? "-" : ModelFile::nameOf(path);
    bool isFiltered = path != "-" && options.filtersNamedFiles;
    if (isFiltered && options.isExcluded(name))
      return;
    if (path != "-" && fs::is_directory(name))
      return addNamedFolder(path);
    add({.path = name, .mustBeModel = !isFiltered || llvm::sys::path::stem(name) == "saved_model"});
  }

  FoundModels found;

private:
  std::size_t add(ModelInput input) {
    llvm::SmallString<128> real;
    auto [known, isNew] = indexOf.try_emplace(
        fs::real_path(input.path, real) ? llvm::StringRef(input.path) : real.str(),
        found.inputs.size());
    if (isNew) {
      found.inputs.push_back(std::move(input));
      return known->second;
    }
    ModelInput &first = found.inputs[known->second];
    first.mustBeModel |= input.mustBeModel;
    if (options.prefersFilesToLinks && fs::is_symlink_file(first.path))
      first.path = input.path;
    return known->second;
  }

  void addToFolder(ModelInput input) {
    found.folders.back().inputs.push_back(add(std::move(input)));
  }

  void addNamedFolder(llvm::StringRef folder) {
    found.folders.push_back({.path = folder.str()});
    std::string absolute = absolutePath(folder);
    gitignores.clear();
    for (llvm::StringRef outer : enclosingFolders(absolute))
      pushGitignore(outer);
    search(folder, absolute);
  }

  void pushGitignore(llvm::StringRef folder) {
    PathPatterns &patterns = gitignores.emplace_back(folder.str());
    for (llvm::StringRef name : {"/.git/info/exclude", "/.gitignore"}) {
      if (!options.honoursGitignore || !fs::is_regular_file(folder + name) ||
          (name == "/.gitignore" && fs::is_symlink_file(folder + name))) // Git does not follow it.
        continue;
      if (auto file = llvm::MemoryBuffer::getFile(folder + name)) {
        llvm::StringRef text = (*file)->getBuffer();
        text.consume_front("\xEF\xBB\xBF");
        for (llvm::StringRef line : llvm::split(text, '\n'))
          patterns.addFromGitignore(line);
      }
    }
  }

  bool leavesOut(llvm::StringRef absolute, bool isFolder) {
    std::optional<bool> isIgnored;
    for (const PathPatterns &patterns : llvm::reverse(gitignores))
      isIgnored = isIgnored ? isIgnored : patterns.verdictOn(absolute, isFolder);
    bool isLeftOut = isIgnored.value_or(false) ||
                     areExcluded(options.excludes, {absolute.str(), realLocation(absolute)},
                                 [&](const PathPatterns &list, llvm::StringRef path) {
                                   return list.verdictOn(path, isFolder);
                                 });
    found.folders.back().hasExclusions |= isLeftOut;
    return isLeftOut;
  }

  void search(llvm::StringRef folder, llvm::StringRef absolute) {
    // What a repository ignores does not hold inside another that is nested in it.
    bool isRepository = fs::exists(absolute + "/.git");
    std::vector<PathPatterns> outer;
    if (isRepository)
      outer.swap(gitignores);
    pushGitignore(absolute);
    if (std::optional<std::string> inside = savedModelIn(folder)) {
      if (!leavesOut(child(absolute, *inside), /*isFolder=*/false))
        addToFolder({.path = *inside, .mustBeModel = true});
    } else {
      for (const fs::directory_entry &entry : entriesOf(folder))
        addEntry(entry, child(absolute, entry.path()));
    }
    gitignores.pop_back();
    if (isRepository)
      outer.swap(gitignores);
  }

  static std::string child(llvm::StringRef folder, llvm::StringRef path) {
    return (folder.rtrim('/') + "/" + llvm::sys::path::filename(path)).str();
  }

  std::vector<fs::directory_entry> entriesOf(llvm::StringRef folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code failure;
    for (fs::directory_iterator next(folder, failure, /*follow_symlinks=*/false), end;
         !failure && next != end; next.increment(failure))
      if (!llvm::sys::path::filename(next->path()).starts_with("."))
        entries.push_back(*next);
    if (failure)
      addToFolder(
          {.path = folder.str(), .failure = "cannot search the folder: " + failure.message()});
    llvm::sort(entries, [](const auto &a, const auto &b) { return a.path() < b.path(); });
    return entries;
  }

  void addEntry(const fs::directory_entry &entry, llvm::StringRef absolute) {
    const std::string &path = entry.path();
    if (entry.type() == fs::file_type::directory_file) {
      if (!leavesOut(absolute, /*isFolder=*/true))
        search(path, absolute);
      return;
    }
    // A link that leads nowhere is reported; a pipe would block.
    if (hasModelExtension(path) && (!fs::exists(path) || fs::is_regular_file(path)) &&
        !leavesOut(absolute, /*isFolder=*/false))
      addToFolder({.path = path});
    else if (hasOtherModelExtension(path) && !leavesOut(absolute, /*isFolder=*/false) &&
             otherModels.insert(absolute).second)
      found.otherModels.push_back(path);
  }

  const SearchOptions &options;
  llvm::StringMap<std::size_t> indexOf;
  llvm::StringSet<> otherModels;
  std::vector<PathPatterns> gitignores; ///< Of the folders around the current one.
};

} // namespace

bool SearchOptions::isExcluded(llvm::StringRef path) const {
  llvm::SmallVector<std::string, 3> spellings = {absolutePath(path), realLocation(path)};
  bool isFolder = fs::is_directory(path);
  if (llvm::SmallString<128> real; isFolder && !fs::real_path(path, real))
    spellings.emplace_back(real);
  return areExcluded(excludes, spellings, [&](const PathPatterns &list, llvm::StringRef spelling) {
    return list.nearestVerdictOn(spelling, isFolder);
  });
}

llvm::Expected<std::optional<ModelFile>> ModelInput::open() const {
  std::string otherModel;
  return open(otherModel);
}

llvm::Expected<std::optional<ModelFile>> ModelInput::open(std::string &otherModel) const {
  if (!failure.empty())
    return readError(failure);
  llvm::Expected<ModelFile> file = ModelFile::open(path);
  llvm::Error refusal = file ? refuseOpenCvGraph(*file) : file.takeError();
  if (!refusal)
    return std::move(*file);
  if (llvm::Error error = llvm::handleErrors(
          std::move(refusal), [&](std::unique_ptr<ReadError> why) -> llvm::Error {
            bool isOtherKind = why->isOtherKind || (why->isUnrecognised &&
                                                    (!hasModelExtension(path) || isSidecar(path)));
            if (mustBeModel || !isOtherKind)
              return llvm::Error(std::move(why));
            if (why->isOtherModel)
              otherModel = why->cause;
            return llvm::Error::success();
          }))
    return error;
  return std::nullopt;
}

llvm::Error SearchedFolder::barren() const {
  return readError(hasExclusions
                       ? "this folder holds no model, apart from what is excluded or what git "
                         "ignores; --no-gitignore searches the latter"
                       : "this folder holds no model: no SavedModel, and no graph in a .pb, "
                         ".pbtxt, .meta or .mlir file");
}

FoundModels findModels(llvm::ArrayRef<std::string> paths, const SearchOptions &options) {
  Search search(options);
  for (const std::string &path : paths)
    search.addArgument(path);
  return std::move(search.found);
}

void forEachModel(llvm::ArrayRef<std::string> paths, ModelVisitor visit,
                  const SearchOptions &options) {
  forEachModel(findModels(paths, options), visit, [](llvm::StringRef, llvm::StringRef) {});
}

void forEachModel(const FoundModels &found, ModelVisitor visit, OtherModelVisitor passOver) {
  for (const std::string &path : found.otherModels)
    passOver(path, "");
  std::vector<bool> isOtherKind;
  for (const ModelInput &input : found.inputs) {
    std::string otherModel;
    llvm::Expected<std::optional<ModelFile>> file = input.open(otherModel);
    isOtherKind.push_back(file && !*file);
    if (!file)
      visit(input.name(), file.takeError());
    else if (*file)
      visit(input.name(), std::move(**file));
    else if (!otherModel.empty())
      passOver(input.name(), otherModel);
  }
  for (const SearchedFolder &folder : found.folders)
    if (llvm::all_of(folder.inputs, [&](std::size_t index) { return isOtherKind[index]; }))
      visit(folder.path, folder.barren());
}

} // namespace tftidy
