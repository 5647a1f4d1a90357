foreach(name buffers constants creation generated newer passes pipelines queries shader_objects
             submits)
  vklap_test_program(hazard_${name} ${name}.c studio.c)
endforeach()
vklap_shaders(hazard_constants shaders/fetch.vert)
vklap_shaders(hazard_passes shaders/feedback.vert)
vklap_shaders(hazard_pipelines ENV vulkan1.2 ../programs/shaders/count.rgen)
vklap_shaders(hazard_queries ENV vulkan1.2 ../programs/shaders/cover.mesh)

add_library(hazard_stand_in MODULE stand_in.c)
target_link_libraries(hazard_stand_in PRIVATE vulkan_headers)
file(CONFIGURE OUTPUT stand_in/stand_in.json CONTENT [[{"file_format_version": "1.1.2", "layer": {
  "name": "VK_LAYER_TEST_stand_in", "type": "GLOBAL", "library_path": "../libhazard_stand_in.so",
  "api_version": "1.4.0", "implementation_version": "1", "description": "See stand_in.c"
}}
]])

find_library(VKLAP_XCB xcb)
if(VKLAP_XCB)
  vklap_test_program(hazard_windows windows.c studio.c)
  target_link_libraries(hazard_windows PRIVATE ${VKLAP_XCB})
endif()

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})
