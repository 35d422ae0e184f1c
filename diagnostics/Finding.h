// What a check found, as plain data. Strings hold the model's own bytes, which need not be valid
// UTF-8 or printable: each reporter escapes them for its format.
#pragma once

#include "diagnostics/FixRequest.h"
#include "diagnostics/Severity.h"

#include "llvm/ADT/StringRef.h"

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tftidy {

struct Neighbourhood;

/// A point in a text file. Both count from 1, and columns count bytes; 0 means there is none.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  explicit operator bool() const { return line != 0; }
  auto operator<=>(const Position &) const = default;
};

/// A place in a model.
struct ModelLocation {
  std::optional<std::string> node; ///< Absent for an unnamed MLIR op, and for the file as a whole.
  std::string function;            ///< Empty outside functions.
  Position position;
  /// The node's id in the graph that the rule was run on, for as long as that exists.
  std::optional<std::uint32_t> id = std::nullopt;
};

/// Another place that helps to explain a finding.
struct RelatedLocation {
  ModelLocation place;
  std::string message;
};

struct Finding {
  llvm::StringRef rule; ///< The name of a `RuleInfo`, which outlives it.
  Severity severity = Severity::Note;
  std::string message;
  ModelLocation place;
  std::vector<RelatedLocation> related;
  /// The tags of the meta graph, as "serve,gpu". Empty unless the file holds several.
  std::string metaGraph;
  std::uint32_t program = 0; ///< Which of the file's programs it is in.
  /// What the rule asks for, while its graph exists; and what comes of that, if it can be done.
  std::optional<FixRequest> repair;
  std::optional<Fix> fix;
  std::string obstacle; ///< Why the repair cannot be made.
  /// What the finding is about, in words that depend on neither the order of the nodes nor the
  /// form of the file. With the rule, it makes the fingerprint.
  std::string subject;
  std::shared_ptr<const Neighbourhood> drawing; ///< Only if it was asked for.
};

/// What a report does not list.
struct Unlisted {
  std::size_t suppressed = 0;
  std::size_t baselined = 0;
  std::size_t resolved = 0; ///< Findings that the baseline has, and the model no longer does.
};

/// The findings of one file, in a stable order.
struct FileReport {
  std::string path; ///< As the user would type it; for a SavedModel, the protobuf inside it.
  std::vector<Finding> findings;
  /// The text of each line that a finding points at, by line number.
  std::map<std::uint32_t, std::string> sourceLines;
  Unlisted unlisted;
};

/// An input that could not be read.
struct Failure {
  std::string path;
  Position position;
  std::string cause;
};

/// A model that a search did not check, as it is of another kind.
struct PassedOver {
  std::string path;
  std::string what; ///< Empty if its extension tells that.
};

/// One of the parts that a run is split into. `index` counts from 1.
struct Shard {
  std::uint32_t index = 1;
  std::uint32_t count = 1;
};

/// The outcome of one run over any number of inputs.
struct Report {
  std::vector<FileReport> files;
  std::vector<Failure> failures;
  std::optional<Shard> shard;
  std::vector<PassedOver> passedOver;
};

} // namespace tftidy
