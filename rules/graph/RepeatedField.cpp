#include "rules/Rule.h"

namespace tftidy::rules {

constexpr llvm::StringLiteral bad = R"(
meta_graphs { graph_def { node { name: "a" op: "NoOp" device: "/cpu:0" device: "/gpu:0" } } }
)";

constexpr llvm::StringLiteral good = R"(
meta_graphs { graph_def { node { name: "a" op: "NoOp" device: "/gpu:0" } } }
)";

constexpr Rule graphRepeatedField{
    {.name = "graph-repeated-field",
     .severity = Severity::Error,
     .summary = "The text of a SavedModel gives a single field twice.",
     .why = "TensorFlow refuses to parse such a `saved_model.pbtxt`. In the text of a GraphDef or "
            "a MetaGraphDef, the last value counts, and that is how tf-tidy reads the rest.",
     .remedy = "Remove one of the two.",
     .bad = bad,
     .good = good},
};

} // namespace tftidy::rules
