#include "analyzer/placement/PlacedBodies.h"
#include "analyzer/placement/PythonDevice.h"
#include "rules/Rule.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

static void checkName(RuleContext &context, llvm::ArrayRef<const Node *> nodes) {
  llvm::StringRef device = nodes.front()->device;
  std::optional<DeviceSpec> spec = DeviceSpec::parse(device);
  // Python's importer reads the devices of a protobuf's graph, and leaves those of its functions.
  auto isImported = [&](const Node *node) {
    return context.graph.traits.namesAreKeys && node->body->kind == BodyKind::Graph;
  };
  std::optional<std::string> imported = deviceAfterPythonImport(device);
  std::optional<DeviceSpec> inPython = imported ? DeviceSpec::parse(*imported) : std::nullopt;
  bool isLowerCase = device.contains("/device:cpu") || device.contains("/device:gpu");

  std::string fault;
  if (!spec && inPython && llvm::all_of(nodes, isImported))
    fault = formatMessage(
        "which Python's importer accepts, but a session made in C++ refuses; write it as {0}",
        quote(*imported));
  else if (!spec)
    fault = "which is not a device name; write it like '/job:worker/device:GPU:0'";
  else if (!imported && llvm::any_of(nodes, isImported))
    fault = formatMessage("which Python's importer refuses; write it as {0}", *spec);
  else if (isLowerCase && llvm::any_of(nodes, isImported))
    fault = formatMessage(
        "which names a device only after Python's importer has corrected it; for a session "
        "made in C++, write it as {0}",
        *spec);
  else
    return;

  FindingBuilder finding =
      context.report(*nodes.front(), "{0} asks for {1}, {2}", *nodes.front(), quote(device), fault);
  finding.about(device.str()).lowerTo(Severity::Note, spec && imported);
  for (const Node *other : llvm::drop_begin(nodes))
    finding.note(*other, "so does {0}", *other);
}

static void check(RuleContext &context) {
  llvm::MapVector<llvm::StringRef, std::vector<const Node *>> nodesByDevice;
  for (const Node *node : context.graph.nodes)
    if (!node->device.empty() && context.get<PlacedBodies>().contains(*node->body))
      nodesByDevice[node->device].push_back(node);
  for (const auto &[device, nodes] : nodesByDevice)
    checkName(context, nodes);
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
            "`/cpu:0` and `/gpu:0` are short forms, and `*` leaves a part open. Python's "
            "importer has a grammar of its own: it corrects `CPU:0` and `/cpu`, which a session "
            "made in C++ refuses, and it refuses `/device:CPU` and `/task:*`. It also corrects "
            "`/device:cpu:0`, which in C++ parses but matches no device; that is a note.",
     .remedy = "Correct the name, or clear it.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
