#include "backend/ops/Families.h"

namespace tftidy::backend {

OpLibrary standardOps() {
  OpLibrary ops;
#define FAMILY(function, title) ops.beginFamily(title), function(ops);
#include "backend/ops/Families.def"
#undef FAMILY
  return ops;
}

} // namespace tftidy::backend
