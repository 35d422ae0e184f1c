#include "formats/ModelFile.h"

#include "formats/Limits.h"
#include "formats/ReadError.h"
#include "formats/proto/saved_model.pb.h"
#include "test/formats/Scratch.h"

#include <gmock/gmock.h>
#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

namespace tftidy {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

constexpr char graphText[] = R"(node { name: "a" op: "NoOp" } node { name: "b" op: "NoOp" })";

template <typename Message = tensorflow::GraphDef>
std::string binary(const std::string &text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message.SerializeAsString();
}

std::string gzip(llvm::StringRef bytes) {
  std::string packed;
  google::protobuf::io::StringOutputStream sink(&packed);
  google::protobuf::io::GzipOutputStream stream(&sink);
  google::protobuf::io::CodedOutputStream(&stream).WriteRaw(bytes.begin(), bytes.size());
  stream.Close();
  return packed;
}

std::string repeat(llvm::StringRef piece, unsigned times) {
  std::string all;
  for (unsigned i = 0; i < times; ++i)
    all += piece;
  return all;
}

ModelFile openPath(llvm::StringRef path) {
  llvm::Expected<ModelFile> file = ModelFile::open(path);
  if (!file)
    throw std::runtime_error(llvm::toString(file.takeError()));
  return std::move(*file);
}

ModelFile open(llvm::StringRef content) { return openPath(Scratch().write("model", content)); }

ReadError refusalOfPath(llvm::StringRef path) {
  ReadError refusal("it was read");
  llvm::handleAllErrors(ModelFile::open(path).takeError(),
                        [&](const ReadError &error) { refusal = error; });
  return refusal;
}

ReadError refusal(llvm::StringRef content) {
  return refusalOfPath(Scratch().write("model", content));
}

MATCHER_P(isBroken, cause, "") {
  *result_listener << arg.cause;
  return !arg.isOtherKind && llvm::StringRef(arg.cause).contains(cause);
}

MATCHER_P(isOtherKind, cause, "") {
  *result_listener << arg.cause;
  return arg.isOtherKind && llvm::StringRef(arg.cause).contains(cause);
}

template <typename Message>
void expectKind(const std::string &text, ModelKind kind) {
  SCOPED_TRACE(text);
  std::string wire = binary<Message>(text);
  for (const std::string &content : {text, wire}) {
    ModelFile file = open(content);
    EXPECT_EQ(file.kind(), kind);
    EXPECT_EQ(file.isText(), content == text);
    EXPECT_EQ(file.wire(), wire);
  }
}

TEST(ModelFile, KnowsGraphDefs) {
  for (const char *text :
       {graphText, "versions { producer: 27 }", "versions {}", R"(node { name: "no_op" })",
        "node { attr { value { i: 1 } } }",
        R"(library { function { signature { name: "f" } node_def { name: "a" op: "NoOp" } } })"})
    expectKind<tensorflow::GraphDef>(text, ModelKind::GraphDef);
}

TEST(ModelFile, KnowsMetaGraphsAndSavedModels) {
  std::string info =
      R"(meta_info_def { meta_graph_version: "v1" stripped_op_list { op { name: "NoOp" } } })";
  std::string graph = "graph_def {"s + graphText + "}";
  for (const std::string &text :
       {graph, info + graph, info + "graph_def { versions { producer: 27 } }",
        graph + R"(collection_def { key: "train_op" value { node_list { value: "a" } } })"}) {
    expectKind<tensorflow::MetaGraphDef>(text, ModelKind::MetaGraph);
    expectKind<tensorflow::SavedModel>("saved_model_schema_version: 1 meta_graphs {" + text + "}",
                                       ModelKind::SavedModel);
  }
  expectKind<tensorflow::SavedModel>("meta_graphs {" + info + graph + "}", ModelKind::SavedModel);
}

TEST(ModelFile, KnowsMlir) {
  for (const char *text : {"module {}", "func.func @f()", "// Remark.\n", "#map = [\n1]",
                           "!t = i32", "%0 = arith.constant 1", "\"tf.NoOp\"() : () -> ()"}) {
    ModelFile file = open(text);
    EXPECT_EQ(file.kind(), ModelKind::Mlir) << text;
    EXPECT_STREQ(file.text().begin(), text);
  }
  ModelFile bytecode = open("ML\xEFR\x0D");
  EXPECT_EQ(bytecode.kind(), ModelKind::Mlir);
  EXPECT_FALSE(bytecode.isText());
}

TEST(ModelFile, TakesACommentThatLooksLikeAnAlias) {
  EXPECT_EQ(open("#lr = 0.1\n"s + graphText).kind(), ModelKind::GraphDef);
  EXPECT_EQ(open("#lr = 0.1\nversion: 1\n"s + graphText).kind(), ModelKind::GraphDef);
}

TEST(ModelFile, ReadsBinaryWhoseStartIsPrintable) {
  for (unsigned length = 1; length < 300; ++length) {
    std::string wire = binary("node { name: '" + std::string(length, 'n') + "' op: 'NoOp' }");
    EXPECT_FALSE(open(wire).isText()) << length;
  }
}

TEST(ModelFile, UndoesEncodings) {
  std::string text = graphText;
  std::string little;
  std::string big;
  std::string wide = "\xFF\xFE\0\0"s;
  for (char c : text) {
    little += {c, '\0'};
    big += {'\0', c};
    wide += {c, '\0', '\0', '\0'};
  }
  for (const std::string &content :
       {"\xEF\xBB\xBF" + text, "\xFF\xFE" + little, "\xFE\xFF" + big, wide,
        "\xFF\xFE\xFF\xFE" + little, "\xEF\xBB\xBF\xEF\xBB\xBF" + text, gzip(text),
        gzip(text.substr(0, 9)) + gzip(text.substr(9)), gzip("\xFF\xFE" + little)})
    EXPECT_EQ(open(content).text(), text);
  EXPECT_EQ(open(gzip(binary(text))).wire(), binary(text));
  EXPECT_THAT(refusal("\xFF\xFE" + little + "x"), isBroken("UTF-16 text is truncated"));
  for (const std::string &unmarked : {little, big})
    EXPECT_FALSE(refusal(unmarked).cause.empty());
}

TEST(ModelFile, KeepsNamesThatAreNotUtf8) {
  EXPECT_THAT(open(R"(node { name: "a\377" op: "NoOp" })").wire().str(), HasSubstr("a\xFF"));
}

TEST(ModelFile, KeepsNodeOrderAcrossBatches) {
  std::string text = "library { function { signature { name: 'first' } } }\n";
  for (int i = 0; i < 10000; ++i)
    text += "node { name: 'n" + std::to_string(i) + "' op: 'NoOp' }\n";
  text += "node: [{ name: 'x' op: 'NoOp' }, { name: 'y' op: 'NoOp' }]\n";
  EXPECT_EQ(open(text).wire(), binary(text));
  EXPECT_EQ(refusal(text + "node { name: 1 }").line, 10003U);
}

TEST(ModelFile, ListsUnknownFieldsOnce) {
  ModelFile file = open("future: 1\n"
                        "node { name: 'a' op: 'NoOp'\tdevise : 'x' }\n"
                        "node { name: 'b' op: 'NoOp' devise: 'y' [an.extension] { id: 1 } }\n");
  EXPECT_EQ(file.wire(), binary(graphText));
  ASSERT_EQ(file.unknownFields().size(), 3U);
  EXPECT_EQ(file.unknownFields()[0].position, (TextPosition{1, 1}));
  const UnknownField &field = file.unknownFields()[1];
  EXPECT_EQ(field.name, "devise");
  EXPECT_EQ(field.message, "NodeDef");
  EXPECT_EQ(field.position, (TextPosition{2, 29}));
  EXPECT_EQ(field.uses, 2U);
  EXPECT_EQ(file.unknownFields()[2].name, "an.extension");
}

TEST(ModelFile, ReadsAnyOfKnownAndUnknownTypes) {
  ModelFile file = open(R"(graph_def {} collection_def { key: "k" value { any_list {
    value { [type.googleapis.com/tensorflow.AssetFileDef] { filename: "words.txt" } }
    value { [type.googleapis.com/other.Thing] { size: 1 } } } } })");
  EXPECT_THAT(file.wire().str(), HasSubstr("words.txt"));
  ASSERT_EQ(file.unknownFields().size(), 1U);
  EXPECT_EQ(file.unknownFields()[0].name, "size");
}

