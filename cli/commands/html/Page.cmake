# The page's own code and Chart.js become C arrays.
find_file(VKLAP_CHART_JS chart.min.js
          PATHS /usr/share /usr/lib /usr/local/lib
          PATH_SUFFIXES javascript/chart.js node_modules/chart.js/dist REQUIRED
          DOC "Chart.js 3, built for a script element")
file(GLOB web CONFIGURE_DEPENDS web/*.js web/*.css web/*.html)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(embed ${PROJECT_SOURCE_DIR}/scripts/embed_web.py)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/page.inc DEPENDS ${embed} ${web} ${VKLAP_CHART_JS} VERBATIM
  COMMAND Python3::Interpreter ${embed} ${CMAKE_CURRENT_SOURCE_DIR}/web ${VKLAP_CHART_JS}
          ${generated}/page.inc)
target_sources(vklap_cli PRIVATE ${generated}/page.inc)
target_include_directories(vklap_cli SYSTEM PRIVATE ${generated})
