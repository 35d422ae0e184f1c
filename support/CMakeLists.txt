find_path(NLOHMANN_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)

tftidy_library(support tftidy_abseil LLVMSupport)
target_include_directories(tftidy_support SYSTEM PUBLIC ${NLOHMANN_JSON_INCLUDE_DIR})
