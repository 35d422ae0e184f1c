#include "dialects/tf_type/DataType.h"

#include "mlir/IR/TypeUtilities.h"

#include <algorithm>

using namespace mlir;

namespace tftidy::tf_type {
namespace {

struct DataType {
  int number;
  StringLiteral enumName;
  StringLiteral userName;
  StringLiteral refKeyword;
  Type (*make)(MLIRContext *);
};

template <typename T>
Type plain(MLIRContext *context) {
  return T::get(context);
}
template <typename T>
Type complex(MLIRContext *context) {
  return ComplexType::get(T::get(context));
}
template <unsigned Width>
Type signless(MLIRContext *context) {
  return IntegerType::get(context, Width);
}
template <unsigned Width>
Type unsignedInt(MLIRContext *context) {
  return IntegerType::get(context, Width, IntegerType::Unsigned);
}
template <unsigned Width, bool Signed>
Type quantized(MLIRContext *context) {
  return QuantizedType::get(context, Width, Signed);
}

/// What the number of a dtype's ref adds to its own.
constexpr int refOffset = 100;

constexpr DataType dataTypes[] = {
    {1, "DT_FLOAT", "float32", "f32ref", plain<Float32Type>},
    {2, "DT_DOUBLE", "float64", "f64ref", plain<Float64Type>},
    {3, "DT_INT32", "int32", "int32ref", signless<32>},
    {4, "DT_UINT8", "uint8", "uint8ref", unsignedInt<8>},
    {5, "DT_INT16", "int16", "int16ref", signless<16>},
    {6, "DT_INT8", "int8", "int8ref", signless<8>},
    {7, "DT_STRING", "string", "stringref", plain<StringType>},
    {8, "DT_COMPLEX64", "complex64", "complex64ref", complex<Float32Type>},
    {9, "DT_INT64", "int64", "int64ref", signless<64>},
    {10, "DT_BOOL", "bool", "boolref", signless<1>},
    {11, "DT_QINT8", "qint8", "qint8ref", quantized<8, true>},
    {12, "DT_QUINT8", "quint8", "quint8ref", quantized<8, false>},
    {13, "DT_QINT32", "qint32", "qint32ref", quantized<32, true>},
    {14, "DT_BFLOAT16", "bfloat16", "bfloat16ref", plain<BFloat16Type>},
    {15, "DT_QINT16", "qint16", "qint16ref", quantized<16, true>},
    {16, "DT_QUINT16", "quint16", "quint16ref", quantized<16, false>},
    {17, "DT_UINT16", "uint16", "uint16ref", unsignedInt<16>},
    {18, "DT_COMPLEX128", "complex128", "complex128ref", complex<Float64Type>},
    {19, "DT_HALF", "float16", "halfref", plain<Float16Type>},
    {20, "DT_RESOURCE", "resource", "resourceref", plain<ResourceType>},
    {21, "DT_VARIANT", "variant", "variantref", plain<VariantType>},
    {22, "DT_UINT32", "uint32", "uint32ref", unsignedInt<32>},
    {23, "DT_UINT64", "uint64", "uint64ref", unsignedInt<64>},
    {24, "DT_FLOAT8_E5M2", "float8_e5m2", "float8e5m2ref", plain<Float8E5M2Type>},
    {25, "DT_FLOAT8_E4M3FN", "float8_e4m3fn", "float8e4m3fnref", plain<Float8E4M3FNType>},
    {26, "DT_FLOAT8_E4M3FNUZ", "float8_e4m3fnuz", "float8e4m3fnuzref", plain<Float8E4M3FNUZType>},
    {27, "DT_FLOAT8_E4M3B11FNUZ", "float8_e4m3b11fnuz", "float8e4m3b11fnuzref",
     plain<Float8E4M3B11FNUZType>},
    {28, "DT_FLOAT8_E5M2FNUZ", "float8_e5m2fnuz", "float8e5m2fnuzref", plain<Float8E5M2FNUZType>},
    {29, "DT_INT4", "int4", "int4ref", signless<4>},
    {30, "DT_UINT4", "uint4", "uint4ref", unsignedInt<4>},
    {31, "DT_INT2", "int2", "int2ref", signless<2>},
    {32, "DT_UINT2", "uint2", "uint2ref", unsignedInt<2>},
    {33, "DT_FLOAT4_E2M1FN", "float4_e2m1fn", "float4e2m1fnref", plain<Float4E2M1FNType>},
};

template <typename Key, typename Field>
const DataType *findRow(Key key, Field field) {
  const DataType *row = std::ranges::find(dataTypes, key, field);
  return row == std::end(dataTypes) ? nullptr : row;
}

const DataType *rowOf(Type type) {
  Type value = dropSubtypes(dropRef(getElementTypeOrSelf(type)));
  if (value.isSignedInteger())
    value = IntegerType::get(type.getContext(), value.getIntOrFloatBitWidth());
  return findRow(value, [&](const DataType &row) { return row.make(type.getContext()); });
}

Type typeOfRow(MLIRContext *context, const DataType *row, bool ref) {
  if (!row)
    return {};
  Type value = row->make(context);
  return ref ? RefType::get(value) : value;
}

Type withElementType(Type type, Type element) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.clone(element) : element;
}

/// Drops `token` and the space around it from the front of `text`, if it is there.
bool consume(StringRef &text, StringRef token) {
  text = text.ltrim();
  bool found = text.consume_front(token);
  text = text.ltrim();
  return found;
}

/// Reads a TensorShapeProto as TensorFlow prints it.
ShapeAttr parseShapeProto(MLIRContext *context, StringRef text) {
  SmallVector<int64_t> shape;
  while (consume(text, "dim")) {
    int64_t size = 0;
    consume(text, ":");
    if (!consume(text, "{") ||
        (consume(text, "size") && (!consume(text, ":") || text.consumeInteger(10, size))) ||
        !consume(text, "}"))
      return {};
    shape.push_back(size == -1 ? ShapedType::kDynamic : size);
  }
  if (consume(text, "unknown_rank") && consume(text, ":") && !consume(text, "false"))
    return text.trim() == "true" ? ShapeAttr::unknown(context) : ShapeAttr();
  return text.empty() ? ShapeAttr::get(context, shape) : ShapeAttr();
}

} // namespace

