#include "analyzer/placement/Colocation.h"
#include "fixer/Edits.h"
#include "rules/Rule.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  const Assumptions &assumptions = context.assumptions;
  if (assumptions.devices.empty())
    return;
  const auto &colocation = context.get<Colocation>();
  llvm::MapVector<std::string, std::vector<const Node *>, std::map<std::string, unsigned>>
      nodesByDevice;
  for (const Node *node : context.graph.nodes) {
    // Soft placement drops a tie that is in conflict, and each node is left with its own request.
    bool hasRequest = colocation.requestOf(*node) || assumptions.softPlacement;
    if (DeviceSpec wanted = colocation.deviceOf(*node);
        hasRequest && !node->device.empty() && assumptions.devicesFor(wanted).empty())
      nodesByDevice[wanted.str()].push_back(node);
  }

  for (const auto &[device, nodes] : nodesByDevice) {
    const Node &first = *nodes.front();
    FindingBuilder finding = context.report(
        first, "{0} must run on {1}, and there is no such device{2}; clear the device", first,
        quote(device),
        nodes.size() > 1 ? formatMessage(" ({0} ask for it)", pluralize(nodes.size(), "node"))
                         : "");
    finding.about(device)
        .fix("clear the device", nodes, clearDevice())
        .unsafe("other hardware may round differently");
    for (const Node *other : llvm::drop_begin(nodes))
      finding.note(*other, "so must {0}", *other);
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "a" op: "NoOp" device: "/device:GPU:0" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "a" op: "NoOp" }
)";

constexpr Rule colocationUnavailableDevice{
    {.name = "colocation-unavailable-device",
     .severity = Severity::Error,
     .summary = "A node asks for a device that `--devices` does not list.",
     .why = "TensorFlow refuses the whole graph, even if no step needs that node. Soft placement "
            "forgives a missing device type or number, but not a missing job, replica or task. "
            "Without `--devices` this rule is silent.",
     .remedy =
         "Clear the device, load the graph with `clear_devices=True`, or turn soft placement on.",
     .bad = bad,
     .good = good,
     .exampleFlags = "--devices /device:CPU:0"},
    check,
};

} // namespace tftidy::rules
