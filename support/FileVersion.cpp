#include "support/FileVersion.h"

namespace tftidy {

FileVersion FileVersion::of(llvm::StringRef path) {
  namespace fs = llvm::sys::fs;
  FileVersion version;
  if (fs::file_status status; !fs::status(path, status) && fs::is_regular_file(status)) {
    version.identity = status.getUniqueID();
    version.size = status.getSize();
    version.modified = status.getLastModificationTime();
  }
  return version;
}

bool FileVersion::wasOverwrittenAt(llvm::StringRef path) const {
  FileVersion now = of(path);
  return now.identity == identity && now != *this;
}

} // namespace tftidy
