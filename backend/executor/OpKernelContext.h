#pragma once

#include "analyzer/view/Graph.h"
#include "backend/executor/Variable.h"

namespace tftidy::backend {

class Session;

/// The only files that a run may read. Either may be empty.
struct ModelFiles {
  std::string checkpoint; ///< The prefix, as the saver's restore op is fed it.
  std::string assets;     ///< The folder.
  /// True if the checkpoint is the model's own, so that no link may lead out of the model to it.
  bool isCheckpointConfined = false;
  /// If it is set, the graph is told this path for the folder, as another graph is for its own.
  std::string assetsAlias = {};

  const std::string &assetsAsTold() const { return assetsAlias.empty() ? assets : assetsAlias; }
};

/// One run of one node, as `OpKernelContext` in framework/op_kernel.h. Asking for an input or
/// attribute that is missing, or of the wrong kind, fails the run with a message that says so.
class OpKernelContext {
public:
  OpKernelContext(Session &session, const Node &node, llvm::ArrayRef<Tensor> inputs,
                  llvm::MutableArrayRef<Tensor> outputs, std::uint64_t occasion);

  Session &session;
  DeviceContext &machine;
  const Node &node;

  int inputCount() const { return static_cast<int>(given.size()); }
  /// A ref is dereferenced now.
  const Tensor &input(int index) const;
  /// `count` inputs from `first` on; by default, all the rest.
  std::vector<Tensor> inputs(int first = 0, std::optional<int> count = std::nullopt) const;
  /// A ref stays a ref.
  const Tensor &rawInput(int index) const;
  std::int64_t intInput(int index) const { return input(index).onlyInt(); }
  /// A vector of integers, or one.
  Shape intsInput(int index) const;
  /// What a ref or a resource handle names.
  Variable &variable(int index) const;
  /// What a handle of either form, or a variant, holds. `what` is for the message: "a queue".
  template <typename T>
  T &object(int index, llvm::StringRef what) const {
    auto *found = dynamic_cast<T *>(input(index).onlyObject().get());
    require(found, "input {0} must be {1}", index, what);
    return *found;
  }

  int outputCount() const { return static_cast<int>(results.size()); }
  DType outputType(int index = 0) const;
  void setOutput(int index, Tensor tensor);
  void setOutput(Tensor tensor) { setOutput(0, std::move(tensor)); }
  /// Makes output `index` a new tensor of its dtype, whose numbers are not set.
  Tensor allocateOutput(int index, Shape shape);
  Tensor allocate(DType dtype, Shape shape) const {
    return machine.allocate(dtype, std::move(shape));
  }
  /// For an op of the ref form, which passes its first input on. It does nothing in the other.
  void forwardRef();

  /// Attributes, with their defaults. MLIR leaves out those that types tell, such as `T` and `N`:
  /// use the inputs and outputs for those.
  bool has(llvm::StringRef key) const { return static_cast<bool>(node.attribute(key)); }
  /// False if it is missing.
  bool flag(llvm::StringRef key) const { return node.boolAttribute(key).value_or(false); }
  std::int64_t intAttribute(llvm::StringRef key) const;
  double floatAttribute(llvm::StringRef key) const;
  /// These are empty if it is missing.
  llvm::StringRef stringAttribute(llvm::StringRef key) const { return node.stringAttribute(key); }
  Shape intsAttribute(llvm::StringRef key) const;
  std::vector<double> floatsAttribute(llvm::StringRef key) const;
  std::vector<llvm::StringRef> stringsAttribute(llvm::StringRef key) const;
  std::vector<DType> typesAttribute(llvm::StringRef key) const;
  DType typeAttribute(llvm::StringRef key) const { return dtypeOf(node.typeAttribute(key)); }
  /// Nothing if it is missing or its rank is unknown. An unknown size is -1.
  std::optional<Shape> shapeAttribute(llvm::StringRef key) const;
  std::vector<std::optional<Shape>> shapesAttribute(llvm::StringRef key) const;

  /// The session's object of this kind and name, which `make` makes on first use. By default the
  /// name comes from `container` and `shared_name`, or from the node if that is empty.
  using Maker = llvm::function_ref<std::shared_ptr<Object>()>;
  std::shared_ptr<Object> shared(llvm::StringRef kind, llvm::StringRef name, Maker make) const;
  std::shared_ptr<Object> shared(llvm::StringRef kind, Maker make) const {
    return shared(kind, sharedName(), make);
  }
  std::string sharedName() const;
  /// Sets output 0 to a handle, whether the op gives a resource or a ref to strings.
  void setHandle(std::shared_ptr<Object> object) {
    setOutput(Tensor::ofObject(DType::Resource, std::move(object)));
  }

  const ModelFiles &files() const;
  /// Depends only on the node's name, the step, and the loop iterations and calls that led here.
  std::uint64_t seed() const;

  /// Says that the op cannot finish yet, and has changed nothing. It is run again when other nodes
  /// have run; if none can, the step is blocked, for `reason`: "the queue is empty".
  void wait(std::string reason) { waitsBecause = std::move(reason); }
  std::string waitsBecause;

  /// Runs a function or region. `trip` is the iteration number in a loop.
  std::vector<Tensor> invoke(const Invocation &invocation, llvm::ArrayRef<Tensor> arguments,
                             std::uint64_t trip = 0) const;

private:
  llvm::ArrayRef<Tensor> given;
  llvm::MutableArrayRef<Tensor> results;
  std::uint64_t occasion;
};

/// The value of a ref at this moment; any other tensor is itself.
const Tensor &dereference(const Tensor &tensor);

} // namespace tftidy::backend
