set(folder ${CMAKE_CURRENT_BINARY_DIR}/seeds/capture)
list(APPEND seeds ${folder})
add_custom_command(OUTPUT ${folder}/frames-0 VERBATIM
  DEPENDS capture_seeds.py ${PROJECT_SOURCE_DIR}/tests/support/synthetic.py
          ${PROJECT_SOURCE_DIR}/tests/support/counted.py
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support
          ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/capture_seeds.py ${folder})
target_sources(${target} PRIVATE ${folder}/frames-0)
