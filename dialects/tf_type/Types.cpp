#include "dialects/tf_type/DataType.h"
#include "dialects/tf_type/TfType.h"
#include "dialects/tf_type/TfTypeDialect.cpp.inc"

#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/DialectImplementation.h"

#define GET_TYPEDEF_CLASSES
#include "dialects/tf_type/TfTypeTypes.cpp.inc"

using namespace mlir;

namespace tftidy::tf_type {
namespace {

template <typename Handle>
Type parseHandle(DialectAsmParser &parser) {
  SmallVector<TensorType, 1> subtypes;
  auto parseSubtype = [&]() -> ParseResult {
    SMLoc start = parser.getCurrentLocation();
    Type subtype;
    if (parser.parseType(subtype))
      return failure();
    auto tensor = dyn_cast<TensorType>(subtype);
    Type element = tensor ? tensor.getElementType() : subtype;
    if (!tensor || !(isa<IntegerType, FloatType, ComplexType>(element) ||
                     isa<TfTypeDialect>(element.getDialect())))
      return parser.emitError(start, "a subtype must be a tensor of a TensorFlow dtype, not ")
             << subtype;
    subtypes.push_back(tensor);
    return success();
  };
  if (succeeded(parser.parseOptionalLess()) &&
      (parser.parseCommaSeparatedList(parseSubtype) || parser.parseGreater()))
    return {};
  return Handle::get(parser.getContext(), subtypes);
}

} // namespace

void TfTypeDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/tf_type/TfTypeTypes.cpp.inc"
      >();
  registerAttributes();
}

Type TfTypeDialect::parseType(DialectAsmParser &parser) const {
  MLIRContext *context = getContext();
  StringRef keyword;
  if (parser.parseKeyword(&keyword))
    return {};
  if (Type type = typeOfKeyword(context, keyword))
    return type;
  // TensorFlow reads any word with one of these beginnings, and files rely on it.
  if (keyword.starts_with("resource"))
    return parseHandle<ResourceType>(parser);
  if (keyword.starts_with("variant"))
    return parseHandle<VariantType>(parser);
  if (keyword == "control")
    return ControlType::get(context);
  if (keyword == "tensor")
    return OpaqueTensorType::get(context);
  parser.emitError(parser.getNameLoc(), "TensorFlow has no type '") << keyword << "'";
  return {};
}

void TfTypeDialect::printType(Type type, DialectAsmPrinter &printer) const {
  if (isa<ControlType>(type))
    printer << "control";
  else if (isa<OpaqueTensorType>(type))
    printer << "tensor";
  else
    printer << keywordOf(type);

  if (ArrayRef<TensorType> subtypes = subtypesOf(type); !subtypes.empty()) {
    printer << '<';
    llvm::interleaveComma(subtypes, printer);
    printer << '>';
  }
}

} // namespace tftidy::tf_type
