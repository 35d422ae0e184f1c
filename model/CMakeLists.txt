tftidy_library(model tftidy_tensor)
