#include "dialects/tf_type/TfType.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"

#define GET_ATTRDEF_CLASSES
#include "dialects/tf_type/TfTypeAttributes.cpp.inc"

using namespace mlir;

namespace tftidy::tf_type {
namespace {

ParseResult parseSize(AsmParser &parser, int64_t &size) {
  if (succeeded(parser.parseOptionalQuestion())) {
    size = ShapedType::kDynamic;
    return success();
  }
  // A decimal, so that `0x5` is two sizes.
  if (parser.parseDecimalInteger(size))
    return failure();
  if (size == -1)
    size = ShapedType::kDynamic;
  return success();
}

struct FullTypeName {
  int32_t id;
  StringLiteral keyword;
};

// clang-format off
constexpr FullTypeName fullTypeNames[] = {
    {0, "unset"}, {1, "var"}, {2, "any"}, {3, "product"}, {4, "named"}, {20, "for_each"},
    {100, "callable"}, {200, "bool"}, {201, "uint8"}, {202, "uint16"}, {203, "uint32"},
    {204, "uint64"}, {205, "int8"}, {206, "int16"}, {207, "int32"}, {208, "int64"}, {209, "half"},
    {210, "float"}, {211, "double"}, {212, "complex64"}, {213, "complex128"}, {214, "string"},
    {215, "bfloat16"}, {1000, "tensor"}, {1001, "array"}, {1002, "optional"}, {1003, "literal"},
    {1004, "encoded"}, {1005, "shape_tensor"}, {10102, "dataset"}, {10103, "ragged"},
    {10104, "iterator"}, {10202, "mutex_lock"}, {10203, "legacy_variant"}};
// clang-format on

/// An id is a keyword, or a number if it is newer than our table.
ParseResult parseFullTypeId(AsmParser &parser, int32_t &id) {
  StringRef keyword;
  if (failed(parser.parseOptionalKeyword(&keyword)))
    return parser.parseInteger(id);
  const auto *name = std::ranges::find(fullTypeNames, keyword, &FullTypeName::keyword);
  if (name == std::end(fullTypeNames))
    return parser.emitError(parser.getNameLoc(), "TensorFlow has no full type '") << keyword << "'";
  id = name->id;
  return success();
}

ParseResult parseFullType(AsmParser &parser, FullTypeAttr &result) {
  int32_t id = 0;
  SmallVector<FullTypeAttr> args;
  if (parseFullTypeId(parser, id) ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalLessGreater,
                                     [&] { return parseFullType(parser, args.emplace_back()); }))
    return failure();
  Attribute attr;
  if (OptionalParseResult parsed = parser.parseOptionalAttribute(attr);
      parsed.has_value() && failed(*parsed))
    return failure();
  result = FullTypeAttr::get(parser.getContext(), id, args, attr);
  return success();
}

void printFullType(AsmPrinter &printer, FullTypeAttr type) {
  const auto *name = std::ranges::find(fullTypeNames, type.getFullTypeId(), &FullTypeName::id);
  if (name == std::end(fullTypeNames))
    printer << type.getFullTypeId();
  else
    printer << name->keyword;
  if (!type.getArgs().empty()) {
    printer << '<';
    llvm::interleaveComma(type.getArgs(), printer,
                          [&](FullTypeAttr arg) { printFullType(printer, arg); });
    printer << '>';
  }
  if (type.getAttr())
    printer << ' ' << type.getAttr();
}

} // namespace

void TfTypeDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dialects/tf_type/TfTypeAttributes.cpp.inc"
      >();
}

Attribute ShapeAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  if (succeeded(parser.parseOptionalStar()))
    return parser.parseGreater() ? Attribute() : unknown(parser.getContext());

  SmallVector<int64_t> shape;
  while (failed(parser.parseOptionalGreater()))
    if ((!shape.empty() && parser.parseXInDimensionList()) ||
        parseSize(parser, shape.emplace_back()))
      return {};
  return get(parser.getContext(), shape);
}

void ShapeAttr::print(AsmPrinter &printer) const {
  printer << '<';
  if (hasRank())
    printer.printDimensionList(getShape());
  else
    printer << '*';
  printer << '>';
}

Attribute FuncAttr::parse(AsmParser &parser, Type) {
  Attribute name;
  if (parser.parseLess() || parser.parseAttribute(name))
    return {};
  if (auto text = dyn_cast<StringAttr>(name); text && text.empty())
    name = SymbolRefAttr::get(text);
  if (!isa<SymbolRefAttr>(name)) {
    parser.emitError(parser.getNameLoc(), "a function is named by a symbol or by \"\"");
    return {};
  }
  DictionaryAttr attributes;
  if (parser.parseComma() || parser.parseAttribute(attributes) || parser.parseGreater())
    return {};
  return get(parser.getContext(), cast<SymbolRefAttr>(name), attributes);
}

void FuncAttr::print(AsmPrinter &printer) const {
  if (getName().getRootReference().empty())
    printer << "<\"\"";
  else
    printer << '<' << getName();
  printer << ", " << getAttrs() << '>';
}

Attribute TensorProtoAttr::parse(AsmParser &parser, Type type) {
  std::string hex;
  if (parser.parseColon() || parser.parseString(&hex))
    return {};
  std::string bytes;
  auto shaped = dyn_cast_or_null<ShapedType>(type);
  if (!shaped || !hex.starts_with("0x") || !llvm::tryGetFromHex(StringRef(hex).substr(2), bytes)) {
    parser.emitError(parser.getNameLoc(),
                     "a tensor_proto is \"0x\" and hex digits, followed by a tensor type");
    return {};
  }
  return get(parser.getContext(), shaped, bytes);
}

void TensorProtoAttr::print(AsmPrinter &printer) const {
  printer << " : \"0x" << llvm::toHex(getValue()) << '"';
}

Attribute FullTypeAttr::parse(AsmParser &parser, Type) {
  FullTypeAttr type;
  if (parser.parseLess() || parseFullType(parser, type) || parser.parseGreater())
    return {};
  return type;
}

void FullTypeAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printFullType(printer, *this);
  printer << '>';
}

} // namespace tftidy::tf_type
