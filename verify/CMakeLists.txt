tftidy_library(verify tftidy_backend)
