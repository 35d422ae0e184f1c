#include "driver/BaselineFile.h"

#include "driver/Input.h"
#include "driver/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {

llvm::Expected<BaselineFile> BaselineFile::open(llvm::StringRef path, bool mayBeMissing) {
  BaselineFile file;
  file.path = path;
  file.folder = llvm::sys::path::parent_path(absolutePath(path));
  bool exists = llvm::sys::fs::exists(path);
  if (!exists && !mayBeMissing)
    return llvm::createStringError(path + ": there is no such baseline; --write-baseline makes it");
  if (exists)
    if (llvm::Error error = readInput(path, [&](llvm::StringRef text) {
          return text.empty() && mayBeMissing ? llvm::Error::success()
                                              : Baseline::parse(text).moveInto(file.baseline);
        }))
      return error;
  return file;
}

std::string BaselineFile::nameOf(const FileReport &report) const {
  return report.path == ModelFile::nameOf("-") ? report.path
                                               : relativePath(absolutePath(report.path), folder);
}

void BaselineFile::hide(FileReport &report, const Criteria &criteria) const {
  baseline.hide(nameOf(report), report, [&](llvm::StringRef rule) { return criteria.runs(rule); });
}

llvm::Error BaselineFile::update(Report &report) {
  baseline.forgetIf(
      [&](llvm::StringRef name) { return !llvm::sys::fs::exists(folder + "/" + name); });
  for (FileReport &file : report.files) {
    baseline.record(nameOf(file), file);
    file.unlisted.baselined = std::exchange(file.findings, {}).size();
  }
  return writeOutput(path, [&](llvm::raw_ostream &os) { baseline.write(os); });
}

} // namespace tftidy
