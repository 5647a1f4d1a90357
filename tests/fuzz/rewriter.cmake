# The seeds are shaders with every kind of branch, with each kind of line, plain and optimised.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/seeds/rewriter)
file(MAKE_DIRECTORY ${folder})
list(APPEND seeds ${folder})

file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
foreach(shader ${shaders})
  foreach(option -g -gV -Os)
    get_filename_component(seed ${shader} NAME)
    set(seed ${folder}/${seed}${option}.spv)
    add_custom_command(OUTPUT ${seed} DEPENDS ${shader} VERBATIM
      COMMAND ${VKLAP_GLSLANG} --quiet ${option} --target-env vulkan1.1 -o ${seed} ${shader})
    target_sources(${target} PRIVATE ${seed})
  endforeach()
endforeach()
