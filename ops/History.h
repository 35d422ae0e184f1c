// How TensorFlow's ops have changed from release to release, as `scripts/generate_op_history.py`
// read it from the wheels.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/VersionTuple.h"

#include <bitset>

namespace tftidy::history {

struct Release {
  llvm::StringRef name; ///< Such as "2.8".
  int graphVersion;
  /// If not, it ignores an attribute that the op does not have.
  bool refusesUnknownAttributes;
};

/// Oldest first.
llvm::ArrayRef<Release> releases();
/// Bit k stands for release k.
using ReleaseSet = std::bitset<64>;
ReleaseSet everyRelease();

/// The index of the release that `version` belongs to, or of the nearest one. The newest, if
/// `version` is empty.
std::size_t indexOf(llvm::VersionTuple version);

/// Something that holds of an op in some releases, and not in others.
struct Fact {
  enum class Kind : std::uint8_t {
    Exists,
    HasCpuKernel,
    HasAttribute,
    RequiresAttribute,
    Minimum,   ///< The attribute is at least `values[0]`, or is a list that long.
    Maximum,   ///< It is at most that.
    Allows,    ///< The attribute may be each of `values`: strings, or dtypes such as "FLOAT".
    RunsOnCpu, ///< A CPU kernel takes each of these dtypes for the attribute.
  };

  Kind kind;
  llvm::StringRef attribute;
  llvm::SmallVector<llvm::StringRef, 2> values;
  ReleaseSet releases;
};

/// Empty for an op that has never changed, and for one that no release has.
llvm::SmallVector<Fact, 0> factsOf(llvm::StringRef op);
/// The releases in which a fact of this kind holds; all of them if there is none.
ReleaseSet releasesWhere(llvm::StringRef op, Fact::Kind kind, llvm::StringRef attribute = "");
/// `dtype` is a name such as "FLOAT".
ReleaseSet releasesWithDtype(llvm::StringRef dtype);

/// The package that has an op that TensorFlow lacks, such as "tensorflow-text"; or empty.
llvm::StringRef packageOf(llvm::StringRef op);
/// The package that came with TensorFlow 1.
inline constexpr llvm::StringLiteral contrib = "tf.contrib";

} // namespace tftidy::history
