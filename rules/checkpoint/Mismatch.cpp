#include "analyzer/loading/Restores.h"
#include "analyzer/loading/StoredWeights.h"
#include "model/MetaGraph.h"
#include "rules/Rule.h"

#include "llvm/ADT/StringSet.h"

namespace tftidy::rules {

/// That of the whole tensor, even if the variable is one slice of it.
static PartialShape wantedShape(const Restores::Restore &restore) {
  if (!restore.slice.empty()) {
    auto slice = llvm::expectedToOptional(ArraySlice::parse(restore.slice));
    return slice ? PartialShape(Dimensions(llvm::ArrayRef(slice->fullShape))) : std::nullopt;
  }
  PartialShapeRef declared =
      restore.variable ? HandleData::declaredBy(*restore.variable).shape : std::nullopt;
  // The first Variable op wrote an unknown shape as that of a scalar.
  if (!declared || (declared->empty() && restore.variable->is(ops::Variable)))
    return std::nullopt;
  return Dimensions(*declared);
}

static bool checkDtype(RuleContext &context, const Restores::Restore &restore,
                       const Checkpoint::Entry &entry) {
  std::optional<int> wanted = restore.dtype ? tf_type::dataTypeOf(restore.dtype) : std::nullopt;
  if (!wanted || *wanted == entry.dtype)
    return true;
  llvm::StringRef name = tf_type::userNameOfDataType(entry.dtype);
  context
      .report(restore.place(), "the checkpoint has {0} as {1}, but the graph restores it as {2}",
              quote(restore.key), name.empty() ? storedTypeName(entry.dtype) : name.str(),
              restore.dtype)
      .about(restore.key)
      .noteOnce(*restore.reader, "{0} restores it", *restore.reader);
  return false;
}

static bool checkShape(RuleContext &context, const Restores::Restore &restore,
                       const Checkpoint::Entry &entry) {
  PartialShape wanted = wantedShape(restore);
  llvm::ArrayRef<std::int64_t> stored = entry.shape;
  bool mayResize = restore.variable && restore.slice.empty() && !restore.checksShape &&
                   restore.variable->op->semantics.makes == StateKind::RefVariable;
  if (mayResize || areCompatible(wanted, stored))
    return true;
  bool isRefusedBySession = restore.checksShape || !restore.slice.empty();
  bool isRefusedByPython = !isRefusedBySession && !context.model().objectGraph().objects().empty();
  llvm::StringRef outcome =
      isRefusedByPython ? "; tf.saved_model.load refuses it, and a server takes it unchecked"
                        : "; the variable silently takes that shape";
  context
      .report(
          restore.place(), "the checkpoint has {0} with the shape {1}, but the graph has {2}{3}",
          quote(restore.key), toString(stored), toString(wanted), isRefusedBySession ? "" : outcome)
      .about(restore.key)
      .lowerTo(Severity::Warning, !isRefusedBySession && !isRefusedByPython)
      .noteOnce(*restore.reader, "{0} restores it", *restore.reader);
  return false;
}

static void check(RuleContext &context) {
  llvm::StringSet<> reported;
  for (const Restores::Restore &restore : context.get<Restores>().all()) {
    const std::optional<model::Weights> &weights = context.get<StoredWeights>().weights;
    const Checkpoint::Entry *entry = weights ? weights->find(restore.key) : nullptr;
    if (entry && !reported.contains(restore.key) &&
        !(checkDtype(context, restore, *entry) && checkShape(context, restore, *entry)))
      reported.insert(restore.key);
  }
}

constexpr Rule checkpointMismatch{
    {.name = "checkpoint-mismatch",
     .severity = Severity::Error,
     .summary = "A tensor in the checkpoint has another dtype or shape than its variable.",
     .why = "The checkpoint is from another version of the model, such as one with other classes. "
            "Another dtype, or another shape of a ref variable, fails in every loader. A session "
            "gives a resource variable whatever shape is stored, and then fails or answers wrongly "
            "later; that is a warning, unless `tf.saved_model.load` refuses the model.",
     .remedy = "Use the checkpoint that was saved with this graph."},
    check,
};

} // namespace tftidy::rules
