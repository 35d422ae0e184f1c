#pragma once

#include "diagnostics/Proof.h"
#include "driver/settings/CheckOptions.h"

namespace tftidy {

/// Of `options`, only the fetches, feeds and op libraries count, as they apply to the original. An
/// error means that the job could not be done.
llvm::Expected<Proof> prove(llvm::StringRef original, llvm::StringRef fixed,
                            const CheckOptions &options);

} // namespace tftidy
