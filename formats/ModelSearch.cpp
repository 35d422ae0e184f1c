#include "formats/ModelSearch.h"

#include "formats/ReadError.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

bool hasModelExtension(llvm::StringRef path) {
  path.consume_back_insensitive(".gz");
  return llvm::is_contained({".pb", ".pbtxt", ".meta", ".mlir"},
                            llvm::StringRef(llvm::sys::path::extension(path).lower()));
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
    if (path != "-" && fs::is_directory(path) && !savedModelIn(path))
      return addNamedFolder(path);
    if (path == "-" || !options.filtersNamedFiles) {
      add({.path = path == "-" ? "-" : ModelFile::nameOf(path), .mustBeModel = true});
      return;
    }
    std::string name = ModelFile::nameOf(path);
    std::string absolute = absolutePath(name);
    if (llvm::none_of(options.excludes, [&](const auto &list) { return list.covers(absolute); }))
      add({.path = name, .mustBeModel = llvm::sys::path::stem(name) == "saved_model"});
  }

  FoundModels found;

private:
  std::size_t add(ModelInput input) {
    llvm::SmallString<128> real;
    auto [known, isNew] = indexOf.try_emplace(
        fs::real_path(input.path, real) ? llvm::StringRef(input.path) : real.str(),
        found.inputs.size());
    if (isNew)
      found.inputs.push_back(std::move(input));
    else
      found.inputs[known->second].mustBeModel |= input.mustBeModel;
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
      if (!options.honoursGitignore || !fs::is_regular_file(folder + name))
        continue;
      if (auto file = llvm::MemoryBuffer::getFile(folder + name)) {
        llvm::StringRef text = (*file)->getBuffer();
        text.consume_front("\xEF\xBB\xBF");
        for (llvm::StringRef line : llvm::split(text, '\n'))
          patterns.add(line);
      }
    }
  }

  bool leavesOut(llvm::StringRef absolute, bool isFolder) {
    std::optional<bool> isIgnored;
    for (const PathPatterns &patterns : llvm::reverse(gitignores))
      isIgnored = isIgnored ? isIgnored : patterns.verdictOn(absolute, isFolder);
    bool isLeftOut =
        isIgnored.value_or(false) || llvm::any_of(options.excludes, [&](const auto &list) {
          return list.verdictOn(absolute, isFolder).value_or(false);
        });
    found.folders.back().hasExclusions |= isLeftOut;
    return isLeftOut;
  }

  void search(llvm::StringRef folder, llvm::StringRef absolute) {
    pushGitignore(absolute);
    if (std::optional<std::string> inside = savedModelIn(folder)) {
      if (!leavesOut(child(absolute, *inside), /*isFolder=*/false))
        addToFolder({.path = *inside, .mustBeModel = true});
    } else {
      for (const fs::directory_entry &entry : entriesOf(folder))
        addEntry(entry, child(absolute, entry.path()));
    }
    gitignores.pop_back();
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
  }

  const SearchOptions &options;
  llvm::StringMap<std::size_t> indexOf;
  std::vector<PathPatterns> gitignores; ///< Of the folders around the current one.
};

} // namespace

llvm::Expected<std::optional<ModelFile>> ModelInput::open() const {
  if (!failure.empty())
    return readError(failure);
  llvm::Expected<ModelFile> file = ModelFile::open(path);
  if (file)
    return std::move(*file);
  if (llvm::Error error = llvm::handleErrors(file.takeError(), [&](std::unique_ptr<ReadError> why) {
        return why->isOtherKind && !mustBeModel ? llvm::Error::success()
                                                : llvm::Error(std::move(why));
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
  FoundModels found = findModels(paths, options);
  std::vector<bool> isOtherKind;
  for (const ModelInput &input : found.inputs) {
    llvm::Expected<std::optional<ModelFile>> file = input.open();
    isOtherKind.push_back(file && !*file);
    if (!file)
      visit(input.name(), file.takeError());
    else if (*file)
      visit(input.name(), std::move(**file));
  }
  for (const SearchedFolder &folder : found.folders)
    if (llvm::all_of(folder.inputs, [&](std::size_t index) { return isOtherKind[index]; }))
      visit(folder.path, folder.barren());
}

} // namespace tftidy
