#include "analyzer/loading/RuntimeNeeds.h"

#include "formats/Array.h"
#include "ops/Registry.h"

#include <map>

namespace tftidy {
namespace {

using history::Fact;
using history::ReleaseSet;
using Need = RuntimeNeeds::Need;

/// The dtypes or strings in an attribute: as the history spells each, and as a user would.
llvm::SmallVector<std::pair<std::string, std::string>, 1> valuesOf(mlir::Attribute attribute) {
  llvm::SmallVector<std::pair<std::string, std::string>, 1> values;
  auto list = mlir::dyn_cast_if_present<mlir::ArrayAttr>(attribute);
  for (mlir::Attribute item : list ? list.getValue() : llvm::ArrayRef(attribute)) {
    if (auto text = mlir::dyn_cast_if_present<mlir::StringAttr>(item))
      values.emplace_back(text.str(), "'" + text.str() + "'");
    else if (auto type = mlir::dyn_cast_if_present<mlir::TypeAttr>(item))
      values.emplace_back(historyName(type.getValue()), tf_type::userName(type.getValue()));
  }
  return values;
}

std::optional<std::int64_t> magnitudeOf(mlir::Attribute attribute) {
  if (auto list = mlir::dyn_cast_if_present<mlir::ArrayAttr>(attribute))
    return static_cast<std::int64_t>(list.size());
  auto number = mlir::dyn_cast_if_present<mlir::IntegerAttr>(attribute);
  return number ? number.getValue().trySExtValue() : std::nullopt;
}

class NodeNeeds {
public:
  NodeNeeds(const Node &node, llvm::ArrayRef<Fact> facts, bool hasAllAttributes)
      : node(node), facts(facts), hasAllAttributes(hasAllAttributes) {
    for (const Fact &fact : facts)
      add(fact);
    for (mlir::NamedAttribute given : node.attributes)
      if (mlir::isa<mlir::TypeAttr>(given.getValue()))
        for (const auto &[name, userName] : valuesOf(given.getValue()))
          need(Need::Kind::Dtype, "", userName, history::releasesWithDtype(name));
  }

  std::vector<Need> needs;

private:
  /// The releases that lack the op, or else the attribute. One cause is to be one need.
  ReleaseSet lacking(llvm::StringRef attribute = "") const {
    ReleaseSet set;
    for (const Fact &fact : facts)
      if (fact.kind == Fact::Kind::Exists ||
          (fact.kind == Fact::Kind::HasAttribute && fact.attribute == attribute))
        set |= ~fact.releases;
    return set;
  }

  void need(Need::Kind kind, llvm::StringRef attribute, std::string value, ReleaseSet metBy,
            bool isDispensable = false) {
    metBy &= history::everyRelease();
    if (metBy != history::everyRelease())
      needs.push_back({kind, attribute.str(), std::move(value), metBy, isDispensable});
  }

  void add(const Fact &fact) {
    std::optional<mlir::NamedAttribute> given = node.attributes.getNamed(fact.attribute);
    switch (fact.kind) {
    case Fact::Kind::Exists:
      return need(Need::Kind::Op, "", "", fact.releases);
    case Fact::Kind::HasCpuKernel:
      return need(Need::Kind::CpuKernel, "", "", fact.releases | lacking());
    case Fact::Kind::HasAttribute:
      if (given)
        need(Need::Kind::Attribute, fact.attribute, "", fact.releases | lacking(),
             isDispensable(node, *given));
      return;
    case Fact::Kind::RequiresAttribute:
      if (!given && hasAllAttributes)
        need(Need::Kind::AttributeDefault, fact.attribute, "", ~fact.releases);
      return;
    case Fact::Kind::Minimum:
    case Fact::Kind::Maximum:
      return addLimits(fact.attribute);
    case Fact::Kind::Allows:
    case Fact::Kind::RunsOnCpu:
      return addValues(fact);
    }
  }

  void addLimits(llvm::StringRef attribute) {
    std::optional<std::int64_t> magnitude = magnitudeOf(node.attributes.get(attribute));
    if (!magnitude)
      return;
    ReleaseSet refusing;
    for (const Fact &fact : facts)
      if (std::int64_t limit = 0; fact.attribute == attribute && fact.values.size() == 1 &&
                                  !fact.values[0].getAsInteger(10, limit) &&
                                  ((fact.kind == Fact::Kind::Minimum && *magnitude < limit) ||
                                   (fact.kind == Fact::Kind::Maximum && *magnitude > limit)))
        refusing |= fact.releases;
    need(Need::Kind::AttributeValue, attribute, std::to_string(*magnitude), ~refusing);
  }

