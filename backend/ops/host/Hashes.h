// The hashes that TensorFlow's ops promise never to change.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace tftidy::backend {

/// `Hash64`: MurmurHash64A, with TensorFlow's seed.
std::uint64_t murmurHash(llvm::StringRef text);
/// `Fingerprint64`: FarmHash's.
std::uint64_t fingerprint(llvm::StringRef text);
/// `FingerprintCat64`.
std::uint64_t joinFingerprints(std::uint64_t first, std::uint64_t second);
/// `StrongKeyedHash`: SipHash 2-4. Fails unless the key has two numbers.
std::uint64_t keyedHash(llvm::ArrayRef<std::int64_t> key, llvm::StringRef text);

} // namespace tftidy::backend
