# Vulkan's headers and vk.xml must be of one release, so both come from one prefix.
set(VKLAP_VULKAN_PREFIX "$ENV{VULKAN_SDK}" CACHE PATH
    "Prefix with include/vulkan and share/vulkan/registry; empty for the system's")

find_path(VKLAP_VULKAN_INCLUDE_DIR vulkan/vk_layer.h HINTS ${VKLAP_VULKAN_PREFIX}/include REQUIRED)
find_file(VKLAP_VULKAN_REGISTRY vk.xml PATHS ${VKLAP_VULKAN_INCLUDE_DIR}/../share/vulkan/registry
          NO_DEFAULT_PATH REQUIRED)
find_path(VKLAP_SPIRV_INCLUDE_DIR spirv/unified1/spirv.h HINTS ${VKLAP_VULKAN_PREFIX}/include
          REQUIRED)
find_path(VKLAP_UTHASH_INCLUDE_DIR uthash.h REQUIRED)
find_path(VKLAP_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(VKLAP_XCB_INCLUDE_DIR xcb/xcbext.h REQUIRED)
find_path(VKLAP_FONT_DIR spleen-8x16.psfu.gz REQUIRED NO_CMAKE_FIND_ROOT_PATH
          PATHS /usr/share/consolefonts /usr/share/kbd/consolefonts /usr/lib/kbd/consolefonts
          DOC "Folder with Spleen's console fonts, for the overlay")
find_program(VKLAP_GLSLANG NAMES glslangValidator glslang REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

# Only these folders are taken from the prefix, which may hold other libraries' headers too.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(folder vulkan vk_video)
  file(CREATE_LINK ${VKLAP_VULKAN_INCLUDE_DIR}/${folder} ${PROJECT_BINARY_DIR}/include/${folder}
       SYMBOLIC)
endforeach()
file(CREATE_LINK ${VKLAP_SPIRV_INCLUDE_DIR}/spirv ${PROJECT_BINARY_DIR}/include/spirv SYMBOLIC)
file(CREATE_LINK ${VKLAP_XCB_INCLUDE_DIR}/xcb ${PROJECT_BINARY_DIR}/include/xcb SYMBOLIC)
add_library(vulkan_headers INTERFACE)
target_include_directories(vulkan_headers SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/include)
