#pragma once

#include "diagnostics/Proof.h"
#include "driver/settings/ResolvedSettings.h"
#include "importers/Model.h"

namespace tftidy {

/// A program's view, with the analyses that have been made of it so far.
using SharedAnalyses = std::shared_ptr<Analyses>;

/// A model, with those for as many of its programs as have them.
struct ViewedModel {
  const Model &model;
  std::vector<SharedAnalyses> views = {};
};

/// Views each program, and makes the analyses that a proof starts from. `assumptions` must outlive
/// the result.
std::vector<SharedAnalyses> viewsForProof(const Model &model, const Assumptions &assumptions);

/// Proves each meta graph against that of the same tags. An error means that a fetch or a feed
/// names nothing in the original.
llvm::Expected<Proof> proveModels(const ViewedModel &original, const ViewedModel &fixed,
                                  const ResolvedSettings &settings);

} // namespace tftidy
