#include "dialects/common/Checks.h"
#include "dialects/tfg/Tfg.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/StringSaver.h"
#include "mlir/Interfaces/FunctionImplementation.h"

#include <functional>

using namespace mlir;

namespace tftidy::tfg {
namespace {

using tf_type::ControlType;
using Operands = SmallVector<OpAsmParser::UnresolvedOperand, 4>;

constexpr StringLiteral keywordKeys[] = {deviceKey, assignedDeviceKey, nameKey};

StringRef keywordOf(StringRef key) { return key.drop_front(StringRef("_mlir_").size()); }

ParseResult parseAttributes(OpAsmParser &parser, OperationState &state) {
  for (StringRef key : keywordKeys) {
    if (failed(parser.parseOptionalKeyword(keywordOf(key))))
      continue;
    std::string value;
    if (parser.parseLParen() || parser.parseString(&value) || parser.parseRParen())
      return failure();
    state.addAttribute(key, parser.getBuilder().getStringAttr(value));
  }
  return parser.parseOptionalAttrDict(state.attributes);
}

void printAttributes(OpAsmPrinter &printer, Operation *op, SmallVector<StringRef> elided = {}) {
  for (StringRef key : keywordKeys) {
    if (auto value = op->getAttrOfType<StringAttr>(key)) {
      printer << ' ' << keywordOf(key) << '(';
      printer.printString(value);
      printer << ')';
      elided.push_back(key);
    }
  }
  printer.printOptionalAttrDict(op->getAttrs(), elided);
}

ParseResult resolveOperands(OpAsmParser &parser, OperationState &state, const Operands &data,
                            ArrayRef<Type> types, const Operands &controls) {
  return failure(
      parser.resolveOperands(data, types, parser.getNameLoc(), state.operands) ||
      parser.resolveOperands(controls, ControlType::get(parser.getContext()), state.operands));
}

/// Parses `(data)? [controls]? attributes (: types | : (types) -> (types))?`.
ParseResult parseNode(OpAsmParser &parser, OperationState &state) {
  Operands data;
  Operands controls;
  SmallVector<Type> types;
  if (parser.parseOperandList(data, AsmParser::Delimiter::OptionalParen) ||
      parser.parseOperandList(controls, AsmParser::Delimiter::OptionalSquare) ||
      parseAttributes(parser, state) || parser.parseOptionalColonTypeList(types))
    return failure();
  if (auto function = types.size() == 1 ? dyn_cast<FunctionType>(types[0]) : nullptr) {
    types = llvm::to_vector(function.getInputs());
    state.addTypes(function.getResults());
  }
  Type control = ControlType::get(parser.getContext());
  state.addTypes(control);
  // TensorFlow takes each operand with no type as a control, even in parentheses.
  types.resize(data.size(), control);
  return resolveOperands(parser, state, data, types, controls);
}

void printNode(Operation *op, OpAsmPrinter &printer) {
  OperandRange data = operandsBefore<ControlType>(op);
  if (!data.empty())
    printer << '(' << data << ')';
  if (OperandRange controls = op->getOperands().drop_front(data.size()); !controls.empty())
    printer << " [" << controls << ']';
  printAttributes(printer, op);
  if (op->getNumResults() > 1)
    printer << " : (" << data.getTypes() << ") -> (" << op->getResults().drop_back().getTypes()
            << ')';
  else if (!data.empty())
    printer << " : " << data.getTypes();
}

bool hasNodeForm(Operation *op) {
  StringRef name = op->getName().stripDialect();
  auto isWordCharacter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  return !op->isRegistered() && op->getNumRegions() == 0 && op->getNumSuccessors() == 0 &&
         !op->getPropertiesAsAttribute() && op->getNumResults() != 0 &&
         isa<ControlType>(op->getResults().back().getType()) && !name.empty() &&
         !llvm::isDigit(name.front()) && llvm::all_of(name, isWordCharacter);
}

ArrayAttr listOf(Builder &builder, ArrayRef<DictionaryAttr> dictionaries) {
  return builder.getArrayAttr(
      llvm::map_to_vector(dictionaries, [&](DictionaryAttr entry) -> Attribute {
        return entry ? entry : builder.getDictionaryAttr({});
      }));
}

void printFunction(Operation *op, OpAsmPrinter &printer) {
  auto function = cast<FuncOp>(op);
  StringRef visibilityKey = SymbolTable::getVisibilityAttrName();
  if (auto visibility = op->getAttrOfType<StringAttr>(visibilityKey))
    printer << ' ' << visibility.getValue();
  printer << (function.getGeneric() ? " generic " : " ");
  printer.printSymbolName(function.getSymName());

  printer << '(';
  for (unsigned index = 0; index < function.getNumArguments(); index += 2) {
    BlockArgument argument = function.getArgument(index);
    printer << (index == 0 ? "" : ", ") << argument << ": " << argument.getType();
    printer.printOptionalAttrDict(function_interface_impl::getArgAttrs(function, index));
  }
  printer << ')';
  for (auto [index, type] : llvm::enumerate(function.getResultTypes())) {
    printer << (index == 0 ? " -> (" : ", ") << type;
    printer.printOptionalAttrDict(function.getResultAttrs(index));
  }
  if (function.getNumResults() != 0)
    printer << ')';

  SmallVector<StringRef> elided(FuncOp::getAttributeNames());
  elided.push_back(visibilityKey);
  printer.printOptionalAttrDictWithKeyword(op->getAttrs(), elided);
  printer << ' ';
  printer.printRegion(function.getNodes(), /*printEntryBlockArgs=*/false);
}

/// The custom form leaves every second argument out.
bool hasFunctionForm(FuncOp function) {
  for (unsigned index = 1; index < function.getNumArguments(); index += 2)
    if (!isa<ControlType>(function.getArgumentTypes()[index]) ||
        !function_interface_impl::getArgAttrs(function, index).empty())
      return false;
  return true;
}

} // namespace

ParseResult ReturnOp::parse(OpAsmParser &parser, OperationState &state) {
  Operands data;
  Operands controls;
  SmallVector<Attribute> controlAttributes;
  auto parseControl = [&]() -> ParseResult {
    NamedAttrList attributes;
    if (parser.parseOperand(controls.emplace_back()) || parser.parseOptionalAttrDict(attributes))
      return failure();
    controlAttributes.push_back(attributes.getDictionary(parser.getContext()));
    return success();
  };
  SmallVector<Type> types;
  if (parser.parseOperandList(data, AsmParser::Delimiter::OptionalParen) ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalSquare, parseControl) ||
      parseAttributes(parser, state) || parser.parseOptionalColonTypeList(types))
    return failure();
  state.addAttribute(getControlRetAttrsAttrName(state.name),
                     parser.getBuilder().getArrayAttr(controlAttributes));
  types.resize(data.size(), ControlType::get(parser.getContext()));
  return resolveOperands(parser, state, data, types, controls);
}

