// The attributes in which MLIR keeps what a GraphDef has fields for.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace tftidy::keys {

// TensorFlow's own. It writes each attribute of a function or of an argument with the prefix.
inline constexpr llvm::StringLiteral prefix = "tf.";
inline constexpr llvm::StringLiteral versions = "tf.versions";
inline constexpr llvm::StringLiteral entryFunction = "tf.entry_function";
inline constexpr llvm::StringLiteral isStateful = "tf.signature.is_stateful";
inline constexpr llvm::StringLiteral gradient = "tf.gradient";
inline constexpr llvm::StringLiteral resourceId = "tf._resource_arg_unique_id";
/// On an argument or a result: its name in the function's signature.
inline constexpr llvm::StringLiteral name = "tfg.name";

/// On a function: it is the top-level graph of a GraphDef, so each sink is a step of its own, and
/// the fetch only keeps the nodes alive.
inline constexpr llvm::StringLiteral graphDef = "tf.graph_def";
/// On a function: the names of its control outputs, if they are not those of their nodes.
inline constexpr llvm::StringLiteral controlOutputs = "tfg.control_outputs";
/// On an op that TensorFlow lacks: how a function names each of its results, such as "sum:0".
inline constexpr llvm::StringLiteral outputNames = "tfg.output_names";
/// On an IdentityN: it reads refs for an op that in a GraphDef does so itself.
inline constexpr llvm::StringLiteral implicitRead = "tfg.implicit_read";

} // namespace tftidy::keys
