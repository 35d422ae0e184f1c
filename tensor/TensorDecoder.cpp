#include "tensor/TensorDecoder.h"

#include "formats/Array.h"
#include "formats/proto/tensor.pb.h"

#include "llvm/Support/LEB128.h"

namespace tftidy {
namespace {

using tensorflow::TensorProto;

/// Calls `visit(Part(), list, parts)`, where an element is `parts` entries of `list`, each stored
/// as a `Part`. False if the dtype has no such list.
template <typename Visit>
bool visitNumberList(const TensorProto &proto, Visit visit) {
  auto as = [&](auto part, const auto &list, std::size_t parts = 1) {
    visit(part, list, parts);
    return true;
  };
  switch (proto.dtype()) {
  case tensorflow::DT_FLOAT:
    return as(float(), proto.float_val());
  case tensorflow::DT_DOUBLE:
    return as(double(), proto.double_val());
  case tensorflow::DT_COMPLEX64:
    return as(float(), proto.scomplex_val(), 2);
  case tensorflow::DT_COMPLEX128:
    return as(double(), proto.dcomplex_val(), 2);
  case tensorflow::DT_HALF:
  case tensorflow::DT_BFLOAT16:
    return as(std::uint16_t(), proto.half_val());
  case tensorflow::DT_BOOL:
    return as(std::uint8_t(), proto.bool_val());
  case tensorflow::DT_INT8: // NOLINT(bugprone-branch-clone): the first argument differs in type.
  case tensorflow::DT_UINT8:
    return as(std::uint8_t(), proto.int_val());
  case tensorflow::DT_INT16:
  case tensorflow::DT_UINT16:
    return as(std::uint16_t(), proto.int_val());
  case tensorflow::DT_INT32:
    return as(std::int32_t(), proto.int_val());
  case tensorflow::DT_UINT32:
    return as(std::uint32_t(), proto.uint32_val());
  case tensorflow::DT_INT64:
    return as(std::int64_t(), proto.int64_val());
  case tensorflow::DT_UINT64:
    return as(std::uint64_t(), proto.uint64_val());
  default:
    return false;
  }
}

template <typename Part, typename List>
void fillFromList(llvm::MutableArrayRef<Part> target, const List &list, std::size_t parts) {
  std::size_t given = std::min<std::size_t>(list.size() / parts * parts, target.size());
  std::copy_n(list.begin(), given, target.begin());
  for (std::size_t index = given; index < target.size(); ++index)
    target[index] = given == 0 ? Part() : target[index - parts];
}

/// All the lengths come first, as varints (`DecodeStringList` in platform/tensor_coding.cc).
llvm::Error unpackStrings(llvm::StringRef bytes, llvm::MutableArrayRef<std::string> elements) {
  std::vector<std::uint64_t> lengths(elements.size());
  for (std::uint64_t &length : lengths) {
    unsigned used = 0;
    const char *fault = nullptr;
    length = llvm::decodeULEB128(bytes.bytes_begin(), &used, bytes.bytes_end(), &fault);
    if (fault)
      return llvm::createStringError("the lengths of its strings are cut short");
    bytes = bytes.drop_front(used);
  }
  for (auto [text, length] : llvm::zip_equal(elements, lengths)) {
    if (length > bytes.size())
      return llvm::createStringError("its strings are cut short");
    text = bytes.take_front(length);
    bytes = bytes.drop_front(length);
  }
  return llvm::Error::success();
}

} // namespace

std::optional<std::int64_t> listedElementCount(const TensorProto &proto) {
  if (proto.dtype() == tensorflow::DT_STRING)
    return proto.string_val_size();
  std::optional<std::int64_t> count;
  visitNumberList(proto, [&](auto, const auto &list, std::size_t parts) {
    if (list.size() % parts == 0)
      count = list.size() / parts;
  });
  return count;
}

llvm::Error decodeNumbers(const TensorProto &proto, llvm::MutableArrayRef<char> elements) {
  if (llvm::StringRef content = proto.tensor_content(); !content.empty()) {
    if (content.size() != elements.size())
      return llvm::createStringError("its tensor has %zu bytes, and its shape needs %zu",
                                     content.size(), elements.size());
    llvm::copy(content, elements.begin());
    return llvm::Error::success();
  }
  bool hasList = visitNumberList(proto, [&]<typename Part>(Part, const auto &list,
                                                           std::size_t parts) {
    assert(llvm::isAddrAligned(llvm::Align::Of<Part>(), elements.data()));
    fillFromList<Part>({reinterpret_cast<Part *>(elements.data()), elements.size() / sizeof(Part)},
                       list, parts);
  });
  return hasList ? llvm::Error::success()
                 : llvm::createStringError("elements of " + storedTypeName(proto.dtype()) +
                                           " are not read");
}

llvm::Error decodeStrings(const TensorProto &proto, llvm::MutableArrayRef<std::string> elements) {
  if (!proto.tensor_content().empty())
    return unpackStrings(proto.tensor_content(), elements);
  fillFromList(elements, proto.string_val(), 1);
  return llvm::Error::success();
}

} // namespace tftidy
