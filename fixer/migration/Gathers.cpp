// The first sparse op on a resource variable puts it in copy-on-read mode for good: from then on,
// each ReadVariableOp copies all of it (`EnsureSparseVariableAccess` in
// kernels/training_op_helpers.h). So the form of the gathers is chosen for each variable.
#include "analyzer/DisplayNames.h"
#include "analyzer/state/BufferProvenance.h"
#include "fixer/migration/MigrationRewriter.h"

namespace tftidy {
namespace {

/// A smaller variable is copied in about the time that it takes to start a few ops.
constexpr std::uint64_t fewestSlowElements = 1 << 14;

bool isSparseWrite(const Access &access) {
  return isWrite(access.effect) && access.leaf->has(Trait::SparseAccess);
}

bool isLarge(const Resource &variable) {
  auto shape = HandleData::declaredBy(variable.declaration()).shape;
  if (!shape || mlir::ShapedType::isDynamicShape(*shape))
    return true;
  std::uint64_t count = 1;
  for (std::int64_t size : *shape)
    count = llvm::SaturatingMultiply<std::uint64_t>(count, size);
  return count >= fewestSlowElements;
}

} // namespace

bool MigrationRewriter::gathersRows(const Node &node) {
  if (!node.is(ops::Gather, ops::GatherV2) || node.inputs.size() != node.op->inputs.size())
    return false;
  mlir::Type indices = node.inputs[1].value->dtype;
  if (!indices || (!indices.isSignlessInteger(32) && !indices.isSignlessInteger(64)))
    return false;
  if (node.is(ops::Gather))
    return true;
  const Node &axis = *node.inputs[2].value->node;
  auto value =
      axis.role() == Role::Constant ? axis.attribute<mlir::DenseIntElementsAttr>("value") : nullptr;
  return value && value.size() == 1 && (*value.begin()).isZero() &&
         node.intAttribute("batch_dims") == 0;
}

/// Grappler turns the gather of `embedding_lookup_sparse` into a read of the whole variable, and
/// knows it by its indices (`SimplifyEmbeddingLookupStage` in arithmetic_optimizer.cc).
bool MigrationRewriter::isSparseLookup(const Node &gather) {
  return lookThroughCopies(*gather.inputs[1].value).node->has(Trait::Deduplicates);
}

bool MigrationRewriter::usesResourceGather(const Resource &variable) {
  auto [entry, isNew] = gatherForms.try_emplace(&variable);
  if (!isNew)
    return entry->second;

  const Node *sparseWriter = nullptr;
  const Node *denseReader = nullptr;
  bool hasSparseLookup = false;
  llvm::SmallPtrSet<const Body *, 1> seen;
  for (const Node *declaration : variable.declarations) {
    if (!seen.insert(declaration->body).second)
      continue;
    for (const Access &access : analyses.get<Accesses>().to(variable, *declaration->body)) {
      const Node &node = *access.leaf;
      if (isSparseWrite(access))
        sparseWriter = &node;
      // Initialising and saving are no steps whose time matters.
      if (access.effect != Effect::Read || access.isProbed || node.has(Trait::Saves))
        continue;
      if (gathersRows(node) && access.through == node.inputs[0].value && readsOnlyHandle(node))
        hasSparseLookup |= isSparseLookup(node);
      else if (!denseReader)
        denseReader = &node;
    }
  }
  if (sparseWriter && denseReader && isLarge(variable))
    notes.push_back(
        formatMessage("{0} will be slower: once {1} has updated a part of {2}, TensorFlow copies "
                      "the whole resource for each read",
                      *denseReader, *sparseWriter, variable));
  return entry->second = sparseWriter || (!denseReader && !hasSparseLookup);
}

} // namespace tftidy
