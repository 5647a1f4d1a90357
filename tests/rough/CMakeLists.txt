foreach(name endings guest labels many)
  vklap_test_program(rough_${name} ${name}.c worker.c)
endforeach()
vklap_test_program(rough_load load.c obstacles.c worker.c)

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})
