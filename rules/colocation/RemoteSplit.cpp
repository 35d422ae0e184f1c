#include "analyzer/placement/ClassAttribute.h"
#include "analyzer/placement/Colocation.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const Node *node : context.graph.nodes) {
    bool isSplit = node->is(ops::Split);
    if ((!isSplit && !node->is(ops::SplitV)) || node->inputs.size() < 2)
      continue;
    const Node &producer = *node->inputs[isSplit ? 1 : 0].value->node;
    const auto &colocation = context.get<Colocation>();
    DeviceSpec own = colocation.deviceOf(*node);
    DeviceSpec theirs = colocation.deviceOf(producer);
    bool mayBeApart = own.isOpen() && !ClassAttribute::of(producer).targets.empty();
    if (&colocation.leaderOf(*node) != &colocation.leaderOf(producer) &&
        (mayBeApart || own.conflictWith(theirs)))
      context
          .report(*node,
                  "{0} is not colocated with {1}, so the whole tensor may cross devices before it "
                  "is split; colocate them",
                  *node, producer)
          .note(producer, "{0} gives the tensor", producer);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "axis" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "batch" op: "Placeholder" device: "/device:GPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "halves" op: "Split" input: "axis" input: "batch" device: "/device:GPU:1"
       attr { key: "T" value { type: DT_FLOAT } } attr { key: "num_split" value { i: 2 } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "axis" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "batch" op: "Placeholder" device: "/device:GPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "halves" op: "Split" input: "axis" input: "batch" device: "/device:GPU:0"
       attr { key: "T" value { type: DT_FLOAT } } attr { key: "num_split" value { i: 2 } } }
)";

constexpr Rule colocationRemoteSplit{
    {.name = "colocation-remote-split",
     .severity = Severity::Note,
     .summary = "A `Split` is not in the colocation group of the tensor that it splits.",
     .why = "The whole tensor is then sent to the device of the `Split`, and the parts are sent on "
            "from there. Splitting it where it is made sends each part once.",
     .remedy = "Give the `Split` the `_class` or the device of its input.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
