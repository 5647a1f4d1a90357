file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})

vklap_c_tests(FILES test_parts.c test_quick_ways.c LIBRARIES vklap_cli)
