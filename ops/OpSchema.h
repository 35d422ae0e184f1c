// What ops mean, beyond the signatures that TensorFlow's registry holds.
#pragma once

#include "dialects/OpNames.h"

#include "llvm/ADT/BitmaskEnum.h"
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
  Cast,        ///< Passes a handle on.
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

/// What a kernel does with the buffer of an input, as `scripts/measure_buffer_use.py` found it.
enum class BufferUse : std::uint8_t {
  Unknown,  ///< It was not measured, and may forward the buffer or, if it has state, retain it.
  Reads,    ///< Nothing holds the buffer once the op has run.
  Forwards, ///< An output may be the buffer, be a part of it, or hold it, as a tensor list does.
  Retains,  ///< The state that the op writes holds the buffer.
  Writes,   ///< It changes the buffer, though it takes it as a value.
};

/// For a kernel that forwards its input when it has nothing to do, what tells whether it has.
enum class Shortcut : std::uint8_t {
  None,
  Always,
  OneInput,
  OneOutput,
  SameDtype,
  Transpose,
  Reduction,
  Tile,
  Pad,
  BroadcastTo,
  Slice,
};

enum class Trait : std::uint32_t {
  None = 0,
  Saves = 1U << 0,    ///< Writes a checkpoint.
  Restores = 1U << 1, ///< Reads one.
  Random = 1U << 2,   ///< Draws from a generator that its kernel holds.
  DoesIo = 1U << 3,   ///< Has another effect outside the graph, such as printing.
  /// Touches part of a variable. On a resource, that turns on copy-on-read mode for good.
  SparseAccess = 1U << 4,
  /// Writes under the variable's shared lock, so that two such writes can overlap.
  SharedLock = 1U << 5,
  DeclaredStateless = 1U << 6,    ///< A call that claims to have no effects.
  LoweredToSwitchMerge = 1U << 7, ///< A call that TensorFlow may inline as dataflow control flow.
  BranchesOnIndex = 1U << 8,      ///< Picks a branch by an integer, and not by a predicate.
  MutableTable = 1U << 9,
  Shuffles = 1U << 10,     ///< A queue that keeps no order.
  Anonymous = 1U << 11,    ///< Makes a new resource each time that it runs.
  Deduplicates = 1U << 12, ///< Output 0 is the distinct elements of input 0.

  // What TensorFlow's MLIR verifier asks of the op, beyond what a GraphDef does.
  SameOperandAndResultType = 1U << 13,
  SegmentSizes = 1U << 14,     ///< An attribute says how long each list of operands or results is.
  ExplicitDefaults = 1U << 15, ///< Even the attributes that have a default must be present.

  // What the op needs of the process that runs it.
  CallsPython = 1U << 16,
  ReadsFiles = 1U << 17, ///< Its first input of strings, if it has one, names them.
  WritesFiles = 1U << 18,
  UsesNetwork = 1U << 19,

  LLVM_MARK_AS_BITMASK_ENUM(UsesNetwork),
};
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

class InferenceContext;
/// Sets the shapes of an op's outputs, or a fault, in the context. See ops/shapes.
using ShapeFunction = void (*)(InferenceContext &);

/// What an op means. `ops/schemas` defines one for each op about which anything is known.
struct OpSchema {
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
  Trait traits = Trait::None;
  Shortcut shortcut = Shortcut::None;

  /// For an op that takes or gives a ref, the op that does the same with a resource, if any does.
  llvm::StringRef resourceForm;
  ShapeFunction inferShapes = nullptr; ///< Null if the op has none.
  /// What `inferShapes` does, if a signature can say it; see ops/shapes/Signature.h.
  llvm::StringRef shapeSignature;
  /// What the op's kernels ask of its attributes when they are made. Null if nothing is known.
  ShapeFunction checkKernel = nullptr;
  /// True if its CPU kernel takes no `data_format` that has the channels first.
  bool needsChannelsLastOnCpu = false;

  bool has(Trait anyOf) const { return (traits & anyOf) != Trait::None; }
  /// True for the ops that conds and loops are made of in TensorFlow 1.
  bool isDataflowControl() const { return role >= Role::Switch; }
  /// True if the op's MLIR form cannot take a ref where it wants a value.
  bool rejectsRefsInMlir() const {
    return call == CallKind::OneOf || call == CallKind::Loop || role == Role::LoopCond ||
           has(Trait::SameOperandAndResultType);
  }
};

/// `name` is a GraphDef op name, or the full name of an op from a dialect other than `tf`.
/// An op that nothing is known about gets a schema that claims nothing.
const OpSchema &schemaOf(llvm::StringRef name);
std::vector<llvm::StringRef> opsWithSchemas();

/// True if the effect can change the state.
bool isWrite(Effect effect);

/// A noun for messages: "variable", "table".
llvm::StringRef toString(StateKind kind);

} // namespace tftidy
