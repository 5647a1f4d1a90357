vklap_test_program(bench_workload main.c workloads.c floor.c)
vklap_shaders(bench_workload empty.comp)
target_link_libraries(bench_workload PRIVATE Threads::Threads)

vklap_test_program(bench_rewrite rewrite.c)

add_library(bench_meter MODULE meter.c)
target_link_libraries(bench_meter PRIVATE vulkan_headers)
file(GENERATE OUTPUT meter/meter.json CONTENT [[{
  "file_format_version": "1.1.0",
  "layer": {
    "name": "VK_LAYER_VKLAP_meter", "type": "GLOBAL", "library_path": "$<TARGET_FILE:bench_meter>",
    "api_version": "1.4.0", "implementation_version": "1", "description": "The benchmark's meter"
  }
}
]])

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})
