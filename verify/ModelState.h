#pragma once

#include "backend/executor/Session.h"

#include "llvm/ADT/SetVector.h"

#include <set>

namespace tftidy::backend {

/// The variables, tables and queues of a session, by what a message calls each. It keeps track of
/// those that a step may have changed, so that comparing costs no more than the step.
///
/// That trusts no op's effects. An object changes only through a handle, by its name, or through a
/// buffer that it shares with something that is written in place.
class ModelState {
public:
  /// What the session holds so far counts as not compared.
  explicit ModelState(Session &session);
  ModelState(const ModelState &) = delete;
  ModelState &operator=(const ModelState &) = delete;

  void beginStep() { reached.clear(); }
  /// Takes note of each handle among the tensors.
  void reach(llvm::ArrayRef<Tensor> tensors);
  void reach(const Object &object);
  void endStep();

  /// The names of what the last step may have changed.
  std::vector<std::string> namesReached() const;
  /// The same for all steps since `markCompared`.
  const std::set<std::string> &namesNotCompared() const { return notCompared; }
  void markCompared() { notCompared.clear(); }

  /// Nothing if there is no such object.
  std::optional<std::vector<Tensor>> contentsOf(const std::string &name) const;
  /// Null if there is none.
  Variable *findVariable(const std::string &name) const;
  /// Every variable that the graph names, set or not.
  const std::map<std::string, Variable *> &variables() const { return variablesByName; }
  /// Empty for an object that is not the session's, such as a temporary variable.
  llvm::StringRef nameOf(const Object *object) const;

private:
  struct Entry {
    std::string name;
    const Variable *variable = nullptr;
    std::uint64_t version = 0; ///< That of the variable after the last step.
  };

  void add(const Session::Objects::value_type &named);

  const Session &session;
  std::map<std::string, const Object *> objectsByName;
  std::map<std::string, Variable *> variablesByName;
  llvm::DenseMap<const Object *, Entry> entries;
  llvm::SetVector<const Object *> reached;
  /// What may hold a buffer that is not its own, and that changes.
  llvm::SetVector<const Object *> borrowers;
  std::set<std::string> notCompared;
};

/// "variable 'w'".
std::string labelOf(const Variable &variable);

/// The names of what may have changed in either since it was compared.
std::set<std::string> namesNotCompared(const ModelState &first, const ModelState &second);

} // namespace tftidy::backend
