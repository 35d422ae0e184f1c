#include "verify/ModelState.h"

namespace tftidy::backend {

static bool borrowsBuffer(const Variable &variable) {
  const Object *owner = variable.isInitialized() ? variable.read().buffer().liveViewOf : nullptr;
  return owner && owner != &variable;
}

std::string labelOf(const Variable &variable) { return "variable " + quote(variable.name); }

ModelState::ModelState(Session &session) : session(session) {
  for (const Session::Objects::value_type &named : session.objects())
    add(named);
  endStep();
  session.onShared = [this](const Session::Objects::value_type &named) { add(named); };
}

void ModelState::add(const Session::Objects::value_type &named) {
  const auto &[key, object] = named;
  if (!entries.contains(object.get())) {
    auto *variable = dynamic_cast<Variable *>(object.get());
    if (!variable && key.second.empty())
      return;
    std::string name = variable ? labelOf(*variable) : key.first + " " + quote(key.second);
    if (variablesByName.contains(name))
      name.insert(0, "resource ");
    if (variable)
      variablesByName[name] = variable;
    objectsByName[name] = object.get();
    entries[object.get()] = {std::move(name), variable};
  }
  reached.insert(object.get());
}

void ModelState::reach(llvm::ArrayRef<Tensor> tensors) {
  for (const Tensor &tensor : tensors)
    if (tensor && holdsObjects(tensor.dtype()))
      for (const std::shared_ptr<Object> &object : tensor.objects())
        if (object)
          reach(*object);
}

void ModelState::reach(const Object &object) {
  if (entries.contains(&object))
    reached.insert(&object);
}

void ModelState::endStep() {
  bool hasWritten = session.hasInPlaceOps;
  for (const Object *object : reached) {
    auto &[name, variable, version] = entries[object];
    if (!variable || borrowsBuffer(*variable))
      borrowers.insert(object);
    if (variable && std::exchange(version, variable->version) != variable->version)
      hasWritten |= variable->kind == Variable::Kind::Ref;
  }
  if (hasWritten)
    reached.insert_range(borrowers);
  for (const Object *object : reached)
    notCompared.insert(entries[object].name);
}

std::vector<std::string> ModelState::namesReached() const {
  std::vector<std::string> names;
  for (const Object *object : reached)
    names.push_back(entries.at(object).name);
  return names;
}

std::optional<std::vector<Tensor>> ModelState::contentsOf(const std::string &name) const {
  auto found = objectsByName.find(name);
  if (found == objectsByName.end())
    return std::nullopt;
  // That a ref variable with no elements needs no initialiser shows only when it is used.
  const Variable *variable = entries.at(found->second).variable;
  return !variable || variable->wasAssigned() ? found->second->contents() : std::vector<Tensor>();
}

Variable *ModelState::findVariable(const std::string &name) const {
  auto found = variablesByName.find(name);
  return found == variablesByName.end() ? nullptr : found->second;
}

llvm::StringRef ModelState::nameOf(const Object *object) const {
  auto found = entries.find(object);
  return found == entries.end() ? llvm::StringRef() : found->second.name;
}

std::set<std::string> namesNotCompared(const ModelState &first, const ModelState &second) {
  std::set<std::string> names = first.namesNotCompared();
  names.insert(second.namesNotCompared().begin(), second.namesNotCompared().end());
  return names;
}

} // namespace tftidy::backend
