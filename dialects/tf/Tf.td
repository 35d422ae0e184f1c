include "dialects/common/OpBase.td"

def TfDialect : TensorFlowDialect<"tf"> {
  let summary = "TensorFlow's ops; all but those that hold regions are unregistered";
  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser &parser) const override;
    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser &parser,
                                     ::mlir::Type type) const override;
  }];
}

def Tf_YieldOp : StructuralOp<TfDialect, "Yield", [Terminator,
    ParentOneOf<["IfRegionOp", "CaseRegionOp", "WhileRegionOp", "GeneratorDatasetRegionOp"]>]> {
  let summary = "ends a region, and gives its results";
  let arguments = (ins Variadic<AnyType>:$values);
}

// The regions may use values from outside.
class Tf_RegionOp<string mnemonic, list<Trait> traits = []>
    : StructuralOp<TfDialect, mnemonic, traits # [SingleBlockImplicitTerminator<"YieldOp">]> {
  let results = (outs Variadic<AnyTensor>:$outputs);
  let hasRegionVerifier = 1;
}

def Tf_IfRegionOp : Tf_RegionOp<"IfRegion", [NoRegionArguments]> {
  let summary = "runs one of two regions";
  let arguments = (ins 0DTensorOf<[I1]>:$cond);
  let regions = (region SizedRegion<1>:$thenBranch, SizedRegion<1>:$elseBranch);
}

def Tf_CaseRegionOp : Tf_RegionOp<"CaseRegion", [NoRegionArguments]> {
  let summary = "runs the region with the given index, or else the last";
  let arguments = (ins I32Tensor:$index);
  let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
}

def Tf_WhileRegionOp : Tf_RegionOp<"WhileRegion"> {
  let summary = "runs `body` while `cond` yields true";
  let description = "After the predicate, `cond` may yield the arguments of `body`.";
  let arguments = (ins Variadic<AnyTensor>:$inputs);
  let regions = (region SizedRegion<1>:$cond, SizedRegion<1>:$loopBody);
}

def Tf_GeneratorDatasetRegionOp
    : Tf_RegionOp<"GeneratorDatasetRegion", [AttrSizedOperandSegments]> {
  let summary = "a dataset whose elements come from `next`";
  let description = "The last arguments of each region are the operands with its name.";
  let arguments = (ins Variadic<AnyType>:$initArgs, Variadic<AnyType>:$nextArgs,
                       Variadic<AnyType>:$finalizeArgs);
  let regions = (region SizedRegion<1>:$init, SizedRegion<1>:$next, SizedRegion<1>:$finalize);
  let hasRegionVerifier = 0;
}
