#pragma once

#include "formats/proto/graph.pb.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "mlir/IR/Builders.h"

namespace tftidy {

/// Turns AttrValues into MLIR attributes. Graphs repeat a few attributes many times, so each
/// distinct encoding is decoded once.
///
/// An AttrValue with nothing set becomes a UnitAttr. DT_INVALID becomes `none`, and a dtype from a
/// newer TensorFlow `!tf_type.tensor`. Tensors become `tfpb::TensorAttr`, except for the small
/// integer ones that shapes are made of, which become dense elements.
class AttributeDecoder {
public:
  explicit AttributeDecoder(mlir::MLIRContext *context) : builder(context) {}

  /// `entries` are the encoded entries of a map from names to AttrValues, and must outlive the
  /// context's use. Null if one is malformed or nested too deeply.
  mlir::DictionaryAttr decodeMap(llvm::ArrayRef<llvm::StringRef> entries);

  mlir::Attribute decode(const tensorflow::AttrValue &value);
  mlir::Type decodeDtype(int number);

private:
  std::optional<mlir::NamedAttribute> decodeEntry(llvm::StringRef entry);
  mlir::Attribute decodeValue(llvm::StringRef encoded);
  mlir::Attribute decodeTensor(llvm::StringRef encoded);
  mlir::Attribute decodeList(const tensorflow::AttrValue::ListValue &list);
  mlir::Attribute decodeFunction(const tensorflow::NameAttrList &function);
  mlir::DictionaryAttr makeDictionary(llvm::SmallVectorImpl<mlir::NamedAttribute> &entries);

  mlir::Builder builder;
  llvm::DenseMap<llvm::StringRef, mlir::NamedAttribute> entriesByBytes;
  llvm::DenseMap<llvm::StringRef, mlir::DictionaryAttr> mapsByBytes;
};

} // namespace tftidy
