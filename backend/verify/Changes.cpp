#include "backend/verify/Changes.h"

#include "dialects/tfpb/Tfpb.h"

#include "llvm/Support/xxhash.h"

#include <unordered_set>

namespace tftidy::backend {
namespace {

/// The two graphs are in different contexts, so attributes are compared by what they hold.
class Fingerprints {
public:
  llvm::hash_code of(const Node &node) {
    llvm::hash_code hash = llvm::hash_combine(node.body->functionName, identify(node));
    for (const Input &input : node.inputs)
      hash = llvm::hash_combine(hash, identify(*input.value->node), input.value->port);
    std::size_t controls = 0;
    for (const Node *control : node.controls)
      controls += identify(*control);
    std::size_t attributes = 0;
    for (mlir::NamedAttribute entry : node.attributes)
      if (!entry.getName().strref().starts_with("_") && entry.getName() != "device")
        attributes += llvm::hash_combine(entry.getName().strref(), of(entry.getValue()));
    return llvm::hash_combine(hash, node.op->name, controls, attributes);
  }

private:
  static llvm::hash_code identify(const Node &node) {
    if (node.kind == NodeKind::Argument)
      return llvm::hash_value(llvm::find(node.body->arguments, &node) -
                              node.body->arguments.begin());
    return llvm::hash_value(node.hasName ? node.name : node.op->name);
  }

  llvm::hash_code of(mlir::Attribute attribute) {
    if (auto found = known.find(attribute); found != known.end())
      return found->second;
    llvm::hash_code hash = 0;
    if (auto tensor = mlir::dyn_cast<tfpb::TensorAttr>(attribute)) {
      hash = llvm::xxh3_64bits(tensor.getEncoded());
    } else if (auto list = mlir::dyn_cast<mlir::ArrayAttr>(attribute)) {
      for (mlir::Attribute element : list)
        hash = llvm::hash_combine(hash, of(element));
    } else if (auto function = mlir::dyn_cast<tf_type::FuncAttr>(attribute)) {
      hash = of(function.getName());
    } else {
      std::string text;
      llvm::raw_string_ostream(text) << attribute;
      hash = llvm::hash_value(text);
    }
    return known[attribute] = hash;
  }

  llvm::DenseMap<mlir::Attribute, llvm::hash_code> known;
};

} // namespace

Changes::Changes(const Graph &original, const Graph &fixed) {
  Fingerprints fingerprints;
  const Graph *graphs[] = {&original, &fixed};
  std::vector<std::size_t> byNode[2];
  for (int side : {0, 1})
    for (const Node *node : graphs[side]->nodes)
      byNode[side].push_back(fingerprints.of(*node));
  for (int side : {0, 1}) {
    std::unordered_set<std::size_t> others(byNode[1 - side].begin(), byNode[1 - side].end());
    for (const Node *node : graphs[side]->nodes)
      if ((node->isOp() || node->kind == NodeKind::Return) &&
          !others.contains(byNode[side][node->id]))
        changed.insert(node);
  }
}

} // namespace tftidy::backend
