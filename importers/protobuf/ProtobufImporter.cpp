#include "importers/protobuf/ProtobufImporter.h"

#include "dialects/Locations.h"
#include "formats/ReadError.h"
#include "formats/proto/graph.pb.h"
#include "formats/proto/saved_model.pb.h"
#include "formats/protobuf/Wire.h"
#include "importers/protobuf/BodyImporter.h"
#include "importers/protobuf/References.h"
#include "importers/protobuf/SignatureDecoder.h"
#include "support/Prefetch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace tftidy {
namespace {

using tensorflow::FunctionDef;
using tensorflow::GraphDef;
using tensorflow::MetaGraphDef;

/// Outputs that a file may declare, on top of one for each of its bytes.
constexpr std::uint64_t spareOutputs = 1 << 20;

/// A message in the file, with its place if the file is text.
struct Part {
  llvm::StringRef bytes;
  const TextField *text = nullptr;
};

/// A field to look for, and its occurrences.
struct Search {
  int number;
  llvm::StringRef name;
  std::vector<Part> found = {};
};

struct Function {
  Part part;
  OpDef signature;
};

class Importer {
public:
  Importer(const ModelFile &file, mlir::MLIRContext &context, const tensorflow::OpList *customOps)
      : file(file), customOps(customOps), builder(&context),
        fileName(builder.getStringAttr(file.path())),
        state{AttributeDecoder(&context), spareOutputs + file.wire().size()} {}

  llvm::Expected<std::vector<ImportedModule>> run() {
    Part whole{file.wire(), file.isText() ? &file.outline() : nullptr};
    std::vector<ImportedModule> programs;
    if (file.kind() == ModelKind::GraphDef)
      programs.push_back(importProgram({}, whole));
    else if (file.kind() == ModelKind::MetaGraph)
      programs.push_back(importMetaGraph(whole));
    else
      for (Part part : fields(whole, tensorflow::SavedModel::kMetaGraphsFieldNumber, "meta_graphs"))
        programs.push_back(importMetaGraph(part));
    if (fault)
      return readError(fault->cause, fault->line, fault->column);
    return programs;
  }

private:
  /// Keeps the first fault. Importing goes on, with nothing more to read in the faulty message.
  void fail(Part part, const llvm::Twine &cause) {
    if (fault)
      return;
    if (part.text)
      fault.emplace(cause.str(), part.text->label.line, part.text->label.column);
    else
      fault.emplace(
          (cause + ", at byte " + llvm::Twine(part.bytes.data() - file.wire().data())).str());
  }

  /// Finds each occurrence of some fields in `messages`, which protobuf would merge into one.
  void find(llvm::ArrayRef<Part> messages, llvm::ArrayRef<Search *> searches) {
    for (Part message : messages) {
      auto starts = llvm::map_to_vector(searches, [](Search *s) { return s->found.size(); });
      WireReader reader(message.bytes);
      while (std::optional<WireField> field = reader.next())
        for (Search *search : searches)
          if (field->isBytes(search->number))
            search->found.push_back({field->payload});
      if (reader.failed())
        fail({reader.rest()}, "the file is damaged: a message is malformed or cut short");
      if (!message.text)
        continue;
      for (auto [search, start] : llvm::zip_equal(searches, starts))
        for (auto [part, place] :
             llvm::zip(llvm::drop_begin(search->found, start), message.text->select(search->name)))
          part.text = place;
    }
  }

  std::vector<Part> fields(llvm::ArrayRef<Part> messages, int number, llvm::StringRef name) {
    Search search{number, name};
    find(messages, &search);
    return std::move(search.found);
  }

  template <typename Message>
  Message parse(llvm::ArrayRef<Part> parts) {
    Message message;
    for (Part part : parts)
      if (!message.MergeFromString(part.bytes.str()))
        fail(part, "the file is damaged: a message is malformed, or nested too deeply");
    return message;
  }

  mlir::Location locationOf(Part part) {
    if (!part.text)
      return builder.getUnknownLoc();
    TextPosition label = part.text->label;
    return withSourcePoint(builder.getUnknownLoc(),
                           mlir::FileLineColLoc::get(fileName, label.line, label.column));
  }

  llvm::StringRef keep(llvm::StringRef text) { return builder.getStringAttr(text); }

