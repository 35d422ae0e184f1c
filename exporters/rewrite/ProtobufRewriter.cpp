#include "exporters/rewrite/ProtobufRewriter.h"

#include "exporters/rewrite/MetaGraphEditor.h"
#include "exporters/rewrite/NodeEncoder.h"
#include "formats/Limits.h"
#include "formats/proto/saved_model.pb.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/StringSaver.h"

namespace tftidy {
namespace {

using tensorflow::FunctionDef;
using tensorflow::GraphDef;

/// Gathers the output as pieces, most of which stay in the input until they are joined.
class Rewriter {
public:
  llvm::Expected<std::string> run(llvm::StringRef wire, ModelKind kind,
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
    if (size > limits::fileBytes)
      return llvm::createStringError(
          "the result would be larger than the 2 GB that a protobuf can be");
    return llvm::join(pieces, "");
  }

private:
  void start(EditedModule edited) {
    current = edited;
    hasWrittenNodes = false;
    nextFunction = edited.module.getBody()->front().getNextNode();
  }

  void add(llvm::StringRef piece) {
    pieces.push_back(piece);
    size += piece.size();
  }

  /// Adds a field whose content `addContent` adds. Always true, for use in `forEachField`.
  bool nest(std::uint32_t number, llvm::function_ref<void()> addContent) {
    std::size_t header = pieces.size();
    std::uint64_t sizeBefore = size;
    pieces.emplace_back();
    addContent();
    llvm::SmallString<16> bytes;
    llvm::raw_svector_ostream os(bytes);
    llvm::encodeULEB128((number << 3) | static_cast<unsigned>(WireType::Bytes), os);
    llvm::encodeULEB128(size - sizeBefore, os);
    pieces[header] = bytes.str().copy(storage);
    size += bytes.size();
    return true;
  }

  bool addField(std::uint32_t number, const std::string &content) {
    return nest(number, [&] { add(llvm::StringRef(content).copy(storage)); });
  }

  /// Copies each field for which `replace` returns false.
  void forEachField(llvm::StringRef message, llvm::function_ref<bool(const WireField &)> replace) {
    WireReader reader(message);
    while (std::optional<WireField> field = reader.next())
      if (!replace(*field))
        add(field->encoded);
  }

  void addNodes(std::uint32_t number, mlir::Operation *owner) {
    for (tfpb::NodeOp node : owner->getRegion(0).getOps<tfpb::NodeOp>()) {
      if (!isEdited(node))
        nest(number, [&] { add(node.getEncoded()); });
      else if (llvm::Expected<std::string> encoded = encodeNode(node, *current.ops))
        addField(number, *encoded);
      else
        failure = llvm::toString(encoded.takeError());
    }
  }

  void addMetaGraph(llvm::StringRef encoded) {
    MetaGraphEditor editor(current.module, *current.ops);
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
      entry.set_value(spellInput(value, *current.ops).substr(isControl ? 1 : 0));
      return addField(field.number, entry.SerializeAsString());
    });
  }

  llvm::BumpPtrAllocator storage;
  std::vector<llvm::StringRef> pieces;
  std::uint64_t size = 0;
  std::string failure;

  EditedModule current = {};
  bool hasWrittenNodes = false;
  mlir::Operation *nextFunction = nullptr;
};

} // namespace

llvm::Expected<std::string> rewriteProtobuf(llvm::StringRef wire, ModelKind kind,
                                            llvm::ArrayRef<EditedModule> modules) {
  return Rewriter().run(wire, kind, modules);
}

} // namespace tftidy
