find_path(VKLAP_CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(VKLAP_CSV_LIBRARY csv REQUIRED)
find_path(VKLAP_JSON_INCLUDE_DIR json-c/json.h REQUIRED)
find_library(VKLAP_JSON_LIBRARY json-c REQUIRED)

# All but each main() is a library, for tests and fuzzers to link.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c
                         ${CMAKE_CURRENT_SOURCE_DIR}/manual/describe.c)
add_library(vklap_cli STATIC ${sources})
target_include_directories(vklap_cli SYSTEM PUBLIC ${VKLAP_CSV_INCLUDE_DIR}
                                                   ${VKLAP_JSON_INCLUDE_DIR})
target_link_libraries(vklap_cli PUBLIC vklap_core ${VKLAP_CSV_LIBRARY} ${VKLAP_JSON_LIBRARY} m)
# Jobs open the loader themselves, so that the command runs where there is none.
target_link_libraries(vklap_cli PRIVATE vulkan_headers ${CMAKE_DL_LIBS})

add_executable(vklap main.c)
target_link_libraries(vklap PRIVATE vklap_cli)
set_target_properties(vklap PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                       ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
install(TARGETS vklap)

include(jobs/Layer.cmake)
include(jobs/Shaders.cmake)
include(commands/html/Page.cmake)
include(manual/Manual.cmake)
