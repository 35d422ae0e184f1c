#include "converter/to_graphdef/NameTable.h"

#include "support/UniqueName.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy::to_graphdef {

std::string NameTable::legalize(llvm::StringRef name) const {
  std::string legal = name.str();
  std::ranges::replace_if(
      legal, [](char c) { return !llvm::isAlnum(c) && !llvm::StringRef("._/->").contains(c); },
      '_');
  bool startsWell = !legal.empty() && (llvm::isAlnum(legal[0]) || legal[0] == '.' ||
                                       (legal[0] == '_' && allowsLeadingUnderscore));
  return startsWell ? legal : "node" + legal;
}

llvm::StringRef NameTable::claimExactly(llvm::StringRef wanted) {
  if (legalize(wanted) != wanted)
    return "";
  auto [entry, isNew] = lastNumberOf.try_emplace(wanted);
  return isNew ? entry->first() : "";
}

llvm::StringRef NameTable::claim(const llvm::Twine &wanted) {
  std::string name = legalize(wanted.str());
  auto isTaken = [&](llvm::StringRef other) { return lastNumberOf.contains(other); };
  if (isTaken(name))
    name = nextUniqueName(name, lastNumberOf[name], isTaken);
  return lastNumberOf.try_emplace(name).first->first();
}

} // namespace tftidy::to_graphdef
