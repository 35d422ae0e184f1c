#pragma once

#include "driver/check/Check.h"
#include "driver/settings/SettingsResolver.h"
#include "importers/protobuf/CustomOps.h"

namespace tftidy {

using Criteria = ResolvedSettings;

struct Rulebook : SettingsResolver {
  static llvm::Expected<Rulebook> make(const CheckOptions &options) {
    llvm::Expected<SettingsResolver> resolver = SettingsResolver::make(options);
    if (!resolver)
      return resolver.takeError();
    return Rulebook{std::move(*resolver)};
  }

  Criteria criteriaFor(llvm::StringRef path) const { return settingsFor(path); }
};

} // namespace tftidy
