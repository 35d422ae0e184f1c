// What a finding is about, in words that stay the same when a model is reordered, exported again,
// or turned from text to binary. Fingerprints and baselines are made of them, so a change here
// makes old findings new for every user.
#pragma once

#include "analyzer/view/Graph.h"
#include "diagnostics/Finding.h"

namespace tftidy::rules {

/// "name", or in a function "name@function". An op that has no name goes by its type.
std::string subjectOf(const Node &node);
std::string subjectOf(const ModelLocation &place);
std::string subjectOf(const Body &body);
/// The same in whatever order they come.
std::string subjectOf(llvm::ArrayRef<const Node *> nodes);

/// The function's name without the serial numbers that differ from one export to the next.
std::string subjectOfFunction(llvm::StringRef name);

} // namespace tftidy::rules