  void addValues(const Fact &fact) {
    for (const auto &[name, userName] : valuesOf(node.attribute(fact.attribute))) {
      if (!llvm::is_contained(fact.values, name))
        continue;
      ReleaseSet excused = lacking(fact.attribute) | ~history::releasesWithDtype(name);
      if (fact.kind == Fact::Kind::Allows) {
        need(Need::Kind::AttributeValue, fact.attribute, userName, fact.releases | excused);
        continue;
      }
      for (const Fact &other : facts)
        if (other.kind == Fact::Kind::HasCpuKernel ||
            (other.kind == Fact::Kind::Allows && other.attribute == fact.attribute &&
             llvm::is_contained(other.values, name)))
          excused |= ~other.releases;
      need(Need::Kind::CpuKernel, fact.attribute, userName, fact.releases | excused);
    }
  }

  const Node &node;
  llvm::ArrayRef<Fact> facts;
  bool hasAllAttributes;
};

ReleaseSet releasesWhere(llvm::function_ref<bool(const history::Release &)> holds) {
  ReleaseSet set;
  for (auto [index, release] : llvm::enumerate(history::releases()))
    set[index] = holds(release);
  return set;
}

bool isCustom(const OpDef &op, llvm::ArrayRef<Fact> facts) {
  return (op.origin == OpDef::Origin::Unknown || op.origin == OpDef::Origin::Declared) &&
         facts.empty() && !op.semantics.isMlirOnly && registry::couldBeOp(op.name);
}

/// What decides the needs of a node, beside its op. A constant's elements do not.
mlir::Attribute decisiveAttributesOf(const Node &node) {
  mlir::Attribute dtype =
      node.is(ops::Const) && node.attributes.size() == 2 && node.attributes.contains("value")
          ? node.attributes.get("dtype")
          : nullptr;
  return mlir::isa_and_present<mlir::TypeAttr>(dtype) ? dtype : mlir::Attribute(node.attributes);
}

} // namespace

std::string historyName(mlir::Type dtype) {
  std::optional<int> number = tf_type::dataTypeOf(dtype);
  return number ? storedTypeName(static_cast<tensorflow::DataType>(*number)).substr(sizeof("DT"))
                : "";
}

bool isDispensable(const Node &node, mlir::NamedAttribute attribute) {
  const AttrDef *known = node.op->findAttribute(attribute.getName());
  // These name a variable in messages, and tell a compiler that a product is a gradient.
  return (known && known->defaultValue == attribute.getValue()) ||
         llvm::is_contained<llvm::StringRef>({"debug_name", "grad_a", "grad_b", "grad_x", "grad_y"},
                                             attribute.getName());
}

ReleaseSet Need::refusedBy() const {
  ReleaseSet lacking = ~metBy & history::everyRelease();
  if (kind == Kind::Attribute)
    return lacking & releasesWhere(std::mem_fn(&history::Release::refusesUnknownAttributes));
  return kind == Kind::CpuKernel ? ReleaseSet() : lacking;
}

RuntimeNeeds::RuntimeNeeds(Analyses &analyses) {
  const Graph &graph = analyses.graph;
  llvm::DenseMap<const OpDef *, llvm::SmallVector<Fact, 0>> factsByOp;
  // Nodes that are alike share their attributes, and so the indices of their needs.
  llvm::DenseMap<std::pair<const OpDef *, mlir::Attribute>, llvm::SmallVector<std::size_t, 2>>
      alike;
  std::map<std::tuple<const OpDef *, Need::Kind, std::string, std::string, bool>, std::size_t>
      known;
  for (const Node *node : graph.nodes) {
    if (!node->isOp() || node->op->origin == OpDef::Origin::Function)
      continue;
    auto [facts, isNewOp] = factsByOp.try_emplace(node->op);
    if (isNewOp)
      facts->second = history::factsOf(node->op->name);
    if (graph.traits.namesAreKeys && isCustom(*node->op, facts->second))
      custom[node->op].push_back(node);

    auto [indices, isNew] = alike.try_emplace({node->op, decisiveAttributesOf(*node)});
    if (isNew) {
      for (Need &need : NodeNeeds(*node, facts->second, graph.traits.attributesAreComplete).needs) {
        auto [entry, isFirst] = known.try_emplace(
            {node->op, need.kind, need.attribute, need.value, need.isDispensable}, needs.size());
        if (isFirst)
          needs.push_back(std::move(need));
        if (!llvm::is_contained(indices->second, entry->second))
          indices->second.push_back(entry->second);
      }
    }
    for (std::size_t index : indices->second)
      needs[index].nodes.push_back(node);
  }

  if (tf_type::VersionAttr versions = graph.versions)
    needs.push_back({.kind = Need::Kind::GraphVersion,
                     .metBy = releasesWhere([&](const history::Release &release) {
                       return release.graphVersion >= versions.getMinConsumer() &&
                              !llvm::is_contained(versions.getBadConsumers(), release.graphVersion);
                     })});
}

ReleaseSet RuntimeNeeds::loadedBy() const {
  ReleaseSet set = history::everyRelease();
  for (const Need &need : needs)
    set &= need.isOfLostKernels() ? need.metBy : ~need.refusedBy();
  return set;
}

} // namespace tftidy
