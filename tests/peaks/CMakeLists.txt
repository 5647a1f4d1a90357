add_executable(kept_peaks kept_peaks.c)
target_link_libraries(kept_peaks PRIVATE vklap_cli)
set_target_properties(kept_peaks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_library(lying_layer MODULE lying_layer.c)
target_link_libraries(lying_layer PRIVATE vulkan_headers)

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})
