#pragma once

#include "analyzer/order/Steps.h"
#include "rules/Rule.h"

namespace tftidy::rules {

/// True for a signature that is there to answer requests, and not to train or evaluate.
bool isForServing(const Step &step, RuleContext &context);

} // namespace tftidy::rules
