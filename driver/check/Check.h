#pragma once

#include "diagnostics/Finding.h"
#include "driver/settings/CheckOptions.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace tftidy {

/// Checks each model that `paths` name. An error means that the options are wrong; an input that
/// cannot be read is a failure in the report, and does not keep the others from being checked.
llvm::Expected<Report> check(llvm::ArrayRef<std::string> paths, const CheckOptions &options);

} // namespace tftidy
