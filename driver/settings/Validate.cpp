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

llvm::Expected<llvm::VersionTuple> parseRelease(llvm::StringRef text) {
  llvm::VersionTuple release;
  if (release.tryParse(text) || release.empty())
    return llvm::createStringError(quote(text) + " is not a release; write it like 1.15");
  return release;
}

} // namespace tftidy
