#include "analyzer/order/Steps.h"
#include "fixer/Edits.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// The op that does the work of an entry. For a resource, the entry is a read of the new value.
static const Node &updaterOf(const Node *entry) {
  if (!entry->is(ops::ReadVariableOp) || entry->inputs.empty())
    return *entry;
  return entry->controls.size() == 1 ? *entry->controls.front()
                                     : *entry->inputs.front().value->node;
}

static void check(RuleContext &context) {
  std::vector<const Node *> updates;
  for (const Reference &reference : context.graph.references)
    if (reference.kind == ReferenceKind::CollectionEntry && reference.owner == "update_ops" &&
        reference.node->isOp())
      updates.push_back(reference.node);
  if (updates.empty())
    return;

  auto &steps = context.get<Steps>();
  std::vector<const Node *> trainers;
  for (const Step &step : steps.of(*updates.front()->body))
    if (step.kind == Step::Kind::Training)
      llvm::append_range(trainers, step.roots);
  // A step may also be a group of the training op and the updates.
  llvm::erase_if(updates, [&](const Node *update) {
    return llvm::any_of(trainers, [&](const Node *trainer) {
      return steps.sharedBy(updaterOf(trainer), updaterOf(update));
    });
  });
  if (trainers.empty() || updates.empty() || context.get<WorkBudget>().isSpent())
    return;

  FindingBuilder finding = context.report(
      *updates.front(),
      "{0} is in `update_ops`, but training does not run it{1}; make {2} depend on the updates",
      *updates.front(),
      updates.size() > 1 ? formatMessage(" or {0}", pluralize(updates.size() - 1, "other")) : "",
      *trainers.front());
  finding.about(subjectOf(updates))
      .note(*trainers.front(), "{0} is the training op", *trainers.front());
  llvm::SmallVector<const Node *> ends;
  for (const Node *update : updates)
    ends.append({update, trainers.front()});
  finding.fix(planControlEdges(ends, context.analyses), ends, addControlEdges)
      .unsafe("training will change state that it did not change before");
  for (const Node *other : llvm::drop_begin(updates))
    finding.note(*other, "{0} is not run either", *other);
}

constexpr llvm::StringLiteral bad = R"(
graph_def {
  node { name: "bn/update" op: "NoOp" }
  node { name: "train" op: "NoOp" }
}
collection_def { key: "train_op" value { node_list { value: "train" } } }
collection_def { key: "update_ops" value { node_list { value: "bn/update" } } }
)";

constexpr llvm::StringLiteral good = R"(
graph_def {
  node { name: "bn/update" op: "NoOp" }
  node { name: "train" op: "NoOp" input: "^bn/update" }
}
collection_def { key: "train_op" value { node_list { value: "train" } } }
collection_def { key: "update_ops" value { node_list { value: "bn/update" } } }
)";

constexpr Rule orderUpdateNeverRun{
    {.name = "order-update-never-run",
     .severity = Severity::Warning,
     .summary = "An entry of the `update_ops` collection is not run by any training step.",
     .why = "Batch normalisation keeps its moving averages up to date through these ops, and "
            "nothing runs them unless the training op is made to depend on them. Training seems to "
            "work, and inference then uses the initial averages.",
     .remedy = "Make the training op under "
               "`tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS))`, or run the "
               "updates with it.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