Type typeOfDataType(MLIRContext *context, int number) {
  bool ref = number > refOffset;
  return typeOfRow(context, findRow(ref ? number - refOffset : number, &DataType::number), ref);
}

Type typeOfDataTypeName(MLIRContext *context, StringRef name) {
  bool ref = name.consume_back("_REF");
  return typeOfRow(context, findRow(name, &DataType::enumName), ref);
}

std::optional<int> dataTypeOf(Type type) {
  const DataType *row = rowOf(type);
  if (!row)
    return std::nullopt;
  return row->number + (isRef(type) ? refOffset : 0);
}

StringRef userNameOfDataType(int number) {
  const DataType *row = findRow(number, &DataType::number);
  return row ? StringRef(row->userName) : StringRef();
}

std::string userName(Type type) {
  if (const DataType *row = rowOf(type))
    return (row->userName + (isRef(type) ? "_ref" : "")).str();
  std::string spelling;
  llvm::raw_string_ostream(spelling) << getElementTypeOrSelf(type);
  return spelling;
}

StringRef keywordOf(Type type) {
  const DataType *row = rowOf(type);
  if (!row)
    return "invalid";
  return isRef(type) ? row->refKeyword : row->userName;
}

Type typeOfKeyword(MLIRContext *context, StringRef keyword) {
  if (keyword.ends_with("ref"))
    return typeOfRow(context, findRow(keyword, &DataType::refKeyword), true);
  Type type = typeOfRow(context, findRow(keyword, &DataType::userName), false);
  return isa_and_present<StringType, QuantizedType>(type) ? type : Type();
}

bool isRef(Type type) { return isa<RefType>(getElementTypeOrSelf(type)); }

bool isResource(Type type) { return isa<ResourceType>(getElementTypeOrSelf(type)); }

ArrayRef<TensorType> subtypesOf(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (auto resource = dyn_cast<ResourceType>(element))
    return resource.getSubtypes();
  if (auto variant = dyn_cast<VariantType>(element))
    return variant.getSubtypes();
  return {};
}

Type dropRef(Type type) {
  auto ref = dyn_cast<RefType>(getElementTypeOrSelf(type));
  return ref ? withElementType(type, ref.getValueType()) : type;
}

Type dropSubtypes(Type type) {
  if (subtypesOf(type).empty())
    return type;
  if (isResource(type))
    return withElementType(type, ResourceType::get(type.getContext()));
  return withElementType(type, VariantType::get(type.getContext()));
}

Type asTypeAttr(Attribute attribute) {
  if (auto type = dyn_cast_or_null<TypeAttr>(attribute))
    return type.getValue();
  auto text = dyn_cast_or_null<StringAttr>(attribute);
  StringRef name = text ? text.getValue() : StringRef();
  return name.consume_front("tfdtype$") ? typeOfDataTypeName(text.getContext(), name) : Type();
}

ShapeAttr asShapeAttr(Attribute attribute) {
  auto text = dyn_cast_or_null<StringAttr>(attribute);
  if (!text)
    return dyn_cast_or_null<ShapeAttr>(attribute);
  StringRef proto = text.getValue();
  return proto.consume_front("tfshape$") ? parseShapeProto(text.getContext(), proto) : ShapeAttr();
}

} // namespace tftidy::tf_type
