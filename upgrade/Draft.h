// A top-level graph that can be changed freely. A `Patch` edits nodes where they stand; this is for
// the changes that delete most of them, or move them into functions.
#pragma once

#include "analyzer/Analyses.h"
#include "formats/proto/graph.pb.h"
#include "ops/OpTable.h"
#include "tensor/PartialShape.h"

#include "llvm/ADT/StringMap.h"

#include <deque>

namespace tftidy {
struct Frame;
} // namespace tftidy

namespace tftidy::upgrade {

struct TensorType {
  tensorflow::DataType dtype = tensorflow::DT_INVALID; ///< Never a ref.
  PartialShape shape = std::nullopt;
  bool isRef = false;
  /// What a variable's handle names, or what a list or a tensor array holds, if that is known.
  tensorflow::DataType heldDtype = tensorflow::DT_INVALID;
  PartialShape heldShape = std::nullopt;

  static TensorType scalar(tensorflow::DataType dtype) { return {dtype, Dimensions()}; }
};

struct Op;

struct Output {
  Op *op = nullptr;
  unsigned port = 0;

  const TensorType &type() const;
  /// "name:0".
  std::string name() const;
  auto operator<=>(const Output &) const = default;
};

struct Op {
  std::uint32_t id = 0;
  tensorflow::NodeDef def; ///< Its inputs are not kept here.
  const OpDef *schema = nullptr;
  llvm::SmallVector<Output, 2> inputs;
  llvm::SmallVector<Op *, 1> controls;
  llvm::SmallVector<TensorType, 1> outputs;

  /// The frame that it is in; an Enter or an Exit is in that around its `loop`.
  const Frame *frame = nullptr;
  const Frame *loop = nullptr;
  bool isRemoved = false;
  /// Something outside the graph names it, so it must stay where it is.
  bool isNamed = false;
  /// True if running it once more, or once less, could be noticed after the step.
  bool hasEffect = false;
  /// Bit k says that known step k runs it.
  std::uint64_t steps = 0;

  const std::string &name() const { return def.name(); }
  Role role() const { return schema->semantics.role; }
  template <typename... Names>
  bool is(Names... anyOf) const {
    return schema->is(anyOf...);
  }
  Output output(unsigned port = 0) { return {this, port}; }

  /// Null if the node does not give it.
  const tensorflow::AttrValue *find(llvm::StringRef key) const;
  /// Adds the attribute, or empties it.
  tensorflow::AttrValue &set(llvm::StringRef key);
  void erase(llvm::StringRef key);

  template <typename Visit>
  void forEachPredecessor(const Visit &visit) const {
    for (const Output &input : inputs)
      visit(*input.op);
    for (Op *control : controls)
      visit(*control);
  }
};

inline const TensorType &Output::type() const { return op->outputs[port]; }

/// What a pass could not convert.
struct Leftover {
  std::string node;
  std::string reason;
};

class Draft {
public:
  /// `source` is what the view of `analyses` was imported from. Nodes must have distinct names, and
  /// all that they take must be there.
  static llvm::Expected<Draft> make(tensorflow::GraphDef source, Analyses &analyses, OpTable &ops);

  /// Those that are not removed. Ops may be added while it is in use.
  std::vector<Op *> ops();
  /// More than any id.
  std::size_t size() const { return all.size(); }
  /// Takes "name", "name:1" or "^name". The op is null if there is no such node.
  Output find(llvm::StringRef text) const;

  /// A new op, under `name` or as near as is free, in the frame of `beside` if there is one.
  Op &add(const llvm::Twine &name, llvm::StringRef op, llvm::ArrayRef<Output> inputs,
          llvm::ArrayRef<TensorType> outputs, const Op *beside = nullptr);
  /// Makes it another op, with no attributes. Its users, and what it waits for, stay.
  void become(Op &op, llvm::StringRef other, llvm::ArrayRef<Output> inputs);
  void becomeIdentity(Op &op, Output input);
  void becomeConstant(Op &op, tensorflow::TensorProto value);
  /// A constant of int32: a vector, or else a scalar. Beside an op, it runs when that does.
  Output addIntegers(const llvm::Twine &name, llvm::ArrayRef<std::int64_t> values, bool isVector,
                     const Op *beside = nullptr);

  std::string freeFunctionName(llvm::StringRef wanted);
  /// Leaves the draft empty.
  tensorflow::GraphDef finish();

  tensorflow::GraphDef rest; ///< The library, the versions and so on.

private:
  explicit Draft(OpTable &table) : table(&table) {}
  llvm::Error connect(Op &op);

  OpTable *table;
  std::deque<Op> all;
  llvm::StringMap<Op *> byName;
  llvm::StringMap<unsigned> suffixes;
  llvm::StringMap<unsigned> functionNames;
};

/// The ops that take each op's outputs or wait for it, by id. It is not kept up to date.
class Users {
public:
  explicit Users(Draft &draft);
  llvm::ArrayRef<Op *> of(const Op &op) const {
    return op.id < users.size() ? llvm::ArrayRef(users[op.id]) : llvm::ArrayRef<Op *>();
  }

private:
  std::vector<llvm::SmallVector<Op *, 2>> users;
};

void encodeShape(PartialShapeRef shape, tensorflow::TensorShapeProto &message);
/// Keeps the entries of its `_class` whose target `isThere`.
void filterColocation(Op &op, llvm::function_ref<bool(llvm::StringRef)> isThere);

} // namespace tftidy::upgrade
