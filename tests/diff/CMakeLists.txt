find_package(cmocka REQUIRED)
add_executable(test_diff_statistics test_statistics.c)
target_link_libraries(test_diff_statistics PRIVATE vklap_cli ${CMOCKA_LIBRARIES})
add_test(NAME diff.statistics COMMAND test_diff_statistics)

vklap_python_tests(FILES test_changes.py test_gate.py test_gate_rates.py test_many_kernels.py
                         test_shader_counts.py test_totals.py)
vklap_python_tests(SERIAL LABELS timing FILES test_real_runs.py)
