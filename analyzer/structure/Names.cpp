#include "analyzer/structure/Names.h"

#include "analyzer/view/Prefetched.h"
#include "support/Suggest.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

constexpr std::size_t longestComparedName = 256;

bool hasOwnName(const Node &node) {
  return node.hasName && (node.isOp() || node.kind == NodeKind::Argument);
}

/// True if `longer` is `shorter` under more scopes.
bool isRescoped(llvm::StringRef longer, llvm::StringRef shorter) {
  return longer.consume_back(shorter) && longer.ends_with("/");
}

} // namespace

Names::Names(Analyses &analyses) : graph(analyses.graph), tables(graph.bodies.size()) {
  for (const Body &body : graph.bodies) {
    auto &[named, index] = tables[body.id];
    std::vector<llvm::StringRef> names;
    named.reserve(body.nodes.size());
    names.reserve(body.nodes.size());
    for (const Node *node : prefetched(body.nodes)) {
      if (hasOwnName(*node)) {
        named.push_back(node);
        names.push_back(node->name);
      }
    }
    index = NameIndex(std::move(names));
    for (std::uint32_t place : index.repeats())
      repeated.push_back(named[place]);
  }
}

const Node *Names::find(const Body &body, llvm::StringRef name) const {
  const auto &[named, index] = tables[body.id];
  std::optional<std::uint32_t> place = index.find(name);
  return place ? named[*place] : nullptr;
}

const Node *Names::findFetch(llvm::StringRef text) const {
  text.consume_front("^");
  auto [name, port] = text.rsplit(':');
  if (port.empty() || !llvm::all_of(port, llvm::isDigit))
    name = text;
  for (const Body &body : graph.bodies)
    if (body.kind == BodyKind::Graph || !graph.traits.namesAreKeys)
      if (const Node *node = find(body, name))
        return node;
  return nullptr;
}

const Node *Names::nearest(const Body &body, llvm::StringRef name) {
  if (name.empty() || name.size() > longestComparedName || comparisonsLeft < body.nodes.size())
    return nullptr;
  comparisonsLeft -= body.nodes.size();

  // A change of scope beats any slip of spelling; among those, the least scope wins.
  const unsigned mostEdits = typoLimit(name);
  std::tuple<unsigned, std::size_t, llvm::StringRef> bestScore;
  const Node *best = nullptr;
  for (const Node *node : body.nodes) {
    if (!hasOwnName(*node))
      continue;
    unsigned edits = 0;
    if (!isRescoped(node->name, name) && !isRescoped(name, node->name)) {
      edits = mostEdits == 0 ? 1 : name.edit_distance(node->name, true, mostEdits);
      if (edits > mostEdits)
        continue;
    }
    std::tuple score(edits, llvm::AbsoluteDifference(node->name.size(), name.size()), node->name);
    if (!best || score < bestScore) {
      best = node;
      bestScore = score;
    }
  }
  return best;
}

} // namespace tftidy
