#include "rules/Rule.h"

namespace tftidy::rules {

constexpr llvm::StringLiteral bad = R"(
# tf-tidy: ignore[graph-unknown-op]
node { name: "a" op: "NoOp" }
)";

constexpr llvm::StringLiteral good = R"(
# tf-tidy: ignore[graph-unknown-op]
node { name: "a" op: "MyCustomOp" }
)";

constexpr Rule graphUnusedSuppression{
    {.name = "graph-unused-suppression",
     .severity = Severity::Warning,
     .summary = "A suppression hides no finding, or cannot be understood.",
     .why = "The fault is gone, the node was renamed, or the comment is misspelt. Left in "
            "place, it could hide a later fault. A suppression is judged only when every rule "
            "that it names has run; one in the configuration, only when every model that it "
            "covers was checked.",
     .remedy = "Remove the suppression, or correct it.",
     .bad = bad,
     .good = good},
};

} // namespace tftidy::rules
