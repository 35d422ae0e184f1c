#include "exporters/rewrite/ProtobufRewriter.h"

#include "exporters/rewrite/MetaGraphEditor.h"
#include "exporters/rewrite/NodeEncoder.h"
#include "formats/Limits.h"
#include "formats/proto/saved_model.pb.h"

#include "llvm/ADT/StringMap.h"

namespace tftidy {
namespace {

using tensorflow::FunctionDef;
using tensorflow::GraphDef;

class Rewriter {
public:
  llvm::Expected<Rope> run(llvm::StringRef wire, ModelKind kind,
                           llvm::ArrayRef<EditedModule> modules) {
    if (kind == ModelKind::SavedModel) {
      forEachField(wire, [&](const WireField &field) {
        return field.isBytes(tensorflow::SavedModel::kMetaGraphsFieldNumber) &&
               nest(field.number, [&] {
                 start(modules.consume_front());
                 addMetaGraph(field.payload);
               });
      });
    } else {
      start(modules.front());
      kind == ModelKind::MetaGraph ? addMetaGraph(wire) : addGraph(wire);
    }
    if (!failure.empty())
      return llvm::createStringError(failure);
    if (output.size() > limits::fileBytes)
      return llvm::createStringError(
          "the result would be larger than the 2 GB that a protobuf can be");
    return std::move(output);
  }

private:
  void start(EditedModule edited) {
    current = edited;
    hasWrittenNodes = false;
    nextFunction = edited.module.getBody()->front().getNextNode();
  }

  // These two are always true, for use in `forEachField`.
  bool nest(std::uint32_t number, llvm::function_ref<void()> addContent) {
    output.nestField(number, addContent);
    return true;
  }

  bool addField(std::uint32_t number, llvm::StringRef content) {
    output.copyField(number, content);
    return true;
  }

  /// Copies each field for which `replace` returns false.
  void forEachField(llvm::StringRef message, llvm::function_ref<bool(const WireField &)> replace) {
    WireReader reader(message);
    while (std::optional<WireField> field = reader.next())
      if (!replace(*field))
        output.refer(field->encoded);
  }

  void addNodes(std::uint32_t number, mlir::Operation *owner) {
    for (tfpb::NodeOp node : owner->getRegion(0).getOps<tfpb::NodeOp>()) {
      if (!isEdited(node))
        output.referField(number, node.getEncoded());
      else
        nest(number, [&] {
          if (llvm::Error error = encoder.add(node, *current.ops))
            failure = llvm::toString(std::move(error));
        });
    }
  }

  void addMetaGraph(llvm::StringRef encoded) {
    MetaGraphEditor editor(current.module, *current.ops, encoded);
    forEachField(encoded, [&](const WireField &field) {
      if (field.isBytes(tensorflow::MetaGraphDef::kGraphDefFieldNumber))
        return nest(field.number, [&] { addGraph(field.payload); });
      std::optional<std::string> content = editor.rewrite(field);
      return content && addField(field.number, *content);
    });
  }

  void addGraph(llvm::StringRef encoded) {
    forEachField(encoded, [&](const WireField &field) {
      if (field.isBytes(GraphDef::kLibraryFieldNumber))
        return nest(field.number, [&] { addLibrary(field.payload); });
      if (field.isBytes(GraphDef::kNodeFieldNumber) && !std::exchange(hasWrittenNodes, true))
        addNodes(field.number, &current.module.getBody()->front());
      return field.isBytes(GraphDef::kNodeFieldNumber);
    });
  }

  void addLibrary(llvm::StringRef encoded) {
    forEachField(encoded, [&](const WireField &field) {
      if (!field.isBytes(tensorflow::FunctionDefLibrary::kFunctionFieldNumber))
        return false;
      auto function =
          mlir::cast<tfpb::FunctionOp>(std::exchange(nextFunction, nextFunction->getNextNode()));
      return llvm::any_of(function.getNodes().getOps<tfpb::NodeOp>(), isEdited) &&
             nest(field.number, [&] { addFunction(function); });
    });
  }

  void addFunction(tfpb::FunctionOp function) {
    mlir::OperandRange returned =
        (*function.getNodes().getOps<tfpb::ReturnOp>().begin()).getInputs();
    llvm::StringMap<mlir::Value> results;
    for (const ArgDef &output : current.ops->lookUp(function.getFunctionName()).outputs)
      if (!function.getIsGeneric() && results.size() < returned.size())
        results.try_emplace(output.name, returned[results.size()]);
    auto controls = llvm::filter_to_vector(returned, [](mlir::Value value) {
      return mlir::isa<tf_type::ControlType>(value.getType());
    });
    llvm::ArrayRef<mlir::Value> controlsLeft = controls;

    bool hasWrittenBody = false;
    forEachField(function.getEncoded(), [&](const WireField &field) {
      if (field.isBytes(FunctionDef::kNodeDefFieldNumber)) {
        if (!std::exchange(hasWrittenBody, true))
          addNodes(field.number, function);
        return true;
      }
      bool isControl = field.isBytes(FunctionDef::kControlRetFieldNumber) && !controlsLeft.empty();
      FunctionDef::RetEntry entry; // A control output has the same two fields.
      if ((!isControl && !field.isBytes(FunctionDef::kRetFieldNumber)) ||
          !entry.ParseFromString(field.payload.str()))
        return false;
      mlir::Value value = isControl ? controlsLeft.consume_front() : results.lookup(entry.key());
      if (!value)
        return false;
      entry.set_value(spellInput(value, *current.ops).substr(isControl ? 1 : 0).str());
      return addField(field.number, entry.SerializeAsString());
    });
  }

  Rope output;
  NodeEncoder encoder{output};
  std::string failure;

  EditedModule current = {};
  bool hasWrittenNodes = false;
  mlir::Operation *nextFunction = nullptr;
};

} // namespace

llvm::Expected<Rope> rewriteProtobuf(llvm::StringRef wire, ModelKind kind,
                                     llvm::ArrayRef<EditedModule> modules) {
  return Rewriter().run(wire, kind, modules);
}

} // namespace tftidy
