#include "rules/shape/FaultReport.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {
namespace {

using Part = InputPlace::Part;
using Outcome = ShapeFaults::Outcome;

constexpr std::size_t mostOthersNoted = 4;

/// "axis 1 of 'x', of shape [?, 5]".
std::string describePlace(const SizePlace &place) {
  std::string tensor =
      formatMessage(place.part == Part::Content ? "what {0} holds" : "{0}", *place.value);
  bool isWhole = place.index == InputPlace::whole;
  if (isWhole && !place.isComputed)
    return (place.part == Part::Value ? "the value of " : "the shape of ") + tensor;
  std::string sizes = Dims(place.sizes()).toString();
  std::string start = place.isComputed ? "from " : "";
  if (place.part == Part::Value)
    return place.sizes() && place.sizes()->size() == 1 && !place.isComputed
               ? "the value of " + tensor
               : start + (isWhole ? "" : formatMessage("element {0} of ", place.index)) + tensor +
                     ", which is " + sizes;
  return start + (isWhole ? "" : formatMessage("axis {0} of ", place.index)) + tensor +
         ", of shape " + sizes;
}

/// The faults that share the origin of a size with an earlier one, by that one.
llvm::MapVector<const ShapeFaults::Entry *, llvm::SmallVector<const Node *, 0>>
groupByCause(llvm::ArrayRef<ShapeFaults::Entry> entries) {
  llvm::MapVector<const ShapeFaults::Entry *, llvm::SmallVector<const Node *, 0>> groups;
  llvm::DenseMap<const Value *, const ShapeFaults::Entry *> firstByOrigin;
  for (const ShapeFaults::Entry &entry : entries) {
    const ShapeFaults::Entry *leader = &entry;
    for (const NodeFault::Trace &trace : entry.fault->traces)
      if (const ShapeFaults::Entry *earlier = firstByOrigin.lookup(trace.origin.value);
          earlier && earlier->outcome <= entry.outcome)
        leader = earlier;
    if (auto &others = groups[leader]; leader != &entry)
      others.push_back(entry.fault->node);
    for (const NodeFault::Trace &trace : entry.fault->traces)
      if (trace.origin && leader == &entry)
        firstByOrigin[trace.origin.value] = leader;
  }
  return groups;
}

} // namespace

bool assignsWholeValue(const Node &node) {
  return node.is(ops::Assign, ops::AssignAdd, ops::AssignSub, ops::AssignVariableOp,
                 ops::AssignAddVariableOp, ops::AssignSubVariableOp) &&
         node.inputs.size() == 2;
}

std::string describe(const ShapeFault &fault, llvm::ArrayRef<NodeFault::Trace> traces) {
  std::string text;
  llvm::StringRef rest = fault.pattern;
  for (auto [index, operand] : llvm::enumerate(fault.operands)) {
    auto [before, after] = rest.split("{}");
    rest = after;
    text += before.str() + operand.text;
    if (index < traces.size() && traces[index].input)
      text += " (" + describePlace(traces[index].input) + ")";
  }
  return text + rest.str();
}

void noteOrigin(FindingBuilder &finding, llvm::StringRef what, const SizePlace &origin) {
  const Node &node = *origin.value->node;
  std::string kind = node.kind == NodeKind::Argument ? "an argument" : withArticle(node.op->name);
  finding.note(node, "{0} {1} {2}, {3} {4} {5}", what,
               origin.isComputed ? "is worked out from" : "comes from", *origin.value, kind,
               origin.part == Part::Value ? "with the value" : "of shape",
               Dims(origin.sizes()).toString());
}

void reportFaults(RuleContext &context, llvm::function_ref<bool(const NodeFault &)> isOwn) {
  for (const auto &[entry, others] : groupByCause(context.get<ShapeFaults>().all())) {
    const NodeFault &fault = *entry->fault;
    if (!isOwn(fault))
      continue;
    const Node &node = *fault.node;
    FindingBuilder finding = context.report(
        node, "{0}{1} {2}", node, node.hasName ? ", " + withArticle(node.op->name) + "," : "",
        describe(fault.fault, fault.traces));
    finding.lowerTo(Severity::Warning, entry->outcome == Outcome::MayFail);
    for (auto [operand, trace] : llvm::zip_equal(fault.fault.operands, fault.traces))
      if (trace.origin)
        noteOrigin(finding, operand.text, trace.origin);
    for (const Node *call : llvm::reverse(fault.calls))
      finding.note(*call, "{0} passes these shapes", *call);
    for (const Node *other : llvm::ArrayRef(others).take_front(mostOthersNoted))
      finding.note(*other, "{0} cannot take them either", *other);
  }
}

} // namespace tftidy::rules
