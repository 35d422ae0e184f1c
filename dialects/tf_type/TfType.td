#ifndef TFTIDY_TF_TYPE
#define TFTIDY_TF_TYPE

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"

def TfTypeDialect : Dialect {
  let name = "tf_type";
  let cppNamespace = "::tftidy::tf_type";
  let summary = "The types and attributes that TensorFlow's dialects share";
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser &parser) const override;
    void printType(::mlir::Type type, ::mlir::DialectAsmPrinter &printer) const override;

  private:
    void registerAttributes();
  }];
}

// Types. Those that are dtypes take their spelling from the table in DataType.cpp.

class TfType_Type<string name, string spelling> : TypeDef<TfTypeDialect, name> {
  let typeName = "tf_type." # spelling;
}

def TfType_StringType : TfType_Type<"String", "string"> {
  let summary = "a string of bytes";
}

def TfType_QuantizedType : TfType_Type<"Quantized", "quantized"> {
  let summary = "`qint8`, `quint16` and the like";
  let parameters = (ins "unsigned":$width, "bool":$isSigned);
}

class TfType_Handle<string name, string spelling> : TfType_Type<name, spelling> {
  let parameters = (ins ArrayRefParameter<"::mlir::TensorType">:$subtypes);
  let builders = [TypeBuilder<(ins), [{
    return $_get($_ctxt, ::llvm::ArrayRef<::mlir::TensorType>());
  }]>];
}

def TfType_ResourceType : TfType_Handle<"Resource", "resource"> {
  let summary = "a handle to mutable state, with the types that it holds if they are known";
}

def TfType_VariantType : TfType_Handle<"Variant", "variant"> {
  let summary = "an opaque value, with the types that it holds if they are known";
}

def TfType_RefType : TfType_Type<"Ref", "ref"> {
  let summary = "the element type of a mutable tensor: `f32ref`, `halfref` and the like";
  let description = "The value type is a dtype that is no ref and has no subtypes.";
  let parameters = (ins "::mlir::Type":$valueType);
  let builders = [TypeBuilderWithInferredContext<(ins "::mlir::Type":$valueType), [{
    return $_get(valueType.getContext(), valueType);
  }]>];
}

def TfType_ControlType : TfType_Type<"Control", "control"> {
  let summary = "a control edge of a flat graph";
}

def TfType_OpaqueTensorType : TfType_Type<"OpaqueTensor", "tensor"> {
  let summary = "a tensor of unknown dtype, or all the results of a node in a generic function";
}

// Attributes.

class TfType_Attr<string name, string spelling, list<Trait> traits = []>
    : AttrDef<TfTypeDialect, name, traits> {
  let mnemonic = spelling;
}

def TfType_ShapeAttr : TfType_Attr<"Shape", "shape"> {
  let summary = "a partly known shape: `<5x?>`, `<>` or `<*>`";
  let description = "An unknown size is `ShapedType::kDynamic`.";
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, "bool":$unranked);
  let builders = [
    AttrBuilder<(ins "::llvm::ArrayRef<int64_t>":$shape), [{ return $_get($_ctxt, shape, false); }]>
  ];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    static ShapeAttr unknown(::mlir::MLIRContext *context) { return get(context, {}, true); }
    bool hasRank() const { return !getUnranked(); }
  }];
}

def TfType_FuncAttr : TfType_Attr<"Func", "func"> {
  let summary = "a function, whose name may be empty, with the attributes that instantiate it";
  let parameters = (ins "::mlir::SymbolRefAttr":$name, "::mlir::DictionaryAttr":$attrs);
  let hasCustomAssemblyFormat = 1;
}

def TfType_PlaceholderAttr : TfType_Attr<"Placeholder", "placeholder"> {
  let summary = "the value of an attribute of the enclosing function";
  let parameters = (ins StringRefParameter<>:$value);
  let assemblyFormat = "`<` $value `>`";
}

def TfType_VersionAttr : TfType_Attr<"Version", "version"> {
  let summary = "a VersionDef";
  let parameters = (ins "int32_t":$producer, "int32_t":$minConsumer,
                        OptionalArrayRefParameter<"int32_t">:$badConsumers);
  let assemblyFormat = [{
    `<` `producer` `=` $producer `,` `min_consumer` `=` $minConsumer
    (`,` `bad_consumers` `=` ` ` `[` $badConsumers^ `]`)? `>`
  }];
}

def TfType_TensorProtoAttr : TfType_Attr<"TensorProto", "tensor_proto", [TypedAttrInterface]> {
  let summary = "a constant as `tftensor$` and a TensorProto in text format";
  let parameters = (ins AttributeSelfTypeParameter<"", "::mlir::ShapedType">:$type,
                        StringRefParameter<>:$value);
  let hasCustomAssemblyFormat = 1;
}

def TfType_FullTypeAttr : TfType_Attr<"FullType", "full_type"> {
  let summary = "a FullTypeDef; `attr` may be null";
  let parameters = (ins "int32_t":$fullTypeId, ArrayRefParameter<"FullTypeAttr">:$args,
                        "::mlir::Attribute":$attr);
  let hasCustomAssemblyFormat = 1;
}

def TfType_GpuDeviceMetadataAttr : TfType_Attr<"GpuDeviceMetadata", "gpu_device_metadata"> {
  let summary = "the compute capability of a device in `tf.devices`";
  let parameters = (ins "int32_t":$cc_major, "int32_t":$cc_minor);
  let assemblyFormat = "`<` struct(params) `>`";
}

#endif
