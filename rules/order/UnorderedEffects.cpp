#include "rules/Rule.h"
#include "rules/order/RaceReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  reportRaces(context, Race::Kind::NotOnVariable, "the outcome depends on timing");
}

constexpr llvm::StringLiteral bad = R"(
node { name: "queue" op: "FIFOQueueV2"
       attr { key: "component_types" value { list { type: DT_FLOAT } } } }
node { name: "first" op: "QueueDequeueV2" input: "queue"
       attr { key: "component_types" value { list { type: DT_FLOAT } } } }
node { name: "second" op: "QueueDequeueV2" input: "queue"
       attr { key: "component_types" value { list { type: DT_FLOAT } } } }
node { name: "change" op: "Sub" input: "second" input: "first"
       attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "queue" op: "FIFOQueueV2"
       attr { key: "component_types" value { list { type: DT_FLOAT } } } }
node { name: "first" op: "QueueDequeueV2" input: "queue"
       attr { key: "component_types" value { list { type: DT_FLOAT } } } }
node { name: "second" op: "QueueDequeueV2" input: "queue" input: "^first"
       attr { key: "component_types" value { list { type: DT_FLOAT } } } }
node { name: "change" op: "Sub" input: "second" input: "first"
       attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule orderUnorderedEffects{
    {.name = "order-unordered-effects",
     .severity = Severity::Warning,
     .summary = "One step uses a queue, table or iterator twice, in no fixed order, and the order "
                "matters.",
     .why = "Two dequeues may get each other's elements, and a lookup may or may not see an "
            "insert. An enqueue and a dequeue are not reported, since one waits for the other, and "
            "neither are the users of a shuffling queue, a stack or a tensor array, nor a "
            "queue's size that goes only to a summary.",
     .remedy = "Add a control edge from the op that should come first to the other.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
