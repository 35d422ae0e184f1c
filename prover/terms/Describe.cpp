#include "prover/terms/Describe.h"

#include "analyzer/DisplayNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"

namespace tftidy::prover {

static constexpr std::size_t mostListed = 6;

/// The declaration or the Merge that a handle or a view of a variable comes from.
static const Node &originOf(const Value &value) {
  const Value *at = &value;
  while (!at->node->inputs.empty() && at->node->role() != Role::Merge)
    at = at->node->inputs[at->node->role() == Role::Identity ? at->port : 0].value;
  return *at->node;
}

std::string describe(const Symbol &symbol, const Value &value, const Side &side) {
  if (symbol.isContent())
    return formatMessage("the content of {0}", originOf(value));
  if (side.terms.kindOf(symbol.term) == TermKind::Variable)
    return formatMessage("the variable {0}", originOf(value));
  if (!symbol.source || symbol.source->node->role() != Role::Constant)
    return displayName(symbol.source ? *symbol.source : value);
  auto elements = symbol.source->node->attribute<mlir::DenseElementsAttr>("value");
  if (!elements || elements.size() != 1 || !elements.getElementType().isIntOrFloat())
    return formatMessage("the constant {0}", *symbol.source);
  return formatMessage("the constant {0}",
                       llvm::to_string(elements.getSplatValue<mlir::Attribute>()));
}

std::string describe(const Node &node, const Side &side) {
  std::vector<std::string> parts;
  for (auto [index, input] : llvm::enumerate(node.inputs.take_front(mostListed)))
    parts.push_back(describe(side.operand(node, index), *input.value, side));
  if (node.inputs.size() > mostListed)
    parts.emplace_back("...");
  std::string text = displayName(node);
  if (node.isOp())
    text += " = " + node.op->name.str();
  text += "(" + llvm::join(parts, ", ") + ")";

  parts.clear();
  for (const Node *control : node.controls.take_front(mostListed))
    parts.push_back(displayName(*control));
  if (node.controls.size() > mostListed)
    parts.emplace_back("...");
  return parts.empty() ? text : text + " after " + llvm::join(parts, ", ");
}

} // namespace tftidy::prover
