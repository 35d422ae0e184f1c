#pragma once

#include "rules/Rule.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace tftidy::rules {

/// Every built-in rule, in the order of their names.
llvm::ArrayRef<const Rule *> allRules();

/// The rules of `known` that match one of the globs. A family's name stands for its rules. A glob
/// that matches no rule is an error.
llvm::Expected<std::vector<const Rule *>> rulesMatching(llvm::ArrayRef<std::string> globs,
                                                        llvm::ArrayRef<const Rule *> known);

/// The rules that a user has turned on.
class Selection {
public:
  /// The rules that match a glob of `select`, or all if it is empty, less those that match one of
  /// `ignore`. One that is opt-in has to be named.
  static llvm::Expected<Selection> make(llvm::ArrayRef<std::string> select,
                                        llvm::ArrayRef<std::string> ignore,
                                        llvm::ArrayRef<const Rule *> known = allRules());

  bool contains(const Rule &rule) const { return llvm::is_contained(rules, &rule); }

  /// Appends the findings of each rule.
  void run(Analyses &analyses, std::vector<Finding> &findings) const;

private:
  std::vector<const Rule *> rules;
};

} // namespace tftidy::rules
