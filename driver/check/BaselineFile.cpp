#include "driver/check/BaselineFile.h"

#include "driver/io/Input.h"
#include "driver/io/Output.h"
#include "formats/detect/ModelSearch.h"
#include "support/OutputFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;

/// Tells for which rules a run would have found all that a file has.
class Coverage {
public:
  Coverage(const FileReport &report, const ResolvedSettings &settings) : settings(settings) {
    for (const Finding &finding : report.findings) {
      isInvalid |= finding.rule == rules::graphInvalidMlir.info.name;
      isOrderIncomplete |= finding.rule == rules::orderIncomplete.info.name;
    }
  }

  bool operator()(llvm::StringRef rule) const {
    bool needsDevices = rule == rules::colocationUnavailableDevice.info.name ||
                        rule == rules::colocationNoKernel.info.name;
    return settings.runs(rule) && !(needsDevices && settings.assumptions.devices.empty()) &&
           !(isInvalid && rule != rules::graphInvalidMlir.info.name) &&
           !(isOrderIncomplete && rule.starts_with("order-"));
  }

private:
  const ResolvedSettings &settings;
  bool isInvalid = false;
  bool isOrderIncomplete = false;
};

/// False for a file that is only out of reach, such as behind a link that leads nowhere.
bool isGone(llvm::StringRef path) {
  fs::file_status status;
  llvm::StringRef rest = path;
  while (!rest.empty() &&
         fs::status(rest, status, /*follow=*/false) == std::errc::no_such_file_or_directory)
    rest = llvm::sys::path::parent_path(rest);
  return rest != path && fs::is_directory(rest);
}

} // namespace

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

void BaselineFile::hide(FileReport &report, const ResolvedSettings &settings) const {
  baseline.hide(nameOf(report), report, Coverage(report, settings));
}

llvm::Error BaselineFile::update(Report &report) { return store(report, nullptr, {}); }

llvm::Error BaselineFile::update(Report &report, const SettingsResolver &resolver,
                                 const FoundModels &found) {
  llvm::StringSet<> failed;
  for (const Failure &failure : report.failures)
    failed.insert(failure.path);
  // A shard may have only its own models on its disk, and an empty folder may be a lost mount.
  std::vector<std::string> searched;
  for (const SearchedFolder &named : found.folders)
    if (!report.shard && !failed.contains(named.path))
      searched.push_back(absolutePath(named.path));
  return store(report, &resolver, searched);
}

llvm::Error BaselineFile::store(Report &report, const SettingsResolver *resolver,
                                llvm::ArrayRef<std::string> searched) {
  // The lock is on the folder, as the file may be missing, and is replaced when it is written.
  std::string home = llvm::sys::path::parent_path(absolutePath(followLinks(path))).str();
  int lock = ::open(home.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  llvm::scope_exit unlock([&] { close(lock); });
  if (lock < 0 || llvm::sys::RetryAfterSignal(-1, ::flock, lock, LOCK_EX) != 0)
    return llvm::createStringError("cannot write '" + path +
                                   "': " + llvm::errnoAsErrorCode().message());
  llvm::Expected<BaselineFile> latest = open(path, /*mayBeMissing=*/true);
  if (!latest)
    return latest.takeError();
  baseline = std::move(latest->baseline);

  llvm::StringSet<> checkedFiles;
  llvm::StringSet<> checkedModels;
  for (FileReport &file : report.files) {
    std::string name = nameOf(file);
    if (resolver)
      baseline.record(name, file, Coverage(file, resolver->settingsFor(file.path)));
    else
      baseline.record(name, file);
    checkedFiles.insert(name);
    checkedModels.insert(Baseline::modelOf(name));
    file.unlisted.baselined = std::exchange(file.findings, {}).size();
  }
  baseline.forgetIf([&](llvm::StringRef name) {
    std::string file = absolutePath(folder + "/" + name.str());
    auto holdsFile = [&](llvm::StringRef top) {
      return !llvm::StringRef(relativePath(file, top)).starts_with("../");
    };
    return name != ModelFile::nameOf("-") && !checkedFiles.contains(name) && isGone(file) &&
           (checkedModels.contains(Baseline::modelOf(name)) ||
            (llvm::any_of(searched, holdsFile) && !resolver->search().isExcluded(file)));
  });
  return writeOutput(path, [&](llvm::raw_ostream &os) { baseline.write(os); });
}

} // namespace tftidy
