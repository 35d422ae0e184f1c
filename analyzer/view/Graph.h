// One dense, read-only view of a program, whichever form it came in.
//
// Islands, clusters and launches are dissolved into their body; program order becomes control
// edges; a region becomes a body of its own, with the values that it captures as extra arguments.
// So there are only nodes, edges and calls. The view may hold any broken graph, cycles included.
#pragma once

#include "dialects/ReferenceKind.h"
#include "dialects/tf_type/DataType.h"
#include "ops/OpDef.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Allocator.h"
#include "mlir/IR/Operation.h"

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

namespace tftidy {

struct Body;
struct Node;

/// Input `index` of `node`.
struct Use {
  const Node *node;
  std::uint32_t index;
};

/// One output of a node.
struct Value {
  const Node *node = nullptr;
  std::uint32_t id = 0; ///< Dense over the graph.
  std::uint32_t port = 0;
  /// As the file declares it, with any shape and subtypes.
  mlir::Type type;
  /// The element type, without subtypes; null if it is unknown.
  mlir::Type dtype;
  llvm::ArrayRef<Use> uses;

  bool isRef() const { return mlir::isa_and_present<tf_type::RefType>(dtype); }
  bool isResource() const { return mlir::isa_and_present<tf_type::ResourceType>(dtype); }
  bool isHandle() const { return isRef() || isResource(); }
};

struct Input {
  const Value *value;
  /// What the op wants here. Empty if that is unknown, or if the node has the wrong input count.
  Port wanted;

  bool wantsRef() const { return wanted.argument && wanted.argument->isRef; }
  bool wantsResource() const { return mlir::isa_and_present<tf_type::ResourceType>(wanted.dtype); }
};

/// One way in which a node runs a body.
struct Invocation {
  static constexpr int none = -1;

  llvm::StringRef callee;    ///< The function's name; empty for a region.
  llvm::StringRef attribute; ///< The attribute that names it, if one does.
  const Body *body;          ///< Null if there is no such function.
  /// For each argument of the body, the input of the node that it is given.
  llvm::ArrayRef<int> argumentInputs;
  /// For each result of the body, the output of the node that it becomes. In a loop, output k is
  /// also the next value of input `Call::firstPassedInput` + k.
  llvm::ArrayRef<int> resultOutputs;
};

struct Call {
  CallKind kind;
  unsigned firstPassedInput;
  llvm::ArrayRef<Invocation> invocations;
};

enum class NodeKind : std::uint8_t {
  Op,
  Argument,
  Return,  ///< Takes the results of its body, and waits for all that the body must run.
  Join,    ///< Only waits: an empty island, or the end of an executor graph.
  Output,  ///< An output of a node whose outputs are unknown. It has a control edge from that.
  Missing, ///< What an input names and the graph lacks. If it is an output, it has a control edge.
};

/// It fills two cache lines, and the first has what most passes look at.
struct alignas(64) Node {
  std::uint32_t id = 0; ///< Dense over the graph.
  NodeKind kind = NodeKind::Op;
  bool hasName : 1 = false;
  bool hasDataAfterControl : 1 = false;
  bool isInCluster : 1 = false;
  /// True in a plain block or an island of several ops, where standing later means running later.
  bool runsInOrder : 1 = false;
  /// True if it has a `_class` that is not among its `attributes`. `ClassAttribute` reads either.
  bool hasPlainClass : 1 = false;
  const OpDef *op = nullptr; ///< Never null: kinds other than `Op` have one with no name.
  mlir::DictionaryAttr attributes;
  const Call *call = nullptr;
  llvm::ArrayRef<Input> inputs;
  llvm::ArrayRef<Value> outputs;

  /// Control inputs and program order.
  llvm::ArrayRef<const Node *> controls;
  llvm::StringRef name;
  llvm::StringRef device;
  mlir::Operation *source = nullptr;
  const Body *body = nullptr;

  bool isOp() const { return kind == NodeKind::Op; }
  /// True if its op is one of these constants from `ops`.
  template <typename... Names>
  bool is(Names... anyOf) const {
    return op->is(anyOf...);
  }
  bool has(Trait anyOf) const { return op->has(anyOf); }
  Role role() const { return op->semantics.role; }

