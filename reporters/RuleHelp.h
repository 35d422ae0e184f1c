// Every description of a rule that users see, each made from its `RuleInfo`.
#pragma once

#include "diagnostics/RuleInfo.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace tftidy {

/// Drops the blank lines around an example and the indent that its lines share, then adds `indent`.
std::string reindent(llvm::StringRef example, llvm::StringRef indent);

/// What introduces the faulty example.
std::string reportedLabel(const RuleInfo &rule);

/// The whole explanation, for a terminal.
std::string ruleHelpText(const RuleInfo &rule);

/// The whole explanation, without a heading.
std::string ruleHelpMarkdown(const RuleInfo &rule);

/// One line a rule, for a terminal.
void writeRuleList(llvm::raw_ostream &os, llvm::ArrayRef<const RuleInfo *> rules);

/// docs/rules.md.
void writeRulesPage(llvm::raw_ostream &os, llvm::ArrayRef<const RuleInfo *> rules);

} // namespace tftidy
