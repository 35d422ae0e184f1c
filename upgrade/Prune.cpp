#include "upgrade/Prune.h"

#include "analyzer/DisplayNames.h"
#include "model/TensorInfo.h"
#include "upgrade/Outline.h"

#include "llvm/ADT/StringSet.h"

#include <set>

namespace tftidy::upgrade {
namespace {

template <typename Entries>
std::vector<std::string> namesIn(const Entries &entries) {
  std::vector<std::string> names;
  for (const auto &entry : entries)
    model::forEachComponent(entry.key(), entry.value(), [&](const auto &, const auto &info) {
      model::forEachTensorName(info, [&](auto, const std::string &name) { names.push_back(name); });
    });
  return names;
}

/// The tensors that some signature takes from the graph, and is not given.
std::set<Output> computedTensors(Draft &draft, const Signatures &signatures) {
  std::set<Output> computed;
  for (const tensorflow::SignatureDef &signature : llvm::make_second_range(signatures)) {
    std::set<Output> fed;
    for (const std::string &name : namesIn(signature.inputs()))
      fed.insert(draft.find(name));
    llvm::DenseSet<const Op *> seen;
    llvm::SmallVector<const Op *> pending;
    auto reach = [&](const Op *op) {
      if (seen.insert(op).second)
        pending.push_back(op);
    };
    auto take = [&](Output tensor) {
      if (fed.contains(tensor))
        return;
      computed.insert(tensor);
      reach(tensor.op);
    };
    for (const std::string &name : namesIn(signature.outputs()))
      take(draft.find(name));
    while (!pending.empty()) {
      const Op &op = *pending.pop_back_val();
      llvm::for_each(op.inputs, take);
      for (Op *control : op.controls)
        if (control->outputs.size() != 1 || !fed.contains(control->output()))
          reach(control);
    }
  }
  return computed;
}

Output placeholderFor(Draft &draft, Output tensor) {
  TensorType type = tensor.type();
  type.isRef = false;
  Op &op = tensor.op->outputs.size() == 1
               ? *tensor.op
               : draft.add(tensor.op->name() + "/input", ops::Placeholder, {}, type);
  draft.become(op, ops::Placeholder, {});
  op.controls.clear();
  op.outputs = {type};
  op.isNamed = true;
  op.set("dtype").set_type(type.dtype);
  encodeShape(type.shape, *op.set("shape").mutable_shape());
  return op.output();
}

void addCallees(const tensorflow::AttrValue &value, llvm::function_ref<void(llvm::StringRef)> add) {
  auto addFunction = [&](const tensorflow::NameAttrList &function) {
    add(function.name());
    for (const auto &entry : function.attr())
      addCallees(entry.value(), add);
  };
  if (value.has_func())
    addFunction(value.func());
  llvm::for_each(value.list().func(), addFunction);
}

void clearPlacement(tensorflow::NodeDef &node) {
  node.clear_device();
  for (int index = node.attr_size(); index-- > 0;)
    if (node.attr(index).key() == "_class")
      node.mutable_attr()->DeleteSubrange(index, 1);
}

template <typename Message>
void eraseIf(google::protobuf::RepeatedPtrField<Message> &messages,
             llvm::function_ref<bool(const Message &)> goes) {
  messages.erase(std::remove_if(messages.begin(), messages.end(), goes), messages.end());
}

} // namespace

llvm::Error markNamed(Draft &draft, const Signatures &signatures) {
  for (const auto &[key, signature] : signatures) {
    for (const auto &names : {namesIn(signature.inputs()), namesIn(signature.outputs())}) {
      for (const std::string &name : names) {
        Output tensor = draft.find(name);
        if (!tensor.op || tensor.port >= tensor.op->outputs.size())
          return llvm::createStringError(
              formatMessage("signature {0} names {1}, which the graph does not compute", quote(key),
                            quote(name)));
        tensor.op->isNamed = true;
      }
    }
  }
  return llvm::Error::success();
}

std::vector<Op *> fetchesOf(const Draft &draft, const tensorflow::SignatureDef &signature) {
  std::vector<Op *> fetches;
  for (const std::string &name : namesIn(signature.outputs()))
    fetches.push_back(draft.find(name).op);
  return fetches;
}

void cutAtInputs(Draft &draft, Signatures &signatures) {
  std::set<Output> computed = computedTensors(draft, signatures);
  std::map<Output, Output> placeholders;
  for (const tensorflow::SignatureDef &signature : llvm::make_second_range(signatures))
    for (const std::string &name : namesIn(signature.inputs()))
      if (Output fed = draft.find(name);
          !computed.contains(fed) && !fed.op->is(ops::Placeholder) && !placeholders.contains(fed))
        placeholders[fed] = placeholderFor(draft, fed);

  auto redirect = [&](Output tensor) {
    auto found = placeholders.find(tensor);
    return found == placeholders.end() ? tensor : found->second;
  };
  for (Op *op : draft.ops())
    llvm::transform(op->inputs, op->inputs.begin(), redirect);
  auto rename = [&](auto &entries) {
    for (auto &entry : entries)
      model::forEachComponent(entry.key(), *entry.mutable_value(), [&](const auto &, auto &info) {
        model::forEachTensorName(
            info, [&](auto, std::string &name) { name = redirect(draft.find(name)).name(); });
      });
  };
  for (tensorflow::SignatureDef &signature : llvm::make_second_range(signatures)) {
    rename(*signature.mutable_inputs());
    rename(*signature.mutable_outputs());
  }
}

std::vector<Op *> prune(Draft &draft, const Signatures &signatures,
                        llvm::ArrayRef<Initializer> initializers) {
  llvm::DenseMap<const Op *, llvm::SmallVector<Op *, 1>> initializersOf;
  std::vector<Op *> roots;
  for (const Initializer &initializer : initializers) {
    Op *op = draft.find(initializer.node).op;
    if (op && initializer.declarations.empty())
      roots.push_back(op);
    for (const std::string &declaration : initializer.declarations)
      if (const Op *state = draft.find(declaration).op; op && state)
        initializersOf[state].push_back(op);
  }
  for (const tensorflow::SignatureDef &signature : llvm::make_second_range(signatures))
    for (const auto &names : {namesIn(signature.inputs()), namesIn(signature.outputs())})
      for (const std::string &name : names)
        roots.push_back(draft.find(name).op);

  // An initialiser may need more state, as a table does the variable that has its file's name.
  llvm::DenseSet<const Op *> isKept;
  while (!roots.empty())
    for (const Op *op :
         opsNeededBy(std::exchange(roots, {}), [&](Op &op) { return !isKept.contains(&op); })) {
      isKept.insert(op);
      llvm::append_range(roots, initializersOf.lookup(op));
    }
  for (Op *op : draft.ops())
    op->isRemoved = !isKept.contains(op);

  std::vector<Op *> kept;
  for (const Initializer &initializer : initializers)
    if (Op *op = draft.find(initializer.node).op)
      kept.push_back(op);
  return kept;
}

void pruneLibrary(Draft &draft) {
  tensorflow::FunctionDefLibrary &library = *draft.rest.mutable_library();
  llvm::StringMap<const tensorflow::FunctionDef *> functions;
  for (const tensorflow::FunctionDef &function : library.function())
    functions[function.signature().name()] = &function;
  llvm::StringMap<llvm::StringRef> gradients;
  for (const tensorflow::GradientDef &gradient : library.gradient())
    gradients[gradient.function_name()] = gradient.gradient_func();
  for (const tensorflow::RegisteredGradient &gradient : library.registered_gradients())
    gradients[gradient.registered_op_type()] = gradient.gradient_func();

  llvm::StringSet<> needed;
  llvm::SmallVector<llvm::StringRef> pending;
  auto add = [&](llvm::StringRef name) {
    if (needed.insert(name).second)
      pending.push_back(name);
  };
  auto addCalleesOf = [&](const tensorflow::NodeDef &node) {
    add(node.op());
    for (const auto &entry : node.attr()) {
      addCallees(entry.value(), add);
      if (entry.key() == "_gradient_op_type")
        add(entry.value().s());
    }
  };
  for (const Op *op : draft.ops())
    addCalleesOf(op->def);
  while (!pending.empty()) {
    llvm::StringRef name = pending.pop_back_val();
    add(gradients.lookup(name));
    if (const tensorflow::FunctionDef *function = functions.lookup(name))
      llvm::for_each(function->node_def(), addCalleesOf);
  }

  eraseIf<tensorflow::GradientDef>(*library.mutable_gradient(), [&](const auto &gradient) {
    return !needed.contains(gradient.function_name());
  });
  eraseIf<tensorflow::RegisteredGradient>(
      *library.mutable_registered_gradients(),
      [&](const auto &gradient) { return !needed.contains(gradient.gradient_func()); });
  eraseIf<tensorflow::FunctionDef>(*library.mutable_function(), [&](const auto &function) {
    return !needed.contains(function.signature().name());
  });
}

void clearPlacement(Draft &draft) {
  for (Op *op : draft.ops())
    clearPlacement(op->def);
  for (tensorflow::FunctionDef &function : *draft.rest.mutable_library()->mutable_function())
    for (tensorflow::NodeDef &node : *function.mutable_node_def())
      clearPlacement(node);
}

} // namespace tftidy::upgrade
