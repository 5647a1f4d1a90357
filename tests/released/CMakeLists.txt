vklap_python_tests(FILES test_format1.py)
