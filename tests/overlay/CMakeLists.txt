add_library(overlay_screen MODULE screen.c)
target_link_libraries(overlay_screen PRIVATE vulkan_headers)
target_compile_options(overlay_screen PRIVATE -Wno-unused-parameter)
file(CONFIGURE OUTPUT screen/screen.json CONTENT [[{"file_format_version": "1.1.2", "layer": {
  "name": "VK_LAYER_TEST_screen", "type": "GLOBAL", "library_path": "../liboverlay_screen.so",
  "api_version": "1.4.0", "implementation_version": "1", "description": "See screen.c"
}}
]])
vklap_test_program(overlay_offscreen offscreen.c frames.c)

find_library(VKLAP_XCB xcb REQUIRED)
find_library(VKLAP_XLIB X11 REQUIRED)
vklap_test_program(overlay_window window.c frames.c)
target_link_libraries(overlay_window PRIVATE ${VKLAP_XCB} ${VKLAP_XLIB})

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})
