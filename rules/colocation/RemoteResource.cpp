#include "analyzer/placement/Colocation.h"
#include "analyzer/state/Accesses.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// The node that carries the handle out of its group; null if that is a call, whose results the
/// placer follows.
static const Node *carrierOf(const Access &access, const Colocation &colocation) {
  const Node &home = colocation.leaderOf(access.resource->declaration());
  constexpr unsigned longestWay = 64;
  const Value *value = access.through;
  for (unsigned step = 0; step < longestWay; ++step) {
    const Value *source = nullptr;
    forEachForwardedInput(*value, [&](const Value &input) { source = &input; });
    if (!source)
      break;
    if (&colocation.leaderOf(*source->node) == &home)
      return value->node;
    value = source;
  }
  return nullptr;
}

static void check(RuleContext &context) {
  auto exists = [&](const DeviceSpec &wanted) {
    return llvm::any_of(context.assumptions.devices,
                        [&](const DeviceSpec &device) { return !device.conflictWith(wanted); });
  };
  for (const Body &body : context.graph.bodies) {
    for (Accesses::Group group : context.get<Accesses>().in(body)) {
      const Resource &resource = *group.front().resource;
      if (resource.device.isOpen())
        continue;
      const auto &colocation = context.get<Colocation>();
      for (const Access &access : group) {
        const DeviceRequest *request = colocation.requestOf(*access.node);
        if (!access.isDirect() || !access.isCertain || !access.through->isResource() || !request ||
            !request->spec.conflictWith(resource.device))
          continue;
        const Node *carrier = carrierOf(access, colocation);
        if (!carrier || !carrier->op->semantics.spansDevices)
          continue;
        bool mayMeet = context.assumptions.softPlacement &&
                       !request->spec.addressSpace().conflictWith(resource.device) &&
                       !(exists(request->spec) && exists(resource.device));
        context
            .report(*access.node, "{0} runs on {1}, but {2} lives on {3}; move the op there",
                    *access.node, request->spec, resource, resource.device)
            .lowerTo(Severity::Warning, mayMeet)
            .note(*carrier, "{0} passes the handle on, and is not tied to it", *carrier)
            .note(resource.declaration(), "{0} is declared here", resource);
      }
    }
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VarHandleOp" device: "/device:CPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "bundle" op: "IdentityN" input: "w"
       attr { key: "T" value { list { type: DT_RESOURCE } } } }
node { name: "y" op: "ReadVariableOp" input: "bundle" device: "/device:GPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VarHandleOp" device: "/device:CPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "bundle" op: "IdentityN" input: "w"
       attr { key: "T" value { list { type: DT_RESOURCE } } } }
node { name: "y" op: "ReadVariableOp" input: "w" device: "/device:GPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr Rule colocationRemoteResource{
    {.name = "colocation-remote-resource",
     .severity = Severity::Error,
     .summary = "A handle is used on another device than the one that holds its resource.",
     .why = "`IdentityN` does not tie its users to the handles that it passes on, so the placer "
            "lets them go elsewhere. The op then fails when it runs. Where soft placement may "
            "bring both to one device, this is a warning.",
     .remedy = "Take the handle straight from the node that makes it, or put the user on that "
               "node's device.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
