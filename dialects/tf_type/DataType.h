// TensorFlow's DataType enum as MLIR types. A function that takes a type takes an element type or
// a tensor of one; a function that returns a dtype returns an element type.
#pragma once

#include "dialects/tf_type/TfType.h"

#include <optional>
#include <string>

namespace tftidy::tf_type {

/// The type with this number in the enum, refs included; null if there is none.
mlir::Type typeOfDataType(mlir::MLIRContext *context, int number);
/// The same by name, such as "DT_FLOAT" or "DT_FLOAT_REF".
mlir::Type typeOfDataTypeName(mlir::MLIRContext *context, llvm::StringRef name);
std::optional<int> dataTypeOf(mlir::Type type);

/// The name that Python users know, such as "float32_ref"; MLIR's spelling if it is not a dtype.
std::string userName(mlir::Type type);
/// The same for a number of the enum that is no ref; empty if there is none.
llvm::StringRef userNameOfDataType(int number);

/// The word after `!tf_type.` for a dtype of that dialect, and back. Handles with no `ref` are
/// left to the parser, as subtypes may follow them.
llvm::StringRef keywordOf(mlir::Type type);
mlir::Type typeOfKeyword(mlir::MLIRContext *context, llvm::StringRef keyword);

bool isRef(mlir::Type type);
/// True for a resource handle, but not for a ref to one.
bool isResource(mlir::Type type);
/// What a resource or variant holds; empty if that is unknown, and for any other type.
llvm::ArrayRef<mlir::TensorType> subtypesOf(mlir::Type type);

/// These keep the shape of a tensor type.
mlir::Type dropRef(mlir::Type type);
mlir::Type dropSubtypes(mlir::Type type);

/// The type in a TypeAttr or in a string such as "tfdtype$DT_INT32"; else null.
mlir::Type asTypeAttr(mlir::Attribute attribute);
/// The shape in a ShapeAttr or in a string such as "tfshape$dim { size: 5 }"; else null.
ShapeAttr asShapeAttr(mlir::Attribute attribute);

} // namespace tftidy::tf_type
