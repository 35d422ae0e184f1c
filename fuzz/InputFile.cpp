#include "fuzz/InputFile.h"

#include "fuzz/Targets.h"
#include "support/OutputFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy::fuzz {

static std::string pathInSystemFolder() {
  llvm::SmallString<128> folder;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  return (folder + "/model").str();
}

InputFile::InputFile(llvm::StringRef content) : folder(pathInSystemFolder()) {
  require(!llvm::sys::fs::create_directory(folder.path()), "cannot make a temporary folder");
  llvm::cantFail(writeDirectly(path(), [&](llvm::raw_ostream &os) {
    os << content;
    return llvm::Error::success();
  }));
}

} // namespace tftidy::fuzz
