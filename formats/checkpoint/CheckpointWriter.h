#pragma once

#include "formats/Array.h"

#include "llvm/Support/raw_ostream.h"

#include <map>

namespace tftidy {

/// Writes a checkpoint of one shard, a tensor at a time.
class CheckpointWriter {
public:
  static constexpr llvm::StringLiteral shardSuffix = ".data-00000-of-00001";

  explicit CheckpointWriter(llvm::raw_ostream &shard) : shard(shard) {}

  void add(llvm::StringRef key, const Array &tensor);
  /// The content of PREFIX.index.
  std::string index() const;

private:
  llvm::raw_ostream &shard;
  std::uint64_t written = 0;
  std::map<std::string, std::string> entries;
};

} // namespace tftidy
