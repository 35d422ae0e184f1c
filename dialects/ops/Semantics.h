// What ops mean, beyond the signatures that TensorFlow's registry holds.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <vector>

namespace tftidy {

/// The part that an op plays in moving values around a graph.
enum class Role : std::uint8_t {
  Compute,     ///< Anything else.
  Constant,    ///< Gives its `value` attribute.
  Placeholder, ///< Stands for what the caller feeds.
  Identity,    ///< Output k is input k.
  Reshape,     ///< Output 0 shares the buffer of input 0, under another shape or dtype.
  Cast,        ///< Passes a handle on, but copies numbers.
  Choice,      ///< Each output may be, or be made of, any of the inputs.
  ShapeOnly,   ///< Looks at the shape of its input, and not at the numbers.
  Switch,
  Merge,
  Enter,
  Exit,
  NextIteration,
  LoopCond,
  ControlTrigger,
};

/// The kinds of state that a handle or a ref can name. Kinds never share an object.
enum class StateKind : std::uint8_t {
  None,
  RefVariable,
  ResourceVariable,
  TemporaryVariable,
  Table,
  Queue,
  Iterator,
  Reader,
  Stack,
  TensorArray,
  Other,
};

/// What an op does to the state behind one of its inputs.
enum class Effect : std::uint8_t {
  None,
  Probe,      ///< Asks whether it has been set.
  Borrow,     ///< Takes a ref variable's buffer, without yet looking at the numbers.
  Read,       ///< Looks at it, and fails if it is not set.
  Assign,     ///< Sets all of it.
  Update,     ///< Changes it in a way that depends on what it held.
  Accumulate, ///< Changes it in a way that commutes with other such changes.
  Put,        ///< Adds an element to a queue or stack.
  Take,       ///< Removes an element, or advances an iterator.
  Destroy,
  Unknown, ///< May do any of these.
};

/// How an op runs the functions or regions that it holds.
enum class CallKind : std::uint8_t {
  None,
  Once,     ///< Runs one body.
  OneOf,    ///< Runs one of several bodies.
  Loop,     ///< Runs a condition and a body in turn.
  Together, ///< Runs several bodies at the same time.
  Opaque,   ///< Runs them at times and with arguments that we do not know.
};

struct Semantics {
  Role role = Role::Compute;
  /// The state that output 0 names, if the op makes a handle.
  StateKind makes = StateKind::None;
  /// The state that the first handle that the op takes must name, if it must be of one kind.
  StateKind takes = StateKind::None;
  /// The effect on the first handle that the op takes, and on each later one.
  std::array<Effect, 2> effects = {Effect::Unknown, Effect::Unknown};

  CallKind call = CallKind::None;
  /// The attributes that name the functions, in order, with spaces between.
  llvm::StringRef calleeAttributes;
  /// How many inputs, such as a predicate, come before those that are passed on.
  std::uint8_t ownInputs = 0;

  bool isElementwise = false;
  /// True if input 0 holds the shape of output 0.
  bool takesShape = false;
  /// True if the placer leaves the op free of the devices of the handles that it takes.
  bool spansDevices = false;
  /// True for an op of TensorFlow's MLIR dialects that no GraphDef has.
  bool isMlirOnly = false;
};

/// `name` is a GraphDef op name, or the full name of an op from a dialect other than `tf`.
Semantics semanticsOf(llvm::StringRef name);

/// `patterns` is a list of names with spaces between, each of which may start or end with `*`.
bool matchesAny(llvm::StringRef patterns, llvm::StringRef name);
/// Each pattern that `semanticsOf` looks for, so that a misspelt one can be found.
std::vector<llvm::StringRef> semanticPatterns();

/// True if the effect can change the state.
bool isWrite(Effect effect);

/// A noun for messages: "variable", "table".
llvm::StringRef toString(StateKind kind);

} // namespace tftidy
