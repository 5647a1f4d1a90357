# The program that stands in for the manual's is built with the code of its recipe for labels.
set(recipes ${PROJECT_SOURCE_DIR}/docs/guide.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipes})
file(READ ${recipes} page)
string(REGEX MATCH "```c\n([^`]*)```" block "${page}")
set(code "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT labels_recipe.h CONTENT "@code@" @ONLY)
vklap_test_program(stand_in stand_in.c)
target_include_directories(stand_in PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
vklap_python_tests(FILES ${tests})
