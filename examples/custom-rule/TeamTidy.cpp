// tf-tidy with one more rule. It has every command and format, and the rule can be selected,
// configured, suppressed and explained like any other.

#include "cli/Main.h"
#include "rules/Rule.h"

using namespace tftidy;
using namespace tftidy::rules;

static void checkPrints(RuleContext &context) {
  for (const Node *node : context.graph.nodes)
    if (node->is(ops::Print, ops::PrintV2))
      context.report(*node, "{0} prints each time that it runs; remove it before shipping", *node);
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
