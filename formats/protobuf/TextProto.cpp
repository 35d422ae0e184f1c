#include "formats/protobuf/TextProto.h"

#include "formats/Limits.h"
#include "formats/ReadError.h"
#include "formats/proto/saved_model.pb.h"
#include "formats/protobuf/TextTranscoder.h"

#include "llvm/ADT/StringMap.h"

#include <google/protobuf/arena.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

namespace tftidy {
namespace {

namespace protobuf = google::protobuf;

/// Reads an `Any` of a type that we lack as a message with no fields, all of which are then
/// unknown.
struct AnyFinder : protobuf::TextFormat::Finder {
  const protobuf::Descriptor *FindAnyType(const protobuf::Message &, const std::string &,
                                          const std::string &name) const override {
    const protobuf::Descriptor *type =
        protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(name);
    return type ? type : tensorflow::NoneValue::descriptor();
  }
};

/// Protobuf's text parser, with its complaints placed in the whole text.
class Parser : protobuf::io::ErrorCollector {
public:
  explicit Parser(llvm::StringRef text) : text(text) {}

  /// Merges `part`, a run of whole fields of the text, into `message`.
  llvm::Error merge(llvm::StringRef part, protobuf::Message &message) {
    if (read(part, message, &protobuf::TextFormat::Parser::Merge))
      return llvm::Error::success();

    auto [offset, cause] = firstError.value_or(Complaint{0, "it cannot be parsed"});
    if (offset >= text.rtrim().size()) {
      offset = text.rtrim().size();
      cause = "it ends early, so the file is truncated or a closing bracket is missing";
    }
    TextPosition position = positionOf(offset);
    return readError("invalid protobuf text: " + cause, position.line, position.column);
  }

  /// Parses the whole text as TensorFlow does a SavedModel's, where no single field may repeat.
  /// False if that fails, for any reason.
  bool parseStrictly(protobuf::Message &message) {
    return read(text, message, &protobuf::TextFormat::Parser::Parse);
  }

  /// The field that `parseStrictly` failed on, if it failed on one that repeats.
  std::optional<RepeatedField> repeatedField() const {
    if (!firstError || !llvm::StringRef(firstError->cause).contains("specified multiple times"))
      return std::nullopt;
    llvm::StringRef name = llvm::StringRef(firstError->cause).split('"').second.split('"').first;
    std::size_t next = firstError->offset;
    return RepeatedField{name.str(), positionOf(std::min(text.take_front(next).rfind(name), next))};
  }

  std::vector<UnknownField> unknownFields;

private:
  using Method = bool (protobuf::TextFormat::Parser::*)(protobuf::io::ZeroCopyInputStream *,
                                                        protobuf::Message *);

  bool read(llvm::StringRef part, protobuf::Message &message, Method method) {
    current = part;
    AnyFinder finder;
    protobuf::TextFormat::Parser parser;
    parser.RecordErrorsTo(this);
    parser.SetFinder(&finder);
    parser.AllowUnknownField(true);
    parser.SetRecursionLimit(2 * limits::messageDepth); // It counts a list as a level too.
    protobuf::io::ArrayInputStream stream(part.begin(), static_cast<int>(part.size()));
    return (parser.*method)(&stream, &message) && !firstError;
  }

  struct Complaint {
    std::size_t offset;
    std::string cause;
  };

  /// The parser counts from 0 within the current part, and moves to a tab stop at each tab.
  std::size_t offsetOf(int line, int column) const {
    constexpr int tabWidth = 8;
    llvm::StringRef rest = current;
    for (; line > 0; --line)
      rest = rest.drop_until([](char c) { return c == '\n'; }).substr(1);
    for (int passed = 0; passed < column && !rest.empty(); rest = rest.drop_front())
      passed += rest.front() == '\t' ? tabWidth - (passed % tabWidth) : 1;
    return rest.begin() - text.begin();
  }

  TextPosition positionOf(std::size_t offset) const {
    llvm::StringRef before = text.take_front(offset);
    std::size_t lineStart = before.rfind('\n') + 1; // 0 on the first line.
    return {static_cast<std::uint32_t>(before.count('\n') + 1),
            static_cast<std::uint32_t>(offset - lineStart + 1)};
  }

  void AddError(int line, int column, const std::string &message) override {
    constexpr std::size_t longestCause = 200; // It may quote a token of any length.
    if (!firstError)
      firstError = {offsetOf(line, column), message.substr(0, longestCause)};
  }

