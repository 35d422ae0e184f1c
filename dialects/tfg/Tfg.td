include "dialects/common/OpBase.td"
include "dialects/tf_type/TfType.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/Interfaces/FunctionInterfaces.td"

def TfgDialect : TensorFlowDialect<"tfg"> {
  let summary = "A flat graph with one unregistered op for each node";
  let description = [{
    A node's operands are its data inputs, then its control inputs. Its last result is its control
    value. Values may be used before they are defined, even in cycles.
  }];
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
    std::optional<ParseOpHook> getParseOperationHook(::llvm::StringRef name) const override;
    ::llvm::unique_function<void(::mlir::Operation *, ::mlir::OpAsmPrinter &)>
    getOperationPrinter(::mlir::Operation *op) const override;
  }];
}

def Tfg_RegionAttr : AttrDef<TfgDialect, "Region"> {
  let mnemonic = "region_attrs";
  let summary = "the attributes of the function that a region was made from";
  let parameters = (ins "::mlir::DictionaryAttr":$attrs, "::mlir::ArrayAttr":$argAttrs,
                        "::mlir::ArrayAttr":$resAttrs);
  let assemblyFormat = "`<` $attrs $argAttrs $resAttrs `>`";
}

def Tfg_Tensor : AnyTypeOf<[AnyTensor, TfType_OpaqueTensorType], "a tensor">;
defvar Tfg_Controls = Variadic<TfType_ControlType>;

class Tfg_Op<string mnemonic, list<Trait> traits = []> : StructuralOp<TfgDialect, mnemonic, traits>;

// An op whose regions hold nodes.
class Tfg_Container<string mnemonic, list<Trait> traits = [], string members = "">
    : Tfg_Op<mnemonic, [SingleBlock, RegionKindInterface, HasOnlyGraphRegion, OpAsmOpInterface] # traits> {
  let extraClassDeclaration = [{
    static ::llvm::StringRef getDefaultDialect() { return "tfg"; }
  }] # members;
}

def Tfg_GraphOp : Tfg_Container<"graph", [NoTerminator, IsolatedFromAbove]> {
  let summary = "the nodes of a GraphDef";
  let arguments = (ins TfType_VersionAttr:$version);
  let regions = (region SizedRegion<1>:$nodes);
  let assemblyFormat = "qualified($version) attr-dict-with-keyword $nodes";
}

