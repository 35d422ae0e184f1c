#include "dialects/Bytecode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace tftidy {
namespace {

/// Four magic bytes and the version, which takes one, come before the producer.
constexpr size_t producerStart = 5;
constexpr size_t checksumDigits = 16;
constexpr size_t checksumEnd = producerStart + unsealedProducer.size();
constexpr size_t checksumStart = checksumEnd - checksumDigits;

std::string checksumOf(StringRef bytecode) {
  uint64_t hash = llvm::xxh3_64bits(bytecode.take_front(checksumStart)) ^
                  llvm::xxh3_64bits(bytecode.substr(checksumEnd));
  return llvm::utohexstr(hash, /*LowerCase=*/true, checksumDigits);
}

} // namespace

void sealBytecode(std::string &bytecode) {
  bytecode.replace(checksumStart, checksumDigits, checksumOf(bytecode));
}

Seal checkSeal(StringRef bytecode) {
  if (bytecode.slice(producerStart, checksumStart) != unsealedProducer.drop_back(checksumDigits))
    return Seal::Absent;
  return bytecode.slice(checksumStart, checksumEnd) == checksumOf(bytecode) ? Seal::Intact
                                                                            : Seal::Broken;
}

} // namespace tftidy
