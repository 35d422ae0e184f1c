#include "dialects/ForeignDialect.h"

#include "mlir/IR/DialectImplementation.h"

using namespace mlir;

namespace tftidy {

ForeignDialect::ForeignDialect(MLIRContext &context, StringRef name)
    : Dialect(name, &context, TypeID::get<ForeignDialect>()) {
  allowUnknownOperations();
  allowUnknownTypes();
}

void ForeignDialect::load(MLIRContext &context, StringRef name) {
  context.getOrLoadDialect(name, TypeID::get<ForeignDialect>(), [&] {
    return std::unique_ptr<Dialect>(new ForeignDialect(context, name));
  });
}

Attribute ForeignDialect::parseAttribute(DialectAsmParser &parser, Type type) const {
  return parseOpaqueAttribute(*this, parser, type);
}

Attribute parseOpaqueAttribute(const Dialect &dialect, DialectAsmParser &parser, Type type) {
  MLIRContext *context = dialect.getContext();
  return OpaqueAttr::get(StringAttr::get(context, dialect.getNamespace()),
                         parser.getFullSymbolSpec(), type ? type : NoneType::get(context));
}

} // namespace tftidy
