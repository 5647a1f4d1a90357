file(GLOB sources CONFIGURE_DEPENDS driver/*.c)
add_library(sim_driver SHARED ${sources})
target_link_libraries(sim_driver PRIVATE vklap_core vulkan_headers)
target_compile_options(sim_driver PRIVATE -Wno-unused-parameter)
file(GENERATE OUTPUT sim_driver.json CONTENT [[{
  "file_format_version": "1.0.0",
  "ICD": {"library_path": "$<TARGET_FILE:sim_driver>", "api_version": "1.3.0"}
}
]])

file(GLOB sources CONFIGURE_DEPENDS player/*.c)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.vert shaders/*.geom shaders/*.frag shaders/*.comp)
vklap_test_program(sim_player ${sources})
vklap_shaders(sim_player ${shaders})
vklap_shaders(sim_player ENV vulkan1.2 shaders/empty.mesh)
target_link_libraries(sim_player PRIVATE sim_driver)
target_compile_options(sim_player PRIVATE -Wno-unused-parameter)

# Every script is checked for leaks, where the compiler has the runtime for it.
include(CheckLinkerFlag)
check_linker_flag(C -fsanitize=leak VKLAP_HAS_LEAK_SANITIZER)
if(VKLAP_HAS_LEAK_SANITIZER AND NOT VKLAP_SANITIZE)
  target_link_options(sim_player PRIVATE -fsanitize=leak)
endif()

# A copy of the layer whose allocations can be made to fail.
add_library(sim_short_layer MODULE shortage/allocator.c)
vklap_link_layer(sim_short_layer)
foreach(function malloc calloc realloc reallocarray aligned_alloc strdup strndup pthread_create)
  target_link_options(sim_short_layer PRIVATE LINKER:--wrap=${function})
endforeach()
set_target_properties(sim_short_layer PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(NOT VKLAP_SANITIZE)
  vklap_test_program(sim_own_heap shortage/own_heap.c)
endif()

# It must not be linked with the loader.
add_executable(sim_unloader unloader.c)
target_link_libraries(sim_unloader PRIVATE vulkan_headers ${CMAKE_DL_LIBS})
set_target_properties(sim_unloader PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})
# It is by far the longest, so it starts first and does not run on alone at the end.
set_tests_properties(sim.shortage PROPERTIES COST 1000)
