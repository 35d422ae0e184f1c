// Writes a module so that `importMlir` gives it back. Locations are kept, as they hold the names of
// nodes; places in the file that was read are not. A module that is not valid is an error.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/BuiltinOps.h"

#include <cstdint>

namespace tftidy {

enum class MlirForm : std::uint8_t {
  Custom,
  Generic, ///< What any MLIR tool reads, even with none of TensorFlow's dialects.
  Bytecode ///< For tf-tidy alone. TensorFlow reads the two text forms.
};

llvm::Error exportMlir(mlir::ModuleOp module, llvm::raw_ostream &os,
                       MlirForm form = MlirForm::Custom);

} // namespace tftidy
