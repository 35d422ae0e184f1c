#include "ops/OpDef.h"

#include "dialects/tf_type/DataType.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace tftidy {
namespace {

constexpr llvm::StringLiteral kindSpellings[] = {"string", "int",   "float",  "bool",
                                                 "type",   "shape", "tensor", "func"};

/// The dtype that an attribute names, or null if it is not one that a tensor can have.
mlir::Type usableDtype(mlir::Attribute attribute) {
  mlir::Type type = attribute ? tf_type::asTypeAttr(attribute) : nullptr;
  return type && !mlir::isa<mlir::NoneType, tf_type::OpaqueTensorType>(type) &&
                 !tf_type::isRef(type)
             ? type
             : nullptr;
}

} // namespace

void AttrDef::setKind(llvm::StringRef spelling) {
  isList = spelling.consume_front("list(") && spelling.consume_back(")");
  kind = static_cast<AttrKind>(llvm::find(kindSpellings, spelling) - std::begin(kindSpellings));
}

std::string AttrDef::kindSpelling() const {
  llvm::StringRef element = kind == AttrKind::Other ? "any" : kindSpellings[static_cast<int>(kind)];
  return isList ? ("list(" + element + ")").str() : element.str();
}

const AttrDef *OpDef::findAttribute(llvm::StringRef attribute) const {
  auto found = llvm::find_if(attributes, [&](const AttrDef &a) { return a.name == attribute; });
  return found == attributes.end() ? nullptr : &*found;
}

mlir::Attribute OpDef::valueOf(mlir::DictionaryAttr given, llvm::StringRef attribute) const {
  mlir::Attribute value = given.get(attribute);
  if (value && !mlir::isa<mlir::UnitAttr>(value))
    return value;
  const AttrDef *definition = findAttribute(attribute);
  if (!definition)
    return value;
  // An AttrValue with nothing in it is how old writers spelt an empty list.
  if (value && definition->isList)
    return mlir::ArrayAttr::get(value.getContext(), {});
  return definition->defaultValue;
}

std::optional<std::uint64_t> OpDef::countPorts(llvm::ArrayRef<ArgDef> arguments,
                                               mlir::DictionaryAttr given) const {
  if (!hasSignature())
    return std::nullopt;
  std::uint64_t total = 0;
  for (const ArgDef &argument : arguments) {
    std::uint64_t count = 1;
    if (argument.typeListAttribute) {
      auto types =
          mlir::dyn_cast_if_present<mlir::ArrayAttr>(valueOf(given, argument.typeListAttribute));
      if (!types)
        return std::nullopt;
      count = types.size();
    } else if (argument.countAttribute) {
      auto number =
          mlir::dyn_cast_if_present<mlir::IntegerAttr>(valueOf(given, argument.countAttribute));
      if (!number || number.getValue().isNegative())
        return std::nullopt;
      count = number.getValue().getLimitedValue();
    }
    total = llvm::SaturatingAdd(total, count);
  }
  return total;
}

void OpDef::appendPorts(llvm::ArrayRef<ArgDef> arguments, mlir::DictionaryAttr given,
                        llvm::SmallVectorImpl<Port> &ports) const {
  for (const ArgDef &argument : arguments) {
    auto portOf = [&](mlir::Type dtype) {
      return Port{&argument, dtype && argument.isRef ? tf_type::RefType::get(dtype) : dtype};
    };
    if (argument.typeListAttribute) {
      for (mlir::Attribute type :
           mlir::cast<mlir::ArrayAttr>(valueOf(given, argument.typeListAttribute)))
        ports.push_back(portOf(usableDtype(type)));
      continue;
    }
    mlir::Type dtype = argument.typeAttribute ? usableDtype(valueOf(given, argument.typeAttribute))
                                              : argument.dtype;
    ports.append(argument.countAttribute ? *countPorts(argument, given) : 1, portOf(dtype));
  }
}

} // namespace tftidy
