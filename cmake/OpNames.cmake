# Writes dialects/OpNames.h, with a constant for the name of each TensorFlow op, so that the compiler
# checks every use of one; and dialects/RegisteredOps.inc, which lists those of the registry.
function(tftidy_op_names)
  # TensorFlow's MLIR dialects have these, and no GraphDef does.
  set(mlir_only
    IfRegion CaseRegion WhileRegion ForRegion StatelessIfRegion StatelessCaseRegion
    StatelessWhileRegion StatefulIfRegion StatefulCaseRegion StatefulWhileRegion
    GeneratorDatasetRegion LegacyCall _TfrtSetResource _TfrtGetResource TPUCompileMlirAndExecute
    IfrtCall IfrtLoadVariable IfrtRestoreVariableOp)

  set(registry ${PROJECT_SOURCE_DIR}/ops/registry.jsonl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${registry})
  file(READ ${registry} text)
  string(REGEX MATCHALL "\n{\"op\":\"[A-Za-z0-9_]+" names "${text}")
  list(TRANSFORM names REPLACE "^.*\"" "")

  list(TRANSFORM names REPLACE ".+" "\"\\0\",\n" OUTPUT_VARIABLE quoted)
  string(JOIN "" quoted ${quoted})
  file(CONFIGURE OUTPUT RegisteredOps.inc CONTENT "${quoted}")

  list(APPEND names ${mlir_only})
  set(public ${names})
  list(FILTER public EXCLUDE REGEX "^_")
  list(FILTER names INCLUDE REGEX "^_")
  set(constant "inline constexpr llvm::StringLiteral")
  list(TRANSFORM public REPLACE ".+" "${constant} \\0 = \"\\0\"@end@\n")
  list(TRANSFORM names REPLACE "^_(.+)" "${constant} \\1 = \"_\\1\"@end@\n")
  string(JOIN "" public ${public})
  string(JOIN "" internal ${names})
  set(end ";") # A list cannot hold one.
  file(CONFIGURE OUTPUT OpNames.h @ONLY CONTENT "// Generated from ops/registry.jsonl.
#pragma once
#include \"llvm/ADT/StringRef.h\"
namespace tftidy::ops {
${public}
/// The ops whose names start with an underscore, without it.
namespace internal {
${internal}}
}
")
endfunction()
