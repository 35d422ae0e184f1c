include "dialects/common/OpBase.td"

def TfExecutorDialect : TensorFlowDialect<"tf_executor"> {
  let summary = "A dataflow graph, with TensorFlow's control edges, frames and dead tensors";
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
    ::llvm::unique_function<void(::mlir::Operation *, ::mlir::OpAsmPrinter &)>
    getOperationPrinter(::mlir::Operation *op) const override;
  }];
}

def Executor_Control : TypeDef<TfExecutorDialect, "Control"> {
  let mnemonic = "control";
  let summary = "a control value";
}

def Executor_Token : TypeDef<TfExecutorDialect, "Token"> {
  let mnemonic = "token";
  let summary = "the token of a NextIteration.Source";
}

class Executor_Op<string mnemonic, list<Trait> traits = []>
    : StructuralOp<TfExecutorDialect, mnemonic, traits> {
  let hasVerifier = 1;
}

class Executor_Terminator<string mnemonic, string parent>
    : Executor_Op<mnemonic, [Terminator, HasParent<parent>]> {
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ build($_builder, $_state, ::mlir::ValueRange()); }]>];
  let assemblyFormat = "($values^ `:` type($values))? attr-dict";
  // The parent checks the operands against its results.
  let hasVerifier = 0;
}

class Executor_Node<string mnemonic, list<Trait> traits = []>
    : Executor_Op<mnemonic, [HasParent<"GraphOp">] # traits> {
  let hasCustomAssemblyFormat = 1;
}

def Executor_FetchOp : Executor_Terminator<"fetch", "GraphOp"> {
  let summary = "the results of a graph, then the controls that it waits for";
}

def Executor_GraphOp : Executor_Op<"graph", [SingleBlockImplicitTerminator<"FetchOp">]> {
  let summary = "nodes that run when their inputs are ready";
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$nodes);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = "FetchOp getFetch();";
}

def Executor_YieldOp : Executor_Terminator<"yield", "IslandOp"> {
  let summary = "the results of an island";
}

def Executor_IslandOp : Executor_Node<"island",
    [SingleBlockImplicitTerminator<"YieldOp">, NoRegionArguments]> {
  let summary = "one node that holds ops of other dialects, which run in order";
  let arguments = (ins Variadic<Executor_Control>:$controlInputs);
  let results = (outs Variadic<AnyType>:$outputs, Executor_Control:$control);
  let regions = (region SizedRegion<1>:$contents);
  let extraClassDeclaration = "YieldOp getYield();";
}

def Executor_SwitchOp : Executor_Node<"Switch"> {
  let summary = "sends its data to one of two outputs, and makes the other dead";
  let arguments = (ins AnyType:$data, I1Tensor:$predicate,
                       Variadic<Executor_Control>:$controlInputs);
  let results = (outs AnyType:$falseOutput, AnyType:$trueOutput, Executor_Control:$control);
}

def Executor_SwitchNOp : Executor_Node<"_SwitchN"> {
  let summary = "sends its data to one of several outputs, and makes the others dead";
  let arguments = (ins AnyTensor:$data, I32Tensor:$index,
                       Variadic<Executor_Control>:$controlInputs, I64Attr:$num_outs);
  let results = (outs Variadic<AnyTensor>:$outputs, Executor_Control:$control);
  let hasCustomAssemblyFormat = 0;
  let extraClassDeclaration = declareParser;
}

def Executor_MergeOp : Executor_Node<"Merge"> {
  let summary = "forwards the first of its data inputs that is alive";
  let arguments = (ins Variadic<AnyType>:$inputsAndControls);
  let results = (outs AnyTensor:$output, I32Tensor:$valueIndex, Executor_Control:$control);
}

def Executor_EnterOp : Executor_Node<"Enter"> {
  let summary = "forwards its data into a frame";
  let arguments = (ins AnyType:$data, Variadic<Executor_Control>:$controlInputs,
                       StrAttr:$frame_name,
                       DefaultValuedOptionalAttr<BoolAttr, "false">:$is_constant,
                       DefaultValuedOptionalAttr<I64Attr, "10">:$parallel_iterations);
  let results = (outs AnyType:$output, Executor_Control:$control);
}

def Executor_ExitOp : Executor_Node<"Exit"> {
  let summary = "forwards its data out of a frame";
  let arguments = (ins AnyType:$data, Variadic<Executor_Control>:$controlInputs);
  let results = (outs AnyType:$output, Executor_Control:$control);
  let hasCustomAssemblyFormat = 0;
  let extraClassDeclaration = declareParser;
}

def Executor_LoopCondOp : Executor_Node<"LoopCond"> {
  let summary = "marks the predicate of a loop";
  let arguments = (ins I1Tensor:$input, Variadic<Executor_Control>:$controlInputs);
  let results = (outs I1Tensor:$output, Executor_Control:$control);
  let hasVerifier = 0;
}

def Executor_NextIterationSourceOp : Executor_Node<"NextIteration.Source"> {
  let summary = "the outputs of a NextIteration node, which is cut in two to break its cycle";
  let results = (outs AnyType:$output, Executor_Token:$token, Executor_Control:$control);
  let hasCustomAssemblyFormat = 0;
  let assemblyFormat = "`:` type($output) attr-dict";
}

def Executor_NextIterationSinkOp : Executor_Node<"NextIteration.Sink"> {
  let summary = "the inputs of a NextIteration node";
  let arguments = (ins Executor_Token:$token, AnyType:$input,
                       Variadic<Executor_Control>:$controlInputs);
  let hasCustomAssemblyFormat = 0;
  let assemblyFormat = "` ` `[` $token `]` $input (`,` $controlInputs^)? `:` type($input) attr-dict";
  let extraClassDeclaration = "NextIterationSourceOp getSource();";
}

def Executor_ControlTriggerOp : Executor_Node<"ControlTrigger"> {
  let summary = "a control value that is alive even if its inputs are dead";
  let arguments = (ins Variadic<Executor_Control>:$controlInputs);
  let results = (outs Executor_Control:$control);
  let hasVerifier = 0;
}
