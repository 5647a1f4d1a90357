# The tests put this folder on the library path, where vklap takes the stand-in for NVIDIA's.
foreach(version new old)
  add_library(nvml_${version} SHARED nvml.c)
  set_target_properties(nvml_${version} PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
    C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${version})
endforeach()
target_compile_definitions(nvml_old PRIVATE OLD_NAMES)

add_library(scripted_files MODULE scripted_files.c)
set_target_properties(scripted_files PROPERTIES C_VISIBILITY_PRESET default)
# With these macros, the headers would give open() another name.
target_compile_options(scripted_files PRIVATE -U_FILE_OFFSET_BITS -U_TIME_BITS -U_FORTIFY_SOURCE)
# It is also preloaded into shells, which have no sanitizer's runtime.
target_compile_options(scripted_files PRIVATE -fno-sanitize=all)
target_link_options(scripted_files PRIVATE -fno-sanitize=all)

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})
