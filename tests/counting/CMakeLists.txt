file(GLOB sources CONFIGURE_DEPENDS player/*.c)
vklap_test_program(shader_player ${sources} ../occupancy/shader_files.c)

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})
