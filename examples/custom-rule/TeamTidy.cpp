// tf-tidy with one more rule. It has every command and format, and the rule can be selected,
// configured, suppressed, explained and fixed like any other.

#include "cli/Main.h"
#include "fixer/Edits.h"
#include "rules/Rule.h"

using namespace tftidy;
using namespace tftidy::rules;

/// A NoOp still waits for the text, so what follows the print keeps its order.
static void silence(NodeEdit &print, mlir::Builder &) {
  print.op = ops::NoOp;
  print.controls.push_back(print.inputs.front().node);
  print.inputs.clear();
  print.attributes.clear();
}

static void checkPrints(RuleContext &context) {
  for (const Node *node : context.nodes()) {
    if (!node->is(ops::Print, ops::PrintV2))
      continue;
    FindingBuilder finding = context.report(
        *node, "{0} prints each time that it runs; remove it before shipping", *node);
    if (node->is(ops::PrintV2) && node->inputs.size() == 1)
      finding.fix("make it a NoOp", node, editEach(silence));
  }
}

constexpr Rule teamDebugPrint{
    {.name = "team-debug-print",
     .severity = Severity::Warning,
     .summary = "The model prints to the log.",
     .why = "A `tf.print` that was left in fills the server's log, and slows every request.",
     .remedy = "Remove the call, and export the model again."},
    checkPrints,
};

int main(int argc, char **argv) { return runMain(argc, argv, {&teamDebugPrint}); }
