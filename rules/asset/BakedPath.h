#pragma once

#include "analyzer/loading/FileUses.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// True if `asset-baked-path` reports the use.
bool hasBakedPath(const FileUses::FileUse &use, RuleContext &context);

} // namespace tftidy::rules
