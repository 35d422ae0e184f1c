#include "formats/proto/collections.pb.h"
#include "upgrade/Outline.h"
#include "upgrade/State.h"

namespace tftidy::upgrade {
namespace {

using tensorflow::DataType;
using tensorflow::DT_STRING;

DataType typeIn(const Op &op, llvm::StringRef key) {
  return op.find(key) ? op.find(key)->type() : tensorflow::DT_INVALID;
}

class SaverWriter {
public:
  SaverWriter(Draft &draft, const StatePlan &plan, tensorflow::MetaGraphDef &target)
      : draft(draft), plan(plan), target(target) {}

  std::vector<SavedTensor> run() {
    std::vector<Op *> state = draft.ops();
    llvm::erase_if(state, [&](Op *op) { return !isVariable(*op) && !storedOf(*op); });
    for (Op *op : state)
      addTensorsOf(*op);
    if (!tensors.empty())
      addOps();
    for (Op *op : state)
      if (isVariable(*op))
        describe(*op, storedOf(*op) ? restoreVariable(*op) : initializerOf(*op));
      else
        restoreTable(*op);
    for (const auto &[key, entries] : collections)
      *addCollection(target, key).mutable_bytes_list() = entries;
    return std::move(tensors);
  }

private:
  const std::vector<StatePlan::Stored> *storedOf(const Op &op) const {
    auto found = plan.stored.find(op.name());
    return found == plan.stored.end() ? nullptr : &found->second;
  }

  void addTensorsOf(Op &op) {
    const std::vector<StatePlan::Stored> *stored = storedOf(op);
    if (isVariable(op))
      reads[&op] = read(op);
    if (!stored)
      return;
    firstTensor[&op] = tensors.size();
    if (isVariable(op)) {
      tensors.push_back({op.name(), stored->front()});
      values.push_back(reads[&op]);
      return;
    }
    Op &contents =
        draft.add(op.name() + "/Export",
                  op.outputs[0].isRef ? ops::LookupTableExport : ops::LookupTableExportV2,
                  op.output(), {{typeIn(op, "key_dtype")}, {typeIn(op, "value_dtype")}});
    contents.set("Tkeys").set_type(contents.outputs[0].dtype);
    contents.set("Tvalues").set_type(contents.outputs[1].dtype);
    for (const StatePlan::Stored &part : *stored) {
      bool isKeys = llvm::StringRef(part.key).ends_with("keys");
      (isKeys ? keysOf : valuesOf)[&op] = tensors.size();
      tensors.push_back({op.name() + (isKeys ? "-keys" : "-values"), part});
      values.push_back(contents.output(isKeys ? 0 : 1));
    }
  }

  Output read(Op &variable) {
    bool isRef = variable.outputs[0].isRef;
    DataType dtype = typeIn(variable, "dtype");
    Op &op = draft.add(variable.name() + "/Read/ReadVariableOp",
                       isRef ? ops::Identity : ops::ReadVariableOp, variable.output(),
                       TensorType{dtype});
    op.set(isRef ? "T" : "dtype").set_type(dtype);
    return op.output();
  }

  Output strings(llvm::StringRef name, llvm::ArrayRef<std::string> texts, PartialShapeRef shape) {
    tensorflow::TensorProto tensor;
    tensor.set_dtype(DT_STRING);
    encodeShape(shape, *tensor.mutable_tensor_shape());
    for (const std::string &text : texts)
      tensor.add_string_val(text);
    Op &constant = draft.add(name, ops::Const, {}, {});
    draft.becomeConstant(constant, std::move(tensor));
    return constant.output();
  }