def Tfg_FuncOp : Tfg_Container<"func", [FunctionOpInterface, IsolatedFromAbove], declareParser # [{
  ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() { return getFunctionType().getInputs(); }
  ::llvm::ArrayRef<::mlir::Type> getResultTypes() { return getFunctionType().getResults(); }
  ::mlir::Region *getCallableRegion() { return &getNodes(); }
  void getAsmBlockArgumentNames(::mlir::Region &region, ::mlir::OpAsmSetValueNameFn setName);
}]> {
  let summary = "a FunctionDef";
  let description = [{
    Each data argument is followed by its control argument. In a `generic` function, each node has
    one data result, from which `get_result` picks its outputs.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
                       UnitAttr:$generic, OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region SizedRegion<1>:$nodes);
  let hasRegionVerifier = 1;
}

def Tfg_ReturnOp : Tfg_Op<"return", [Terminator, HasParent<"FuncOp">]> {
  let summary = "the results of a function, then the controls that a call waits for";
  let arguments = (ins Variadic<AnyType>:$values, DictArrayAttr:$control_ret_attrs);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Tfg_GetResultOp : Tfg_Op<"get_result"> {
  let summary = "tensor `number` of the output `name` of a node in a generic function";
  let arguments = (ins TfType_OpaqueTensorType:$node, StrAttr:$name, I32Attr:$number);
  let results = (outs TfType_OpaqueTensorType:$output);
  let assemblyFormat = "`(` $node `)` $name `:` $number attr-dict-with-keyword";
}

def Tfg_YieldOp : Tfg_Op<"yield", [Terminator, AttrSizedOperandSegments]> {
  let summary = "ends a branch or the body of a loop";
  let arguments = (ins Variadic<Tfg_Tensor>:$values, Tfg_Controls:$controlInputs);
  let assemblyFormat = [{
    (`(` $values^ `)`)? (` ` `[` $controlInputs^ `]`)? attr-dict (`:` type($values)^)?
  }];
}

def Tfg_ConditionOp : Tfg_Op<"condition", [Terminator, AttrSizedOperandSegments]> {
  let summary = "ends the condition of a loop; `values` go to the body, or become the results";
  let arguments = (ins Tfg_Tensor:$cond, Variadic<Tfg_Tensor>:$values, Tfg_Controls:$controlInputs);
  let assemblyFormat = [{
    $cond `:` type($cond) (` ` `(` $values^ `)`)? (` ` `[` $controlInputs^ `]`)? attr-dict
    (`:` type($values)^)?
  }];
}

// The regions may use values from outside. That of a loop has its data arguments, then one control
// argument for each of them.
class Tfg_RegionOp<string mnemonic, string verifier, list<Trait> traits = []>
    : Tfg_Container<mnemonic, traits> {
  let results = (outs Variadic<Tfg_Tensor>:$outputs, TfType_ControlType:$control);
  let hasRegionVerifier = 1;
  let extraClassDefinition =
      "::mlir::LogicalResult $cppClass::verifyRegions() { return " # verifier # "(*this); }";
}

foreach prefix = ["", "Stateless", "Stateful"] in {
  def Tfg_#prefix#IfRegionOp : Tfg_RegionOp<prefix # "IfRegion", "verifyBranchRegions"> {
    let summary = "runs one of two regions";
    let arguments = (ins I1Tensor:$cond, Tfg_Controls:$controlInputs);
    let regions = (region SizedRegion<1>:$thenBranch, SizedRegion<1>:$elseBranch);
    let assemblyFormat = [{
      $cond (` ` `[` $controlInputs^ `]`)? `then` $thenBranch `else` $elseBranch attr-dict
      `:` functional-type($cond, $outputs)
    }];
  }

  def Tfg_#prefix#CaseRegionOp : Tfg_RegionOp<prefix # "CaseRegion", "verifyBranchRegions"> {
    let summary = "runs the region with the given index";
    let arguments = (ins I32Tensor:$index, Tfg_Controls:$controlInputs);
    let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
    let assemblyFormat = [{
      $index (` ` `[` $controlInputs^ `]`)? $branches attr-dict
      `:` functional-type($index, $outputs)
    }];
  }

  def Tfg_#prefix#WhileRegionOp
      : Tfg_RegionOp<prefix # "WhileRegion", "verifyWhileRegions", [AttrSizedOperandSegments]> {
    let summary = "runs `loopBody` while `cond` gives true";
    let arguments = (ins Variadic<Tfg_Tensor>:$inputs, Tfg_Controls:$controlInputs);
    let regions = (region SizedRegion<1>:$cond, SizedRegion<1>:$loopBody);
    let assemblyFormat = [{
      (`(` $inputs^ `)`)? (` ` `[` $controlInputs^ `]`)? $cond `do` $loopBody attr-dict
      (`:` functional-type($inputs, $outputs)^)?
    }];
  }
}

def Tfg_ForRegionOp : Tfg_RegionOp<"ForRegion", "verifyForRegion", [AttrSizedOperandSegments]> {
  let summary = "runs `loopBody` for each index of a range, which is its first argument";
  let arguments = (ins I32Tensor:$start, I32Tensor:$limit, I32Tensor:$delta,
                       Variadic<Tfg_Tensor>:$inputs, Tfg_Controls:$controlInputs);
  let regions = (region SizedRegion<1>:$loopBody);
  let assemblyFormat = [{
    (`(` $inputs^ `)`)? (` ` `[` $controlInputs^ `]`)? `from` $start `to` $limit `by` $delta
    $loopBody attr-dict `:` `(` type($start) `,` type($limit) `,` type($delta)
    (`,` type($inputs)^)? `)` (`->` `(` type($outputs)^ `)`)?
  }];
}
