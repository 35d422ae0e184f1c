#define ZLIB_CONST

#include "formats/Content.h"

#include "formats/Limits.h"
#include "formats/ReadError.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <zlib.h>

namespace tftidy {
namespace {

namespace fs = llvm::sys::fs;
using Buffer = std::unique_ptr<llvm::MemoryBuffer>;
using Bytes = llvm::SmallVector<char, 0>;

constexpr std::size_t chunkBytes = std::size_t{1} << 16;
constexpr llvm::StringLiteral gzipMagic = "\x1F\x8B";

Buffer own(Bytes bytes) {
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes),
                                                         /*RequiresNullTerminator=*/false);
}

llvm::Error tooLarge() {
  return readError("the file is too large: it has over 2 GiB, the most that a protobuf can hold; "
                   "keep the weights in a checkpoint instead of in the graph");
}

llvm::Error cannotRead(std::error_code cause) {
  return readError("cannot read the file: " + cause.message());
}

llvm::Expected<Buffer> readStream(fs::file_t stream) {
  Bytes bytes;
  char chunk[chunkBytes];
  while (true) {
    llvm::Expected<std::size_t> count = fs::readNativeFile(stream, chunk);
    if (!count)
      return cannotRead(llvm::errorToErrorCode(count.takeError()));
    if (*count == 0)
      return own(std::move(bytes));
    if (bytes.size() + *count > limits::fileBytes)
      return tooLarge();
    bytes.append(chunk, chunk + *count);
  }
}

llvm::Expected<Buffer> readRaw(llvm::StringRef path) {
  if (path == "-")
    return readStream(fs::getStdinHandle());

  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return cannotRead(llvm::errorToErrorCode(file.takeError()));
  llvm::scope_exit close([&] { std::ignore = fs::closeFile(*file); });

  fs::file_status status;
  if (std::error_code failure = fs::status(*file, status))
    return cannotRead(failure);
  if (status.type() == fs::file_type::character_file || status.type() == fs::file_type::block_file)
    return notAModel("this is a device, not a file");
  if (!fs::is_regular_file(status))
    return readStream(*file);
  if (status.getSize() > limits::fileBytes)
    return tooLarge();

  llvm::ErrorOr<Buffer> mapped = llvm::MemoryBuffer::getOpenFile(*file, path, status.getSize(),
                                                                 /*RequiresNullTerminator=*/false);
  if (!mapped)
    return cannotRead(mapped.getError());
  return std::move(*mapped);
}

/// Calls zlib directly, because protobuf's `GzipInputStream` takes truncated data for a clean end.
llvm::Expected<Buffer> gunzip(llvm::StringRef packed) {
  std::uint64_t limit =
      std::clamp(packed.size() * limits::gzipRatio, limits::gzipFloorBytes, limits::fileBytes);

  constexpr int gzipHeader = 16;
  z_stream stream{};
  stream.next_in = packed.bytes_begin();
  stream.avail_in = packed.size();
  if (inflateInit2(&stream, MAX_WBITS + gzipHeader) != Z_OK)
    return readError("there is not enough memory to unpack the gzip data");
  llvm::scope_exit release([&] { inflateEnd(&stream); });

  Bytes bytes;
  unsigned char chunk[chunkBytes];
  while (true) {
    stream.next_out = chunk;
    stream.avail_out = chunkBytes;
    int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR)
      return readError("the gzip data is truncated; download or copy the file again");
    if (status != Z_OK && status != Z_STREAM_END)
      return readError("the gzip data is damaged; download or copy the file again");
    if (bytes.size() + (stream.next_out - chunk) > limit)
      return readError("the gzip data is too large: it unpacks to over " +
                       llvm::Twine(limit >> 20) + " MiB; if that is meant, unpack it first");
    bytes.append(chunk, stream.next_out);

    if (status == Z_STREAM_END) {
      // Parallel compressors write several members, one after another. Only padding may follow.
      llvm::StringRef rest = packed.take_back(stream.avail_in);
      if (rest.ltrim('\0').empty())
        return own(std::move(bytes));
      inflateReset(&stream);
    }
  }
}

/// Converts text that starts with a byte order mark. LLVM follows the mark, and drops it.
llvm::Expected<Buffer> toUtf8(llvm::StringRef bytes, std::size_t unitBytes) {
  llvm::ArrayRef<char> units(bytes.begin(), bytes.end());
  std::string text;
  if (bytes.size() % unitBytes != 0)
    return readError("the UTF-" + llvm::Twine(unitBytes * 8) +
                     " text is truncated; download or copy the file again");
  if (!(unitBytes == 2 ? llvm::convertUTF16ToUTF8String(units, text)
                       : llvm::convertUTF32ToUTF8String(units, text)))
    return readError("the text is not valid UTF-" + llvm::Twine(unitBytes * 8) +
                     "; a binary model that was written with "
                     "PowerShell's '>' is damaged in this way");
  if (text.size() > limits::fileBytes)
    return tooLarge();
  return llvm::MemoryBuffer::getMemBufferCopy(text);
}

} // namespace

llvm::Expected<Buffer> readContent(llvm::StringRef path) {
  llvm::Expected<Buffer> buffer = readRaw(path);
  if (buffer && (*buffer)->getBuffer().starts_with(gzipMagic))
    buffer = gunzip((*buffer)->getBuffer());
  if (!buffer)
    return buffer;

  llvm::StringRef bytes = (*buffer)->getBuffer();
  if (bytes.starts_with({"\xFF\xFE\0\0", 4}) || bytes.starts_with({"\0\0\xFE\xFF", 4}))
    buffer = toUtf8(bytes, /*unitBytes=*/4);
  else if (llvm::hasUTF16ByteOrderMark({bytes.begin(), bytes.end()}))
    buffer = toUtf8(bytes, /*unitBytes=*/2);
  if (!buffer)
    return buffer;

  // Marks repeat when an editor keeps the old one as text and adds its own.
  bytes = (*buffer)->getBuffer();
  while (bytes.consume_front("\xEF\xBB\xBF")) {
  }
  if (bytes.size() != (*buffer)->getBufferSize())
    return llvm::MemoryBuffer::getMemBufferCopy(bytes);
  return buffer;
}

bool wantsPacking(llvm::StringRef path) { return path.ends_with_insensitive(".gz"); }

llvm::StringRef packedFor(llvm::StringRef path, std::string &content) {
  if (!wantsPacking(path))
    return content;
  std::string packed;
  google::protobuf::io::StringOutputStream sink(&packed);
  google::protobuf::io::GzipOutputStream gzip(&sink);
  google::protobuf::io::CodedOutputStream(&gzip).WriteString(content);
  gzip.Close();
  return content = std::move(packed);
}

} // namespace tftidy
