set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_files ${generated}/commands.h ${generated}/hooks.h ${generated}/entry_points.c
                    ${generated}/registry_facts.c)
set(scripts ${PROJECT_SOURCE_DIR}/scripts)
add_custom_command(OUTPUT ${generated_files} VERBATIM
  COMMAND Python3::Interpreter -B ${scripts}/generate_hooks.py ${VKLAP_VULKAN_REGISTRY}
          ${CMAKE_CURRENT_SOURCE_DIR}/hooks ${generated}
  DEPENDS ${scripts}/generate_hooks.py ${scripts}/newer_vulkan.py ${scripts}/vulkan_registry.py
          ${VKLAP_VULKAN_REGISTRY} hooks/hooks.list hooks/newer_vulkan.list)

foreach(stage vert frag)
  set(shader ${CMAKE_CURRENT_SOURCE_DIR}/overlay/shaders/panel.${stage})
  add_custom_command(OUTPUT ${generated}/panel.${stage}.h DEPENDS ${shader} VERBATIM
    COMMAND ${VKLAP_GLSLANG} --quiet --target-env vulkan1.0 --vn panel_${stage}
            -o ${generated}/panel.${stage}.h ${shader})
  list(APPEND generated_files ${generated}/panel.${stage}.h)
endforeach()
file(MAKE_DIRECTORY ${generated})

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(vklap_layer_objects OBJECT ${sources} ${generated_files})
target_compile_definitions(vklap_layer_objects PRIVATE VK_NO_PROTOTYPES)
target_include_directories(vklap_layer_objects SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vklap_layer_objects PUBLIC vklap_core vulkan_headers)

# Makes a MODULE target the layer. It is never unloaded, as its exit hook and thread outlive the
# last instance, and its calls bind to itself, whatever the program defines.
function(vklap_link_layer target)
  target_link_libraries(${target} PRIVATE vklap_layer_objects)
  target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic LINKER:--gc-sections)
  if(NOT VKLAP_SANITIZE)
    target_link_options(${target} PRIVATE LINKER:-z,defs)
  endif()
endfunction()

add_library(VkLayer_vklap MODULE counted_heap.c)
vklap_link_layer(VkLayer_vklap)
foreach(function malloc calloc realloc strdup strndup free)
  target_link_options(VkLayer_vklap PRIVATE LINKER:--wrap=${function})
endforeach()

set_target_properties(VkLayer_vklap PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${VKLAP_LAYER_DIR})

install(TARGETS VkLayer_vklap LIBRARY DESTINATION ${VKLAP_LAYER_DIR})
