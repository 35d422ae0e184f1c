#pragma once

#include "driver/settings/RuleCatalog.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"

namespace tftidy {

// Each of these is an error that says what is wrong with a setting, if anything is.
llvm::Error validateRuleGlob(llvm::StringRef glob, ExtraRules extraRules);
llvm::Error validateDevice(llvm::StringRef name);
llvm::Error validatePathPattern(llvm::StringRef pattern);

/// Reads "2.8" or "2.8.4".
llvm::Expected<llvm::VersionTuple> parseRelease(llvm::StringRef text);

} // namespace tftidy
