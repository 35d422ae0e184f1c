// What the op definitions of all TensorFlow dialects build on.

#ifndef TFTIDY_OP_BASE
#define TFTIDY_OP_BASE

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

class TensorFlowDialect<string dialectName> : Dialect {
  let name = dialectName;
  let cppNamespace = "::tftidy::" # dialectName;
  // Every attribute lives in the dictionary, as it does on an unregistered op. See Properties.h.
  let usePropertiesForAttributes = 0;
}

def KeepsProperties : NativeOpTrait<"KeepsProperties", [], [{
  using Properties = ::tftidy::WrittenProperties;
}]> {
  let cppNamespace = "::tftidy";
}

class StructuralOp<Dialect dialect, string mnemonic, list<Trait> traits = []>
    : Op<dialect, mnemonic, traits # [KeepsProperties]>;

// For an op whose custom form cannot express every valid instance. The dialect's
// `getOperationPrinter` prints it where it can, and MLIR prints the generic form elsewhere.
defvar declareParser = [{
  static ::mlir::ParseResult parse(::mlir::OpAsmParser &parser, ::mlir::OperationState &state);
}];

#endif
