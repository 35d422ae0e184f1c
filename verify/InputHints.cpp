#include "verify/InputHints.h"

#include "verify/Inputs.h"

namespace tftidy::backend {

static std::vector<const Value *> valuesNamed(const std::string &name,
                                              const NameResolver &resolver) {
  std::vector<const Value *> values;
  for (const Body &body : resolver.graph.bodies) {
    if (body.kind != BodyKind::Graph && resolver.findBody(body.functionName) != &body)
      continue;
    values.push_back(resolver.findValue(body, name));
    for (const auto &[key, signature] : resolver.signatures)
      if (auto input = signature.inputs.find(name); input != signature.inputs.end())
        values.push_back(resolver.findValue(body, input->second));
  }
  llvm::erase(values, nullptr);
  return values;
}

llvm::DenseMap<const Value *, InputHint> resolveHints(llvm::ArrayRef<InputHint> hints,
                                                      const NameResolver &resolver) {
  llvm::DenseMap<const Value *, InputHint> resolved;
  for (const InputHint &hint : hints) {
    std::vector<const Value *> values = valuesNamed(hint.name, resolver);
    if (values.empty())
      failMachine("there is no tensor, and no input of a signature, named {0}", quote(hint.name));
    for (const Value *value : values) {
      if (value->isHandle())
        failMachine("{0} is a variable or a handle, and no input", *value);
      InputHint &own = resolved[value] = hint;
      // An empty shape may be an old writer's unknown one.
      std::optional<Shape> declared = declaredShapeOf(*value);
      if (!declared || declared->empty())
        continue;
      bool suits = declared->rank() == own.shape.rank();
      for (auto [size, stated] : llvm::zip(own.shape, *declared)) {
        suits &= size < 0 || stated < 0 || size == stated;
        size = std::max(size, stated);
      }
      if (!suits)
        failMachine("{0} has the shape {1}, and is given {2}", *value, *declared, hint.shape);
    }
  }
  return resolved;
}

} // namespace tftidy::backend
