vklap_test_program(stalls stalls.c)

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})

vklap_c_tests(FILES test_hitches.c test_kanata_reader.c LIBRARIES vklap_cli)
