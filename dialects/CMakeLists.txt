tftidy_library(dialects MLIRIR MLIRFuncDialect)

tftidy_dialect(tftidy_dialects tf_type/TfType.td TYPES ATTRIBUTES)
