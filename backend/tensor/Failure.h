// How the back end gives up. An op checks its inputs in many places and can repair nothing, so
// failures are thrown. `attempt` turns them into values where the back end is entered.
#pragma once

#include "analyzer/DisplayNames.h"
#include "backend/tensor/Shape.h"

#include <exception>
#include <optional>
#include <string>

namespace tftidy::backend {

struct RunFailure : std::exception {
  enum class Kind : std::uint8_t {
    Graph,       ///< TensorFlow would fail as well.
    Blocked,     ///< TensorFlow would wait for ever.
    Unsupported, ///< We cannot do what TensorFlow can.
    Machine,     ///< A limit was passed, a file cannot be read, or the device failed.
  };

  RunFailure(Kind kind, std::string cause) : kind(kind), cause(std::move(cause)) {}
  const char *what() const noexcept override { return cause.c_str(); }
  /// The cause, after the node if there is one.
  std::string message() const;

  Kind kind;
  std::string cause;
  const Node *node = nullptr; ///< The executor fills it in.
                              /// True if the node can be run, and only not be fetched.
  bool isOfFetch = false;
  /// True if the time for the whole job has run out.
  bool isOverBudget = false;
  /// If an index was out of range: the least number that is too large.
  std::optional<std::int64_t> indexBound;
  /// The shapes of the node's inputs, and the values of those that look like shapes.
  std::vector<Shape> shapesAtHand;
};

/// Each takes what `formatMessage` takes.
template <typename... Arguments>
[[noreturn]] void fail(const char *pattern, const Arguments &...arguments) {
  throw RunFailure(RunFailure::Kind::Graph, formatMessage(pattern, arguments...));
}

template <typename... Arguments>
void require(bool condition, const char *pattern, const Arguments &...arguments) {
  if (!condition) [[unlikely]]
    fail(pattern, arguments...);
}

template <typename... Arguments>
[[noreturn]] void unsupported(const char *pattern, const Arguments &...arguments) {
  throw RunFailure(RunFailure::Kind::Unsupported, formatMessage(pattern, arguments...));
}

template <typename... Arguments>
[[noreturn]] void failMachine(const char *pattern, const Arguments &...arguments) {
  throw RunFailure(RunFailure::Kind::Machine, formatMessage(pattern, arguments...));
}

/// Fails unless `0 <= index < bound`.
void requireIndex(std::int64_t index, std::int64_t bound);

/// Runs `work`, and returns its failure if it has one.
std::optional<RunFailure> attempt(llvm::function_ref<void()> work);

} // namespace tftidy::backend
