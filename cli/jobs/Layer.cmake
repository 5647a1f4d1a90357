# Where the copy of the manifest is that vklap run adds to the loader's search.
file(RELATIVE_PATH bin_to_run_root ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/vklap)
target_compile_definitions(vklap_cli PRIVATE VKLAP_BIN_TO_RUN_ROOT="${bin_to_run_root}")
