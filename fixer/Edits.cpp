#include "fixer/Edits.h"

#include "analyzer/DisplayNames.h"

namespace tftidy {

Edit editEach(std::function<void(NodeEdit &, mlir::Builder &)> change) {
  return [change = std::move(change)](const EditContext &context) {
    for (const Node *node : context.nodes)
      change(context.patch.edit(*node), context.patch.builder);
  };
}

Edit clearDevice() {
  return editEach([](NodeEdit &node, mlir::Builder &) { node.device = ""; });
}

Edit removeAttribute(llvm::StringRef name) {
  return editEach(
      [name = name.str()](NodeEdit &node, mlir::Builder &) { node.attributes.erase(name); });
}

Edit replaceClassEntry(llvm::StringRef before, llvm::StringRef after) {
  return editEach(
      [before = before.str(), after = after.str()](NodeEdit &node, mlir::Builder &builder) {
        llvm::SmallVector<mlir::Attribute> entries;
        if (auto list = mlir::dyn_cast_if_present<mlir::ArrayAttr>(node.attributes.get("_class")))
          entries.assign(list.begin(), list.end());
        if (!node.plainClass.empty())
          entries.push_back(builder.getStringAttr(std::exchange(node.plainClass, "")));
        llvm::erase(entries, builder.getStringAttr(before));
        if (mlir::Attribute added = builder.getStringAttr(after);
            !after.empty() && !llvm::is_contained(entries, added))
          entries.push_back(added);
        if (entries.empty())
          node.attributes.erase("_class");
        else
          node.attributes.set("_class", builder.getArrayAttr(entries));
      });
}

FixPlan planControlEdges(llvm::ArrayRef<const Node *> ends, Analyses &analyses) {
  assert(!ends.empty() && ends.size() % 2 == 0 && "edges come as pairs of nodes");
  auto refuse = [](std::string reason) {
    return FixPlan{{FixVerdict::Level::Refused, std::move(reason)}, ""};
  };
  const Frames &frames = analyses.get<Frames>();
  for (std::size_t index = 0; index < ends.size(); index += 2) {
    const Node &from = *ends[index];
    const Node &to = *ends[index + 1];
    if (frames.of(from) != frames.of(to) || to.role() == Role::Enter || to.role() == Role::Exit)
      return refuse(formatMessage("{0} and {1} are not in the same loop", from, to));
    if (!analyses.get<Branches>().implies(to, from))
      return refuse(
          formatMessage("{0} does not always run, and {1} would be skipped with it", from, to));
    if (analyses.get<HappensBefore>().isBefore(to, from))
      return refuse(formatMessage("{0} waits for {1} already", from, to));
  }
  return {{},
          formatMessage("make {0} wait for {1}{2}", *ends[1], *ends[0],
                        ends.size() > 2 ? ", and likewise for the others" : "")};
}

void addControlEdges(const EditContext &context) {
  for (std::size_t index = 0; index < context.nodes.size(); index += 2)
    context.patch.edit(*context.nodes[index + 1]).controls.emplace_back(context.nodes[index]);
}

} // namespace tftidy
