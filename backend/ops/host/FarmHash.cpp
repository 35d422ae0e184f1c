// FarmHash's `Fingerprint64`, whose values never change. Not every system packages that library.

#include "backend/ops/host/Hashes.h"

#include "llvm/Support/Endian.h"

#include <bit>

namespace tftidy::backend {
namespace {

using Word = std::uint64_t;
using llvm::support::endian::read32le;
using llvm::support::endian::read64le;
using std::rotr;

constexpr std::array<Word, 3> prime = {0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F};
constexpr std::size_t blockSize = 64;

Word fold(Word bits) { return bits ^ (bits >> 47); }

Word join(Word first, Word second, Word factor) {
  return fold((second ^ fold((first ^ second) * factor)) * factor) * factor;
}

Word ofUpTo16Bytes(llvm::StringRef text, Word factor) {
  Word size = text.size();
  if (size >= 8) {
    Word head = read64le(text.begin()) + prime[2];
    Word tail = read64le(text.end() - 8);
    return join((rotr(tail, 37) * factor) + head, (rotr(head, 25) + tail) * factor, factor);
  }
  if (size >= 4)
    return join(size + (Word{read32le(text.begin())} << 3), read32le(text.end() - 4), factor);
  if (size == 0)
    return prime[2];
  llvm::ArrayRef<std::uint8_t> bytes = llvm::arrayRefFromStringRef(text);
  Word front = bytes.front() + (Word{bytes[size / 2]} << 8);
  Word back = size + (Word{bytes.back()} << 2);
  return fold((front * prime[2]) ^ (back * prime[0])) * prime[2];
}

Word ofUpTo64Bytes(llvm::StringRef text, Word factor) {
  auto head = [&](std::size_t word) { return read64le(text.begin() + (8 * word)); };
  auto tail = [&](std::size_t word) { return read64le(text.end() - (8 * (word + 1))); };
  bool isShort = text.size() <= 32;
  Word first = head(0) * prime[isShort ? 1 : 2];
  Word last = tail(0) * factor;
  Word sum = rotr(first + head(1), 43) + rotr(last, 30) + (tail(1) * prime[2]);
  Word hash = join(sum, first + rotr(head(1) + prime[2], 18) + last, factor);
  if (isShort)
    return hash;

  Word third = head(2) * factor;
  Word inner = (sum + tail(3)) * factor;
  return join(rotr(third + head(3), 43) + rotr(inner, 30) + ((hash + tail(2)) * factor),
              third + rotr(head(3) + first, 18) + inner, factor);
}

/// What half a block leaves behind.
struct Lane {
  Word low = 0;
  Word high = 0;
};

Lane laneOf(const char *half, Word low, Word high) {
  Word start = low + read64le(half);
  Word sum = start + read64le(half + 8) + read64le(half + 16);
  Word last = read64le(half + 24);
  return {sum + last, rotr(high + start + last, 21) + rotr(sum, 44) + start};
}

Word ofBlocks(llvm::StringRef text) {
  constexpr Word seed = 81;
  Word x = (seed * prime[2]) + read64le(text.begin());
  Word y = (seed * prime[1]) + 113;
  Word z = fold((y * prime[2]) + 113) * prime[2];
  Lane front;
  Lane back;
  auto absorb = [&](const char *block, Word factor, Word weight) {
    Word mixed =
        (rotr(x + y + front.low + read64le(block + 8), 37) * factor) ^ (back.high * weight);
    y = (rotr(y + front.high + read64le(block + 48), 42) * factor) + (front.low * weight) +
        read64le(block + 40);
    x = rotr(z + back.low, 33) * factor;
    z = mixed;
    front = laneOf(block, front.high * factor, z + back.low);
    back = laneOf(block + 32, x + back.high, y + read64le(block + 16));
  };
  for (llvm::StringRef rest = text; rest.size() > blockSize; rest = rest.drop_front(blockSize))
    absorb(rest.begin(), prime[1], 1);

  // The last block ends with the text, so it may overlap the one before.
  Word factor = prime[1] + ((z & 0xFF) << 1);
  back.low += (text.size() - 1) % blockSize;
  front.low += back.low;
  back.low += front.low;
  absorb(text.end() - blockSize, factor, 9);
  return join(join(front.low, back.low, factor) + (fold(y) * prime[0]) + z,
              join(front.high, back.high, factor) + x, factor);
}

} // namespace

std::uint64_t fingerprint(llvm::StringRef text) {
  if (text.size() > blockSize)
    return ofBlocks(text);
  Word factor = prime[2] + (2 * text.size());
  return text.size() > 16 ? ofUpTo64Bytes(text, factor) : ofUpTo16Bytes(text, factor);
}

} // namespace tftidy::backend
