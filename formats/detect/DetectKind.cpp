#include "formats/detect/DetectKind.h"

#include "formats/ReadError.h"
#include "formats/proto/saved_model.pb.h"
#include "formats/protobuf/Wire.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace tftidy {
namespace {

using tensorflow::FunctionDef;
using tensorflow::FunctionDefLibrary;
using tensorflow::GraphDef;
using tensorflow::MetaGraphDef;
using tensorflow::NodeDef;
using tensorflow::OpDef;
using tensorflow::SavedModel;
using tensorflow::VersionDef;

constexpr llvm::StringLiteral noKnownKind =
    "this is not a GraphDef, a MetaGraphDef, a SavedModel or MLIR";

bool isControl(char byte) { return static_cast<unsigned char>(byte) < ' '; }

//===--- Text ---------------------------------------------------------------------------------===//

std::optional<ModelKind> kindWithField(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<ModelKind>>(name)
      .Cases({"node", "library", "versions"}, ModelKind::GraphDef)
      .Cases({"meta_info_def", "graph_def"}, ModelKind::MetaGraph)
      .Cases({"saved_model_schema_version", "meta_graphs"}, ModelKind::SavedModel)
      .Default(std::nullopt);
}

/// The tags and lengths of a binary model put a control character among its first bytes. Text may
/// have one in a string, but then it starts in a way that no binary model does.
bool isText(llvm::StringRef content) {
  constexpr std::size_t sampleBytes = 256;
  return llvm::isAlpha(content.front()) || content.starts_with("#") || content.starts_with("/") ||
         llvm::none_of(content.take_front(sampleBytes), [](char byte) {
           return isControl(byte) && !llvm::isSpace(byte) && byte != '\x1B';
         });
}

llvm::StringRef leadingWord(llvm::StringRef text) {
  return text.take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
}

/// Whether a line that protobuf takes for a comment is MLIR's `#name = value`.
bool isAttributeAlias(llvm::StringRef line) {
  llvm::StringRef name = leadingWord(line.drop_front());
  return !name.empty() && line.drop_front(1 + name.size()).ltrim(" \t").starts_with("=");
}

llvm::Expected<Syntax> detectTextSyntax(llvm::StringRef text) {
  bool hasMlirLine = false;
  for (text = text.ltrim(); text.starts_with("#") || text.starts_with("//");
       text = text.split('\n').second.ltrim())
    hasMlirLine |= text.starts_with("//") || isAttributeAlias(text);

  llvm::StringRef word = leadingWord(text);
  if (kindWithField(word) || word == "version")
    return Syntax::TextProto;
  if (hasMlirLine || word == "module" || word == "func" ||
      (word.contains('.') && llvm::isAlpha(word.front())) || text.starts_with("{-#") ||
      text.find_first_of("\"%!") == 0)
    return Syntax::MlirText;
  if (text.empty())
    return readError("the file is empty but for comments and white space");
  if (text.starts_with("{"))
    return unknownContent("this looks like JSON, and not like a GraphDef or a SavedModel");
  if (word.empty() && !text.starts_with("["))
    return unknownContent(noKnownKind);
  return Syntax::TextProto;
}

//===--- Binary -------------------------------------------------------------------------------===//
// The binary form does not say which message it is, and the three share their field numbers. They
// are told apart by how deep the nodes lie.

using Test = bool (*)(llvm::StringRef);

llvm::StringRef skipVarint(llvm::StringRef bytes) {
  return bytes.drop_while([](char byte) { return (byte & 0x80) != 0; }).substr(1);
}

/// Whether some field `number` passes `test`. What is left of a truncated field counts, so that a
/// partial download is still known as a model.
bool anyField(llvm::StringRef message, std::uint32_t number, Test test) {
  WireReader reader(message);
  while (std::optional<WireField> field = reader.next())
    if (field->isBytes(number) && test(field->payload))
      return true;
  auto tag = static_cast<char>(number << 3 | static_cast<std::uint32_t>(WireType::Bytes));
  return reader.fault() == WireFault::Truncated && reader.rest().starts_with(tag) &&
         test(skipVarint(reader.rest().drop_front()));
}

/// A message in place of a name would start with a tag, which is a control character.
bool isName(llvm::StringRef bytes) { return !bytes.empty() && !isControl(bytes.front()); }

bool hasOp(llvm::StringRef node) { return anyField(node, NodeDef::kOpFieldNumber, isName); }

bool hasNodes(llvm::StringRef graph) { return anyField(graph, GraphDef::kNodeFieldNumber, hasOp); }

bool hasSignature(llvm::StringRef function) {
  return anyField(function, FunctionDef::kSignatureFieldNumber, [](llvm::StringRef signature) {
    return anyField(signature, OpDef::kNameFieldNumber, isName);
  });
}

bool hasFunctions(llvm::StringRef library) {
  return anyField(library, FunctionDefLibrary::kFunctionFieldNumber, hasSignature);
}

bool isVersions(llvm::StringRef versions) {
  std::optional<WireField> first = WireReader(versions).next();
  return !first ? versions.empty()
                : first->isVarint(VersionDef::kProducerFieldNumber) ||
                      first->isVarint(VersionDef::kMinConsumerFieldNumber);
}

bool hasValue(llvm::StringRef attr) {
  return anyField(attr, NodeDef::AttrEntry::kValueFieldNumber,
                  [](llvm::StringRef) { return true; });
}

/// A node with a name or an attribute, but no op. Only a last resort, since it says so little.
bool isBareNode(llvm::StringRef node) {
  WireReader reader(node);
  while (std::optional<WireField> field = reader.next())
    if (field->number <= NodeDef::kAttrFieldNumber && field->type != WireType::Bytes)
      return false;
  return !reader.failed() && (anyField(node, NodeDef::kNameFieldNumber, isName) ||
                              anyField(node, NodeDef::kAttrFieldNumber, hasValue));
}

/// An `OpDef` has a name too, but its arguments are messages, where a node has strings.
bool isOpDef(llvm::StringRef op) {
  Test isArgument = [](llvm::StringRef argument) {
    return anyField(argument, OpDef::ArgDef::kNameFieldNumber, isName);
  };
  return !hasOp(op) && (anyField(op, OpDef::kInputArgFieldNumber, isArgument) ||
                        anyField(op, OpDef::kOutputArgFieldNumber, isArgument));
}

bool isGraph(llvm::StringRef graph) {
  return hasNodes(graph) || anyField(graph, GraphDef::kVersionsFieldNumber, isVersions) ||
         anyField(graph, GraphDef::kLibraryFieldNumber, hasFunctions);
}

bool isMetaGraph(llvm::StringRef metaGraph) {
  return anyField(metaGraph, MetaGraphDef::kGraphDefFieldNumber, isGraph);
}

std::optional<ModelKind> guessKind(llvm::StringRef wire) {
  if (wire.starts_with("\x08\x01\x12")) // Schema version 1, then a meta graph.
    return ModelKind::SavedModel;
  if (hasNodes(wire) || anyField(wire, GraphDef::kVersionsFieldNumber, isVersions))
    return ModelKind::GraphDef;
  if (anyField(wire, SavedModel::kMetaGraphsFieldNumber, [](llvm::StringRef metaGraph) {
        return anyField(metaGraph, MetaGraphDef::kGraphDefFieldNumber, hasNodes);
      }))
    return ModelKind::SavedModel;
  if (isMetaGraph(wire))
    return ModelKind::MetaGraph;
  if (isGraph(wire) || (anyField(wire, GraphDef::kNodeFieldNumber, isBareNode) &&
                        !anyField(wire, tensorflow::OpList::kOpFieldNumber, isOpDef)))
    return ModelKind::GraphDef;
  return std::nullopt;
}

} // namespace

