#include "rules/Rule.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  llvm::MapVector<llvm::StringRef, std::vector<const Node *>> nodesByDevice;
  for (const Node *node : context.graph.nodes)
    if (!node->device.empty() && !DeviceSpec::parse(node->device))
      nodesByDevice[node->device].push_back(node);

  for (const auto &[device, nodes] : nodesByDevice) {
    FindingBuilder finding = context.report(
        *nodes.front(),
        "{0} asks for {1}, which is not a device name; write it like '/job:worker/device:GPU:0'",
        *nodes.front(), quote(device));
    finding.about(device.str());
    for (const Node *other : llvm::drop_begin(nodes))
      finding.note(*other, "so does {0}", *other);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "a" op: "NoOp" device: "/device:GPU0:" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "a" op: "NoOp" device: "/device:GPU:0" }
)";

constexpr Rule colocationMalformedDevice{
    {.name = "colocation-malformed-device",
     .severity = Severity::Error,
     .summary = "A device name does not parse.",
     .why = "TensorFlow refuses to place the node, even with soft placement. A name is any of "
            "`/job:NAME`, `/replica:N`, `/task:N` and `/device:TYPE:N`, one after another; "
            "`/cpu:0` and `/gpu:0` are short forms, and `*` leaves a part open.",
     .remedy = "Correct the name, or clear it.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
