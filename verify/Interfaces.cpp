#include "verify/Interfaces.h"

namespace tftidy::backend {
namespace {

using Facts = std::map<std::string, std::string>;

std::optional<Difference> firstDifference(const Facts &first, const Facts &second) {
  auto in = [](const Facts &facts, const std::string &key) {
    auto found = facts.find(key);
    return found == facts.end() ? "missing" : found->second;
  };
  for (const Facts *facts : {&first, &second})
    for (const std::string &key : llvm::make_first_range(*facts))
      if (in(first, key) != in(second, key))
        return Difference{key, in(first, key), in(second, key)};
  return std::nullopt;
}

Facts programsOf(const LoadedModel &model) {
  Facts facts;
  for (const std::string &name : llvm::make_first_range(model.signatures))
    facts["signature '" + name + "'"] = "declared";
  for (const Reference &entry : model.graph.references)
    if (entry.kind == ReferenceKind::CollectionEntry && entry.node->kind != NodeKind::Missing &&
        (entry.owner == "train_op" || entry.owner == "saved_model_train_op"))
      facts["training op '" + entry.node->name.str() + "'"] = "declared";
  return facts;
}

} // namespace

std::optional<Difference> compareInterfaces(const LoadedModel &original, const LoadedModel &fixed) {
  if (std::optional<Difference> difference =
          firstDifference(programsOf(original), programsOf(fixed)))
    return difference;
  for (const auto &[name, signature] : original.signatures) {
    // A fix fills in a dtype that the original leaves out.
    Facts stated = fixed.signatures.at(name).interface;
    std::erase_if(stated, [&](const auto &fact) {
      return fact.first.starts_with("the dtype of ") && !signature.interface.contains(fact.first);
    });
    if (std::optional<Difference> difference = firstDifference(signature.interface, stated)) {
      difference->what += " of signature " + quote(name);
      return difference;
    }
  }
  return std::nullopt;
}

} // namespace tftidy::backend
