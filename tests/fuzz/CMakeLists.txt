# Each fuzz_NAME.c is a libFuzzer target and a test. It starts from the files in seeds/NAME, and uses
# NAME.dict if there is one. A NAME.cmake may make more seeds and add their folders to `seeds`.
option(VKLAP_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(VKLAP_FUZZ_SECONDS 10 CACHE STRING "How long CTest runs each fuzz target")
if(NOT VKLAP_FUZZ)
  return()
endif()
if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "VKLAP_FUZZ needs clang: configure a new build folder with CC=clang")
endif()

# An instrumented copy of the libraries, so that the layer and the command are built as usual.
add_library(vklap_fuzzed STATIC)
foreach(library vklap_core vklap_cli)
  get_target_property(library_sources ${library} SOURCES)
  get_target_property(library_dependencies ${library} LINK_LIBRARIES)
  list(REMOVE_ITEM library_dependencies vklap_core)
  target_sources(vklap_fuzzed PRIVATE ${library_sources})
  target_link_libraries(vklap_fuzzed PUBLIC ${library_dependencies})
  target_include_directories(vklap_fuzzed PUBLIC $<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>)
  target_compile_definitions(vklap_fuzzed PRIVATE $<TARGET_PROPERTY:${library},COMPILE_DEFINITIONS>)
  add_dependencies(vklap_fuzzed ${library})
endforeach()
target_compile_options(vklap_fuzzed PUBLIC -O1 -gline-tables-only
                                           -fsanitize=fuzzer-no-link,address,undefined
                                           -fno-sanitize-recover=all)
target_link_options(vklap_fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${sources})
  get_filename_component(target ${source} NAME_WE)
  string(REGEX REPLACE "^fuzz_" "" name ${target})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE vklap_fuzzed)

  file(GLOB seeds seeds/${name})
  file(GLOB dictionary ${name}.dict)
  list(TRANSFORM dictionary PREPEND -dict=)
  include(${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake OPTIONAL)

  # libFuzzer writes what it finds to its first folder, which must not be in the source tree.
  set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${corpus})
  add_test(NAME fuzz.${name} COMMAND ${target} -max_total_time=${VKLAP_FUZZ_SECONDS} -timeout=60
                                     -close_fd_mask=3 ${dictionary} ${corpus} ${seeds})
  set_tests_properties(fuzz.${name} PROPERTIES LABELS fuzz)
endforeach()
