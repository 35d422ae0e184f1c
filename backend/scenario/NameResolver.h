#pragma once

#include "backend/executor/ExecutionPlan.h"
#include "backend/scenario/Scenario.h"
#include "backend/scenario/Signatures.h"

#include "llvm/ADT/StringMap.h"

namespace tftidy::backend {

/// Resolves the names in a scenario to the nodes and tensors of one graph.
///
/// A function's argument k goes by "argK", by its entry in `tf.entry_function`, and by its
/// `tf_saved_model.index_path`; a result likewise, and by "resultK".
class NameResolver {
public:
  NameResolver(const Graph &graph, const Signatures &signatures);

  /// The model's graph for an empty name, and else the MLIR function of that name or exported name.
  /// Null if there is none.
  const Body *findBody(llvm::StringRef function) const { return bodies.lookup(function); }
  /// Null if there is none. A node's name stands for its first output.
  const Value *findValue(const Body &body, llvm::StringRef name) const;
  const Node *findNode(const Body &body, llvm::StringRef name) const;
  /// A name that `findValue` takes; empty if it has none.
  std::string nameOf(const Value &value) const;
  static std::string nameOfResult(const Body &body, unsigned index);

  /// The name of a variable's node, or else its `shared_name`; empty if it has neither.
  static llvm::StringRef nameOfVariable(const Node &variable);
  const Node *findVariable(llvm::StringRef name) const;

  /// Throws a failure of the kind `Machine` for a name that is not there.
  ExecutionPlan::Ends resolve(const ScenarioStep &step) const;
  /// The outputs of each stand-in of the step. One whose node is not there is left out.
  llvm::DenseMap<const Node *, std::vector<Tensor>> resolveStandIns(const ScenarioStep &step) const;

  const Graph &graph;
  const Signatures &signatures;

private:
  struct Names {
    llvm::StringMap<const Node *> nodes;
    llvm::StringMap<const Value *> values; ///< Those that are not "node:port".
  };
  const Names &namesIn(const Body &body) const;

  llvm::StringMap<const Body *> bodies;
  llvm::StringMap<const Node *> variables;
  mutable std::map<const Body *, Names> names;
};

/// True for a node that names a ref or a resource variable.
inline bool isVariable(const Node &node) {
  StateKind kind = node.op->semantics.makes;
  return (kind == StateKind::RefVariable || kind == StateKind::ResourceVariable) &&
         node.outputs.size() == 1 && !node.op->name.starts_with("tfl.");
}

/// The op that `tf_saved_model.bound_input` names on an argument, or null.
mlir::Operation *boundInputOf(const Node &argument);

/// The dtype of a tensor; for an output of an unknown op, that which its users want. May be null.
mlir::Type elementTypeOf(const Value &value);

} // namespace tftidy::backend
