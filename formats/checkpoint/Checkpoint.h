// TensorFlow's checkpoints: PREFIX.index, which says where each tensor is, and the shards
// PREFIX.data-00000-of-0000N, which hold the elements.
#pragma once

#include "formats/Array.h"
#include "formats/checkpoint/ArraySlice.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <functional>
#include <map>
#include <memory>

namespace tftidy {

/// Shards are mapped on first use, and every read checks its checksums. Errors name the file.
/// Reading is not safe from two threads at once.
class Checkpoint {
public:
  struct Entry {
    tensorflow::DataType dtype{};
    std::vector<std::int64_t> shape;
    /// If there are any, each has an entry of its own and the fields below mean nothing.
    std::vector<std::vector<Extent>> slices;
    std::uint32_t shard = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint32_t checksum = 0;
  };
  using Entries = std::map<std::string, Entry, std::less<>>;
  using FileOpener =
      std::function<llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>(const std::string &path)>;

  static llvm::Expected<Checkpoint> open(llvm::StringRef prefix);

  /// Opens a checkpoint whose files come from `openFile`.
  static llvm::Expected<Checkpoint> open(llvm::StringRef prefix, FileOpener openFile);

  const Entries &tensors() const { return entries; }

  /// Null if there is no such tensor.
  const Entry *find(llvm::StringRef key) const;

  /// Reads a tensor, or the part that `sliceSpec` names (see `ArraySlice::parse`), however it was
  /// sliced when it was saved.
  llvm::Expected<Array> read(llvm::StringRef key, llvm::StringRef sliceSpec = "");

  /// The bytes of a tensor of numbers that was saved in one piece, without a copy. They last as
  /// long as the checkpoint. Nothing for any other tensor.
  llvm::Expected<std::optional<llvm::StringRef>> view(llvm::StringRef key);

  /// Fails if `read` is sure to, as far as the index and the sizes of the shards tell.
  llvm::Error checkStored(llvm::StringRef key);
  /// The same, and if a checksum is wrong. Visits each piece of numbers, or each string.
  llvm::Error scan(llvm::StringRef key, llvm::function_ref<void(llvm::StringRef)> visit);

  /// The index, and each shard that holds a tensor.
  std::vector<std::string> files() const;

private:
  struct Shard {
    std::uint64_t claimedBytes = 0; ///< The total size of its entries.
    std::uint64_t end = 0;          ///< That of its last entry.
    std::unique_ptr<llvm::MemoryBuffer> content;
  };

  Checkpoint(llvm::StringRef prefix, FileOpener openFile)
      : prefix(prefix), openFile(std::move(openFile)) {}

  llvm::Error addHeader(llvm::StringRef encoded);
  llvm::Error addEntry(llvm::StringRef key, llvm::StringRef encoded);
  llvm::Expected<Array> readSlice(llvm::StringRef key, const Entry &entry, llvm::StringRef spec);
  llvm::Expected<ArrayPiece> load(const Entry &entry, ArraySlice slice,
                                  std::vector<std::string> &strings);
  llvm::Expected<ArrayPiece> decode(const Entry &entry, ArraySlice slice,
                                    std::vector<std::string> &strings);
  /// The entries that hold the bytes of a tensor: its own, or those of its slices.
  llvm::Expected<std::vector<const Entry *>> piecesOf(llvm::StringRef key) const;
  llvm::Expected<llvm::StringRef> storedBytes(const Entry &entry);
  llvm::Error cannotRead(llvm::StringRef key, llvm::Error cause) const;
  std::string shardPath(std::uint32_t shard) const;

  std::string prefix;
  FileOpener openFile;
  std::uint32_t shardCount = 0;
  Entries entries;
  Entries sliceEntries;
  std::map<std::uint32_t, Shard> shards;
};

} // namespace tftidy
