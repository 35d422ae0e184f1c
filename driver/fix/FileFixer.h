#pragma once

#include "driver/fix/FixRounds.h"
#include "driver/fix/PendingModel.h"

namespace tftidy {

/// One model, fixed and checked, and not yet written.
struct FixedFile {
  FileFixes fixes;
  FileReport remaining;
  std::optional<PendingModel> pending; ///< Absent if the file is to stay as it is.
  std::optional<Proof> proof;
  std::optional<Verification> verification;
  std::optional<ModelFile> original; ///< Only if the result waits in memory for `stage`.
};

/// Where the result of one model goes.
struct FixTarget {
  PendingModel::Destination destination;
  std::string name; ///< What reports call the result; empty for the name of the input.
  /// Only one thread may make temporary files, so another leaves the result in memory.
  bool isDeferred = false;
};

llvm::Expected<FixedFile> fixFile(ModelFile file, const FixTarget &target,
                                  const FixOptions &options, const FixPolicy &policy,
                                  ResolvedSettings settings);

/// Takes a result that was deferred to its destination, short of committing it.
llvm::Error stage(FixedFile &fixed, const FixTarget &target);

} // namespace tftidy
