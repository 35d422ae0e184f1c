#pragma once

#include "formats/ModelFile.h"
#include "support/PathPatterns.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace tftidy {

struct SearchOptions {
  /// Whether `excludes` match `path` or a folder around it, as it is spelt or where it really is.
  bool isExcluded(llvm::StringRef path) const;

  std::vector<PathPatterns> excludes; ///< Of two lists that match a path, the later decides.
  bool honoursGitignore = true;
  /// Pass over a named file too, if it is excluded or is not a model. A hook names whatever
  /// changed.
  bool filtersNamedFiles = false;
  /// List a file that is also reached through a link by its own name, and not by the first.
  bool prefersFilesToLinks = false;
};

/// A path that may hold a model. Nothing of it has been read yet.
struct ModelInput {
  /// Nothing if a search came upon a file of another kind. Errors are `ReadError`s.
  llvm::Expected<std::optional<ModelFile>> open() const;
  /// If that other kind is a model too, this also says what it is.
  llvm::Expected<std::optional<ModelFile>> open(std::string &otherModel) const;

  /// What reports call it.
  std::string name() const { return path == "-" ? ModelFile::nameOf(path) : path; }

  std::string path;
  bool mustBeModel = false;
  std::string failure; ///< Why it cannot be opened, if the search knows already.
};

/// A folder that the user named.
struct SearchedFolder {
  /// The `ReadError` for when none of its inputs turns out to be a model.
  llvm::Error barren() const;

  std::string path;
  std::vector<std::size_t> inputs;
  bool hasExclusions = false;
};

struct FoundModels {
  std::vector<ModelInput> inputs;
  std::vector<SearchedFolder> folders;
  /// The files whose extension is that of a kind of model that a search does not read.
  std::vector<std::string> otherModels;
};

/// Lists what `paths` name, each file once.
///
/// A folder that is not a SavedModel is searched in the order of its names, for SavedModels and for
/// `.pb`, `.pbtxt`, `.meta` and `.mlir` files, gzipped or not. The search passes over hidden names,
/// links to folders, and what is excluded or ignored by git.
FoundModels findModels(llvm::ArrayRef<std::string> paths, const SearchOptions &options);

/// Takes the name that reports give an input, and the model or the `ReadError` that stopped it.
using ModelVisitor = llvm::function_ref<void(llvm::StringRef path, llvm::Expected<ModelFile>)>;

/// Opens each model that `paths` name, one at a time. A folder that holds none is an error.
void forEachModel(llvm::ArrayRef<std::string> paths, ModelVisitor visit,
                  const SearchOptions &options = {});

/// Takes the path of a model of another kind, and what it is if only its content tells that.
using OtherModelVisitor = llvm::function_ref<void(llvm::StringRef path, llvm::StringRef what)>;

/// As above, for what a search has found.
void forEachModel(const FoundModels &found, ModelVisitor visit, OtherModelVisitor passOver);

} // namespace tftidy
