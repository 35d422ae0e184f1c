#include "dialects/tf_type/Compatibility.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static mlir::Type bufferTypeOf(const Value &value) {
  llvm::ArrayRef<mlir::TensorType> held = tf_type::subtypesOf(value.type);
  if (!value.isResource())
    return value.type;
  return held.size() == 1 ? held.front() : nullptr;
}

static void checkFunction(RuleContext &context, const Body &body) {
  llvm::ArrayRef<Input> results = body.result->inputs;
  std::vector<const Node *> claimants(results.size());
  for (const Node *argument : body.arguments) {
    std::optional<std::int64_t> index = argument->intAttribute("tf.aliasing_output");
    if (!index)
      continue;
    auto report = [&](const std::string &fault) {
      context.report(
          *argument,
          "{0} is to share its buffer with result {1}, {2}; correct `tf.aliasing_output`",
          *argument, *index, fault);
    };
    if (*index < 0 || *index >= std::ssize(results)) {
      report(formatMessage("but there {0} {1}", results.size() == 1 ? "is" : "are",
                           pluralize(results.size(), "result")));
      continue;
    }
    mlir::Type own = bufferTypeOf(argument->outputs.front());
    mlir::Type theirs = bufferTypeOf(*results[*index].value);
    if (const Node *other = std::exchange(claimants[*index], argument))
      report(formatMessage("and so is {0}", *other));
    else if (own && theirs && !tf_type::areCastCompatible(own, theirs))
      report("which has another dtype or shape");
  }
}

static void check(RuleContext &context) {
  for (const Body &body : context.graph.bodies)
    if (body.result)
      checkFunction(context, body);
}

constexpr llvm::StringLiteral bad = R"(
func.func @step(%w: tensor<4xf32> {tf.aliasing_output = 1 : i64}) -> tensor<4xf32> {
  %new = "tf.Neg"(%w) : (tensor<4xf32>) -> tensor<4xf32>
  return %new : tensor<4xf32>
}
)";

constexpr llvm::StringLiteral good = R"(
func.func @step(%w: tensor<4xf32> {tf.aliasing_output = 0 : i64}) -> tensor<4xf32> {
  %new = "tf.Neg"(%w) : (tensor<4xf32>) -> tensor<4xf32>
  return %new : tensor<4xf32>
}
)";

constexpr Rule aliasOutput{
    {.name = "alias-output",
     .severity = Severity::Error,
     .summary = "A `tf.aliasing_output` names a result that cannot share the argument's buffer.",
     .why =
         "The attribute tells XLA to write a result over an argument. Compilation fails if there "
         "is no such result, if two arguments claim one, or if the dtypes or shapes differ.",
     .remedy = "Correct the index, or remove the attribute.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