void ReturnOp::print(OpAsmPrinter &printer) {
  OperandRange data = operandsBefore<ControlType>(*this);
  if (!data.empty())
    printer << '(' << data << ')';
  if (!getControlRetAttrs().empty()) {
    printer << " [";
    llvm::interleaveComma(llvm::zip(getValues().drop_front(data.size()), getControlRetAttrs()),
                          printer, [&](auto entry) {
                            auto [control, attributes] = entry;
                            printer << control;
                            printer.printOptionalAttrDict(
                                cast<DictionaryAttr>(attributes).getValue());
                          });
    printer << ']';
  }
  printAttributes(printer, *this, {getControlRetAttrsAttrName()});
  if (!data.empty())
    printer << " : " << data.getTypes();
}

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  (void)impl::parseOptionalVisibilityKeyword(parser, state.attributes);
  if (succeeded(parser.parseOptionalKeyword("generic")))
    state.addAttribute(getGenericAttrName(state.name), builder.getUnitAttr());

  StringAttr name;
  SmallVector<OpAsmParser::Argument> written;
  SmallVector<Type> resultTypes;
  SmallVector<DictionaryAttr> resultAttributes;
  bool variadic = false;
  if (parser.parseSymbolName(name, getSymNameAttrName(state.name), state.attributes) ||
      function_interface_impl::parseFunctionSignatureWithArguments(
          parser, /*allowVariadic=*/false, written, variadic, resultTypes, resultAttributes) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes))
    return failure();

  // Each argument `%a` also declares `%a.ctl`.
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver names(allocator);
  SmallVector<OpAsmParser::Argument> arguments;
  for (const OpAsmParser::Argument &data : written) {
    if (data.ssaName.name.empty())
      return parser.emitError(parser.getNameLoc(), "needs a name for each argument");
    arguments.push_back(data);
    arguments.push_back(
        {.ssaName = {data.ssaName.location, names.save(data.ssaName.name + ".ctl"), 0},
         .type = ControlType::get(parser.getContext())});
  }
  auto argumentTypes = llvm::map_to_vector(arguments, std::mem_fn(&OpAsmParser::Argument::type));
  state.addAttribute(getFunctionTypeAttrName(state.name),
                     TypeAttr::get(builder.getFunctionType(argumentTypes, resultTypes)));
  // TensorFlow relies on both lists, even if every entry is empty.
  auto argumentAttributes =
      llvm::map_to_vector(arguments, std::mem_fn(&OpAsmParser::Argument::attrs));
  state.addAttribute(getArgAttrsAttrName(state.name), listOf(builder, argumentAttributes));
  state.addAttribute(getResAttrsAttrName(state.name), listOf(builder, resultAttributes));
  return parser.parseRegion(*state.addRegion(), arguments);
}

void FuncOp::getAsmBlockArgumentNames(Region &region, OpAsmSetValueNameFn setName) {
  for (BlockArgument argument : region.getArguments()) {
    unsigned index = argument.getArgNumber();
    setName(argument, ("in" + Twine(index / 2) + (index % 2 == 0 ? "" : ".ctl")).str());
  }
}

std::optional<Dialect::ParseOpHook> TfgDialect::getParseOperationHook(StringRef) const {
  return ParseOpHook(parseNode);
}

llvm::unique_function<void(Operation *, OpAsmPrinter &)>
TfgDialect::getOperationPrinter(Operation *op) const {
  if (auto function = dyn_cast<FuncOp>(op); function && hasFunctionForm(function))
    return printFunction;
  if (hasNodeForm(op))
    return printNode;
  return nullptr;
}

} // namespace tftidy::tfg
