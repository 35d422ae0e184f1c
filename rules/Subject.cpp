#include "rules/Subject.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::rules {

static std::string qualified(llvm::StringRef node, llvm::StringRef function) {
  return function.empty() ? node.str() : node.str() + "@" + subjectOfFunction(function);
}

std::string subjectOf(const Node &node) {
  llvm::StringRef label = node.hasName                      ? node.name
                          : node.kind == NodeKind::Argument ? "(argument)"
                          : node.kind == NodeKind::Return   ? "(return)"
                                                            : node.op->name;
  return qualified(label, node.body->functionName);
}

std::string subjectOf(const ModelLocation &place) {
  return qualified(place.node.value_or(""), place.function);
}

std::string subjectOf(const Body &body) { return qualified("", body.functionName); }

std::string subjectOf(llvm::ArrayRef<const Node *> nodes) {
  constexpr std::size_t mostNamed = 4;
  auto names = llvm::map_to_vector(nodes, [](const Node *node) { return subjectOf(*node); });
  std::partial_sort(names.begin(), names.begin() + std::min(names.size(), mostNamed), names.end());
  if (names.size() <= mostNamed)
    return llvm::join(names, ", ");
  return llvm::join(llvm::ArrayRef(names).take_front(mostNamed), ", ") + " and " +
         llvm::utostr(names.size() - mostNamed) + " more";
}

// TensorFlow numbers each function as it traces it, and names what it derives from one after it:
// `__inference_call_12`, `while_body_12_grad_34`, `cond_true_12_rewritten`.
std::string subjectOfFunction(llvm::StringRef name) {
  llvm::SmallVector<llvm::StringRef> words(llvm::split(name, '_'));
  for (std::size_t index = words.size() - 1; index > 0; --index) {
    if (!words[index].empty() && llvm::all_of(words[index], llvm::isDigit))
      words[index] = "N";
    else if (!llvm::is_contained({"grad", "rewritten", "frozen"}, words[index]))
      break;
  }
  return llvm::join(words, "_");
}

} // namespace tftidy::rules
