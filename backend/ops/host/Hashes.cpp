#include "backend/ops/host/Hashes.h"

#include "backend/tensor/Failure.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/SipHash.h"

namespace tftidy::backend {

constexpr std::uint64_t multiplier = 0xC6A4A7935BD1E995;

static std::uint64_t mix(std::uint64_t bits) { return bits ^ (bits >> 47); }

std::uint64_t murmurHash(llvm::StringRef text) {
  std::uint64_t hash = 0xDECAFCAFFE ^ (text.size() * multiplier);
  for (; text.size() >= 8; text = text.drop_front(8)) {
    std::uint64_t word = llvm::support::endian::read64le(text.begin());
    hash = (hash ^ (mix(word * multiplier) * multiplier)) * multiplier;
  }
  if (!text.empty()) {
    char tail[8] = {};
    llvm::copy(text, tail);
    hash = (hash ^ llvm::support::endian::read64le(tail)) * multiplier;
  }
  return mix(mix(hash) * multiplier);
}

std::uint64_t joinFingerprints(std::uint64_t first, std::uint64_t second) {
  return mix(mix((first ^ multiplier ^ (mix(second * multiplier) * multiplier)) * multiplier) *
             multiplier);
}

std::uint64_t keyedHash(llvm::ArrayRef<std::int64_t> key, llvm::StringRef text) {
  require(key.size() == 2, "the key must have two numbers, and has {0}", key.size());
  std::uint8_t bytes[16];
  llvm::support::endian::write64le(bytes, key[0]);
  llvm::support::endian::write64le(bytes + 8, key[1]);
  std::uint8_t hash[8];
  llvm::getSipHash_2_4_64(llvm::arrayRefFromStringRef(text), bytes, hash);
  return llvm::support::endian::read64le(hash);
}

} // namespace tftidy::backend
