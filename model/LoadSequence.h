#pragma once

#include "dialects/ReferenceKind.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <array>
#include <vector>

namespace tftidy::model {

/// What TensorFlow runs when it loads a model: the saver's restore op, and then one init op
/// (cc/saved_model/loader.cc, python/saved_model/loader_impl.py).
///
/// A `Reference` is a place where the meta graph names a node, with a `kind` and an `owner`.
template <typename Reference>
struct LoadSequence {
  LoadSequence(llvm::ArrayRef<Reference> references, bool isSavedModel) {
    for (const Reference &reference : references)
      add(reference);
    if (restoreOp)
      defaultSaverFields.clear();
    for (const auto &entries : initOpsByPrecedence)
      if (isSavedModel && initOps.empty())
        initOps = entries;
  }

  /// Both are null if the model has no `SaverDef`.
  const Reference *restoreOp = nullptr;
  const Reference *filename = nullptr;
  /// With no `SaverDef`, as in a TF-Hub module, Python's loaders make a saver for the `variables`
  /// collection. These are the fields of its entries.
  std::vector<const Reference *> defaultSaverFields;
  /// The tensors that are fed the paths of assets.
  llvm::SmallVector<const Reference *, 1> assets;
  /// The entries of the first of these that a SavedModel has: the init op's signature, the main op
  /// collection, the legacy one. With more than one, it does not load (`GetInitOp` in
  /// cc/saved_model/loader_util.cc). Empty for any other kind of model.
  llvm::SmallVector<const Reference *, 1> initOps;

private:
  void add(const Reference &reference) {
    auto &[ofSignature, mainOps, legacyOps] = initOpsByPrecedence;
    switch (reference.kind) {
    case ReferenceKind::SaverRestore:
      restoreOp = &reference;
      break;
    case ReferenceKind::SaverFilename:
      filename = &reference;
      break;
    case ReferenceKind::Asset:
      assets.push_back(&reference);
      break;
    case ReferenceKind::SignatureOutput:
      if (reference.owner == "__saved_model_init_op" && ofSignature.empty())
        ofSignature.push_back(&reference);
      break;
    case ReferenceKind::CollectionEntry:
      if (reference.owner == "saved_model_main_op")
        mainOps.push_back(&reference);
      else if (reference.owner == "legacy_init_op")
        legacyOps.push_back(&reference);
      break;
    case ReferenceKind::CollectionField:
      if (reference.owner == "variables")
        defaultSaverFields.push_back(&reference);
      break;
    default:
      break;
    }
  }

  std::array<llvm::SmallVector<const Reference *, 1>, 3> initOpsByPrecedence;
};

} // namespace tftidy::model
