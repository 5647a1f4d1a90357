set(describe ${PROJECT_SOURCE_DIR}/scripts/describe_settings.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${describe}
             ${PROJECT_SOURCE_DIR}/core/settings/settings.list)
execute_process(COMMAND ${Python3_EXECUTABLE} -B ${describe} --manifest OUTPUT_VARIABLE settings
                COMMAND_ERROR_IS_FATAL ANY)

# Writes and installs a manifest for the library in a folder of the prefix. It gives a relative path,
# so the prefix can be moved. The loader passes over one whose `library_arch` is not the program's.
function(vklap_manifest name library_folder library_arch)
  # vklap run adds the second folder to the loader's search. It holds only copies of the manifests.
  foreach(folder vulkan/implicit_layer.d vklap/vulkan/implicit_layer.d)
    file(RELATIVE_PATH library_path ${CMAKE_INSTALL_FULL_DATADIR}/${folder}
         ${CMAKE_INSTALL_PREFIX}/${library_folder}/libVkLayer_vklap.so)
    set(manifest ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR}/${folder}/${name})
    configure_file(VkLayer_vklap.json.in ${manifest} @ONLY)
    install(FILES ${manifest} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
  endforeach()
endfunction()

vklap_manifest(VkLayer_vklap.json ${VKLAP_LAYER_DIR} ${VKLAP_BITS})
if(VKLAP_32BIT)
  vklap_manifest(VkLayer_vklap.32.json ${VKLAP_LAYER_DIR_32BIT} 32)
endif()
