# A shader such as NAME.comp becomes the header "NAME.comp.h", which defines the array NAME_comp.
find_program(VKLAP_GLSLANG NAMES glslangValidator glslang REQUIRED)
file(GLOB shaders CONFIGURE_DEPENDS jobs/shaders/*.comp jobs/shaders/*.vert jobs/shaders/*.frag)
file(GLOB includes CONFIGURE_DEPENDS jobs/shaders/*.glsl jobs/shaders/*.h)
set(compiled ${CMAKE_CURRENT_BINARY_DIR}/shaders)
file(MAKE_DIRECTORY ${compiled})
foreach(source ${shaders})
  get_filename_component(name ${source} NAME)
  string(MAKE_C_IDENTIFIER ${name} array)
  add_custom_command(OUTPUT ${compiled}/${name}.h DEPENDS ${source} ${includes} VERBATIM
    COMMAND ${VKLAP_GLSLANG} --quiet -g0 --target-env vulkan1.0 --vn ${array}
            -o ${compiled}/${name}.h ${source})
  target_sources(vklap_cli PRIVATE ${compiled}/${name}.h)
endforeach()
target_include_directories(vklap_cli SYSTEM PRIVATE ${compiled})