  ImportedModule importMetaGraph(Part metaGraph) {
    return importProgram(metaGraph,
                         fields(metaGraph, MetaGraphDef::kGraphDefFieldNumber, "graph_def"));
  }

  /// `metaGraph` is empty for a bare GraphDef.
  ImportedModule importProgram(Part metaGraph, llvm::ArrayRef<Part> graph) {
    ImportedModule program{mlir::ModuleOp::create(builder.getUnknownLoc()),
                           std::make_unique<OpTable>(builder.getContext())};
    builder.setInsertionPointToEnd(program.module->getBody());
    readMetaInfo(metaGraph, program);
    declareOps(customOps, *program.ops, builder.getContext());

    Search nodes{GraphDef::kNodeFieldNumber, "node"};
    Search library{GraphDef::kLibraryFieldNumber, "library"};
    Search versions{GraphDef::kVersionsFieldNumber, "versions"};
    find(graph, {&nodes, &library, &versions});

    std::vector<Function> functions;
    for (Part part :
         fields(library.found, tensorflow::FunctionDefLibrary::kFunctionFieldNumber, "function")) {
      functions.push_back(
          {part, decodeSignature(parse<tensorflow::OpDef>(
                                     fields(part, FunctionDef::kSignatureFieldNumber, "signature")),
                                 OpDef::Origin::Function, state.attributes, builder.getContext())});
      program.ops->declare(functions.back().signature);
    }

    importGraph(metaGraph, nodes.found, versions.found, *program.ops);
    for (const Function &function : functions)
      importFunction(function, *program.ops);
    return program;
  }

  void readMetaInfo(Part metaGraph, ImportedModule &program) {
    using MetaInfoDef = MetaGraphDef::MetaInfoDef;
    std::vector<Part> info =
        fields(metaGraph, MetaGraphDef::kMetaInfoDefFieldNumber, "meta_info_def");
    program.tags = llvm::join(llvm::map_range(fields(info, MetaInfoDef::kTagsFieldNumber, "tags"),
                                              [](Part tag) { return tag.bytes; }),
                              ",");
    auto list = parse<tensorflow::OpList>(
        fields(info, MetaInfoDef::kStrippedOpListFieldNumber, "stripped_op_list"));
    declareOps(&list, *program.ops, builder.getContext());
  }

  void addNodes(llvm::ArrayRef<Part> nodes, BodyImporter &body) {
    for (Part node : withStages(nodes, [](Part next) { prefetch(next.bytes.data(), usualOpSize); }))
      if (llvm::Error error = body.addNode(node.bytes, locationOf(node)))
        fail(node, llvm::toString(std::move(error)));
    body.connectNodes();
  }

  void importGraph(Part metaGraph, llvm::ArrayRef<Part> nodes, llvm::ArrayRef<Part> versionParts,
                   OpTable &ops) {
    auto versions = parse<tensorflow::VersionDef>(versionParts);
    auto op = tfpb::GraphOp::create(
        builder, locationOf(versionParts.empty() ? Part() : versionParts.front()),
        file.kind() == ModelKind::SavedModel,
        !fields(metaGraph, MetaGraphDef::kObjectGraphDefFieldNumber, "object_graph_def").empty(),
        builder.getAttr<tf_type::VersionAttr>(
            versions.producer(), versions.min_consumer(),
            llvm::ArrayRef(versions.bad_consumers().data(), versions.bad_consumers_size())));

    BodyImporter body(op, nodes.size(), ops, state);
    addNodes(nodes, body);
    addReferences(metaGraph, MetaGraphDef::kSaverDefFieldNumber, "saver_def", body);
    addReferences(metaGraph, MetaGraphDef::kCollectionDefFieldNumber, "collection_def", body);
    addReferences(metaGraph, MetaGraphDef::kSignatureDefFieldNumber, "signature_def", body);
    addReferences(metaGraph, MetaGraphDef::kAssetFileDefFieldNumber, "asset_file_def", body);
  }

