include "dialects/common/OpBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/SymbolInterfaces.td"

def TfSavedModelDialect : TensorFlowDialect<"tf_saved_model"> {
  let summary = "The state and the entry points of a SavedModel";
  let description = "Most of it is attributes, whose keys are in TfSavedModel.h.";
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
}

class SavedModel_Op<string mnemonic, list<Trait> traits = []>
    : StructuralOp<TfSavedModelDialect, mnemonic, traits>;

def SavedModel_GlobalTensorOp : SavedModel_Op<"global_tensor", [Symbol]> {
  let summary = "a variable or a constant, which functions reach through a bound input";
  let arguments = (ins StrAttr:$sym_name, TypeAttrOf<AnyTensor>:$type,
                       OptionalAttr<TypedAttrInterface>:$value, UnitAttr:$is_mutable);
  let hasVerifier = 1;
}

def SavedModel_AssetOp : SavedModel_Op<"asset", [Symbol]> {
  let summary = "a file, whose path functions get through a bound input";
  let arguments = (ins StrAttr:$sym_name, StrAttr:$filename);
}

def SavedModel_SessionInitializerOp : SavedModel_Op<"session_initializer",
    [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "the functions that run when the model is loaded";
  let arguments = (ins FlatSymbolRefArrayAttr:$initializers);
}
