vklap_c_tests(FILES test_statistics.c LIBRARIES vklap_cli)
vklap_python_tests(FILES test_changes.py test_gate.py test_gate_rates.py test_many_kernels.py
                         test_shader_counts.py test_totals.py)
vklap_python_tests(SERIAL LABELS timing FILES test_real_runs.py)
