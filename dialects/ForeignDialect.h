#pragma once

#include "mlir/IR/Dialect.h"

namespace tftidy {

/// Stands in for a dialect that we lack, and keeps its ops, types and attributes as they are.
/// With no dialect at all, MLIR would take each op with a region for a symbol table, and so fail
/// every call inside it.
class ForeignDialect : public mlir::Dialect {
public:
  /// `name` must live as long as the context, and be that of no other dialect.
  static void load(mlir::MLIRContext &context, llvm::StringRef name);

  mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser, mlir::Type type) const override;

private:
  ForeignDialect(mlir::MLIRContext &context, llvm::StringRef name);
};

/// Reads an attribute of `dialect` as text that prints as it was written.
mlir::Attribute parseOpaqueAttribute(const mlir::Dialect &dialect, mlir::DialectAsmParser &parser,
                                     mlir::Type type);

} // namespace tftidy
