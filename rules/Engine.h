#pragma once

#include "rules/Rule.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace tftidy::rules {

/// Every rule, in the order of their names.
llvm::ArrayRef<const Rule *> allRules();

/// The rules that a user has turned on.
class Selection {
public:
  /// The rules that match a glob of `select`, or all if it is empty, less those that match one of
  /// `ignore`. A family's name stands for its rules. A glob that matches no rule is an error.
  static llvm::Expected<Selection> make(llvm::ArrayRef<std::string> select,
                                        llvm::ArrayRef<std::string> ignore);

  bool contains(const Rule &rule) const { return llvm::is_contained(rules, &rule); }

  /// Appends the findings of each rule.
  void run(Analyses &analyses, std::vector<Finding> &findings) const;

private:
  std::vector<const Rule *> rules;
};

} // namespace tftidy::rules
