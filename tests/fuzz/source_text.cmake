# The seeds are a shader with an include and #line, as text and in both forms of debug information.
set(shader ${PROJECT_SOURCE_DIR}/tests/annotate/shaders/renumbered.comp)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/seeds/source_text)
file(COPY ${shader} DESTINATION ${folder})
list(APPEND seeds ${folder})

foreach(form g gVS)
  add_custom_command(OUTPUT ${folder}/${form}.spv DEPENDS ${shader} VERBATIM
                     COMMAND ${VKLAP_GLSLANG} --quiet -V -${form} -o ${folder}/${form}.spv ${shader})
  target_sources(${target} PRIVATE ${folder}/${form}.spv)
endforeach()
