#include "analyzer/shapes/FactsPool.h"

#include "llvm/ADT/Hashing.h"

namespace tftidy {

static llvm::hash_code hashOf(PartialShapeRef sizes) {
  return sizes ? llvm::hash_value(*sizes) : llvm::hash_code(0);
}

unsigned FactsPool::ByContent::getHashValue(const TensorFacts *facts) {
  llvm::hash_code hash =
      llvm::hash_combine(hashOf(facts->shape), hashOf(facts->value), facts->literal);
  for (const Content &content : facts->contents)
    hash = llvm::hash_combine(hash, hashOf(content.shape));
  return hash;
}

bool FactsPool::ByContent::isEqual(const TensorFacts *first, const TensorFacts *second) {
  auto isMarker = [](const TensorFacts *key) {
    return key == getEmptyKey() || key == getTombstoneKey();
  };
  return first == second || (!isMarker(first) && !isMarker(second) && *first == *second);
}

PartialShapeRef FactsPool::keep(PartialShapeRef sizes) {
  return sizes ? PartialShapeRef(sizes->copy(storage)) : std::nullopt;
}

const TensorFacts *FactsPool::intern(const TensorFacts &facts) {
  if (auto found = known.find(&facts); found != known.end())
    return *found;
  auto contents = llvm::map_to_vector(facts.contents, [&](const Content &content) {
    return Content{keep(content.shape), content.dtype};
  });
  auto *kept = new (storage) TensorFacts{keep(facts.shape), keep(facts.value), facts.use,
                                         facts.literal, llvm::ArrayRef(contents).copy(storage)};
  known.insert(kept);
  return kept;
}

static PartialShape sizesOf(const Dims &dims) {
  if (!dims.hasRank())
    return std::nullopt;
  return llvm::map_to_vector<5>(dims, [](Dim dim) { return dim.size; });
}

const TensorFacts *FactsPool::intern(const InferredTensor &inferred) {
  PartialShape shape = sizesOf(inferred.shape);
  PartialShape value = sizesOf(inferred.value);
  llvm::SmallVector<PartialShape, 2> shapes;
  for (const InferredContent &content : inferred.contents)
    shapes.push_back(sizesOf(content.shape));
  llvm::SmallVector<Content, 2> contents;
  for (auto [sizes, content] : llvm::zip_equal(shapes, inferred.contents))
    contents.push_back({sizes, content.dtype});
  return intern(TensorFacts{shape, value, inferred.use, inferred.literal, contents});
}

const TensorFacts *FactsPool::relax(const TensorFacts *first, const TensorFacts *second) {
  if (first == second)
    return first;
  InferredTensor either{.shape = tftidy::relax(Dims(first->shape), Dims(second->shape))};
  if (first->contents.size() == second->contents.size())
    for (auto [one, other] : llvm::zip_equal(first->contents, second->contents))
      either.contents.push_back({tftidy::relax(Dims(one.shape), Dims(other.shape)),
                                 one.dtype == other.dtype ? one.dtype : nullptr});
  return intern(either);
}

const TensorFacts *FactsPool::refine(const TensorFacts *first, const TensorFacts *second) {
  if (first == second || second == nothing)
    return first;
  if (!areCompatible(first->shape, second->shape))
    return nullptr;
  PartialShape shape = mergeShapes(first->shape, second->shape);
  TensorFacts both = first->value || first->literal ? *first : *second;
  both.shape = shape;
  bool prefersSecond =
      first->contents.empty() || (!second->contents.empty() && !first->contents.front().shape);
  both.contents = prefersSecond ? second->contents : first->contents;
  return both == *first ? first : intern(both);
}

const TensorFacts *FactsPool::withoutValue(const TensorFacts *facts) {
  return facts->value || facts->literal
             ? intern(TensorFacts{.shape = facts->shape, .contents = facts->contents})
             : facts;
}

} // namespace tftidy
