file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(vklap_core STATIC ${sources})
target_include_directories(vklap_core SYSTEM PUBLIC ${VKLAP_UTHASH_INCLUDE_DIR}
                                                    ${VKLAP_XXHASH_INCLUDE_DIR})
target_link_libraries(vklap_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

# Static where the system has it so, and hidden: the profiled program may have an inih of its own.
find_path(VKLAP_INIH_INCLUDE_DIR ini.h REQUIRED)
find_library(VKLAP_INIH_LIBRARY NAMES libinih.a inih REQUIRED)
target_include_directories(vklap_core SYSTEM PRIVATE ${VKLAP_INIH_INCLUDE_DIR})
target_link_libraries(vklap_core PRIVATE ${VKLAP_INIH_LIBRARY})
target_link_options(vklap_core INTERFACE LINKER:--exclude-libs,libinih.a)

# The occupancy model's chips, and the SPIR-V reader's opcodes.
set(gpus ${CMAKE_CURRENT_BINARY_DIR}/generated/gpus.inc)
set(embed ${PROJECT_SOURCE_DIR}/scripts/embed_gpus.py ${PROJECT_SOURCE_DIR}/config/gpus.ini)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${gpus} COMMAND Python3::Interpreter ${embed} ${gpus} DEPENDS ${embed}
                   VERBATIM)
add_custom_target(vklap_gpus DEPENDS ${gpus})
add_dependencies(vklap_core vklap_gpus)
target_include_directories(vklap_core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated
                                                     ${PROJECT_BINARY_DIR}/include)

# The capture's row types and facts.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(schema ${generated}/capture_schema.h ${generated}/capture_schema.c)
set(scripts ${PROJECT_SOURCE_DIR}/scripts)
add_custom_command(OUTPUT ${schema} VERBATIM
  COMMAND Python3::Interpreter -B ${scripts}/generate_schema.py ${generated}
  DEPENDS ${scripts}/generate_schema.py ${scripts}/capture_schema.py format/capture.schema)
target_sources(vklap_core PRIVATE ${schema})
target_include_directories(vklap_core SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

# What each SPIR-V operation costs.
set(operations ${generated}/operations.inc ${generated}/newer_opcodes.h)
set(generate ${scripts}/generate_operations.py
             ${CMAKE_CURRENT_SOURCE_DIR}/shader/counting/operations.list)
add_custom_command(OUTPUT ${operations} DEPENDS ${generate} VERBATIM
  COMMAND Python3::Interpreter -B ${generate} ${VKLAP_SPIRV_INCLUDE_DIR}/spirv/unified1 ${generated})
target_sources(vklap_core PRIVATE ${operations})

# The overlay's font.
add_custom_command(OUTPUT ${generated}/font.inc DEPENDS ${scripts}/embed_font.py VERBATIM
  COMMAND Python3::Interpreter -B ${scripts}/embed_font.py ${VKLAP_FONT_DIR} ${generated}/font.inc)
target_sources(vklap_core PRIVATE ${generated}/font.inc)