  /// The parser tells of an unknown field only in words, with the type and the field in quotes, and
  /// at the token that follows the field's name.
  void AddWarning(int line, int column, const std::string &message) override {
    if (auto known = indexOfWarning.find(message); known != indexOfWarning.end()) {
      ++unknownFields[known->second].uses;
      return;
    }
    llvm::SmallVector<llvm::StringRef> pieces;
    llvm::StringRef(message).split(pieces, '"');
    if (pieces.size() < 5 || unknownFields.size() == limits::listedUnknownFields)
      return;
    llvm::StringRef type = pieces[1];
    llvm::StringRef name = pieces[3];
    if (!type.starts_with("tensorflow.") && !type.starts_with("google."))
      std::swap(type, name); // An extension is named first.
    type.consume_front("tensorflow.");

    std::size_t next = offsetOf(line, column);
    indexOfWarning[message] = unknownFields.size();
    unknownFields.push_back(
        {name.str(), type.str(), positionOf(std::min(text.take_front(next).rfind(name), next))});
  }

  llvm::StringRef text;
  llvm::StringRef current;
  std::optional<Complaint> firstError;
  llvm::StringMap<std::size_t> indexOfWarning;
};

llvm::Error append(const protobuf::Message &message, std::string &wire) {
  if (wire.size() + message.ByteSizeLong() > limits::fileBytes)
    return readError("the model is too large: its binary form has over 2 GiB");
  message.AppendToString(&wire);
  return llvm::Error::success();
}

template <typename Message>
llvm::Error convertWhole(Parser &parser, llvm::StringRef text, std::string &wire) {
  protobuf::Arena arena;
  Message &message = *protobuf::Arena::CreateMessage<Message>(&arena);
  if (llvm::Error error = parser.merge(text, message))
    return error;
  return append(message, wire);
}

/// Parsed nodes take several times the room of their text, so only a batch is held at a time.
llvm::Error convertGraph(Parser &parser, llvm::StringRef text, const TextField &outline,
                         std::string &wire) {
  constexpr std::size_t batchBytes = std::size_t{1} << 16;
  std::vector<std::size_t> cuts{0};
  for (const TextField &field : outline.children)
    if (!field.isListElement && field.begin >= cuts.back() + batchBytes)
      cuts.push_back(field.begin);
  cuts.push_back(text.size());

  tensorflow::GraphDef graph;
  tensorflow::GraphDef batch;
  bool hasNode = false;
  bool hasOp = false;
  for (auto [begin, end] : llvm::zip(cuts, llvm::drop_begin(cuts))) {
    if (llvm::Error error = parser.merge(text.slice(begin, end), graph))
      return error;
    batch.mutable_node()->Swap(graph.mutable_node());
    hasNode |= !batch.node().empty();
    hasOp |= llvm::any_of(batch.node(), [](const auto &node) { return !node.op().empty(); });
    if (llvm::Error error = append(batch, wire))
      return error;
    batch.Clear();
  }

  // MediaPipe, for one, also writes its graphs as a list of `node`.
  if (hasNode && !hasOp && !parser.unknownFields.empty())
    return notAModel("this is not a TensorFlow graph: none of its nodes has an 'op', and '" +
                     parser.unknownFields.front().name + "' is not a field of TensorFlow's");
  return append(graph, wire);
}

llvm::Expected<ParsedText> parseSavedModel(llvm::StringRef text) {
  Parser strict(text);
  Parser lenient(text);
  protobuf::Arena arena;
  auto &message = *protobuf::Arena::CreateMessage<tensorflow::SavedModel>(&arena);
  bool isStrict = strict.parseStrictly(message);
  std::string wire;
  if (llvm::Error error = isStrict ? append(message, wire)
                                   : convertWhole<tensorflow::SavedModel>(lenient, text, wire))
    return error;
  return ParsedText{std::move(wire), std::move((isStrict ? strict : lenient).unknownFields),
                    strict.repeatedField()};
}

} // namespace

const protobuf::Descriptor &messageTypeOf(ModelKind kind) {
  if (kind == ModelKind::GraphDef)
    return *tensorflow::GraphDef::descriptor();
  return *(kind == ModelKind::MetaGraph ? tensorflow::MetaGraphDef::descriptor()
                                        : tensorflow::SavedModel::descriptor());
}

llvm::Expected<ParsedText> parseTextProto(llvm::StringRef text, const TextField &outline,
                                          ModelKind kind) {
  if (std::optional<std::string> wire = transcodeText(text, messageTypeOf(kind)))
    return ParsedText{std::move(*wire)};
  if (kind == ModelKind::SavedModel)
    return parseSavedModel(text);
  Parser parser(text);
  std::string wire;
  if (llvm::Error error = kind == ModelKind::GraphDef
                              ? convertGraph(parser, text, outline, wire)
                              : convertWhole<tensorflow::MetaGraphDef>(parser, text, wire))
    return error;
  return ParsedText{std::move(wire), std::move(parser.unknownFields)};
}

llvm::Expected<std::vector<UnknownField>> mergeTextProto(llvm::StringRef text,
                                                         protobuf::Message &message) {
  Parser parser(text);
  if (llvm::Error error = outlineText(text).takeError())
    return error;
  if (llvm::Error error = parser.merge(text, message))
    return error;
  return std::move(parser.unknownFields);
}

} // namespace tftidy
