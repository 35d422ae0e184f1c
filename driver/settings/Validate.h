#pragma once

#include "driver/settings/RuleCatalog.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace tftidy {

// Each of these is an error that says what is wrong with a setting, if anything is.
llvm::Error validateRuleGlob(llvm::StringRef glob, ExtraRules extraRules);
llvm::Error validateDevice(llvm::StringRef name);
llvm::Error validatePathPattern(llvm::StringRef pattern);

} // namespace tftidy
