#pragma once

#include "dialects/tf_type/TfType.h"
#include "formats/proto/graph.pb.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/IR/Builders.h"

namespace tftidy {

/// Turns AttrValues into MLIR attributes. Graphs repeat a few attributes many times, so it
/// remembers what recent encodings gave.
///
/// An AttrValue with nothing set becomes a UnitAttr. DT_INVALID becomes `none`, and a dtype from a
/// newer TensorFlow `!tf_type.tensor`. Tensors become `tfpb::TensorAttr`, except for the small
/// integer ones that shapes are made of, which become dense elements.
class AttributeDecoder {
public:
  explicit AttributeDecoder(mlir::MLIRContext *context)
      : builder(context), classKey(builder.getStringAttr("_class")) {}

  /// `entries` are the encoded entries of a map from names to AttrValues, and must outlive the
  /// context's use. Null if one is malformed or nested too deeply.
  mlir::DictionaryAttr decodeMap(llvm::ArrayRef<llvm::StringRef> entries);

  /// Like `decodeMap`, but a `_class` that can be a node's `plainClass` goes there instead.
  mlir::DictionaryAttr decodeNodeMap(llvm::ArrayRef<llvm::StringRef> entries,
                                     llvm::StringRef &plainClass);

  mlir::Attribute decode(const tensorflow::AttrValue &value);
  mlir::Type decodeDtype(int number);

private:
  /// It starts afresh when it is full, so that encodings that never repeat do not slow it down.
  template <typename T>
  class Cache {
  public:
    T &operator[](llvm::StringRef encoding) {
      if (items.size() == capacity) {
        items.clear();
        items.getAllocator().Reset();
      }
      return items[encoding];
    }

  private:
    static constexpr unsigned capacity = 3000;
    llvm::StringMap<T, llvm::BumpPtrAllocator> items;
  };

  std::optional<mlir::NamedAttribute> decodeEntry(llvm::StringRef entry);
  mlir::Attribute decodeValue(llvm::StringRef encoded);
  mlir::Attribute decodeTensor(llvm::StringRef encoded);
  tf_type::ShapeAttr decodeTensorShape(llvm::StringRef encoded);
  mlir::Attribute decodeList(const tensorflow::AttrValue::ListValue &list);
  mlir::Attribute decodeFunction(const tensorflow::NameAttrList &function);
  mlir::DictionaryAttr makeDictionary(llvm::SmallVectorImpl<mlir::NamedAttribute> &entries);

  mlir::Builder builder;
  mlir::StringAttr classKey;
  Cache<std::optional<mlir::NamedAttribute>> entriesByBytes;
  Cache<mlir::DictionaryAttr> mapsByBytes;
  Cache<tf_type::ShapeAttr> shapesByBytes;
  llvm::SmallString<0> mapKey;
};

} // namespace tftidy
