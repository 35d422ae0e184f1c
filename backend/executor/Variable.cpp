#include "backend/executor/Variable.h"

namespace tftidy::backend {

Variable::Variable(Kind kind, std::string name, DType dtype, std::optional<Shape> shape)
    : kind(kind), name(std::move(name)), dtype(dtype), firstShape(std::move(shape)) {
  reset();
}

void Variable::reset() {
  value = {};
  isAssigned = false;
  if (kind == Kind::Ref && firstShape && firstShape->count() == 0)
    value = Tensor(dtype, *firstShape);
}

const Tensor &Variable::read() const {
  if (!value)
    fail("variable {0} is not initialised", quote(name));
  return value;
}

void Variable::assign(DeviceContext &machine, const Tensor &newValue, bool mustKeepShape) {
  requireDType(newValue, dtype, "the value of this variable");
  if (const Shape *shape = value ? &value.shape() : (firstShape ? &*firstShape : nullptr);
      mustKeepShape && shape && *shape != newValue.shape())
    fail("variable {0} has the shape {1}, and is assigned {2}", quote(name), *shape, newValue);

  ++version;
  isAssigned = true;
  // AssignVariableOp keeps its input's buffer, even if a ref variable goes on writing to it.
  if (kind == Kind::Resource) {
    value = newValue;
    return;
  }
  if (value && value.count() == newValue.count())
    value = value.reshaped(newValue.shape());
  else
    value = machine.allocate(dtype, newValue.shape());
  value.buffer().liveViewOf = this;
  machine.copy(value, newValue);
}

Tensor Variable::beginUpdate(DeviceContext &machine) {
  if (read().buffer().UseCount() > 1 && kind == Kind::Resource)
    value = machine.copyOf(value);
  ++version;
  return value;
}

std::vector<Tensor> Variable::contents() const {
  return value ? std::vector{value} : std::vector<Tensor>();
}

} // namespace tftidy::backend
