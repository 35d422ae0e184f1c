tftidy_library(dialects
  tftidy_abseil MLIRIR MLIRArithDialect MLIRControlFlowDialect MLIRFuncDialect MLIRQuantDialect
  MLIRSCFDialect MLIRTensorDialect)

tftidy_dialect(tftidy_dialects tf_type/TfType.td TYPES ATTRIBUTES)
tftidy_dialect(tftidy_dialects tf/Tf.td OPS)
tftidy_dialect(tftidy_dialects tf_device/TfDevice.td OPS)
tftidy_dialect(tftidy_dialects tf_executor/TfExecutor.td OPS TYPES)
tftidy_dialect(tftidy_dialects tf_saved_model/TfSavedModel.td OPS)
tftidy_dialect(tftidy_dialects tfg/Tfg.td OPS ATTRIBUTES)
tftidy_dialect(tftidy_dialects tfl/Tfl.td OPS TYPES)
tftidy_dialect(tftidy_dialects tfpb/Tfpb.td OPS ATTRIBUTES)

# ccache does not see what `#embed` reads, so the table's hash goes on the command line.
function(tftidy_embeds source table)
  file(SHA1 ${CMAKE_CURRENT_SOURCE_DIR}/${table} hash)
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS TFTIDY_TABLE_${hash})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
endfunction()
tftidy_embeds(ops/Registry.cpp ops/registry.jsonl)
tftidy_embeds(ops/BufferUse.cpp ops/buffer_use.tsv)
