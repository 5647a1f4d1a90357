find_program(VKLAP_GLSLANG NAMES glslangValidator glslang REQUIRED)
# The system's loader is preferred: a test can swap in another through the library path.
find_library(VKLAP_VULKAN_LOADER vulkan PATHS ${VKLAP_VULKAN_PREFIX}/lib REQUIRED)

# vklap_shaders(TARGET [ENV vulkan1.2] [WITH_SOURCE] FILES...)
# Compiles each NAME.STAGE into the header "NAME.STAGE.h", which defines the array NAME_STAGE.
# A shader may include the files in support/shaders. ENV is vulkan1.0 unless given.
function(vklap_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg WITH_SOURCE ENV "")
  if(NOT arg_ENV)
    set(arg_ENV vulkan1.0)
  endif()
  set(debug "")
  if(arg_WITH_SOURCE)
    set(debug -g)
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders)
  set(shared ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shaders)
  file(GLOB includes ${shared}/*.glsl)
  file(MAKE_DIRECTORY ${folder})
  foreach(source ${arg_UNPARSED_ARGUMENTS})
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(name ${source} NAME)
    string(MAKE_C_IDENTIFIER ${name} array)
    add_custom_command(OUTPUT ${folder}/${name}.h DEPENDS ${source} ${includes} VERBATIM
      COMMAND ${VKLAP_GLSLANG} --quiet --target-env ${arg_ENV} -I${shared} --vn ${array} ${debug}
              -o ${folder}/${name}.h ${source})
    target_sources(${target} PRIVATE ${folder}/${name}.h)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# vklap_test_program(NAME SOURCES...)
# Builds tests/bin/NAME with the support library. Python finds it as program("NAME").
function(vklap_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE vklap_test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

# vklap_c_tests(FILES test_NAME.c... LIBRARIES ...)
# Registers each cmocka file as the test FOLDER.NAME.
function(vklap_c_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "FILES;LIBRARIES")
  find_package(cmocka REQUIRED)
  get_filename_component(suite ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  foreach(source ${arg_FILES})
    get_filename_component(name ${source} NAME_WE)
    string(REGEX REPLACE "^test_" "" name ${name})
    add_executable(test_${suite}_${name} ${source})
    target_link_libraries(test_${suite}_${name} PRIVATE ${arg_LIBRARIES} ${CMOCKA_LIBRARIES})
    add_test(NAME ${suite}.${name} COMMAND test_${suite}_${name})
    set_tests_properties(${suite}.${name} PROPERTIES LABELS ${suite})
  endforeach()
endfunction()

# vklap_python_tests([SERIAL] [LABELS ...] FILES test_NAME.py...)
# Registers each unittest file as the test FOLDER.NAME. SERIAL keeps other tests off the machine.
function(vklap_python_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg SERIAL "" "LABELS;FILES")
  get_filename_component(suite ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  foreach(source ${arg_FILES})
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(name ${source} NAME_WE)
    string(REGEX REPLACE "^test_" "${suite}." name ${name})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B
             ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run_tests.py ${source})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT VKLAP_TEST_BUILD=${PROJECT_BINARY_DIR}
      SKIP_RETURN_CODE 77 TIMEOUT 1500 RUN_SERIAL ${arg_SERIAL} LABELS "${suite};${arg_LABELS}")
  endforeach()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(vklap_test_support STATIC ${sources})
target_link_libraries(vklap_test_support PUBLIC vklap_core vulkan_headers ${VKLAP_VULKAN_LOADER})
vklap_shaders(vklap_test_support shaders/cover.vert shaders/work.comp shaders/work.frag)
vklap_test_program(probe probe/probe.c)

# A program that is not ours can load a sanitized layer only with the runtime preloaded.
set(runtime "")
if(VKLAP_SANITIZE MATCHES "(a)ddress|(t)hread")
  execute_process(OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND ${CMAKE_C_COMPILER} -print-file-name=lib${CMAKE_MATCH_1}${CMAKE_MATCH_2}san.so)
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/tests/build.json CONTENT [[{
  "sanitize": "${VKLAP_SANITIZE}",
  "sanitizer_runtime": "${runtime}",
  "cmake": "${CMAKE_COMMAND}",
  "cpack": "${CMAKE_CPACK_COMMAND}",
  "generator": "${CMAKE_GENERATOR}",
  "build_32bit": "${VKLAP_BUILD_32BIT}",
  "libdir": "${VKLAP_LAYER_DIR}"
}
]])
