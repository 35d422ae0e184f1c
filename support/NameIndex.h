#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace tftidy {

/// Finds where a name stands in a list. The table holds only those places, so that for a million
/// names it still fits a processor's cache.
class NameIndex {
public:
  explicit NameIndex(std::vector<llvm::StringRef> names = {});
  NameIndex(NameIndex &&) = default;
  NameIndex &operator=(NameIndex &&) = default;

  /// The first place that has the name.
  std::optional<std::uint32_t> find(llvm::StringRef name) const;
  /// Starts to load what `find` will need.
  void prefetch(llvm::StringRef name) const { places.prefetch(name); }

  /// Each place whose name an earlier one has too.
  llvm::ArrayRef<std::uint32_t> repeats() const { return repeated; }

private:
  /// Hashes and compares a place by its name.
  struct ByName {
    using is_transparent = void;

    std::size_t operator()(llvm::StringRef name) const;
    std::size_t operator()(std::uint32_t place) const { return (*this)(names[place]); }
    bool operator()(std::uint32_t place, llvm::StringRef name) const {
      return names[place] == name;
    }
    bool operator()(std::uint32_t a, std::uint32_t b) const { return names[a] == names[b]; }

    const llvm::StringRef *names;
  };

  std::vector<llvm::StringRef> names;
  absl::flat_hash_set<std::uint32_t, ByName, ByName> places;
  std::vector<std::uint32_t> repeated;
};

} // namespace tftidy
