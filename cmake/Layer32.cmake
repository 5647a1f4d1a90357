# The 32-bit layer is this project built again, with -m32 and without the command, in 32bit/.
include(CheckCSourceCompiles)
include(CMakePushCheckState)
include(ExternalProject)

cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_FLAGS -m32)
set(CMAKE_REQUIRED_LIBRARIES inih)
check_c_source_compiles("#include <errno.h>\nint main(void) { return errno; }" VKLAP_LINKS_32BIT)
cmake_pop_check_state()
if(NOT VKLAP_LINKS_32BIT OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  unset(VKLAP_LINKS_32BIT CACHE)
  message(FATAL_ERROR "VKLAP_32BIT needs an x86-64 compiler that links with -m32, and a 32-bit "
    "inih. On Debian, as root:\n"
    "  dpkg --add-architecture i386 && apt-get update\n"
    "  apt-get install gcc-multilib libinih-dev:i386\n")
endif()

set(VKLAP_BUILD_32BIT ${PROJECT_BINARY_DIR}/32bit)
set(options "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS} -m32" -DCMAKE_INSTALL_LIBDIR=${libdir}
            -DVKLAP_COMMAND=OFF)
foreach(name CMAKE_BUILD_TYPE CMAKE_C_COMPILER VKLAP_TESTS VKLAP_WERROR VKLAP_VULKAN_INCLUDE_DIR
             VKLAP_SPIRV_INCLUDE_DIR VKLAP_UTHASH_INCLUDE_DIR VKLAP_XXHASH_INCLUDE_DIR
             VKLAP_XCB_INCLUDE_DIR VKLAP_FONT_DIR VKLAP_GLSLANG)
  list(APPEND options -D${name}=${${name}})
endforeach()

set(targets VkLayer_vklap)
if(VKLAP_TESTS)
  list(APPEND targets harness_check probe scene) # for tests/install
endif()

set(library ${VKLAP_LAYER_DIR_32BIT}/libVkLayer_vklap.so)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${VKLAP_LAYER_DIR_32BIT})
ExternalProject_Add(VkLayer_vklap_32bit
  SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${VKLAP_BUILD_32BIT} PREFIX ${VKLAP_BUILD_32BIT}/steps
  CMAKE_ARGS --log-level=WARNING ${options}
  BUILD_ALWAYS ON
  BUILD_COMMAND ${CMAKE_COMMAND} --build . --target ${targets}
  INSTALL_COMMAND ${CMAKE_COMMAND} -E copy_if_different ${library} ${PROJECT_BINARY_DIR}/${library})

# Its own rule installs it, and so strips it when the rest is stripped.
install(SCRIPT ${VKLAP_BUILD_32BIT}/layer/cmake_install.cmake)
