#include "analyzer/structure/CallGraph.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static bool disagree(const Value &first, const Value &second) {
  return first.dtype && second.dtype &&
         tf_type::dropRef(first.dtype) != tf_type::dropRef(second.dtype);
}

// Each of these gives the end of a sentence about what is wrong, or "" if nothing is.

static std::string faultOfArguments(const Node &node, const Invocation &invocation) {
  const Body &callee = *invocation.body;
  std::size_t passed =
      node.inputs.size() - std::min<std::size_t>(node.inputs.size(), node.call->firstPassedInput);
  bool passesIndex = node.call->kind == CallKind::Loop && node.call->firstPassedInput > 0;
  if (passed + (passesIndex ? 1 : 0) != callee.arguments.size())
    return formatMessage("passes {0} to {1}, which takes {2}", pluralize(passed, "argument"),
                         callee, callee.arguments.size());
  for (auto [argument, index] : llvm::zip_equal(callee.arguments, invocation.argumentInputs))
    if (index != Invocation::none && disagree(*node.inputs[index].value, argument->outputs.front()))
      return formatMessage("passes {0} for {1} of {2}, which is {3}",
                           node.inputs[index].value->dtype, *argument, callee,
                           argument->outputs.front().dtype);
  return "";
}

static std::string faultOfResults(const Node &node, const Invocation &invocation) {
  const Body &callee = *invocation.body;
  llvm::ArrayRef<Input> results = callee.result->inputs;
  if (node.call->kind == CallKind::Loop && invocation.attribute == "cond")
    return results.size() == 1
               ? ""
               : formatMessage("needs one result of its condition, {0}, which gives {1}", callee,
                               results.size());
  if (results.size() != node.outputs.size())
    return formatMessage("expects {0} of {1}, which gives {2}",
                         pluralize(node.outputs.size(), "result"), callee, results.size());
  for (auto [result, output] : llvm::zip_equal(results, node.outputs))
    if (disagree(*result.value, output) &&
        (!result.wanted.dtype || result.wanted.dtype == result.value->dtype))
      return formatMessage("expects {0} as result {1} of {2}, which gives {3}", output.dtype,
                           output.port, callee, result.value->dtype);
  return "";
}

/// False if another rule has something to say about the node's own inputs or attributes.
static bool isSelfConsistent(const Node &node, const SourceFormat &traits) {
  const OpDef &op = *node.op;
  return !traits.attributesAreComplete ||
         (op.countPorts(op.inputs, node.attributes) == node.inputs.size() &&
          op.countPorts(op.outputs, node.attributes));
}

static void check(RuleContext &context) {
  for (const Body &body : context.graph.bodies) {
    for (const Node *node : context.get<CallGraph>().callsIn(body)) {
      // A node whose op is the function itself is checked like any other.
      if (node->call->kind == CallKind::Opaque || node->op->origin == OpDef::Origin::Function ||
          body.isGeneric || !isSelfConsistent(*node, context.graph.traits))
        continue;
      for (const Invocation &invocation : node->call->invocations) {
        const Body *callee = invocation.body;
        if (!callee || callee->kind != BodyKind::Function || callee->isGeneric || !callee->result)
          continue;
        std::string fault = faultOfArguments(*node, invocation);
        if (fault.empty())
          fault = faultOfResults(*node, invocation);
        if (!fault.empty())
          context.report(*node, "{0} {1}; make the call match the function", *node, fault);
      }
    }
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "call" op: "PartitionedCall" input: "x"
       attr { key: "Tin" value { list { type: DT_INT32 } } }
       attr { key: "Tout" value { list {} } } attr { key: "f" value { func { name: "step" } } } }
library { function { signature { name: "step" input_arg { name: "x" type: DT_FLOAT } } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "call" op: "PartitionedCall" input: "x"
       attr { key: "Tin" value { list { type: DT_FLOAT } } }
       attr { key: "Tout" value { list {} } } attr { key: "f" value { func { name: "step" } } } }
library { function { signature { name: "step" input_arg { name: "x" type: DT_FLOAT } } } }
)";

constexpr Rule graphCallMismatch{
    {.name = "graph-call-mismatch",
     .severity = Severity::Error,
     .summary = "A call and its function disagree on the number or the dtypes of the arguments or "
                "results.",
     .why = "TensorFlow fails when it instantiates the function. It usually comes from changing a "
            "function, or one branch of an `If`, and not its callers.",
     .remedy = "Make the call match the function's signature.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