TEST(ModelFile, PlacesSyntaxErrorsInBytes) {
  ReadError error = refusal("node {\n\tname: 7\n}\n");
  EXPECT_THAT(error, isBroken("invalid protobuf text"));
  EXPECT_EQ(error.line, 2U);
  EXPECT_EQ(error.column, 8U);
  EXPECT_EQ(refusal(graphText + "\n}\n"s + graphText).line, 2U);
}

TEST(ModelFile, RefusesEveryTruncation) {
  std::string node = R"(node { name: "a" op: "Identity" input: "b" })";
  std::string meta = "meta_info_def { tags: 'serve' } graph_def {" + node + "}";
  std::string saved = "saved_model_schema_version: 1 meta_graphs {" + meta + "}";
  for (const std::string &whole :
       {binary(node), binary<tensorflow::SavedModel>(saved), gzip(node), node})
    for (std::size_t size = 6; size < whole.size(); ++size)
      EXPECT_THAT(refusal(whole.substr(0, size)), isBroken("truncated")) << whole.substr(0, size);

  std::string wire = binary<tensorflow::MetaGraphDef>(meta);
  for (std::size_t size = wire.find("serve") + 6; size < wire.size(); ++size)
    EXPECT_THAT(refusal(wire.substr(0, size)), isBroken("truncated")) << size;
}

