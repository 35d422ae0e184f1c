#pragma once

#include "analyzer/Analyses.h"
#include "analyzer/state/Resource.h"

#include <deque>

namespace tftidy {

class WorkBudget;

/// Decides which of the nodes that make handles, and which arguments, name the same resource.
///
/// Named resources are looked up as `ContainerInfo` in framework/resource_mgr.cc does it.
/// Devices tell two resources apart only if their names conflict: where one is left open, the
/// placer may well choose the other.
class Resources {
public:
  explicit Resources(Analyses &analyses);

  const std::deque<Resource> &all() const { return resources; }
  /// Null if the node neither makes a handle nor is an argument that is one.
  const Resource *declaredBy(const Node &node) const { return byDeclaration.lookup(&node); }

  /// What a private resource of a function is to its caller. Each call makes a new one.
  const Resource &instanceOf(const Resource &inner, const Node &call);
  const Resource *findInstance(const Resource &inner, const Node &call) const {
    return instances.lookup({&inner, &call});
  }

private:
  struct Declaration;

  Resource &add(Resource::Scope scope, StateKind kind, const Node &declaration);
  void addArguments(const Body &body, std::vector<Declaration> &named);
  void addNamed(llvm::MutableArrayRef<Declaration> namesakes, WorkBudget &budget);

  std::deque<Resource> resources;
  llvm::DenseMap<const Node *, const Resource *> byDeclaration;
  llvm::DenseMap<std::pair<const Resource *, const Node *>, const Resource *> instances;
};

} // namespace tftidy
