#include "dialects/Bytecode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace tftidy {

/// Four magic bytes and the version, which takes one, come before the producer.
static constexpr size_t producerStart = 5;
static constexpr size_t checksumDigits = 16;
static constexpr size_t checksumEnd = producerStart + unsealedProducer.size();
static constexpr size_t checksumStart = checksumEnd - checksumDigits;

static std::string checksumOf(StringRef bytecode) {
  uint64_t hash = llvm::xxh3_64bits(bytecode.take_front(checksumStart)) ^
                  llvm::xxh3_64bits(bytecode.substr(checksumEnd));
  return llvm::utohexstr(hash, /*LowerCase=*/true, checksumDigits);
}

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
