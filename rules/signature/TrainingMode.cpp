#include "analyzer/order/Execution.h"
#include "rules/signature/Serving.h"

#include "llvm/ADT/MapVector.h"

namespace tftidy::rules {

/// True if constants alone give the value, within a few ops.
static bool isFixed(const Value &value, unsigned depth = 4) {
  const Node &node = *value.node;
  if (node.role() == Role::Constant)
    return true;
  return depth > 0 && node.isOp() && !node.op->isStateful && !node.inputs.empty() &&
         node.inputs.size() <= 2 && !node.is(ops::PlaceholderWithDefault) &&
         llvm::all_of(node.inputs, [&](const Input &in) { return isFixed(*in.value, depth - 1); });
}

/// True if `noise` becomes a mask by a rate that no request can change. `tf.nn.dropout` compares
/// the two, and before 1.13 added them and rounded down.
static bool isMaskedAtFixedRate(const Value &noise, unsigned depth = 5) {
  return depth > 0 && noise.uses.size() <= 2 && llvm::any_of(noise.uses, [&](const Use &use) {
           const Node &user = *use.node;
           if (user.is(ops::Floor))
             return true;
           if (user.inputs.size() != 2 || user.outputs.size() != 1 ||
               !isFixed(*user.inputs[1 - use.index].value))
             return false;
           return user.is(ops::GreaterEqual) || (user.is(ops::Add, ops::AddV2, ops::Mul) &&
                                                 isMaskedAtFixedRate(user.outputs[0], depth - 1));
         });
}

static bool isDropout(const Node &node) {
  // The same ops also sample on purpose, so the scope has to say what they are for.
  return node.is(ops::RandomUniform, ops::StatelessRandomUniform, ops::StatelessRandomUniformV2) &&
         node.name.contains_insensitive("dropout") && node.outputs.size() == 1 &&
         isMaskedAtFixedRate(node.outputs[0]);
}

static bool usesBatchStatistics(const Node &node) {
  // Layer normalisation is built on the same op, but keeps no moving mean.
  return node.is(ops::FusedBatchNorm, ops::FusedBatchNormV2, ops::FusedBatchNormV3) &&
         node.boolAttribute("is_training").value_or(false) && node.outputs.size() > 1 &&
         !node.outputs[1].uses.empty();
}

static void check(RuleContext &context) {
  if (!context.graph.traits.isLoadedAsAWhole)
    return;
  const Execution &execution = context.get<Execution>();
  llvm::MapVector<std::pair<const Step *, unsigned>, llvm::SmallVector<const Node *, 1>> found;
  for (const Node *node : context.graph.nodes)
    if (Execution::Run run = execution.in(Execution::Phase::Request, *node);
        run.isSure && (isDropout(*node) || usesBatchStatistics(*node)))
      found[{run.step, isDropout(*node)}].push_back(node);

  for (const auto &[key, nodes] : found) {
    auto [step, dropsOut] = key;
    if (isForServing(*step, context))
      context
          .report(*nodes.front(), "{0} runs in training mode: {1}{2}", *step,
                  dropsOut ? "dropout is on, so each answer is random"
                           : "batch norm uses the batch's own statistics, so an answer depends on "
                             "the other examples",
                  nodes.size() > 1 ? formatMessage(" ({0} layers)", nodes.size()) : "")
          .about(step->name.str() + (dropsOut ? " dropout" : " batch norm"));
  }
}

constexpr llvm::StringLiteral bad = R"(
saved_model_schema_version: 1
meta_graphs {
  meta_info_def { tags: "serve" }
  graph_def {
    node { name: "size" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
    node { name: "dropout/noise" op: "RandomUniform" input: "size"
           attr { key: "T" value { type: DT_INT32 } } attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "rate" op: "Const" attr { key: "dtype" value { type: DT_FLOAT } }
           attr { key: "value" value { tensor { dtype: DT_FLOAT float_val: 0.5 } } } }
    node { name: "mask" op: "GreaterEqual" input: ["dropout/noise", "rate"]
           attr { key: "T" value { type: DT_FLOAT } } }
  }
  signature_def { key: "serve" value { inputs { key: "size" value { name: "size:0" } }
                                       outputs { key: "mask" value { name: "mask:0" } } } }
}
)";

constexpr llvm::StringLiteral good = R"(
saved_model_schema_version: 1
meta_graphs {
  meta_info_def { tags: "serve" }
  graph_def {
    node { name: "size" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
    node { name: "dropout/noise" op: "RandomUniform" input: "size"
           attr { key: "T" value { type: DT_INT32 } } attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "rate" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "mask" op: "GreaterEqual" input: ["dropout/noise", "rate"]
           attr { key: "T" value { type: DT_FLOAT } } }
  }
  signature_def { key: "serve" value { inputs { key: "size" value { name: "size:0" } }
                                       inputs { key: "rate" value { name: "rate:0" } }
                                       outputs { key: "mask" value { name: "mask:0" } } } }
}
)";

constexpr Rule signatureTrainingMode{
    {.name = "signature-training-mode",
     .severity = Severity::Warning,
     .summary = "A signature that serves has dropout on, or normalises by the batch's statistics.",
     .why = "The graph was built with `training=True`, and answers worse than it was measured to. "
            "Dropout is recognised under a scope of that name, at a constant rate, and batch norm "
            "only in its fused form. Neither is reported inside a cond. Only meta graphs tagged "
            "`serve` are judged, and no signature with `train` in its name.",
     .remedy = "Build the serving graph with `training=False`. If the dropout is meant, as for "
               "estimates of uncertainty, suppress the finding.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
