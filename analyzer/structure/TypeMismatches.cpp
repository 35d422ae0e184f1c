#include "analyzer/structure/TypeMismatches.h"

#include "analyzer/view/Prefetched.h"
namespace tftidy {
namespace {

std::optional<TypeMismatches::Kind> classify(const Input &input) {
  using Kind = TypeMismatches::Kind;
  const Value &value = *input.value;
  mlir::Type wanted = input.wanted.dtype;
  if (!value.dtype || value.dtype == wanted)
    return std::nullopt;
  if (input.wantsRef() && !value.isRef())
    return value.isResource() ? Kind::Resource : Kind::ValueForRef;
  if (!wanted || (!input.wantsRef() && tf_type::dropRef(value.dtype) == wanted))
    return std::nullopt;
  if (value.isResource() || input.wantsResource())
    return Kind::Resource;
  return value.isRef() ? Kind::RefDtype : Kind::Dtype;
}

} // namespace

TypeMismatches::TypeMismatches(Analyses &analyses) {
  llvm::DenseMap<std::pair<const Value *, Kind>, std::size_t> indexOf;
  for (const Node *node : prefetchedWithEdges(analyses.graph.nodes)) {
    for (auto [index, input] : llvm::enumerate(node->inputs)) {
      std::optional<Kind> kind = classify(input);
      if (!kind)
        continue;
      auto [entry, isNew] = indexOf.try_emplace({input.value, *kind}, mismatches.size());
      if (isNew)
        mismatches.push_back({*kind, input.value, {}});
      mismatches[entry->second].uses.push_back({node, static_cast<std::uint32_t>(index)});
    }
  }
}

} // namespace tftidy
