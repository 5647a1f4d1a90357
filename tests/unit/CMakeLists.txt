file(GLOB sources CONFIGURE_DEPENDS test_*.c)
vklap_c_tests(FILES ${sources} LIBRARIES vklap_core m)
