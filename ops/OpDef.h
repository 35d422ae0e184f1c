// All that we know about one op.
#pragma once

#include "ops/OpSchema.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/BuiltinAttributes.h"

#include <concepts>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace tftidy {

/// An input or output argument, which stands for any number of tensors.
struct ArgDef {
  mlir::StringAttr name;
  // At most one of these three says what the dtype is.
  mlir::Type dtype;
  mlir::StringAttr typeAttribute;
  mlir::StringAttr typeListAttribute;
  /// The attribute that says how often the argument repeats, if it does.
  mlir::StringAttr countAttribute;
  bool isRef = false;
  BufferUse bufferUse = BufferUse::Unknown; ///< Of an input.

  bool isList() const { return typeListAttribute || countAttribute; }
};

enum class AttrKind : std::uint8_t { String, Int, Float, Bool, Type, Shape, Tensor, Func, Other };

struct AttrDef {
  mlir::StringAttr name;
  AttrKind kind = AttrKind::Other;
  bool isList = false;
  /// Null if the attribute is required. A default tensor or function is only a UnitAttr.
  mlir::Attribute defaultValue;
  /// The least value, or the least length of a list.
  std::optional<std::int64_t> minimum;
  /// The types or strings that it may hold; empty for any.
  llvm::SmallVector<mlir::Attribute, 0> allowed;

  /// Sets `kind` and `isList` from TensorFlow's spelling, such as "list(int)".
  void setKind(llvm::StringRef spelling);
  std::string kindSpelling() const;
};

/// The dtypes for which an op can run on one type of device.
struct Kernel {
  using Constraint = std::pair<mlir::StringAttr, llvm::SmallVector<mlir::Type, 0>>;

  mlir::StringAttr deviceType; ///< "CPU", "GPU", or "DEFAULT" for every type.
  std::vector<Constraint> constraints;
};

/// One tensor that a node takes or gives.
struct Port {
  const ArgDef *argument = nullptr; ///< Null if the op's signature is unknown.
  mlir::Type dtype;                 ///< A ref type for a ref; null if unknown.
};

struct OpDef {
  enum class Origin : std::uint8_t {
    Registry, ///< TensorFlow has it.
    Declared, ///< The model lists its signature.
    Function, ///< It is a function of the model's library.
    Unknown,  ///< Only its name is known, and perhaps its semantics.
  };

  llvm::StringRef name;
  Origin origin = Origin::Unknown;
  std::vector<ArgDef> inputs;
  std::vector<ArgDef> outputs;
  std::vector<AttrDef> attributes;
  bool isStateful = false;
  /// True for the ops of TensorFlow's own tests. MLIR uses their names, such as `A`, for any op.
  bool isForTests = false;
  /// The first GraphDef version that may no longer use the op; 0 if there is none.
  int removedInVersion = 0;
  std::vector<Kernel> kernels;
  OpSchema semantics;

  /// Takes constants from `ops`.
  template <std::same_as<llvm::StringLiteral>... Names>
  bool is(Names... anyOf) const {
    return ((name == anyOf) || ...);
  }
  bool has(Trait anyOf) const { return semantics.has(anyOf); }
  bool hasSignature() const { return origin != Origin::Unknown; }
  const AttrDef *findAttribute(llvm::StringRef attribute) const;

  /// The value of an attribute on a node that has `given`, or else its default, or else null.
  mlir::Attribute valueOf(mlir::DictionaryAttr given, llvm::StringRef attribute) const;

  /// How many tensors `arguments`, which are some of this op's, stand for on a node that has the
  /// attributes `given`; nothing if those do not tell.
  std::optional<std::uint64_t> countPorts(llvm::ArrayRef<ArgDef> arguments,
                                          mlir::DictionaryAttr given) const;
  /// Appends those tensors. Call it only once `countPorts` has given a reasonable answer.
  void appendPorts(llvm::ArrayRef<ArgDef> arguments, mlir::DictionaryAttr given,
                   llvm::SmallVectorImpl<Port> &ports) const;
};

} // namespace tftidy
