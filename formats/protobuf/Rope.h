#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdint>
#include <string>
#include <vector>

namespace tftidy {

/// The bytes of a file that is to be written, most of which stay in the file that was read.
class Rope {
public:
  /// `bytes` must outlive this.
  void refer(llvm::StringRef bytes);
  void copy(llvm::StringRef bytes);
  /// A copy that can be referred to later. It adds nothing.
  llvm::StringRef keep(llvm::StringRef bytes) { return bytes.copy(storage); }

  // Each of these adds a protobuf field that holds a string or a message.
  void referField(std::uint32_t number, llvm::StringRef payload);
  void copyField(std::uint32_t number, llvm::StringRef payload);
  void nestField(std::uint32_t number, llvm::function_ref<void()> addPayload);

  std::uint64_t size() const { return total; }
  void writeTo(llvm::raw_ostream &os) const;
  std::string join() const;

private:
  void append(llvm::StringRef bytes);

  llvm::BumpPtrAllocator storage;
  std::vector<llvm::StringRef> pieces;
  std::uint64_t total = 0;
};

} // namespace tftidy
