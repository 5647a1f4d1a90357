find_package(cmocka REQUIRED)
add_executable(test_verify_ratios test_ratios.c)
target_link_libraries(test_verify_ratios PRIVATE vklap_cli vulkan_headers ${CMOCKA_LIBRARIES})
add_test(NAME verify.ratios COMMAND test_verify_ratios)

vklap_python_tests(FILES test_answers.py test_command.py)
vklap_python_tests(SERIAL LABELS timing FILES test_times.py test_whole.py)
