include "dialects/common/OpBase.td"

def TflDialect : TensorFlowDialect<"tfl"> {
  let summary = "TensorFlow Lite's ops; all but those for control flow are unregistered";
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser &parser,
                                     ::mlir::Type type) const override;
    std::optional<ParseOpHook> getParseOperationHook(::llvm::StringRef name) const override;
  }];
}

def Tfl_Control : TypeDef<TflDialect, "Control"> {
  let mnemonic = "control";
  let summary = "a control value";
}

def Tfl_YieldOp : StructuralOp<TflDialect, "yield", [Terminator]> {
  let summary = "ends a region, and gives its results";
  let arguments = (ins Variadic<AnyType>:$values);
}

class Tfl_RegionOp<string mnemonic>
    : StructuralOp<TflDialect, mnemonic, [SingleBlockImplicitTerminator<"YieldOp">]> {
  let results = (outs Variadic<AnyType>:$outputs);
  let hasRegionVerifier = 1;
}

def Tfl_IfOp : Tfl_RegionOp<"if"> {
  let summary = "runs one of two regions; with no results, the second may be empty";
  let arguments = (ins AnyType:$cond);
  let regions = (region SizedRegion<1>:$thenBranch, AnyRegion:$elseBranch);
}

def Tfl_WhileOp : Tfl_RegionOp<"while"> {
  let summary = "runs `loopBody` while `cond` yields true";
  let arguments = (ins Variadic<AnyType>:$inputs);
  let regions = (region SizedRegion<1>:$cond, SizedRegion<1>:$loopBody);
}

def Tfl_ControlNodeOp : Tfl_RegionOp<"control_node"> {
  let summary = "gives an op control inputs and a control result";
  let arguments = (ins Variadic<Tfl_Control>:$controlInputs);
  let results = (outs Variadic<AnyType>:$outputs, Tfl_Control:$control);
  let regions = (region SizedRegion<1>:$contents);
  let hasCustomAssemblyFormat = 1;
}
