tftidy_library(dialects
  tftidy_support MLIRIR MLIRArithDialect MLIRControlFlowDialect MLIRFuncDialect MLIRQuantDialect
  MLIRSCFDialect MLIRTensorDialect)

tftidy_dialect(tftidy_dialects tf_type/TfType.td TYPES ATTRIBUTES)
tftidy_dialect(tftidy_dialects tf/Tf.td OPS)
tftidy_dialect(tftidy_dialects tf_device/TfDevice.td OPS)
tftidy_dialect(tftidy_dialects tf_executor/TfExecutor.td OPS TYPES)
tftidy_dialect(tftidy_dialects tf_saved_model/TfSavedModel.td OPS)
tftidy_dialect(tftidy_dialects tfg/Tfg.td OPS ATTRIBUTES)
tftidy_dialect(tftidy_dialects tfl/Tfl.td OPS TYPES)
tftidy_dialect(tftidy_dialects tfpb/Tfpb.td OPS ATTRIBUTES)

include(${PROJECT_SOURCE_DIR}/cmake/OpNames.cmake)
tftidy_op_names()
