#include "analyzer/order/Initialization.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  for (const Initialization::Unset &unset : context.get<Initialization>().unset()) {
    if (!unset.setNamesake)
      continue;
    const Resource &resource = *unset.use.resource;
    const Resource &namesake = *unset.setNamesake;
    bool isOtherKind = resource.kind != namesake.kind;
    // Soft placement may put both on one device after all.
    bool isCertain = unset.isFetched && (isOtherKind || !context.assumptions.softPlacement);
    std::string reason = isOtherKind ? "is another kind of state; make both the same kind"
                                     : formatMessage("is on {0}, not {1}; put both on one device",
                                                     namesake.device, resource.device);
    context
        .report(*unset.use.node, "{0} uses {1}, which nothing sets: {2} has the same name, but {3}",
                *unset.use.node, resource, namesake.declaration(), reason)
        .about(subjectOf(resource.declarations))
        .lowerTo(Severity::Warning, !isCertain)
        .note(resource.declaration(), "this is the one that is used")
        .note(namesake.declaration(), "this is the one that is set");
  }
}

constexpr llvm::StringLiteral bad = R"(
node { name: "w" op: "VarHandleOp" device: "/device:CPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "init" op: "AssignVariableOp" input: "w" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "again" op: "VarHandleOp" device: "/device:CPU:1"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "y" op: "ReadVariableOp" input: "again"
       attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "w" op: "VarHandleOp" device: "/device:CPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "init" op: "AssignVariableOp" input: "w" input: "x"
       attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "again" op: "VarHandleOp" device: "/device:CPU:0"
       attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape {} } }
       attr { key: "shared_name" value { s: "w" } } }
node { name: "y" op: "ReadVariableOp" input: "again"
       attr { key: "dtype" value { type: DT_FLOAT } } }
)";

constexpr Rule aliasDifferentResource{
    {.name = "alias-different-resource",
     .severity = Severity::Error,
     .summary = "A handle has the name of a variable that is set, but names another that is not.",
     .why = "Each device has its own resources, and a ref variable and a resource variable are "
            "never one object, whatever their names. The use fails when it runs. This is an error "
            "if the `--fetch` step is sure to make the use, and otherwise a warning.",
     .remedy = "Put both nodes on one device, and make both the same kind of variable.",
     .bad = bad,
     .good = good,
     .exampleFlags = "--fetch y"},
    check,
};

} // namespace tftidy::rules
