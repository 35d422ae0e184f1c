#include "analyzer/order/WorkBudget.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  if (context.get<WorkBudget>().isSpent())
    context.report(ModelLocation(), "the graph has too many accesses to compare them all, so "
                                    "some races may have been missed");
}

constexpr Rule orderIncomplete{
    {.name = "order-incomplete",
     .severity = Severity::Note,
     .summary = "The search for races stopped early.",
     .why = "The work is limited to a multiple of the graph's size, so that a check always ends. "
            "It takes tens of thousands of unordered accesses to one variable, or calls that nest "
            "thousands deep, to reach the limit, so there is no small example.",
     .remedy =
         "Nothing need be wrong. Remove the nodes that no step uses, and check the model again."},
    check,
};

} // namespace tftidy::rules
