#include "analyzer/view/Calls.h"

#include "analyzer/view/Syntax.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

mlir::SymbolRefAttr asSymbol(mlir::Attribute attribute) {
  if (auto function = mlir::dyn_cast<tf_type::FuncAttr>(attribute))
    return function.getName();
  return mlir::dyn_cast<mlir::SymbolRefAttr>(attribute);
}

class Binder {
public:
  Binder(const Node &node, unsigned operandCount, llvm::BumpPtrAllocator &storage)
      : node(node), operandCount(operandCount), storage(storage) {}

  using Mapping = llvm::function_ref<std::int64_t(std::int64_t)>;

  /// The mappings may give any number: one that is out of range means none.
  void add(const Callee &callee, Mapping inputOfArgument, Mapping outputOfResult) {
    llvm::SmallVector<int> arguments;
    llvm::SmallVector<int> results;
    auto inRange = [](std::int64_t index, std::size_t size) {
      return index >= 0 && std::cmp_less(index, size) ? static_cast<int>(index) : Invocation::none;
    };
    if (const Body *body = callee.body) {
      for (unsigned k = 0; k < body->arguments.size() - callee.captureCount; ++k)
        arguments.push_back(inRange(inputOfArgument(k), operandCount));
      for (unsigned k = 0; k < callee.captureCount; ++k)
        arguments.push_back(static_cast<int>(callee.firstCapture + k));
      for (unsigned k = 0; body->result && k < body->result->inputs.size(); ++k)
        results.push_back(inRange(outputOfResult(k), node.outputs.size()));
    }
    invocations.push_back({callee.name, callee.attribute, callee.body,
                           llvm::ArrayRef(arguments).copy(storage),
                           llvm::ArrayRef(results).copy(storage)});
  }

  /// The replicated inputs come first, n for each argument, and then the packed ones.
  void addReplicas(const Callee &region, unsigned n) {
    std::int64_t argumentCount = std::ssize(region.body->arguments) - region.captureCount;
    std::int64_t replicated = (operandCount - argumentCount) / (n - 1);
    // With nothing to tell them apart, two replicas stand for all.
    unsigned distinct = replicated == 0 && node.outputs.empty() ? 2 : n;
    for (unsigned replica = 0; replica < distinct; ++replica)
      add(
          region,
          [&](std::int64_t k) {
            return k < replicated ? (k * n) + replica : (replicated * (n - 1)) + k;
          },
          [&](std::int64_t k) { return (k * n) + replica; });
  }

  llvm::SmallVector<Invocation> invocations;

private:
  const Node &node;
  std::int64_t operandCount;
  llvm::BumpPtrAllocator &storage;
};

} // namespace

llvm::SmallVector<std::pair<Callee, mlir::SymbolRefAttr>, 0> namedCallees(const Node &node) {
  llvm::SmallVector<std::pair<Callee, mlir::SymbolRefAttr>, 0> callees;
  auto add = [&](llvm::StringRef key, mlir::Attribute value) {
    auto list = mlir::dyn_cast<mlir::ArrayAttr>(value);
    for (mlir::Attribute element : list ? list.getValue() : llvm::ArrayRef(value)) {
      mlir::SymbolRefAttr symbol = asSymbol(element);
      if (!symbol)
        return;
      if (!symbol.getLeafReference().empty())
        callees.push_back({{symbol.getLeafReference(), key}, symbol});
    }
  };

  const OpSchema &semantics = node.op->semantics;
  if (node.op->origin == OpDef::Origin::Function) {
    add("", mlir::SymbolRefAttr::get(node.source->getContext(), node.op->name));
  } else if (semantics.call != CallKind::None) {
    for (llvm::StringRef key : llvm::split(semantics.calleeAttributes, ' '))
      if (mlir::Attribute value = node.attributes.get(key))
        add(key, value);
  } else {
    for (mlir::NamedAttribute entry : node.attributes)
      if (!entry.getName().strref().starts_with("_"))
        add(entry.getName(), entry.getValue());
  }
  return callees;
}

const Call *makeCall(const Node &node, unsigned operandCount, llvm::ArrayRef<Callee> callees,
                     llvm::BumpPtrAllocator &storage) {
  const OpSchema &semantics = node.op->semantics;
  CallKind kind = semantics.call == CallKind::None ? CallKind::Opaque : semantics.call;
  unsigned first = semantics.ownInputs;
  auto nothing = [](std::int64_t) -> std::int64_t { return Invocation::none; };
  auto same = [](std::int64_t k) { return k; };

  Binder binder(node, operandCount, storage);
  std::int64_t nextOutput = 0;
  for (const Callee &callee : callees) {
    if (kind == CallKind::Opaque) {
      binder.add(callee, nothing, nothing);
    } else if (kind == CallKind::Loop) {
      // A counted loop passes its index first. Its last own input, the step, stands in for that.
      auto inputOf = [&](std::int64_t k) { return (first == 0 ? 0 : first - 1) + k; };
      bool isCondition = callees.size() > 1 && &callee == callees.begin();
      binder.add(callee, inputOf, isCondition ? Binder::Mapping(nothing) : same);
    } else if (kind != CallKind::Together) {
      binder.add(callee, [&](std::int64_t k) { return first + k; }, same);
    } else if (std::optional<unsigned> replicas = syntax::replicaCountOf(node.source)) {
      binder.addReplicas(callee, *replicas);
    } else {
      binder.add(callee, nothing, [&](std::int64_t k) { return nextOutput + k; });
      nextOutput += std::ssize(binder.invocations.back().resultOutputs);
    }
  }
  return new (storage) Call{kind, first, llvm::ArrayRef(binder.invocations).copy(storage)};
}

} // namespace tftidy
