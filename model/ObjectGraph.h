#pragma once

#include "formats/proto/tensor.pb.h"
#include "tensor/PartialShape.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace tensorflow {
class SavedObjectGraph;
} // namespace tensorflow

namespace tftidy::model {

/// The Python objects of a TensorFlow 2 SavedModel (protobuf/saved_object_graph.proto).
class ObjectGraph {
public:
  enum class Kind : std::uint8_t {
    Other,
    UserObject,
    Asset,
    Function,
    Variable,
    Constant,
    Resource
  };

  struct Child {
    std::string name;
    int object; ///< An index into `objects`, which in a damaged model may be out of range.
  };

  struct Object {
    Kind kind = Kind::Other;
    /// A user object's identifier, a variable's name, or the node that gives a constant.
    std::string name;
    std::vector<Child> children;
    tensorflow::DataType dtype = tensorflow::DT_INVALID; ///< Of a variable.
    PartialShape shape;                                  ///< Of a variable.
    std::vector<std::string> concreteFunctions;          ///< Of a function, by name in the library.
    int asset = -1;                                      ///< Of an asset, in `MetaGraph::assets`.
  };

  struct ConcreteFunction {
    std::string name;
    std::vector<int> captures; ///< Indices into `objects`.
  };

  /// The key of the checkpoint's own object graph.
  static constexpr llvm::StringLiteral checkpointKey = "_CHECKPOINTABLE_OBJECT_GRAPH";

  ObjectGraph() = default;
  explicit ObjectGraph(const tensorflow::SavedObjectGraph &proto);

  /// The root is the first. There are none in a TensorFlow 1 model.
  llvm::ArrayRef<Object> objects() const { return nodes; }
  /// The shortest chain of attributes from the root, as "layer/kernel". Nothing if there is none.
  std::optional<std::string> pathOf(const Object &object) const;
  llvm::ArrayRef<ConcreteFunction> concreteFunctions() const { return functions; }

  struct StoredVariable {
    const Object *variable;
    std::optional<std::string> key; ///< Nothing if Python's loader finds no object for it.
  };
  /// Where each variable that has a path is, in a checkpoint that has this object graph. Nothing if
  /// that is malformed.
  std::optional<std::vector<StoredVariable>> findVariablesIn(llvm::StringRef encoded) const;

private:
  struct Parent {
    int object = -1;
    std::size_t child = 0; ///< Which of its children.
  };

  std::vector<Object> nodes;
  std::vector<Parent> parents;
  std::vector<ConcreteFunction> functions;
};

} // namespace tftidy::model
