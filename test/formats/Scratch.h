#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <gtest/gtest.h>

#include <string>

namespace tftidy {

/// A folder that lasts for one test.
class Scratch {
public:
  Scratch() { EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("tf-tidy-test", folder)); }
  ~Scratch() { EXPECT_FALSE(llvm::sys::fs::remove_directories(folder)); }
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;

  std::string path(llvm::StringRef name = "") const { return (folder + "/" + name).str(); }

  /// Returns the path of the new file.
  std::string write(llvm::StringRef name, llvm::StringRef content) const {
    std::string file = path(name);
    EXPECT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(file)));
    std::error_code failure;
    llvm::raw_fd_ostream(file, failure) << content;
    EXPECT_FALSE(failure);
    return file;
  }

private:
  llvm::SmallString<128> folder;
};

} // namespace tftidy
