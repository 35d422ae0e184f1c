#include "driver/settings/Validate.h"

#include "driver/settings/Device.h"
#include "rules/Engine.h"
#include "support/PathPatterns.h"

namespace tftidy {

llvm::Error validateRuleGlob(llvm::StringRef glob, ExtraRules extraRules) {
  return rules::rulesMatching(glob.str(), rulesWith(extraRules)).takeError();
}

llvm::Error validateDevice(llvm::StringRef name) { return parseDevice(name).takeError(); }

llvm::Error validatePathPattern(llvm::StringRef pattern) { return PathPatterns::validate(pattern); }

} // namespace tftidy
