#include "importers/protobuf/CustomOps.h"

#include "dialects/tfpb/Tfpb.h"
#include "formats/ReadError.h"
#include "formats/proto/graph.pb.h"
#include "formats/protobuf/TextProto.h"
#include "importers/protobuf/SignatureDecoder.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

/// A mistake in a signature would show as an error in every model that uses the op.
llvm::Error checkSignature(const tensorflow::OpDef &op) {
  if (op.name().empty() || !llvm::all_of(op.name(), llvm::isPrint))
    return readError("this is not an OpList: an op has no name");
  auto lacks = [&](const std::string &name) {
    return !name.empty() &&
           llvm::none_of(op.attr(), [&](const auto &known) { return known.name() == name; });
  };
  for (const auto *arguments : {&op.input_arg(), &op.output_arg()}) {
    for (const tensorflow::OpDef::ArgDef &argument : *arguments) {
      std::string which = "argument '" + argument.name() + "' of op '" + op.name() + "'";
      if (argument.type() == 0 && argument.type_attr().empty() && argument.type_list_attr().empty())
        return readError(which + " has no type");
      for (const std::string &name :
           {argument.type_attr(), argument.type_list_attr(), argument.number_attr()})
        if (lacks(name))
          return readError(which + " names the attribute '" + llvm::Twine(name) +
                           "', which the op lacks");
    }
  }
  return llvm::Error::success();
}

llvm::Error parseInto(llvm::StringRef content, tensorflow::OpList &list) {
  // In binary, the tag of any argument or attribute is a control character.
  bool isText =
      llvm::none_of(content, [](unsigned char c) { return c < ' ' && !llvm::isSpace(c); });
  if (!isText) {
    if (!list.ParseFromArray(content.begin(), static_cast<int>(content.size())))
      return readError("this is not an OpList, or it is damaged");
    return llvm::Error::success();
  }
  llvm::Expected<std::vector<UnknownField>> unknown = mergeTextProto(content, list);
  if (!unknown)
    return unknown.takeError();
  if (unknown->empty())
    return llvm::Error::success();
  const UnknownField &field = unknown->front();
  return readError("the field '" + field.name + "' is not one of " + field.message,
                   field.position.line, field.position.column);
}

} // namespace

llvm::Expected<CustomOps> parseOpLibrary(llvm::StringRef content) {
  auto list = std::make_shared<tensorflow::OpList>();
  if (llvm::Error error = parseInto(content, *list))
    return error;
  if (list->op().empty())
    return readError("this is not an OpList: it has no op");
  for (const tensorflow::OpDef &op : list->op())
    if (llvm::Error error = checkSignature(op))
      return error;
  return list;
}

CustomOps combine(llvm::ArrayRef<CustomOps> libraries) {
  if (libraries.size() <= 1)
    return libraries.empty() ? nullptr : libraries.front();
  auto all = std::make_shared<tensorflow::OpList>();
  for (const CustomOps &library : libraries)
    all->MergeFrom(*library);
  return all;
}

std::vector<std::string> namesIn(const tensorflow::OpList *list) {
  std::vector<std::string> names;
  if (list)
    for (const tensorflow::OpDef &op : list->op())
      names.push_back(op.name());
  return names;
}

void declareOps(const tensorflow::OpList *list, OpTable &ops, mlir::MLIRContext *context) {
  if (!list)
    return;
  context->loadDialect<tfpb::TfpbDialect>(); // A default may be a tensor, in MLIR too.
  AttributeDecoder attributes(context);
  for (const tensorflow::OpDef &op : list->op())
    ops.declare(decodeSignature(op, OpDef::Origin::Declared, attributes, context));
}

} // namespace tftidy
