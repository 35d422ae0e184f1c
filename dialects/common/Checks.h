// Checks that the verifiers of several dialects share. Each reports its own failure.
#pragma once

#include "dialects/tf_type/Compatibility.h"

#include "mlir/IR/Operation.h"

#include <string>

namespace tftidy {

/// Types, and what a message calls them: a plural such as "results".
struct TypeList {
  template <typename TypesOrValues>
  TypeList(std::string noun, const TypesOrValues &range) : noun(std::move(noun)), types(range) {}

  std::string noun;
  mlir::TypeRange types;
};

inline bool areEqual(mlir::Type a, mlir::Type b) { return a == b; }

mlir::LogicalResult verifyCountsAgree(mlir::Operation *op, const TypeList &a, const TypeList &b);

/// Checks that the lists have one length, and that `agree` holds at each position.
mlir::LogicalResult verifyTypesAgree(
    mlir::Operation *op, const TypeList &a, const TypeList &b,
    llvm::function_ref<bool(mlir::Type, mlir::Type)> agree = tf_type::areCastCompatible);

/// Checks that no other type follows a `control` in `types`, which are the `noun` of `op`.
mlir::LogicalResult verifyControlsComeLast(mlir::Operation *op, llvm::StringRef noun,
                                           mlir::TypeRange types, mlir::Type control);

/// The types that come before the first `Control`.
template <typename Control>
mlir::TypeRange typesBefore(mlir::TypeRange types) {
  return types.take_front(llvm::find_if(types, llvm::IsaPred<Control>) - types.begin());
}

/// The operands of `op` that come before the first one of type `Control`.
template <typename Control>
mlir::OperandRange operandsBefore(mlir::Operation *op) {
  return op->getOperands().take_front(typesBefore<Control>(op->getOperandTypes()).size());
}

/// The last op of `region`, which has one block with ops in it; null if it is not a `Terminator`.
template <typename Terminator>
Terminator verifiedTerminator(mlir::Region &region) {
  mlir::Operation &last = region.front().back();
  if (!mlir::isa<Terminator>(last))
    last.emitOpError("ends a region of '")
        << region.getParentOp()->getName() << "', which must end in '"
        << Terminator::getOperationName() << "'";
  return mlir::dyn_cast<Terminator>(last);
}

} // namespace tftidy
