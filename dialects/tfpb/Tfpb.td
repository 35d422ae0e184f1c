#ifndef TFTIDY_TFPB
#define TFTIDY_TFPB

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/RegionKindInterface.td"

def TfpbDialect : Dialect {
  let name = "tfpb";
  let cppNamespace = "::tftidy::tfpb";
  let summary = "A protobuf graph, as it stands in its file";
  let description = [{
    The form that GraphDefs, MetaGraphs and SavedModels import to. It exists only in memory, and
    can hold any broken graph: a dangling input, a repeated name, a cycle, an unknown op.

    A value's type is a bare dtype, `!tf_type.tensor` where that is unknown, or `!tf_type.control`.
    Names and tensor data point into the file, which must outlive the module. They are properties,
    so nothing is uniqued for each node, and nodes with equal attributes share one dictionary.
  }];
  let dependentDialects = ["::tftidy::tf_type::TfTypeDialect"];
  let extraClassDeclaration = [{
    /// For names that are not in the file.
    ::llvm::BumpPtrAllocator textStorage;
  }];
}

// The dialect exists only in memory, so it has no bytecode.
class Tfpb_Property<string type, string summary> : Property<type, summary> {
  let readFromMlirBytecode = "return ::mlir::failure();";
  let writeToMlirBytecode = "(void)$_storage;";
}

// Text that the op does not own.
def Tfpb_Text : Tfpb_Property<"::llvm::StringRef", "text"> {
  let convertToAttribute = "return ::mlir::StringAttr::get($_ctxt, $_storage);";
  let convertFromAttribute = [{
    auto text = ::mlir::dyn_cast<::mlir::StringAttr>($_attr);
    if (!text)
      return $_diag() << "expected a string";
    $_storage = text.getValue();
    return ::mlir::success();
  }];
}

def Tfpb_Dictionary : Tfpb_Property<"::mlir::DictionaryAttr", "dictionary, or null"> {
  let convertToAttribute =
      "return $_storage ? ::mlir::Attribute($_storage) : ::mlir::UnitAttr::get($_ctxt);";
  let convertFromAttribute = [{
    $_storage = ::mlir::dyn_cast<::mlir::DictionaryAttr>($_attr);
    return ::mlir::success();
  }];
}

def Tfpb_ReferenceKind : Tfpb_Property<"::tftidy::ReferenceKind", "kind of reference"> {
  let convertToAttribute =
      "return ::mlir::Builder($_ctxt).getI32IntegerAttr(static_cast<int>($_storage));";
  let convertFromAttribute = [{
    auto number = ::mlir::dyn_cast<::mlir::IntegerAttr>($_attr);
    if (!number)
      return $_diag() << "expected an integer";
    $_storage = static_cast<::tftidy::ReferenceKind>(number.getValue().getLimitedValue());
    return ::mlir::success();
  }];
}

def Tfpb_TensorAttr : AttrDef<TfpbDialect, "Tensor"> {
  let attrName = "tfpb.tensor";
  let summary = "a TensorProto that stays where it is";
  let description = "Two are equal only if they are the same bytes in memory.";
  let parameters = (ins "::mlir::Type":$dtype, "::tftidy::tf_type::ShapeAttr":$shape,
                        "const char *":$data, "size_t":$size, "size_t":$contentSize);
  let extraClassDeclaration = [{
    /// The whole message. `getContentSize` is the length of its `tensor_content`.
    ::llvm::StringRef getEncoded() const { return {getData(), getSize()}; }
  }];
}

class Tfpb_Op<string mnemonic, list<Trait> traits = []> : Op<TfpbDialect, mnemonic, traits>;

class Tfpb_BodyOp<string mnemonic>
    : Tfpb_Op<mnemonic, [IsolatedFromAbove, NoTerminator, SingleBlock, RegionKindInterface,
                         HasOnlyGraphRegion]> {
  let regions = (region SizedRegion<1>:$nodes);
}

def Tfpb_GraphOp : Tfpb_BodyOp<"graph"> {
  let summary = "The nodes of a GraphDef, and what its meta graph says about them";
  let arguments = (ins BoolProp:$isSavedModel, BoolProp:$hasObjectGraph,
                       OptionalAttr<AnyAttr>:$version);
}

def Tfpb_FunctionOp : Tfpb_BodyOp<"function"> {
  let summary = "A FunctionDef: its arguments, its nodes and a return, in that order";
  let description = "It is generic if its signature has attributes. Its own are discardable ones.";
  let arguments = (ins Tfpb_Text:$functionName, BoolProp:$isGeneric, Tfpb_Text:$encoded);
}

def Tfpb_ArgumentOp : Tfpb_Op<"argument"> {
  let summary = "An argument of a function";
  let arguments = (ins Tfpb_Text:$argumentName);
  let results = (outs AnyType:$value, AnyType:$control);
}

def Tfpb_ReturnOp : Tfpb_Op<"return"> {
  let summary = "The results of a function, and then its control outputs";
  let arguments = (ins Variadic<AnyType>:$inputs);
}

def Tfpb_NodeOp : Tfpb_Op<"node"> {
  let summary = "A NodeDef";
  let description = [{
    The inputs are in the file's order, and the node's attributes are the discardable ones.
    `encoded` is the message that the node was read from. `attributesAsRead` is null until the node
    is edited, and then lets the exporter tell what has changed.

    A `_class` that is a list of one "loc:@NAME" is not among the attributes: `plainClass` holds that
    string. Most are such, and would each need a dictionary of their own. `viewId` is for whoever
    last numbered the nodes, and saves that a table.

    A node has no outputs here unless its op and its attributes tell how many; its users then go
    through `tfpb.output`.
  }];
  let arguments = (ins Variadic<AnyType>:$inputs, Tfpb_Text:$nodeName, Tfpb_Text:$opName,
                       Tfpb_Text:$device, Tfpb_Text:$plainClass, Tfpb_Text:$encoded,
                       Tfpb_Dictionary:$attributesAsRead, DefaultValuedProp<I32Prop, "0">:$viewId);
  let results = (outs Variadic<AnyType>:$outputs, AnyType:$control);
}

def Tfpb_OutputOp : Tfpb_Op<"output"> {
  let summary = "An output, as `text` spells it, of a node whose outputs are not known";
  let arguments = (ins AnyType:$node, Tfpb_Text:$text);
  let results = (outs AnyType:$value);
}

def Tfpb_MissingOp : Tfpb_Op<"missing"> {
  let summary = "What `text` names and the graph lacks: a node, or an output of `node`";
  let arguments = (ins Optional<AnyType>:$node, Tfpb_Text:$text);
  let results = (outs AnyType:$value, AnyType:$control);
}

def Tfpb_ReferenceOp : Tfpb_Op<"reference"> {
  let summary = "A tensor or node that a collection, a signature or the saver names";
  let description = "`owner` is the key of the collection or signature.";
  let arguments = (ins AnyType:$target, Tfpb_ReferenceKind:$kind,
                       Tfpb_Text:$owner, Tfpb_Text:$text, BoolProp:$isRemoved);
}

#endif
