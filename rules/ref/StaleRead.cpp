#include "analyzer/order/Branches.h"
#include "analyzer/order/HappensBefore.h"
#include "analyzer/order/Initialization.h"
#include "analyzer/placement/Colocation.h"
#include "analyzer/state/BufferProvenance.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static bool mayReplaceBuffer(const Access &access, RuleContext &context) {
  if (access.effect != Effect::Assign || !access.isDirect())
    return false;
  return access.node->boolAttribute("validate_shape") == false ||
         (!context.graph.traits.stateIsSetOutside &&
          isInitializer(access, context.get<Accesses>()));
}

/// True if `user` gets a copy of the variable's buffer. The CPUs of one task share their memory.
static bool getsCopy(const Node &user, const Resource &variable, RuleContext &context) {
  DeviceSpec device = context.get<Colocation>().deviceOf(user);
  std::optional<DeviceSpec::Part> part = device.conflictWith(variable.device);
  return part && (part != DeviceSpec::Number || device[DeviceSpec::Type] == "GPU");
}

static void checkVariable(RuleContext &context, Accesses::Group group) {
  const auto &views = context.get<BufferProvenance>();
  const Resource &variable = *group.front().resource;
  std::optional<FindingBuilder> finding;
  for (const Access &write : group) {
    bool mayReplace = mayReplaceBuffer(write, context);
    if (!mayReplace && (!isWrite(write.effect) || variable.device.isOpen()))
      continue;
    for (const Access &use : group) {
      const Node *read = views.of(*use.through).borrower;
      if (!context.get<WorkBudget>().spend())
        return;
      if (use.effect != Effect::Read || !use.isDirect() || use.isProbed || !read ||
          use.node == write.node || !context.get<Steps>().mayShareStep(*write.node, *use.node) ||
          (!mayReplace && !getsCopy(*use.node, variable, context)))
        continue;
      auto &order = context.get<HappensBefore>();
      if (!order.isBefore(*write.node, *use.node) || order.areOrdered(*write.node, *read) ||
          context.get<Branches>().exclude(use, write))
        continue;
      if (!finding)
        finding.emplace(context.report(
            *use.node,
            "{0} waits for {1} to set {2}, but uses {3}, which does not, so it may get the "
            "old value; read the variable again after the assignment",
            *use.node, *write.node, variable, *read));
      finding->about(subjectOf(variable.declarations))
          .noteOnce(*use.node, "so does {0}", *use.node)
          .noteOnce(*write.node,
                    mayReplace ? "{0} may give the variable a new buffer"
                               : "{0} does not change the copy that goes to the other device",
                    *write.node)
          .noteOnce(*read, "{0} may run before that", *read);
    }
  }
}

static void check(RuleContext &context) {
  for (const Body &body : context.graph.bodies)
    for (Accesses::Group group : context.get<Accesses>().groupsIn(body))
      if (group.front().resource->isRefVariable())
        checkVariable(context, group);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "v" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 2 } } } } }
node { name: "v/read" op: "Identity" input: "v" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "grow" op: "Assign" input: "v" input: "x"
       attr { key: "T" value { type: DT_FLOAT } }
       attr { key: "validate_shape" value { b: false } } }
node { name: "y" op: "Neg" input: "v/read" input: "^grow"
       attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "v" op: "VariableV2"
       attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 2 } } } } }
node { name: "v/read" op: "Identity" input: "v" attr { key: "T" value { type: DT_FLOAT } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "grow" op: "Assign" input: "v" input: "x"
       attr { key: "T" value { type: DT_FLOAT } }
       attr { key: "validate_shape" value { b: false } } }
node { name: "y" op: "Neg" input: "grow" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule refStaleRead{
    {.name = "ref-stale-read",
     .severity = Severity::Warning,
     .summary = "An op waits for an assignment, but the read that it uses does not.",
     .why = "A ref variable has one `read` node, made with the variable, and a control dependency "
            "that is added later does not delay it. A write in place still shows through. But an "
            "`Assign` that changes the size, or sets the variable for the first time, gives it a "
            "new buffer: the op may then get the old value, or the read may fail. The same goes "
            "for any write if the op is on a device that gets a copy of the value.",
     .remedy = "Use the output of the assignment, or make a new read under the control dependency "
               "(`v.read_value()`).",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
