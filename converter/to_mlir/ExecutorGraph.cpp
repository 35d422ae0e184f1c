#include "converter/to_mlir/ExecutorGraph.h"

#include "converter/ConversionWarnings.h"
#include "converter/Keys.h"
#include "converter/to_mlir/Attributes.h"
#include "dialects/tf_executor/TfExecutor.h"

namespace tftidy::to_mlir {
namespace {

using Values = llvm::SmallVector<mlir::Value>;

bool holdsRef(mlir::Value value) { return tf_type::isRef(value.getType()); }

class GraphWriter {
public:
  GraphWriter(const Outputs &outputs, mlir::MLIRContext *context)
      : outputs(outputs), builder(context), control(tf_executor::ControlType::get(context)) {
    builder.setInsertionPointToEnd(&nodes.emplaceBlock());
  }

  llvm::Error write(const Body &body, llvm::ArrayRef<const Node *> order,
                    mlir::ValueRange arguments) {
    for (auto [node, argument] : llvm::zip_equal(body.arguments, arguments))
      argumentOf[node] = argument;
    for (const Node *node : order)
      if (llvm::Error error = node->isOp() ? addNode(*node) : llvm::Error::success())
        return error;
    for (const Node *node : order)
      if (node->role() == Role::NextIteration)
        addSink(*node);
    tf_executor::FetchOp::create(builder, builder.getUnknownLoc(),
                                 body.result ? fetchResults(*body.result) : fetchSinks(order));
    return llvm::Error::success();
  }

  mlir::Region nodes;

private:
  mlir::Location locationOf(const llvm::Twine &name) {
    return mlir::NameLoc::get(builder.getStringAttr(name));
  }

  Values inputsOf(const Node &node) const {
    return llvm::map_to_vector(node.inputs, [&](const Input &input) -> mlir::Value {
      auto [producer, index] = outputs.resultOf(*input.value);
      return producer->isOp() ? opOf.at(producer)->getResult(index) : argumentOf.at(producer);
    });
  }

  /// An argument has no control value. It is there from the start, so waiting for it is idle.
  Values controlsOf(const Node &node) const {
    Values controls;
    for (const Node *producer : node.controls)
      if (producer->isOp())
        controls.push_back(opOf.at(producer)->getResults().back());
    return controls;
  }

  mlir::Operation *addIsland(mlir::OperationState &wrapped, mlir::ValueRange controls) {
    auto island =
        tf_executor::IslandOp::create(builder, wrapped.location, wrapped.types, control, controls);
    auto inside = mlir::OpBuilder::atBlockEnd(&island.getContents().emplaceBlock());
    tf_executor::YieldOp::create(inside, wrapped.location, inside.create(wrapped)->getResults());
    return island;
  }

  /// Gives `values` the `types`, at the time at which `node` would have read them.
  void convert(const Node &node, llvm::MutableArrayRef<mlir::Value> values, mlir::TypeRange types) {
    mlir::OperationState read(locationOf((node.isOp() ? node.name : "return") + "/implicit_read"),
                              "tf.IdentityN", mlir::ValueRange(values), types);
    read.addAttribute(keys::implicitRead, builder.getUnitAttr());
    llvm::copy(llvm::drop_end(addIsland(read, controlsOf(node))->getResults()), values.begin());
  }

  void readRefs(const Node &node, llvm::MutableArrayRef<mlir::Value> values) {
    if (llvm::any_of(values, holdsRef))
      convert(node, values, llvm::map_to_vector(values, [](mlir::Value value) {
                return tf_type::dropRef(value.getType());
              }));
  }

  Values operandsOf(const Node &node) {
    Values operands = inputsOf(node);
    if (llvm::any_of(operands, holdsRef) && node.op->semantics.rejectsRefsInMlir())
      readRefs(node, operands);
    else if (node.role() == Role::Switch)
      readRefs(node, operands.back());
    return operands;
  }

  llvm::Error addNode(const Node &node) {
    llvm::Expected<OpSpelling> op = spellOp(node);
    if (!op)
      return op.takeError();
    mlir::OperationState state(locationOf(node.name), op->name);
    state.addTypes(outputs.typesOf(node, op->attributes));
    state.attributes = std::move(op->attributes);
    if (auto names = outputs.namesOf(node); !names.empty())
      state.attributes.set(keys::outputNames,
                           builder.getStrArrayAttr(llvm::to_vector_of<llvm::StringRef>(names)));

    if (node.role() == Role::NextIteration) {
      state.addTypes(builder.getType<tf_executor::TokenType>());
    } else {
      state.addOperands(operandsOf(node));
      if (op->isExecutorOp)
        state.addOperands(controlsOf(node));
    }
    if (op->isExecutorOp)
      state.addTypes(control);
    opOf[&node] = op->isExecutorOp ? builder.create(state) : addIsland(state, controlsOf(node));
    return llvm::Error::success();
  }

  /// A sink must take exactly the type that its source gives.
  void addSink(const Node &node) {
    mlir::Operation *source = opOf.at(&node);
    mlir::Type type = source->getResult(0).getType();
    mlir::Value input = inputsOf(node).front();
    if (input.getType() != type)
      convert(node, input, type);
    tf_executor::NextIterationSinkOp::create(builder, source->getLoc(), source->getResult(1), input,
                                             controlsOf(node));
  }

  Values fetchResults(const Node &result) {
    Values fetched = inputsOf(result);
    readRefs(result, fetched);
    llvm::append_range(fetched, controlsOf(result));
    return fetched;
  }

  Values fetchSinks(llvm::ArrayRef<const Node *> order) const {
    Values fetched;
    for (const Node *node : order)
      if (mlir::Operation *op = opOf.lookup(node); op && op->use_empty())
        fetched.push_back(op->getResults().back());
    return fetched;
  }

  const Outputs &outputs;
  mlir::OpBuilder builder;
  mlir::Type control;
  llvm::DenseMap<const Node *, mlir::Operation *> opOf;
  llvm::DenseMap<const Node *, mlir::Value> argumentOf;
};

} // namespace

llvm::Expected<mlir::ValueRange>
writeExecutorGraph(const Body &body, llvm::ArrayRef<const Node *> order, const Outputs &outputs,
                   mlir::ValueRange arguments, mlir::OpBuilder &builder) {
  GraphWriter writer(outputs, builder.getContext());
  if (llvm::Error error = writer.write(body, order, arguments))
    return error;
  mlir::ValueRange fetched = writer.nodes.front().back().getOperands();
  auto graph = tf_executor::GraphOp::create(
      builder, builder.getUnknownLoc(),
      fetched.take_front(body.result ? body.result->inputs.size() : 0).getTypes());
  graph.getNodes().takeBody(writer.nodes);
  return graph.getResults();
}

} // namespace tftidy::to_mlir