TEST(ModelFile, RefusesBrokenModels) {
  EXPECT_THAT(refusalOfPath(Scratch().path("gone.pb")), isBroken("No such file"));
  EXPECT_THAT(refusal(""), isBroken("empty"));
  EXPECT_THAT(refusal("# Nothing.\n\n"), isBroken("empty"));
  EXPECT_THAT(refusal(binary(graphText) + "\0\0"s), isBroken("damaged: byte 22"));
  EXPECT_THAT(refusal("\x1F\x8Bnot gzip at all"), isBroken("gzip data is damaged"));
  EXPECT_THAT(refusal("version https://git-lfs.github.com/spec/v1\n"), isBroken("git lfs pull"));
  EXPECT_THAT(refusal("/annex/objects/SHA256E-s1--a.pb\n"), isBroken("git annex get"));
  for (const char *page : {"<!doctype HTML><title>404</title>", "<head>", "<!-- -->", "<Error>"})
    EXPECT_THAT(refusal(repeat("\n", 2000) + page), isBroken("web page"));
  EXPECT_THAT(refusal(std::string(4096, '\0')), isBroken("incomplete download"));
  EXPECT_THAT(refusal("\r\n\x09\r\n\x01"
                      "a\x12\x04NoOp"),
              isBroken("line ends"));
  EXPECT_THAT(refusal(binary(graphText) + "\r\n"), isBroken("line ends"));
}

TEST(ModelFile, AllowsOnlyPaddingAfterTheLastGzipMember) {
  std::string member = gzip(graphText);
  EXPECT_EQ(open(member + "\0\0\0"s).content(), graphText);
  EXPECT_THAT(refusal(member + "x" + member.substr(1)), isBroken("gzip data is damaged"));
  EXPECT_THAT(refusal(member + "\0\0"s + member.substr(2)), isBroken("gzip data is damaged"));
}

TEST(ModelFile, NoticesAWriteButNotARename) {
  Scratch scratch;
  std::string path = scratch.write("m.pbtxt", graphText);
  ModelFile first = openPath(path);
  ASSERT_FALSE(llvm::sys::fs::rename(scratch.write("new", graphText), path));
  EXPECT_EQ(llvm::toString(first.checkIntact()), "");
  ModelFile second = openPath(path);
  scratch.write("m.pbtxt", "");
  EXPECT_THAT(llvm::toString(second.checkIntact()), HasSubstr("cut short"));
}

