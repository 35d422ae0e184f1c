#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace tftidy {

/// The change that a rule asks for. The fixer decides whether it can be made, and how safe it is.
struct Repair {
  enum class Kind : std::uint8_t {
    MigrateState,      ///< Turns the ref state that the node makes into a resource.
    Unfreeze,          ///< Turns the nodes, which take a constant as a ref, into value ops.
    ReplaceClassEntry, ///< `subject` becomes `replacement`, or goes if that is empty.
    RemoveAttribute,   ///< `subject`.
    SetSharedName,     ///< To each node's own name.
    ClearDevice,
    SortInputs,
    AddControlEdges,  ///< The nodes are pairs: from, to.
    RemoveReferences, ///< Those in lists of nodes, to the node, which is missing.
  };

  Kind kind;
  /// What may change, if the rule knows that this is only one of several things that may be meant.
  llvm::StringRef risk;
  /// Ids in the graph that the rule was run on.
  llvm::SmallVector<std::uint32_t, 2> nodes;
  std::string subject;
  std::string replacement;
};

enum class Safety : std::uint8_t {
  Safe,   ///< It keeps every result of every race-free step that is known.
  Unsafe, ///< It may change a result.
};

inline llvm::StringRef toString(Safety safety) {
  return safety == Safety::Safe ? "safe" : "unsafe";
}

/// Replaces the lines of a text from `firstLine` up to `endLine`, which count from 1.
struct LineEdit {
  std::uint32_t firstLine;
  std::uint32_t endLine;
  std::string text;
};

/// What `tf-tidy fix` would do about a finding.
struct Fix {
  Safety safety = Safety::Safe;
  std::string description;          ///< If it is unsafe, this also says what may change.
  std::vector<LineEdit> edits = {}; ///< Only for a text file, and only if they were asked for.
};

} // namespace tftidy
