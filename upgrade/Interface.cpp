#include "upgrade/Interface.h"

#include "analyzer/DisplayNames.h"
#include "support/Suggest.h"
#include "upgrade/Outline.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace tftidy::upgrade {
namespace {

/// The last part of its node's name, in the letters that Python takes for a keyword.
std::string keyFor(Output tensor) {
  llvm::StringRef name = tensor.op->name();
  std::string key = name.substr(name.rfind('/') + 1).str();
  std::ranges::replace_if(key, [](char c) { return !llvm::isAlnum(c); }, '_');
  return tensor.port == 0 ? key : key + "_" + std::to_string(tensor.port);
}

template <typename Entries>
llvm::Error addEntry(Entries &entries, llvm::StringRef key, Output tensor) {
  if (llvm::any_of(entries, [&](const auto &entry) { return entry.key() == key; }))
    return llvm::createStringError("the key " + quote(key) + " is given twice; write KEY=TENSOR");
  auto &entry = *entries.Add();
  entry.set_key(key.str());
  tensorflow::TensorInfo &info = *entry.mutable_value();
  info.set_name(tensor.name());
  info.set_dtype(tensor.type().dtype);
  encodeShape(tensor.type().shape, *info.mutable_tensor_shape());
  return llvm::Error::success();
}

template <typename Entries>
llvm::Error addEntries(Draft &draft, Entries &entries, llvm::ArrayRef<std::string> given) {
  for (llvm::StringRef text : given) {
    auto [key, name] = text.contains('=') ? text.split('=') : std::pair(llvm::StringRef(), text);
    Output tensor = draft.find(name);
    if (!tensor.op || tensor.port >= tensor.op->outputs.size()) {
      auto names =
          llvm::map_to_vector(draft.ops(), [](Op *op) { return llvm::StringRef(op->name()); });
      llvm::StringRef node = name.split(':').first;
      return llvm::createStringError(
          "the graph has no tensor " + quote(name) +
          (tensor.op ? "" : didYouMean(nearestOrLongerName(node, names, typoLimit(node)))));
    }
    if (llvm::Error error = addEntry(entries, key.empty() ? keyFor(tensor) : key.str(), tensor))
      return error;
  }
  return llvm::Error::success();
}

bool isSource(const Op &op) {
  return op.role() == Role::Placeholder ||
         op.is(ops::PlaceholderWithDefault, ops::IteratorGetNext, ops::QueueDequeueManyV2,
               ops::QueueDequeueUpToV2, ops::QueueDequeueMany, ops::QueueDequeueV2,
               ops::QueueDequeue);
}

/// Gradients, updates, savers and summaries, by their usual scopes and their ops.
bool isForTraining(const Op &op) {
  llvm::StringRef name = op.name();
  return (op.hasEffect && !isSource(op)) || op.schema->name.contains("Summary") ||
         name.starts_with("save") || name.contains("gradients") || name.contains("AssignMovingAvg");
}

std::string describe(Output tensor) {
  return formatMessage("  {0}  {1} {2}", tensor.name(),
                       tf_type::userNameOfDataType(tensor.type().dtype),
                       toString(tensor.type().shape));
}

} // namespace

llvm::Expected<tensorflow::SignatureDef> makeSignature(Draft &draft,
                                                       llvm::ArrayRef<std::string> inputs,
                                                       llvm::ArrayRef<std::string> outputs) {
  tensorflow::SignatureDef signature;
  signature.set_method_name("tensorflow/serving/predict");
  if (llvm::Error error = addEntries(draft, *signature.mutable_inputs(), inputs))
    return error;
  if (llvm::Error error = addEntries(draft, *signature.mutable_outputs(), outputs))
    return error;
  if (!inputs.empty())
    return signature;
  auto roots = llvm::map_to_vector(
      signature.outputs(), [&](const auto &entry) { return draft.find(entry.value().name()).op; });
  for (Op *op : opsNeededBy(roots, [](Op &) { return true; }))
    if (op->role() == Role::Placeholder && op->outputs.size() == 1)
      if (llvm::Error error =
              addEntry(*signature.mutable_inputs(), keyFor(op->output()), op->output()))
        return error;
  return signature;
}

Signatures servingSignatures(const tensorflow::MetaGraphDef &source,
                             llvm::ArrayRef<const Op *> pinned) {
  auto isPinned = [&](const auto &input) {
    llvm::StringRef node = llvm::StringRef(input.value().name()).split(':').first;
    return llvm::any_of(pinned, [&](const Op *op) { return op->name() == node; });
  };
  Signatures signatures;
  for (const auto &entry : source.signature_def()) {
    if (llvm::StringRef(entry.key()).starts_with("__saved_model_") ||
        entry.value().outputs().empty())
      continue;
    llvm::erase_if(*(signatures[entry.key()] = entry.value()).mutable_inputs(), isPinned);
  }
  return signatures;
}

std::vector<std::string> describeLikelyEnds(Draft &draft) {
  constexpr std::size_t mostListed = 12;
  Users users(draft);
  std::vector<Output> inputs;
  llvm::SetVector<Op *> forward;
  for (Op *op : draft.ops())
    if (isSource(*op) && !isForTraining(*op) && forward.insert(op))
      for (unsigned port = 0; port < op->outputs.size(); ++port)
        inputs.push_back(op->output(port));
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (std::size_t next = 0; next < forward.size(); ++next)
    for (Op *user : users.of(*forward[next]))
      if (!isForTraining(*user))
        forward.insert(user);

  // What a loss is computed from comes first, and then what nothing more is.
  std::vector<Output> logits;
  std::vector<Output> ends;
  for (Op *op : forward) {
    bool isInCond = op->schema->semantics.isDataflowControl() ||
                    llvm::StringRef(op->name()).contains("/switch_");
    if (op->schema->name.contains("CrossEntropy") && !op->inputs.empty())
      logits.push_back(op->inputs.front());
    else if (!op->outputs.empty() && !isSource(*op) && !isInCond &&
             llvm::none_of(users.of(*op), [&](Op *user) { return forward.contains(user); }))
      ends.push_back(op->output());
  }
  llvm::erase_if(ends, [](Output end) { return end.op->role() == Role::ShapeOnly; });
  llvm::append_range(logits, ends);

  std::vector<std::string> lines;
  for (auto [title, tensors] : {std::pair("inputs", &inputs), std::pair("outputs", &logits)}) {
    lines.push_back(
        formatMessage("Likely {0}:{1}", llvm::StringRef(title), tensors->empty() ? " none" : ""));
    for (Output tensor : llvm::ArrayRef(*tensors).take_front(mostListed))
      lines.push_back(describe(tensor));
  }
  return lines;
}

} // namespace tftidy::upgrade
