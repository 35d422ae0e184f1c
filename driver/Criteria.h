#pragma once

#include "driver/Assumptions.h"
#include "rules/Engine.h"

namespace tftidy {

/// What the files of one run are judged by.
struct Criteria {
  rules::Selection selection;
  Assumptions assumptions;
};

/// The result points into `options`. An error means that they are wrong.
inline llvm::Expected<Criteria> criteriaOf(const CheckOptions &options) {
  Criteria criteria;
  if (llvm::Error error =
          rules::Selection::make(options.select, options.ignore).moveInto(criteria.selection))
    return error;
  if (llvm::Error error = assumptionsOf(options).moveInto(criteria.assumptions))
    return error;
  return criteria;
}

} // namespace tftidy
