#include "analyzer/order/Steps.h"
#include "analyzer/structure/Frames.h"
#include "rules/Rule.h"

namespace tftidy::rules {

static std::string formatFrame(const Frame &frame) {
  return frame.parent ? "in loop " + quote(frame.name) : "outside all loops";
}

/// What is inside a loop cannot be fetched.
static NodeMap<bool> nodesThatCanRun(RuleContext &context) {
  const Frames &frames = context.get<Frames>();
  const Steps &steps = context.get<Steps>();
  auto isInLoop = [&](const Node *node) { return frames.of(*node) && frames.of(*node)->parent; };
  std::vector<const Step *> runnable;
  for (const Body &body : context.graph.bodies)
    for (const Step &step : steps.of(body))
      if (step.kind != Step::Kind::Sink || !isInLoop(step.roots.front()))
        runnable.push_back(&step);
  return steps.nodesRunBy(runnable);
}

static void checkEdges(RuleContext &context) {
  const Frames &frames = context.get<Frames>();
  if (frames.mismatches().empty())
    return;
  NodeMap<bool> canRun = nodesThatCanRun(context);
  for (const auto &[node, first, second] : frames.mismatches())
    context
        .report(*node,
                "{0} joins {1}, which is {2}, and {3}, which is {4}; pass one through an Enter or "
                "an Exit",
                *node, *first, formatFrame(*frames.of(*first)), *second,
                formatFrame(*frames.of(*second)))
        .lowerTo(Severity::Warning, !canRun[*node])
        .note(*first, "{0} is {1}", *first, formatFrame(*frames.of(*first)))
        .note(*second, "{0} is {1}", *second, formatFrame(*frames.of(*second)));
}

static void check(RuleContext &context) {
  checkEdges(context);

  const Frames &frames = context.get<Frames>();
  for (const Node *enter : frames.strayEnters()) {
    const Frame &loop = *frames.of(*enter);
    context
        .report(*enter,
                "{0} enters loop {1} from another frame than its other Enter nodes do; give it "
                "another `frame_name`, or another input",
                *enter, quote(loop.name))
        .about(loop.name.str())
        .lowerTo(Severity::Warning, !context.get<Steps>().sharedBy(*enter, *loop.firstEnter))
        .note(*loop.firstEnter, "the input of {0} is {1}", *loop.firstEnter,
              formatFrame(*loop.parent));
  }

  for (const Node *exit : frames.strayExits())
    context
        .report(*exit, "{0} leaves a loop, but its input is in none; remove it, or add the Enter",
                *exit)
        .lowerTo(Severity::Warning, !context.get<Steps>().isRunByDeclaredStep(*exit));
  // TensorFlow lets through the counter that it adds to a loop for its gradient.
  auto isCounter = [](const Node *condition) { return condition->name.contains("LoopCounter"); };
  for (const Frame &loop : frames.loops())
    if (loop.conditions.size() > 1 && llvm::none_of(loop.conditions, isCounter))
      context
          .report(*loop.conditions[1], "loop {0} has {1}; give each loop a `frame_name` of its own",
                  quote(loop.name), pluralize(loop.conditions.size(), "LoopCond node"))
          .about(subjectOf(loop.conditions))
          .lowerTo(Severity::Warning,
                   !context.get<Steps>().sharedBy(*loop.conditions[0], *loop.conditions[1]))
          .note(*loop.conditions[0], "the first is {0}", *loop.conditions[0]);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "loop/x" op: "Enter" input: "x"
       attr { key: "T" value { type: DT_FLOAT } } attr { key: "frame_name" value { s: "loop" } } }
node { name: "loop/sum" op: "AddV2" input: "loop/x" input: "x"
       attr { key: "T" value { type: DT_FLOAT } } }
node { name: "y" op: "Exit" input: "loop/sum" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "loop/x" op: "Enter" input: "x"
       attr { key: "T" value { type: DT_FLOAT } } attr { key: "frame_name" value { s: "loop" } } }
node { name: "loop/sum" op: "AddV2" input: "loop/x" input: "loop/x"
       attr { key: "T" value { type: DT_FLOAT } } }
node { name: "y" op: "Exit" input: "loop/sum" attr { key: "T" value { type: DT_FLOAT } } }
)";

constexpr Rule graphFrameMismatch{
    {.name = "graph-frame-mismatch",
     .severity = Severity::Error,
     .summary = "A node takes inputs from different loops, or from inside and outside a loop.",
     .why = "All inputs of a node, control inputs too, must be in one frame: a value gets into a "
            "loop through an `Enter` and out through an `Exit`. A loop has one parent and one "
            "`LoopCond`. TensorFlow loads such a graph, refuses each step that needs the node, and "
            "often blames another. A typical cause is `merge_all` picking up a summary that was "
            "made inside a loop. If no step can need the node, this is a warning.",
     .remedy = "Pass the value through an `Enter` or an `Exit`, or drop the edge.",
     .bad = bad,
     .good = good},
    check,
};

} // namespace tftidy::rules
