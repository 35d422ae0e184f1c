# Runs TableGen on `definitions`, a path such as `tf/Tf.td` below this folder, before `target` is
# built. Each remaining argument (OPS, TYPES, ATTRIBUTES) adds a pair of files to the dialect's own:
# `dialects/tf/TfDialect.h.inc` and `.cpp.inc`, `dialects/tf/TfOps.h.inc` and `.cpp.inc`, and so on.
# The folder that holds `definitions` has the name of the dialect.
function(tftidy_dialect target definitions)
  cmake_parse_arguments(has "OPS;TYPES;ATTRIBUTES" "" "" ${ARGN})
  cmake_path(GET definitions PARENT_PATH dialect)
  cmake_path(REMOVE_EXTENSION definitions OUTPUT_VARIABLE stem)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${dialect})
  set(LLVM_TARGET_DEFINITIONS ${definitions})
  set(TABLEGEN_OUTPUT "")

  mlir_tablegen(${stem}Dialect.h.inc -gen-dialect-decls -dialect=${dialect})
  mlir_tablegen(${stem}Dialect.cpp.inc -gen-dialect-defs -dialect=${dialect})
  if(has_OPS)
    mlir_tablegen(${stem}Ops.h.inc -gen-op-decls)
    mlir_tablegen(${stem}Ops.cpp.inc -gen-op-defs)
    add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${stem}Ops.cpp.inc APPEND
      COMMAND sed -i -f ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RepairOps.sed ${stem}Ops.cpp.inc)
  endif()
  if(has_TYPES)
    mlir_tablegen(${stem}Types.h.inc -gen-typedef-decls -typedefs-dialect=${dialect})
    mlir_tablegen(${stem}Types.cpp.inc -gen-typedef-defs -typedefs-dialect=${dialect})
  endif()
  if(has_ATTRIBUTES)
    mlir_tablegen(${stem}Attributes.h.inc -gen-attrdef-decls -attrdefs-dialect=${dialect})
    mlir_tablegen(${stem}Attributes.cpp.inc -gen-attrdef-defs -attrdefs-dialect=${dialect})
  endif()

  add_custom_target(tftidy_${dialect}_tablegen DEPENDS ${TABLEGEN_OUTPUT})
  add_dependencies(${target} tftidy_${dialect}_tablegen)
endfunction()
