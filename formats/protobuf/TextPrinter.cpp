#include "formats/protobuf/TextPrinter.h"

#include "formats/Limits.h"
#include "formats/proto/saved_model.pb.h"

#include <google/protobuf/arena.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <set>

namespace tftidy {
namespace {

namespace protobuf = google::protobuf;

struct Sink : protobuf::io::CopyingOutputStream {
  explicit Sink(llvm::raw_ostream &os) : os(os) {}

  bool Write(const void *buffer, int size) override {
    os.write(static_cast<const char *>(buffer), size);
    return true;
  }

  llvm::raw_ostream &os;
};

/// The parser has bounded the depth.
void addUnknownFields(const protobuf::Message &message, std::set<std::string> &found) {
  const protobuf::Reflection &reflection = *message.GetReflection();
  const protobuf::UnknownFieldSet &unknown = reflection.GetUnknownFields(message);
  for (int i = 0; i < unknown.field_count() && found.size() < limits::listedUnknownFields; ++i)
    found.insert("field " + std::to_string(unknown.field(i).number()) + " of " +
                 message.GetDescriptor()->name());

  std::vector<const protobuf::FieldDescriptor *> fields;
  reflection.ListFields(message, &fields);
  for (const protobuf::FieldDescriptor *field : fields) {
    if (!field->message_type())
      continue;
    if (!field->is_repeated())
      addUnknownFields(reflection.GetMessage(message, field), found);
    else
      for (int i = 0, count = reflection.FieldSize(message, field); i < count; ++i)
        addUnknownFields(reflection.GetRepeatedMessage(message, field, i), found);
  }
}

const protobuf::Message &prototypeOf(ModelKind kind) {
  if (kind == ModelKind::GraphDef)
    return tensorflow::GraphDef::default_instance();
  if (kind == ModelKind::MetaGraph)
    return tensorflow::MetaGraphDef::default_instance();
  return tensorflow::SavedModel::default_instance();
}

} // namespace

std::vector<std::string> listUnknownFields(const protobuf::Message &message) {
  std::set<std::string> found;
  addUnknownFields(message, found);
  return {found.begin(), found.end()};
}

llvm::Expected<std::vector<std::string>> printTextProto(llvm::StringRef wire, ModelKind kind,
                                                        llvm::raw_ostream &os) {
  protobuf::Arena arena;
  protobuf::Message &message = *prototypeOf(kind).New(&arena);
  if (wire.size() > limits::fileBytes ||
      !message.ParseFromArray(wire.begin(), static_cast<int>(wire.size())))
    return llvm::createStringError("the " + message.GetDescriptor()->name() +
                                   " is damaged, too large or nested too deeply");

  protobuf::TextFormat::Printer printer;
  printer.SetHideUnknownFields(true);
  Sink sink(os);
  protobuf::io::CopyingOutputStreamAdaptor stream(&sink);
  printer.Print(message, &stream);
  return listUnknownFields(message);
}

} // namespace tftidy
