#include "rules/shape/FaultReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  reportFaults(context, [](const NodeFault &found) {
    return found.fault.kind != ShapeFault::Kind::Argument && !assignsWholeValue(*found.node);
  });
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: -1 } dim { size: 5 } } } } }
node { name: "w" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 4 } dim { size: 2 } } } } }
node { name: "y" op: "MatMul" input: "x" input: "w" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: -1 } dim { size: 4 } } } } }
node { name: "w" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 4 } dim { size: 2 } } } } }
node { name: "y" op: "MatMul" input: "x" input: "w" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule shapeMismatch{
    {.name = "shape-mismatch",
     .severity = Severity::Error,
     .summary = "An op gets shapes that do not go together.",
     .why = "TensorFlow infers shapes when it imports a graph or loads a function, and refuses one "
            "in which they do not fit. It usually comes from resizing an input or a layer, and not "
            "what follows it. tf-tidy also follows shapes through loops, branches and arithmetic "
            "on sizes, where the importer does not. A fault that shows only then is a warning, "
            "unless the step that `--fetch` names is sure to run into it.",
     .remedy = "The notes say where each size comes from. Correct the one that is wrong; "
               "`tf-tidy inspect --shapes` lists them all.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
