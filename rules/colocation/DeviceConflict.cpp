#include "fixer/Edits.h"
#include "rules/Rule.h"
#include "rules/colocation/TieChain.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  auto &colocation = context.get<Colocation>();
  auto subjects = subjectsOfConflicts(context.graph, colocation);
  for (const Colocation::Conflict &conflict : colocation.conflicts()) {
    if (conflict.tie.kind != ColocationConstraint::Kind::Class)
      continue;
    const Node &first = *conflict.first;
    const Node &second = *conflict.second;
    FindingBuilder finding =
        context.report(second,
                       "{0} asks for {1}, but is colocated with {2}, which asks for {3}; remove "
                       "the tie, or give both one device",
                       second, quote(second.device), first, quote(first.device));
    finding.about(subjects.lookup(&colocation.leaderOf(first)))
        .lowerTo(Severity::Warning, context.assumptions.softPlacement)
        .note(first, "{0} asks for {1}", first, quote(first.device));
    explainTies(finding, colocation, second, first);
    finding
        .fix(formatMessage("remove {0} from `_class`", quote("loc:@" + conflict.tie.label.str())),
             conflict.tie.node, replaceClassEntry("loc:@" + conflict.tie.label.str(), ""))
        .unsafe("it may be the device that is wrong, and not the tie");
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "a" op: "NoOp" device: "/device:GPU:0" }
node { name: "b" op: "NoOp" device: "/device:GPU:1"
       attr { key: "_class" value { list { s: "loc:@a" } } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "a" op: "NoOp" device: "/device:GPU:0" }
node { name: "b" op: "NoOp" device: "/device:GPU:1" }
)";

constexpr Rule colocationDeviceConflict{
    {.name = "colocation-device-conflict",
     .severity = Severity::Error,
     .summary = "Nodes that `_class` ties together ask for different devices.",
     .why = "A colocation group runs on one device, so `Session::Create` refuses the graph. "
            "Python's importer often hides the fault by overwriting the device of each tied node, "
            "so it may show only in serving. With `--soft-placement` TensorFlow drops the tie "
            "instead, and this is a warning. The two nodes need not be neighbours; the notes give "
            "the chain between them.",
     .remedy = "Remove the `_class` entry that should not be there, or give the nodes one device.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
