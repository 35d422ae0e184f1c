#include "importers/protobuf/AttributeDecoder.h"

#include "dialects/tf_type/DataType.h"
#include "dialects/tfpb/Tfpb.h"
#include "formats/proto/graph.pb.h"
#include "formats/protobuf/Wire.h"
#include "tensor/DenseElements.h"

#include "llvm/Support/Endian.h"

#include <algorithm>

namespace tftidy {
namespace {

using tensorflow::AttrValue;
using tensorflow::TensorProto;

/// Longer encodings are not hashed: they are weights, which seldom repeat and must not be paged in.
constexpr std::size_t longestCachedEncoding = 1024;
constexpr std::int64_t mostDenseElements = 32;

tf_type::ShapeAttr decodeShape(mlir::MLIRContext *context,
                               const tensorflow::TensorShapeProto &shape) {
  if (shape.unknown_rank())
    return tf_type::ShapeAttr::unknown(context);
  llvm::SmallVector<std::int64_t> sizes;
  for (const auto &dim : shape.dim())
    sizes.push_back(dim.size() < 0 ? mlir::ShapedType::kDynamic : dim.size());
  return tf_type::ShapeAttr::get(context, sizes);
}

mlir::Attribute decodeIfSmallIntegers(mlir::Type dtype, tf_type::ShapeAttr declared,
                                      llvm::StringRef encoded) {
  llvm::ArrayRef<std::int64_t> shape = declared.getShape();
  bool isShort =
      shape.empty() || (shape.size() == 1 && shape[0] >= 0 && shape[0] <= mostDenseElements);
  if (!(dtype.isSignlessInteger(64) || dtype.isSignlessInteger(32)) || !declared.hasRank() ||
      !isShort || encoded.size() > longestCachedEncoding)
    return nullptr;
  return decodeDenseElements(mlir::RankedTensorType::get(shape, dtype), encoded, mostDenseElements);
}

/// The payload of field `number`, if the message has nothing else; else "".
llvm::StringRef soleField(llvm::StringRef message, std::uint32_t number) {
  WireReader reader(message);
  std::optional<WireField> field = reader.next();
  return field && field->isBytes(number) && reader.rest().empty() ? field->payload : "";
}

/// The one string of an entry that makes `_class` a list of one "loc:@NAME"; else "".
llvm::StringRef plainClassIn(llvm::StringRef entry) {
  if (!entry.consume_front("\x0A\x06_class"))
    return "";
  llvm::StringRef value = soleField(entry, tensorflow::NodeDef::AttrEntry::kValueFieldNumber);
  llvm::StringRef text =
      soleField(soleField(value, AttrValue::kListFieldNumber), AttrValue::ListValue::kSFieldNumber);
  return text.starts_with("loc:@") ? text : "";
}

} // namespace

mlir::Type AttributeDecoder::decodeDtype(int number) {
  if (number == tensorflow::DT_INVALID)
    return builder.getNoneType();
  mlir::Type type = tf_type::typeOfDataType(builder.getContext(), number);
  return type ? type : builder.getType<tf_type::OpaqueTensorType>();
}

tf_type::ShapeAttr AttributeDecoder::decodeTensorShape(llvm::StringRef encoded) {
  tf_type::ShapeAttr &shape = shapesByBytes[encoded];
  if (!shape)
    if (tensorflow::TensorShapeProto message;
        message.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())))
      shape = decodeShape(builder.getContext(), message);
  return shape;
}

mlir::Attribute AttributeDecoder::decodeTensor(llvm::StringRef encoded) {
  int dtype = tensorflow::DT_INVALID;
  llvm::StringRef encodedShape;
  std::size_t contentSize = 0;
  WireReader reader(encoded);
  while (std::optional<WireField> field = reader.next()) {
    if (field->isVarint(TensorProto::kDtypeFieldNumber))
      dtype = static_cast<int>(field->value);
    else if (field->isBytes(TensorProto::kTensorContentFieldNumber))
      contentSize = field->payload.size();
    else if (field->isBytes(TensorProto::kTensorShapeFieldNumber))
      encodedShape = field->payload;
  }
  tf_type::ShapeAttr shape = decodeTensorShape(encodedShape);
  if (reader.failed() || !shape)
    return nullptr;
  mlir::Type type = decodeDtype(dtype);
  if (mlir::Attribute dense = decodeIfSmallIntegers(type, shape, encoded))
    return dense;
  return builder.getAttr<tfpb::TensorAttr>(type, shape, encoded.data(), encoded.size(),
                                           contentSize);
}

mlir::Attribute AttributeDecoder::decodeList(const AttrValue::ListValue &list) {
  llvm::SmallVector<mlir::Attribute> elements;
  for (const std::string &text : list.s())
    elements.push_back(builder.getStringAttr(text));
  for (std::int64_t number : list.i())
    elements.push_back(builder.getI64IntegerAttr(number));
  for (float number : list.f())
    elements.push_back(builder.getF32FloatAttr(number));
  for (bool flag : list.b())
    elements.push_back(builder.getBoolAttr(flag));
  for (int dtype : list.type())
    elements.push_back(mlir::TypeAttr::get(decodeDtype(dtype)));
  for (const auto &shape : list.shape())
    elements.push_back(decodeShape(builder.getContext(), shape));
  for (const TensorProto &tensor : list.tensor())
    elements.push_back(decodeTensor(builder.getStringAttr(tensor.SerializeAsString())));
  for (const auto &function : list.func())
    elements.push_back(decodeFunction(function));
  // Only a tensor with a group field, which no writer makes, parses as a message but not here.
  llvm::replace(elements, mlir::Attribute(), mlir::Attribute(builder.getUnitAttr()));
  return builder.getArrayAttr(elements);
}

