#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace tftidy {

struct EditContext;

/// The change that a rule asks for. The fixer decides whether it can be made, and how safe it is.
struct FixRequest {
  enum class Kind : std::uint8_t {
    MigrateState, ///< Turns the ref state that the node makes into a resource.
    // The fixed kinds of 0.1.0, which the installed `FindingBuilder::repair` turns into edits.
    Unfreeze,
    ReplaceClassEntry,
    RemoveAttribute,
    SetSharedName,
    ClearDevice,
    SortInputs,
    AddControlEdges,
    RemoveReferences,

    Edit, ///< Runs `edit`.
  };

  Kind kind;
  /// What may change, if the rule knows that this is only one of several things that may be meant.
  llvm::StringRef risk;
  /// Ids in the graph that the rule was run on.
  llvm::SmallVector<std::uint32_t, 2> nodes;
  // The arguments of the kinds of 0.1.0.
  std::string subject;
  std::string replacement;

  std::string description; ///< An imperative: "clear the device".
  std::string refusal;     ///< Why the edit cannot be made, if the rule knows that.
  std::function<void(const EditContext &)> edit;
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