llvm::Expected<ModelKind> kindOfTextProto(const TextField &outline) {
  for (const TextField &field : outline.children)
    if (std::optional<ModelKind> kind = kindWithField(field.name))
      return *kind;
  return notAModel(
      "this text has none of the fields of a GraphDef, a MetaGraphDef or a SavedModel");
}

llvm::Expected<Syntax> detectSyntax(llvm::StringRef content) {
  if (content.empty())
    return readError("the file is empty");
  if (content.starts_with("ML\xEFR"))
    return Syntax::MlirBytecode;
  if (isText(content))
    return detectTextSyntax(content);
  return Syntax::BinaryProto;
}

llvm::Expected<ModelKind> kindOfBinaryProto(llvm::StringRef wire) {
  std::optional<ModelKind> kind = guessKind(wire);
  WireReader reader(wire);
  while (reader.next()) {
  }

  // The tag of the first node is a line feed.
  if ((!kind && wire.starts_with("\r\n")) || (kind && reader.rest() == "\r\n"))
    return readError(
        "the file is damaged: it is binary, and its line ends were changed as if it were text; "
        "copy it again, and in Git, mark it as 'binary' in .gitattributes");

  // A model that is cut before its first op has nothing to be known by, except the tag of its first
  // node or of its graph.
  std::size_t offset = wire.size() - reader.rest().size();
  bool isCutEarly = wire.starts_with("\x0A") && (offset == 0 || reader.rest().starts_with("\x12"));
  if (reader.fault() == WireFault::Truncated && (kind || isCutEarly))
    return readError("the file is truncated: it ends inside the field that starts at byte " +
                     llvm::Twine(offset) + "; download or copy it again");
  if (!kind) // A well-formed message is of some other type, as `fingerprint.pb` is.
    return reader.failed() ? unknownContent(noKnownKind) : notAModel(noKnownKind);
  if (reader.failed())
    return readError("the file is damaged: byte " + llvm::Twine(offset) +
                     " does not start a protobuf field; download or copy it again, in binary mode");
  return *kind;
}

} // namespace tftidy