mlir::Attribute AttributeDecoder::decodeFunction(const tensorflow::NameAttrList &function) {
  llvm::SmallVector<mlir::NamedAttribute> entries;
  for (const auto &entry : function.attr())
    entries.emplace_back(builder.getStringAttr(entry.key()), decode(entry.value()));
  return builder.getAttr<tf_type::FuncAttr>(
      mlir::SymbolRefAttr::get(builder.getContext(), function.name()), makeDictionary(entries));
}

mlir::Attribute AttributeDecoder::decode(const AttrValue &value) {
  switch (value.value_case()) {
  case AttrValue::kList:
    return decodeList(value.list());
  case AttrValue::kS:
    return builder.getStringAttr(value.s());
  case AttrValue::kI:
    return builder.getI64IntegerAttr(value.i());
  case AttrValue::kF:
    return builder.getF32FloatAttr(value.f());
  case AttrValue::kB:
    return builder.getBoolAttr(value.b());
  case AttrValue::kType:
    return mlir::TypeAttr::get(decodeDtype(value.type()));
  case AttrValue::kShape:
    return decodeShape(builder.getContext(), value.shape());
  case AttrValue::kTensor:
    // The context keeps the bytes, as `value` will not.
    if (mlir::Attribute tensor =
            decodeTensor(builder.getStringAttr(value.tensor().SerializeAsString())))
      return tensor;
    break;
  case AttrValue::kPlaceholder:
    return builder.getAttr<tf_type::PlaceholderAttr>(value.placeholder());
  case AttrValue::kFunc:
    return decodeFunction(value.func());
  case AttrValue::VALUE_NOT_SET:
    break;
  }
  return builder.getUnitAttr();
}

mlir::Attribute AttributeDecoder::decodeValue(llvm::StringRef encoded) {
  if (llvm::StringRef tensor = soleField(encoded, AttrValue::kTensorFieldNumber); !tensor.empty())
    return decodeTensor(tensor);
  AttrValue value;
  return value.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())) ? decode(value)
                                                                                : nullptr;
}

std::optional<mlir::NamedAttribute> AttributeDecoder::decodeEntry(llvm::StringRef entry) {
  auto *cached = entry.size() <= longestCachedEncoding ? &entriesByBytes[entry] : nullptr;
  if (cached && *cached)
    return *cached;

  using Entry = tensorflow::NodeDef::AttrEntry;
  llvm::StringRef key;
  llvm::StringRef encoded;
  WireReader reader(entry);
  while (std::optional<WireField> field = reader.next()) {
    if (field->isBytes(Entry::kKeyFieldNumber))
      key = field->payload;
    else if (field->isBytes(Entry::kValueFieldNumber))
      encoded = field->payload;
  }
  mlir::Attribute value = reader.failed() ? nullptr : decodeValue(encoded);
  if (!value)
    return std::nullopt;
  mlir::NamedAttribute named(builder.getStringAttr(key), value);
  if (cached)
    *cached = named;
  return named;
}

mlir::DictionaryAttr
AttributeDecoder::makeDictionary(llvm::SmallVectorImpl<mlir::NamedAttribute> &entries) {
  // In a protobuf map, the last entry with a key wins.
  if (!llvm::is_sorted(entries))
    llvm::stable_sort(entries);
  auto sameKey = [](mlir::NamedAttribute a, mlir::NamedAttribute b) {
    return a.getName() == b.getName();
  };
  auto backward = llvm::reverse(entries);
  entries.erase(entries.begin(), std::ranges::unique(backward, sameKey).begin().base());
  return mlir::DictionaryAttr::getWithSorted(builder.getContext(), entries);
}

mlir::DictionaryAttr AttributeDecoder::decodeMap(llvm::ArrayRef<llvm::StringRef> entries) {
  if (entries.empty())
    return builder.getDictionaryAttr({});
  mlir::DictionaryAttr *cached = nullptr;
  if (std::cmp_less_equal(entries.back().end() - entries.front().begin(), longestCachedEncoding)) {
    mapKey.clear();
    for (llvm::StringRef entry : entries) {
      mapKey.push_back(static_cast<char>(entry.size()));
      mapKey.push_back(static_cast<char>(entry.size() >> CHAR_BIT));
      mapKey += entry;
    }
    cached = &mapsByBytes[mapKey];
  }
  if (cached && *cached)
    return *cached;

  llvm::SmallVector<mlir::NamedAttribute, 8> decoded;
  for (llvm::StringRef entry : entries) {
    std::optional<mlir::NamedAttribute> named = decodeEntry(entry);
    if (!named)
      return nullptr;
    decoded.push_back(*named);
  }
  mlir::DictionaryAttr dictionary = makeDictionary(decoded);
  if (cached)
    *cached = dictionary;
  return dictionary;
}

mlir::DictionaryAttr AttributeDecoder::decodeNodeMap(llvm::ArrayRef<llvm::StringRef> entries,
                                                     llvm::StringRef &plainClass) {
  for (auto [index, entry] : llvm::enumerate(entries)) {
    llvm::StringRef text = plainClassIn(entry);
    if (text.empty())
      continue;
    llvm::SmallVector<llvm::StringRef, 8> others(entries.take_front(index));
    llvm::append_range(others, entries.drop_front(index + 1));
    mlir::DictionaryAttr rest = decodeMap(others);
    if (!rest || rest.contains(classKey))
      break;
    plainClass = text;
    return rest;
  }
  return decodeMap(entries);
}

} // namespace tftidy
