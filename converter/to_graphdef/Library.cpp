#include "converter/to_graphdef/Library.h"

#include "converter/Keys.h"
#include "dialects/tf_saved_model/TfSavedModel.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace tftidy::to_graphdef {
namespace {

void nameResults(Function &function) {
  auto op = mlir::dyn_cast<mlir::FunctionOpInterface>(function.body->source);
  NameTable names(/*allowsLeadingUnderscore=*/true);
  for (std::size_t k : llvm::seq(function.returnedCount + function.passedOnCount)) {
    llvm::StringRef declared = op ? declaredNameIn(op.getResultAttrDict(k)) : "";
    function.resultNames.emplace_back(declared.empty() ? names.claim("result" + llvm::Twine(k))
                                                       : names.claim(declared));
  }
}

/// After its predicate, a condition may yield what the body is to get.
bool changesLoopValues(const Body &condition) {
  return llvm::any_of(llvm::zip(condition.result->inputs.drop_front(), condition.arguments),
                      [](auto pair) { return std::get<0>(pair).value->node != std::get<1>(pair); });
}

} // namespace

llvm::StringRef declaredNameIn(mlir::DictionaryAttr attributes) {
  if (!attributes)
    return "";
  auto name = attributes.getAs<mlir::StringAttr>(keys::name);
  if (auto path = attributes.getAs<mlir::ArrayAttr>(tf_saved_model::indexPathKey);
      !name && path && !path.empty())
    name = mlir::dyn_cast<mlir::StringAttr>(path.getValue().back());
  return name ? name.getValue() : "";
}

Library::Library(const Graph &graph, OpTable &ops, ConversionWarnings &losses)
    : ops(ops), losses(losses) {
  for (const Body &body : graph.bodies) {
    isFromGraphDef |= body.source->hasAttr(keys::graphDef);
    if (body.kind != BodyKind::Function)
      continue;
    names.reserve(body.functionName);
    if (body.isDeclaration) {
      losses.add(displayName(body) + " has no body, and is left out");
      continue;
    }
    Function &function = functions.emplace_back(Function{
        .name = body.functionName, .body = &body, .returnedCount = body.result->inputs.size()});
    for (const Node *argument : body.arguments)
      function.parameters.push_back({argument->outputs.front().type, argument});
    nameResults(function);
    byName[function.name] = &function;
  }
}

llvm::Expected<const Function *> Library::outline(const Node &node, const Invocation &region) {
  // A For gives its body an index, which has the type of its last own input.
  bool isLoop = node.call->kind == CallKind::Loop;
  unsigned own = node.call->firstPassedInput;
  unsigned first = isLoop && own > 0 ? own - 1 : own;
  Function function{.name = names.claim(node.op->name.lower()),
                    .body = region.body,
                    .returnedCount = region.body->result->inputs.size()};
  for (const Input &input : node.inputs.drop_front(first))
    function.parameters.push_back({tf_type::dropRef(input.value->type), nullptr});
  for (auto [argument, input] : llvm::zip_equal(region.body->arguments, region.argumentInputs)) {
    if (std::cmp_less(input, first) || argument->outputs.front().isRef())
      return refuse(
          node, formatMessage("a region of {0} takes a ref, or an argument that nothing gives; a "
                              "function cannot",
                              node));
    function.parameters[input - first] = {argument->outputs.front().type, argument};
  }

  if (isLoop && &region != &node.call->invocations.back()) {
    if (changesLoopValues(*region.body))
      return refuse(node,
                    formatMessage("the condition of {0} changes the values of the loop, which that "
                                  "of a While cannot",
                                  node));
    function.returnedCount = 1;
  } else if (isLoop) {
    function.passedOnCount = node.inputs.size() - own - function.returnedCount;
  }
  nameResults(function);
  return &functions.emplace_back(std::move(function));
}

} // namespace tftidy::to_graphdef
