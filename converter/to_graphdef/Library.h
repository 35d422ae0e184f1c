#pragma once

#include "converter/ConversionWarnings.h"
#include "converter/to_graphdef/NameTable.h"
#include "ops/OpTable.h"

#include <deque>

namespace tftidy::to_graphdef {

/// A FunctionDef that is to be written: a function of the module, or a region of one of its ops.
struct Function {
  struct Parameter {
    mlir::Type type;
    const Node *argument; ///< Null if only another region of the op uses it.
  };

  llvm::StringRef name;
  const Body *body;
  std::vector<Parameter> parameters;
  /// How many of the values that the body returns are results.
  std::size_t returnedCount = 0;
  /// How many of the last parameters are results too, as the captured values of a loop are.
  std::size_t passedOnCount = 0;
  std::vector<std::string> resultNames;
};

/// What the bodies of one module share while they are written.
class Library {
public:
  Library(const Graph &graph, OpTable &ops, ConversionWarnings &losses);

  /// The function with this name; null if there is none, or if it has no body.
  const Function *find(llvm::StringRef name) const { return byName.lookup(name); }

  /// Makes a function of one region of `node`, which is an If, a Case, a While or a For.
  llvm::Expected<const Function *> outline(const Node &node, const Invocation &region);

  OpTable &ops;
  ConversionWarnings &losses;
  /// True if the module was made from a GraphDef. What is odd about it was then odd before, and is
  /// kept as it is.
  bool isFromGraphDef = false;
  /// It grows as regions are outlined.
  std::deque<Function> functions;

private:
  NameTable names{/*allowsLeadingUnderscore=*/true};
  llvm::StringMap<const Function *> byName;
};

/// The name that the attributes of an argument or a result give it; empty if they give none.
llvm::StringRef declaredNameIn(mlir::DictionaryAttr attributes);

} // namespace tftidy::to_graphdef
