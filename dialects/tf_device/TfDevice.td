include "dialects/common/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"

def TfDeviceDialect : TensorFlowDialect<"tf_device"> {
  let summary = "Groups of ops that are placed, compiled or replicated together";
  let extraClassDeclaration = [{
    ::llvm::unique_function<void(::mlir::Operation *, ::mlir::OpAsmPrinter &)>
    getOperationPrinter(::mlir::Operation *op) const override;
  }];
}

class Device_Op<string mnemonic, list<Trait> traits = []>
    : StructuralOp<TfDeviceDialect, mnemonic, traits>;

def Device_ReturnOp : Device_Op<"return", [Terminator]> {
  let summary = "ends a region, and gives its results";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ build($_builder, $_state, ::mlir::ValueRange()); }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

// The regions may use values from outside. TensorFlow does not check that a `cluster` or a `launch`
// returns as many values as it has results, so neither do we.
class Device_RegionOp<string mnemonic, list<Trait> traits = []>
    : Device_Op<mnemonic, traits # [SingleBlockImplicitTerminator<"ReturnOp">]> {
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$contents);
}

def Device_ClusterOp : Device_RegionOp<"cluster"> {
  let summary = "ops that are compiled as one";
}

def Device_LaunchOp : Device_RegionOp<"launch"> {
  let summary = "ops that run on `device`";
  let arguments = (ins StrAttr:$device);
}

def Device_ParallelExecuteOp : Device_RegionOp<"parallel_execute"> {
  let summary = "regions that run at the same time; its results are theirs, joined";
  let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
  let hasRegionVerifier = 1;
}

def Device_ReplicateOp : Device_RegionOp<"replicate", [AttrSizedOperandSegments]> {
  let summary = "runs its region `n` times at once";
  let description = [{
    The region has one argument for every `n` replicated inputs, then one for each packed input.
    The results are the `n` copies of the first returned value, then those of the second, and so on.
    `devices` maps a name that the region may use to the device of each replica.
  }];
  let arguments = (ins Variadic<AnyType>:$replicatedInputs, Variadic<AnyType>:$packedInputs,
                       ConfinedAttr<I32Attr, [IntMinValue<2>]>:$n,
                       OptionalAttr<DictionaryAttr>:$devices);
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = declareParser # [{
    /// The `n` operands that a replicated argument stands for, or the one of a packed argument.
    ::mlir::OperandRange getOperandsOf(::mlir::BlockArgument argument);
    /// The `n` results that the returned value with this index becomes.
    ::mlir::ResultRange getResultsOf(unsigned index) {
      return getOutputs().slice(size_t{index} * getN(), getN());
    }
  }];
}

def Device_ClusterFuncOp : Device_Op<"cluster_func",
    [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "a `cluster` whose ops are in the function `func`";
  let arguments = (ins Variadic<AnyType>:$inputs, FlatSymbolRefAttr:$func);
  let results = (outs Variadic<AnyType>:$outputs);
}

def Device_LaunchFuncOp : Device_Op<"launch_func"> {
  let summary = "a `launch` whose ops are in the function `func`";
  let arguments = (ins Variadic<AnyType>:$inputs, StrAttr:$device, FlatSymbolRefAttr:$func);
  let results = (outs Variadic<AnyType>:$outputs);
}

def Device_RemoteRunOp : Device_Op<"remote_run"> {
  let summary = "calls a function on another host";
  let arguments = (ins Variadic<AnyType>:$inputs, StrAttr:$host, FlatSymbolRefAttr:$callee);
  let results = (outs Variadic<AnyType>:$outputs);
  let assemblyFormat = [{
    $host $callee `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)
  }];
}

def Device_SendOp : Device_Op<"send"> {
  let summary = "sends a value to the `receive` with the same key";
  let arguments = (ins AnyType:$value, StrAttr:$key, StrAttr:$dst_host);
  let assemblyFormat = "$value $key $dst_host attr-dict `:` type($value)";
}

def Device_ReceiveOp : Device_Op<"receive"> {
  let summary = "the value from the `send` with the same key";
  let arguments = (ins StrAttr:$key, StrAttr:$src_host);
  let results = (outs AnyType:$value);
  let assemblyFormat = "$key $src_host attr-dict `:` type($value)";
}
