#include "support/NameIndex.h"

#include "support/Prefetch.h"

#include "llvm/Support/xxhash.h"

namespace tftidy {

std::size_t NameIndex::ByName::operator()(llvm::StringRef name) const {
  return llvm::xxh3_64bits(name);
}

NameIndex::NameIndex(std::vector<llvm::StringRef> list)
    : names(std::move(list)), places(0, {names.data()}, {names.data()}) {
  places.reserve(names.size());
  for (const llvm::StringRef &name : withStages<llvm::StringRef>(
           names, [](llvm::StringRef next) { tftidy::prefetch(next.data()); },
           [&](llvm::StringRef next) { prefetch(next); }))
    if (auto place = static_cast<std::uint32_t>(&name - names.data()); !places.insert(place).second)
      repeated.push_back(place);
}

std::optional<std::uint32_t> NameIndex::find(llvm::StringRef name) const {
  auto found = places.find(name);
  return found == places.end() ? std::nullopt : std::optional(*found);
}

} // namespace tftidy
