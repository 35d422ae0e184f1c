# Instruments all of our code for the sanitizers, and for the coverage that guides the fuzzers. The
# C++ runtime stays shared, as AddressSanitizer must intercept its `throw`.

# The check of function types reads the bytes before a function, which compiled kernels lack.
set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=function)
add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_link_options(${sanitizers})

# Every program gets the default options, so none has to be set in the environment.
add_library(tftidy_sanitizer_options OBJECT ${CMAKE_CURRENT_LIST_DIR}/SanitizerOptions.cpp)
link_libraries($<BUILD_INTERFACE:tftidy_sanitizer_options>)