  void addReferences(Part metaGraph, int number, llvm::StringRef name, BodyImporter &body) {
    for (Part part : fields(metaGraph, number, name)) {
      std::optional<std::vector<NamedTarget>> targets = targetsNamedBy(number, part.bytes);
      if (!targets)
        return fail(part, "the file is damaged: a `" + name + "` is malformed");
      for (const NamedTarget &target : *targets) {
        llvm::StringRef text = keep(target.text);
        llvm::SmallVector<mlir::Value, 1> value;
        if (text.contains(':'))
          body.resolve(text, value);
        else
          value.push_back(body.resolveNode(text));
        tfpb::ReferenceOp::create(body.atEnd(), locationOf(part), value.front(), target.kind,
                                  keep(target.owner), text, /*isRemoved=*/false);
      }
    }
  }

  mlir::DictionaryAttr decodeAttributes(llvm::ArrayRef<Part> messages, int number) {
    std::vector<Part> entries = fields(messages, number, "attr");
    mlir::DictionaryAttr decoded = state.attributes.decodeMap(
        llvm::map_to_vector(entries, [](Part entry) { return entry.bytes; }));
    if (decoded)
      return decoded;
    fail(entries.front(), "an attribute of a function is malformed, or nested too deeply");
    return builder.getDictionaryAttr({});
  }

  void addArguments(const Function &function, BodyImporter &body) {
    std::vector<mlir::NamedAttrList> attributes(function.signature.inputs.size());
    using ArgAttrEntry = FunctionDef::ArgAttrEntry;
    for (Part part : fields(function.part, FunctionDef::kArgAttrFieldNumber, "arg_attr"))
      if (std::uint32_t index = parse<ArgAttrEntry>(part).key(); index < attributes.size())
        attributes[index] = decodeAttributes(fields(part, ArgAttrEntry::kValueFieldNumber, "value"),
                                             FunctionDef::ArgAttrs::kAttrFieldNumber);
    for (Part part : fields(function.part, FunctionDef::kResourceArgUniqueIdFieldNumber,
                            "resource_arg_unique_id"))
      if (auto entry = parse<FunctionDef::ResourceArgUniqueIdEntry>(part);
          entry.key() < attributes.size())
        attributes[entry.key()].set("_resource_arg_unique_id",
                                    builder.getI64IntegerAttr(entry.value()));

    for (auto [argument, list] : llvm::zip_equal(function.signature.inputs, attributes))
      body.addArgument(argument, list.getDictionary(builder.getContext()),
                       locationOf(function.part));
  }

  void addReturn(const Function &function, BodyImporter &body) {
    llvm::StringMap<llvm::StringRef> returned;
    for (Part part : fields(function.part, FunctionDef::kRetFieldNumber, "ret")) {
      auto entry = parse<FunctionDef::RetEntry>(part);
      returned[entry.key()] = keep(entry.value());
    }
    llvm::SmallVector<mlir::Value> inputs;
    for (const ArgDef &output : function.signature.outputs) {
      // A result that the function does not give is a missing value with no name.
      llvm::StringRef text = returned.lookup(output.name);
      if (text.empty())
        inputs.push_back(body.missingValue(""));
      else
        body.resolve(text, inputs);
    }
    for (Part part : fields(function.part, FunctionDef::kControlRetFieldNumber, "control_ret"))
      inputs.push_back(body.resolveNode(keep(parse<FunctionDef::ControlRetEntry>(part).value())));
    tfpb::ReturnOp::create(body.atEnd(), locationOf(function.part), inputs);
  }

  void importFunction(const Function &function, OpTable &ops) {
    auto op = tfpb::FunctionOp::create(builder, locationOf(function.part), function.signature.name,
                                       !function.signature.attributes.empty(), function.part.bytes);
    op->setDiscardableAttrs(decodeAttributes(function.part, FunctionDef::kAttrFieldNumber));
    std::vector<Part> nodes = fields(function.part, FunctionDef::kNodeDefFieldNumber, "node_def");
    BodyImporter body(op, nodes.size(), ops, state);
    addArguments(function, body);
    addNodes(nodes, body);
    addReturn(function, body);
  }

  const ModelFile &file;
  const tensorflow::OpList *customOps;
  mlir::OpBuilder builder;
  mlir::StringAttr fileName;
  ImportState state;
  std::optional<ReadError> fault;
};

} // namespace

llvm::Expected<std::vector<ImportedModule>> importProtobuf(const ModelFile &file,
                                                           mlir::MLIRContext &context,
                                                           const tensorflow::OpList *customOps) {
  context.loadDialect<tfpb::TfpbDialect>();
  return Importer(file, context, customOps).run();
}

} // namespace tftidy
