// What a shape function sees of a node, and where it puts what it infers.
//
// A check that fails records a fault and gives something unknown, and only the first fault is kept.
// So a shape function runs straight through, and need not ask whether all is well so far.
#pragma once

#include "ops/shapes/ShapeFault.h"

#include "mlir/IR/BuiltinAttributes.h"

#include <optional>

namespace tftidy {

struct OpDef;

/// The tensors that one of an op's arguments stands for.
struct PortRange {
  int first = 0;
  int count = 0;
};

/// A `Content`, while it is being worked out.
struct InferredContent {
  Dims shape;
  mlir::Type dtype;
};

/// A `TensorFacts`, while it is being worked out.
struct InferredTensor {
  Dims shape;
  Dims value;
  ValueUse use = ValueUse::Fold;
  mlir::Attribute literal;
  llvm::SmallVector<InferredContent, 0> contents;
};

/// What stays the same for all the nodes of a graph.
struct InferenceOptions {
  Knowledge knowledge = Knowledge::Full;
  mlir::Attribute versions; ///< The graph's `tf_type::VersionAttr`, if it has one.
};

class InferenceContext {
public:
  using Operands = std::initializer_list<ShapeFault::Operand>;

  InferenceContext(const OpDef &op, mlir::DictionaryAttr attributes,
                   llvm::ArrayRef<const TensorFacts *> inputs, unsigned outputCount,
                   InferenceOptions options)
      : op(op), options(options), attributes(attributes), inputs(inputs), inferred(outputCount) {}

  /// Runs the op's shape function, if it has one. After a fault, the outputs are unknown.
  void infer();
  /// Runs the checks of the op's kernel, if any are known.
  void checkKernel();
  llvm::MutableArrayRef<InferredTensor> outputs() { return inferred; }
  const std::optional<ShapeFault> &fault() const { return firstFault; }

  /// False if nothing may be inferred that TensorFlow's shape function does not.
  bool mayExceedImporter() const { return options.knowledge == Knowledge::Full; }

  // Inputs. A negative index counts from the last.

  int inputCount() const { return static_cast<int>(inputs.size()); }
  PortRange inputsOf(unsigned argument);
  Dims input(int index) const;
  Dims input(int index, int rank) { return withRank(input(index), rank); }
  /// The elements of a tensor of integers. Unless `mayExceedImporter`, all are known or none is.
  Dims value(int index) const;
  /// The same, with what the importer knows only where it takes the tensor for a shape.
  Dims partialValue(int index) const;
  ValueUse useOfValue(int index) const { return facts(index).use; }
  /// True if the importer takes every input for a constant.
  bool canFold() const;
  /// The element of a tensor that has one.
  Dim scalar(int index) const;
  /// The same, for an input that must be a scalar and not negative.
  Dim sizeFrom(int index);
  /// The shape that a vector of sizes spells. -1 stands for an unknown size.
  Dims shapeFrom(int index);
  /// The same, where the scalar -1 stands for an unknown rank.
  Dims partialShapeFrom(int index);
  /// The elements of a constant of any dtype; null if they are not known.
  mlir::DenseElementsAttr literal(int index) const;
  llvm::ArrayRef<Content> contents(int index) const { return facts(index).contents; }
  Dims content(int index, unsigned which = 0) const;
  /// The shape of a variable, whether the input is a ref or a handle.
  Dims variable(int index) const;

  // Attributes. One that is missing or of the wrong kind is not for a shape function to report:
  // asking for it leaves the outputs unknown, with no fault.

  bool has(llvm::StringRef name) const { return static_cast<bool>(attribute(name)); }
  mlir::Attribute attribute(llvm::StringRef name) const;
  std::int64_t integer(llvm::StringRef name);
  double real(llvm::StringRef name);
  bool flag(llvm::StringRef name);
  llvm::StringRef text(llvm::StringRef name);
  /// Null if there is none, as in MLIR, where types tell.
  mlir::Type dtype(llvm::StringRef name) const;
  /// The size of an element of that dtype; 0 if it has none, or is unknown.
  std::int64_t bytesOf(llvm::StringRef name) const;
  Dims shape(llvm::StringRef name);
  llvm::SmallVector<std::int64_t> integers(llvm::StringRef name);
  llvm::SmallVector<double> reals(llvm::StringRef name);
  llvm::SmallVector<Dims, 0> shapes(llvm::StringRef name);
  /// The length of a list of any kind.
  std::int64_t length(llvm::StringRef name);

  // Checks.

  Dims withRank(const Dims &shape, std::int64_t rank);
  Dims withRankAtLeast(const Dims &shape, std::int64_t rank);
  Dims withRankAtMost(const Dims &shape, std::int64_t rank);
  Dim merge(Dim first, Dim second);
  Dims merge(const Dims &first, const Dims &second);
  Dims broadcast(const Dims &first, const Dims &second);
  /// The division must leave nothing over.
  Dim divide(Dim dividend, Dim divisor);
  /// The difference must not be negative.
  Dim subtract(Dim first, Dim second);
  Dim nonNegative(Dim size);
  /// `axis` counted from the front, in `shape` with `extra` more axes. Nothing if that is unknown.
  std::optional<int> axisOf(const Dims &shape, Dim axis, int extra = 0);

  /// Each records a fault of its kind. See `ShapeFault::pattern`.
  void mismatch(llvm::StringRef pattern, Operands operands = {});
  void wrongRank(llvm::StringRef pattern, Operands operands = {});
  void invalid(llvm::StringRef pattern, Operands operands = {});

  // Outputs. One that is not set is unknown, and one that the node lacks is ignored.

  int outputCount() const { return static_cast<int>(inferred.size()); }
  PortRange outputsOf(unsigned argument);
  void setOutput(int index, Dims shape);
  void setOutputs(PortRange range, const Dims &shape);
  /// `otherwise` is what the importer can do with the value, unless it `canFold` and can do more.
  void setValue(int index, Dims elements, ValueUse otherwise = ValueUse::None);
  void addContent(int index, Dims shape, mlir::Type dtype);
  void forwardContents(int input, int output);
  /// Gives the output the input's shape and contents.
  void forward(int input, int output);

  const OpDef &op;
  const InferenceOptions options;

private:
  const TensorFacts &facts(int index) const;
  InputPlace placeOf(int index, InputPlace::Part part) const;
  void fail(ShapeFault::Kind kind, llvm::StringRef pattern, Operands operands);
  llvm::ArrayRef<mlir::Attribute> list(llvm::StringRef name);
  Dims toShape(mlir::Attribute attribute);

  mlir::DictionaryAttr attributes;
  llvm::ArrayRef<const TensorFacts *> inputs;
  llvm::SmallVector<InferredTensor, 2> inferred;
  std::optional<ShapeFault> firstFault;
  bool isMalformed = false;
};

} // namespace tftidy
