#include "analyzer/shapes/SizeTracer.h"

namespace tftidy {

SizePlace SizeTracer::placeIn(const Node &node, InputPlace place) const {
  if (!place)
    return {};
  const Value *value = node.inputs[place.input].value;
  return {value, place.part, place.index, place.isComputed, facts[*value]};
}

SizePlace SizeTracer::stepBack(SizePlace place) const {
  const Node &node = *place.value->node;
  // What comes around a loop is left out, so that the sizes are those that enter it.
  auto inputs = llvm::map_to_vector(node.inputs, [&](const Input &input) {
    return facts[topology.pointsForward(*input.value->node, node) ? *input.value
                                                                  : *node.inputs.front().value];
  });
  InferredTensor output = inferrer.explain(*place.value, inputs);
  Dims sizes = place.part == InputPlace::Part::Value ? output.value : output.shape;
  if (place.part == InputPlace::Part::Content)
    sizes = output.contents.empty() ? Dims() : output.contents.front().shape;

  InputPlace from = place.index == InputPlace::whole ? sizes.source : sizes[place.index].from;
  if (const Dim *traced =
          llvm::find_if(sizes, [](Dim size) { return static_cast<bool>(size.from); });
      !from && place.index == InputPlace::whole && traced != sizes.end())
    from = {traced->from.input, InputPlace::whole, traced->from.part, /*isComputed=*/true};
  SizePlace before = placeIn(node, from);
  return before && topology.pointsForward(*before.value->node, node) ? before : SizePlace();
}

SizePlace SizeTracer::originOfArgument(SizePlace place) {
  const Node &argument = *place.value->node;
  if (!caller || argument.kind != NodeKind::Argument)
    return place;
  auto position =
      llvm::find(argument.body->arguments, &argument) - argument.body->arguments.begin();
  return caller->originOf(
      caller->placeIn(*call, {invocation->argumentInputs[position], place.index, place.part}));
}

SizePlace SizeTracer::originOf(SizePlace place) {
  if (!place)
    return place;
  auto keyOf = [](SizePlace at) { return Key(at.value, static_cast<int>(at.part), at.index); };
  llvm::SmallVector<SizePlace> path{place};
  while (!origins.contains(keyOf(path.back()))) {
    SizePlace last = path.back();
    last.isComputed = false;
    if (SizePlace before = stepBack(last))
      path.push_back(before);
    else
      origins[keyOf(last)] = originOfArgument(last);
  }
  SizePlace origin = origins[keyOf(path.back())];
  for (SizePlace step : llvm::reverse(path)) {
    origins[keyOf(step)] = origin;
    origin.isComputed |= step.isComputed;
  }
  return origin;
}

llvm::SmallVector<const Node *, 0> SizeTracer::calls() const {
  llvm::SmallVector<const Node *, 0> chain;
  for (const SizeTracer *tracer = this; tracer->caller; tracer = tracer->caller)
    chain.insert(chain.begin(), tracer->call);
  return chain;
}

} // namespace tftidy