  /// An attribute, or its default; null if it has neither, or is of another kind.
  template <typename Attribute = mlir::Attribute>
  Attribute attribute(llvm::StringRef key) const {
    mlir::Attribute value = op->valueOf(attributes, key);
    if constexpr (std::is_same_v<Attribute, mlir::Attribute>)
      return value;
    else
      return mlir::dyn_cast_if_present<Attribute>(value);
  }
  llvm::StringRef stringAttribute(llvm::StringRef key) const;
  std::optional<bool> boolAttribute(llvm::StringRef key) const;
  std::optional<std::int64_t> intAttribute(llvm::StringRef key) const;
  mlir::Type typeAttribute(llvm::StringRef key) const;

  /// Calls `visit` with the source of each data and control edge.
  template <typename Visitor>
  void forEachPredecessor(Visitor &&visit) const {
    for (const Input &input : inputs)
      visit(*input.value->node);
    for (const Node *control : controls)
      visit(*control);
  }
};

enum class BodyKind : std::uint8_t { Graph, Function, Region };

struct Body {
  std::uint32_t id = 0;
  BodyKind kind = BodyKind::Graph;
  /// That of the function, or of the function around the region; empty in a top-level graph.
  llvm::StringRef functionName;
  mlir::Operation *source = nullptr;
  const Node *owner = nullptr; ///< The node that holds a region.
  /// True if it can be run from outside the model, so that no call need lead to it.
  bool isEntry = false;
  bool isDeclaration = false;
  /// True if it is a template over attributes, so that much about its nodes is unknown.
  bool isGeneric = false;
  /// True if it has several blocks. Their order is then only a guess, and `result` is null.
  bool hasBranches = false;

  std::vector<const Node *> nodes;
  std::vector<const Node *> arguments;
  const Node *result = nullptr; ///< The `Return` node, if there is one.
};

/// A node or tensor that a collection, a signature or the saver names.
struct Reference {
  ReferenceKind kind;
  llvm::StringRef owner;
  llvm::StringRef text;
  const Node *node;
  const Value *value; ///< Null if it names a whole node.
  mlir::Operation *source;
};

/// Where the forms of a program differ in meaning.
struct SourceFormat {
  /// Nodes refer to each other by name, so names must be legal and unique.
  bool namesAreKeys = false;
  /// Attributes determine the types, so they must be present and right.
  bool attributesAreComplete = false;
  /// The program is a fragment, whose state something else may set.
  bool stateIsSetOutside = true;
  /// A loader restores the checkpoint and runs the initialisers, and nothing else, before a step.
  bool isLoadedAsAWhole = false;
};

struct Graph {
  SourceFormat traits;
  tf_type::VersionAttr versions; ///< Null if the program does not state them.
  mlir::Operation *versionsSource = nullptr;

  std::vector<const Node *> nodes; ///< By id.
  std::uint32_t valueCount = 0;
  std::deque<Body> bodies; ///< By id.
  std::vector<Reference> references;

  /// The MLIR value that gives the tensor. In an island, that is the one inside.
  mlir::Value sourceOf(const Value &value) const {
    mlir::Value argument = valueOfArgument.lookup(value.node);
    return argument ? argument : value.node->source->getResult(value.port);
  }

  /// For the nodes that stand for a block argument or a captured value.
  llvm::DenseMap<const Node *, mlir::Value> valueOfArgument;
  llvm::BumpPtrAllocator storage;
};

/// A value of `T` for each node, output or body of a graph.
template <typename Key, typename T>
class DenseTable {
public:
  explicit DenseTable(const Graph &graph, const T &initial = T()) : items(size(graph), initial) {}

  decltype(auto) operator[](const Key &key) { return items[key.id]; }
  decltype(auto) operator[](const Key &key) const { return items[key.id]; }

private:
  static std::size_t size(const Graph &graph) {
    if constexpr (std::is_same_v<Key, Node>)
      return graph.nodes.size();
    else if constexpr (std::is_same_v<Key, Value>)
      return graph.valueCount;
    else
      return graph.bodies.size();
  }

  std::vector<T> items;
};

template <typename T>
using NodeMap = DenseTable<Node, T>;
template <typename T>
using ValueMap = DenseTable<Value, T>;
template <typename T>
using BodyMap = DenseTable<Body, T>;

/// Calls `visit` with each input of its node whose tensor `output` may simply be: through an
/// Identity, a Switch, a Merge and so on. There is none if the node computes something new.
void forEachForwardedInput(const Value &output, llvm::function_ref<void(const Value &)> visit);

/// True if the node passes input `index` on without looking at it.
bool forwardsInput(const Node &node, unsigned index);

} // namespace tftidy
