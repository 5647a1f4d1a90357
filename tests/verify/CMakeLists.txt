vklap_c_tests(FILES test_ratios.c LIBRARIES vklap_cli vulkan_headers)
vklap_python_tests(FILES test_answers.py test_command.py)
vklap_python_tests(SERIAL LABELS timing FILES test_times.py test_whole.py)
