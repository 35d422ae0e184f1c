#include "rules/shape/FaultReport.h"

namespace tftidy::rules {

static void check(RuleContext &context) {
  reportFaults(context, [](const NodeFault &found) {
    return found.fault.kind == ShapeFault::Kind::Argument;
  });
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 4 } dim { size: 3 } } } } }
node { name: "axis" op: "Const" attr { key: "dtype" value { type: DT_INT32 } }
       attr { key: "value" value { tensor { dtype: DT_INT32 int_val: 2 } } } }
node { name: "y" op: "Mean" input: "x" input: "axis" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 4 } dim { size: 3 } } } } }
node { name: "axis" op: "Const" attr { key: "dtype" value { type: DT_INT32 } }
       attr { key: "value" value { tensor { dtype: DT_INT32 int_val: 1 } } } }
node { name: "y" op: "Mean" input: "x" input: "axis" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule shapeInvalidArgument{
    {.name = "shape-invalid-argument",
     .severity = Severity::Error,
     .summary = "An axis, a size, a stride or a padding is one that the op cannot use.",
     .why = "TensorFlow reads these from constants and attributes when it infers shapes, and "
            "refuses the graph. It usually comes from adding or removing a batch axis, or from a "
            "converter that writes strides as another framework has them. Where the importer "
            "cannot work the value out, this is a warning.",
     .remedy = "Correct the constant or the attribute, or the rank of the input.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