TEST(ModelFile, NamesOtherKindsOfFile) {
  EXPECT_THAT(refusal("\x89HDF\r\n\x1A\n"), isOtherKind("HDF5"));
  EXPECT_THAT(refusal(std::string(512, '\0') + "\x89HDF\r\n\x1A\n"), isOtherKind("HDF5"));
  EXPECT_THAT(refusal("PK\x03\x04 model.weights.h5" + repeat(" assets/a", 500)),
              isOtherKind("Keras archive"));
  EXPECT_THAT(refusal(R"({"class_name": "Sequential"})"), isOtherKind("Keras"));
  EXPECT_THAT(refusal("PK\x03\x04 net/data.pkl"), isOtherKind("PyTorch"));
  EXPECT_THAT(refusal("ir_version: 8 graph {}"), isOtherKind("ONNX"));
  EXPECT_THAT(refusal("\x93NUMPY\x01"), isOtherKind("NumPy"));
  EXPECT_THAT(refusal(gzip(gzip(graphText))), isBroken("gzipped twice"));
  EXPECT_THAT(refusal("../models/m.pb"), isBroken("neither protobuf nor MLIR"));
  EXPECT_THAT(refusal("PK\x03\x04 data.pkl"), isBroken("ZIP"));
  EXPECT_THAT(refusal(gzip(std::string(257, '\0') + "ustar")), isBroken("tar archive"));
  EXPECT_THAT(refusal("\x1C\0\0\0TFL3"s), isOtherKind("TensorFlow Lite"));
  EXPECT_THAT(refusal("\x08\x07\x3A\x02\x12\0"s), isOtherKind("ONNX"));
  EXPECT_THAT(refusal("\0\0\x57\xFB\x80\x8B\x24\x75\x47\xDB"s), isOtherKind("checkpoint"));
  EXPECT_THAT(refusal("model_checkpoint_path: \"m\""), isOtherKind("checkpoint"));
  EXPECT_THAT(refusal("{\"format\": \"graph-model\"}"), isBroken("JSON"));
  EXPECT_THAT(refusal("item { id: 1 name: 'cat' }"), isOtherKind("none of the fields"));
  EXPECT_THAT(refusal("node { calculator: 'Blur' }"), isOtherKind("'calculator'"));
  // A SavedModel's fingerprint.pb and keras_metadata.pb.
  EXPECT_THAT(refusal("\x08\x05\x10\x06\x18\x07\x20\x08"), isOtherKind("not a GraphDef"));
  EXPECT_THAT(refusal("\x0A\x08\x10\x01\x1A\x04root"), isOtherKind("not a GraphDef"));
}

TEST(ModelFile, ExplainsCheckpointPaths) {
  Scratch scratch;
  scratch.write("m.ckpt.index", "");
  EXPECT_THAT(refusalOfPath(scratch.path("m.ckpt")), isOtherKind("checkpoint"));
  EXPECT_THAT(refusalOfPath(scratch.write("m.ckpt.data-00000-of-00001", "\0\0\x80?"s)),
              isOtherKind("checkpoint"));
}

TEST(ModelFile, KeepsToItsLimits) {
  auto nested = [](unsigned depth) {
    return "node { op: 'NoOp' experimental_type {" + repeat("args {", depth - 2) +
           repeat("}", depth);
  };
  EXPECT_EQ(open(nested(limits::messageDepth)).kind(), ModelKind::GraphDef);
  EXPECT_THAT(refusal(nested(limits::messageDepth + 1)), isBroken("nested over 100 deep"));
  EXPECT_THAT(refusal("node { x: " + repeat("[", 100000)), isBroken("nested"));
  EXPECT_THAT(refusal(repeat(gzip(std::string(1 << 20, ' ')), 65)), isBroken("over 64 MiB"));

  Scratch scratch;
  int sparse = -1;
  ASSERT_FALSE(llvm::sys::fs::openFileForWrite(scratch.path("huge.pb"), sparse));
  ASSERT_FALSE(llvm::sys::fs::resize_file_sparse(sparse, limits::fileBytes + 1));
  ASSERT_FALSE(llvm::sys::fs::closeFile(sparse));
  EXPECT_THAT(refusalOfPath(scratch.path("huge.pb")), isBroken("too large"));
}

TEST(ModelFile, ResolvesASavedModelFolder) {
  Scratch scratch;
  EXPECT_THAT(refusalOfPath(scratch.path()), isOtherKind("not a SavedModel"));
  std::string inside = scratch.write("saved_model.pbtxt", "meta_graphs {}");
  EXPECT_EQ(openPath(scratch.path()).path(), inside);
}

} // namespace
} // namespace tftidy