  void addOps() {
    Op &path =
        draft.add("save/Const", ops::PlaceholderWithDefault,
                  strings("save/filename", {"model"}, Dimensions()), TensorType::scalar(DT_STRING));
    path.set("dtype").set_type(DT_STRING);
    path.set("shape").mutable_shape();
    Dimensions count = {std::ssize(tensors)};
    std::vector<Output> inputs = {
        path.output(),
        strings("save/tensor_names", llvm::map_to_vector(tensors, std::mem_fn(&SavedTensor::key)),
                count),
        strings("save/shape_and_slices", std::vector<std::string>(tensors.size()), count)};
    auto types = llvm::map_to_vector(values, std::mem_fn(&Output::type));
    reader = &draft.add("save/RestoreV2", ops::RestoreV2, inputs, types);
    setTypes(*reader, "dtypes", types);
    llvm::append_range(inputs, values);
    Op &writer = draft.add("save/SaveV2", ops::SaveV2, inputs, {});
    setTypes(writer, "dtypes", types);
    Op &saved = draft.add("save/control_dependency", ops::Identity, {}, {});
    draft.becomeIdentity(saved, path.output());
    saved.controls = {&writer};
    restoreAll = &draft.add("save/restore_all", ops::NoOp, {}, {});

    tensorflow::SaverDef &saver = *target.mutable_saver_def();
    saver.set_filename_tensor_name(path.output().name());
    saver.set_save_tensor_name(saved.output().name());
    saver.set_restore_op_name(restoreAll->name());
    saver.set_version(tensorflow::SaverDef::V2);
  }

  Op *restoreVariable(Op &variable) {
    bool isRef = variable.outputs[0].isRef;
    Op &assign =
        draft.add(variable.name() + "/Restore", isRef ? ops::Assign : ops::AssignVariableOp,
                  {variable.output(), reader->output(firstTensor[&variable])}, {});
    assign.set(isRef ? "T" : "dtype").set_type(typeIn(variable, "dtype"));
    return restoreAll->controls.emplace_back(&assign);
  }

  void restoreTable(Op &table) {
    Op &import = draft.add(
        table.name() + "/Restore",
        table.outputs[0].isRef ? ops::LookupTableImport : ops::LookupTableImportV2,
        {table.output(), reader->output(keysOf[&table]), reader->output(valuesOf[&table])}, {});
    import.set("Tin").set_type(typeIn(table, "key_dtype"));
    import.set("Tout").set_type(typeIn(table, "value_dtype"));
    restoreAll->controls.push_back(&import);
  }

  Op *initializerOf(const Op &variable) const {
    for (const Initializer &initializer : plan.initializers)
      if (llvm::is_contained(initializer.declarations, variable.name()))
        return draft.find(initializer.node).op;
    return nullptr;
  }

  void describe(Op &variable, const Op *initializer) {
    if (!initializer)
      return;
    tensorflow::VariableDef entry;
    entry.set_variable_name(variable.output().name());
    entry.set_initializer_name(initializer->name());
    entry.set_snapshot_name(reads[&variable].name());
    entry.set_is_resource(!variable.outputs[0].isRef);
    entry.set_trainable(plan.trainable.contains(variable.name()));
    collections[storedOf(variable) ? "variables" : "local_variables"].add_value(
        entry.SerializeAsString());
    if (entry.trainable())
      collections["trainable_variables"].add_value(entry.SerializeAsString());
  }

  Draft &draft;
  const StatePlan &plan;
  tensorflow::MetaGraphDef &target;

  std::vector<SavedTensor> tensors;
  std::vector<Output> values; ///< What is saved for each of those.
  llvm::DenseMap<const Op *, Output> reads;
  // Indices of `tensors`.
  llvm::DenseMap<const Op *, unsigned> firstTensor;
  llvm::DenseMap<const Op *, unsigned> keysOf;
  llvm::DenseMap<const Op *, unsigned> valuesOf;
  Op *reader = nullptr;
  Op *restoreAll = nullptr;
  std::map<std::string, tensorflow::CollectionDef::BytesList> collections;
};

} // namespace

tensorflow::CollectionDef &addCollection(tensorflow::MetaGraphDef &target, llvm::StringRef key) {
  auto &entry = *target.add_collection_def();
  entry.set_key(key.str());
  return *entry.mutable_value();
}

std::vector<SavedTensor> addSaver(Draft &draft, const StatePlan &plan,
                                  tensorflow::MetaGraphDef &target) {
  return SaverWriter(draft, plan, target).run();
}

} // namespace tftidy::upgrade
