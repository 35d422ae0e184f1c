// Ops of the MLIR dialects other than `tf` and `tfg`, by their full names.
#include "ops/schemas/SchemaTable.h"

namespace tftidy::ops {

void defineOtherDialects(SchemaTable &table) {
  table.define({"tfl.var_handle"}, {.makes = StateKind::ResourceVariable});
  table.define({"tfl.hashtable"}, {.makes = StateKind::Table});
  table.define({"tfl.while"}, {.call = CallKind::Loop});
  table.define({"scf.for"}, {.call = CallKind::Loop, .ownInputs = 3});
  table.define({"func.call", "tf_device.remote_run"},
               {.call = CallKind::Once, .calleeAttributes = "callee"});
  table.define({"tf_device.cluster_func", "tf_device.launch_func"},
               {.call = CallKind::Once, .calleeAttributes = "func"});
  table.define({"scf.if", "tfl.if"}, {.call = CallKind::OneOf, .ownInputs = 1});
  table.define({"tf_device.parallel_execute", "tf_device.replicate"}, {.call = CallKind::Together});
  table.define({"tfl.assign_variable"},
               {.takes = StateKind::ResourceVariable, .effects = onEveryHandle(Effect::Assign)});
  table.define({"tfl.hashtable_import"},
               {.takes = StateKind::Table, .effects = onEveryHandle(Effect::Assign)});
  table.define({"tfl.read_variable"},
               {.takes = StateKind::ResourceVariable, .effects = onEveryHandle(Effect::Read)});
  table.define({"tfl.hashtable_find", "tfl.hashtable_size"},
               {.takes = StateKind::Table, .effects = onEveryHandle(Effect::Read)});
  table.define({"tfl.cast"}, {.role = Role::Cast});
  table.define({"arith.constant", "tfl.pseudo_const", "tfl.pseudo_qconst"},
               {.role = Role::Constant});
  table.define({"tensor.cast"}, {.role = Role::Identity});
}

} // namespace tftidy::ops
