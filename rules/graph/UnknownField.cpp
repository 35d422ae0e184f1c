#include "rules/Rule.h"

namespace tftidy::rules {

constexpr llvm::StringLiteral bad = R"(
node { name: "a" op: "NoOp" devise: "/cpu:0" }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "a" op: "NoOp" device: "/cpu:0" }
)";

constexpr Rule graphUnknownField{
    {.name = "graph-unknown-field",
     .severity = Severity::Note,
     .summary = "A text protobuf has a field that tf-tidy does not know.",
     .why = "The field is skipped. It comes from a newer TensorFlow, or it is misspelt, and then "
            "TensorFlow refuses to parse the file.",
     .remedy = "If it is misspelt, correct it.",
     .bad = bad,
     .good = good},
};

} // namespace tftidy::rules
