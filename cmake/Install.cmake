# What `cmake --install` and CPack deliver; library/ adds libwringer. The programs find the rest by
# relative paths (core/tools/installation.c), so an installation may be moved.
set(data_folder "${CMAKE_INSTALL_DATADIR}/wringer")
set(targets_folder "${CMAKE_INSTALL_LIBEXECDIR}/wringer")

set_target_properties(wringer PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS wringer)

foreach(folder IN ITEMS fuzzers mutators/afl)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(is_optional ${target} EXCLUDE_FROM_ALL)
    if(type MATCHES "EXECUTABLE|MODULE_LIBRARY|SHARED_LIBRARY" AND NOT is_optional)
      set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
      install(TARGETS ${target} DESTINATION "${targets_folder}")
    endif()
  endforeach()
endforeach()
file(GLOB target_names "${PROJECT_BINARY_DIR}/wringer-fuzz-*")
install(PROGRAMS ${target_names} DESTINATION "${targets_folder}")

foreach(folder IN ITEMS reports corpus compilers)
  install(DIRECTORY ${folder} DESTINATION "${data_folder}"
          REGEX "/(__pycache__|CMakeLists\\.txt)$" EXCLUDE)
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/dictionaries" DESTINATION "${data_folder}")
install(PROGRAMS scripts/install-compiler scripts/install-packages
        DESTINATION "${data_folder}/scripts")
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

add_custom_command(
  OUTPUT wringer.1 wringer.bash
  COMMAND wringer manual --format man -o wringer.1
  COMMAND wringer manual --format bash -o wringer.bash
  DEPENDS wringer
  VERBATIM)
add_custom_target(manual ALL DEPENDS wringer.1 wringer.bash)
install(FILES "${PROJECT_BINARY_DIR}/wringer.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${PROJECT_BINARY_DIR}/wringer.bash" RENAME wringer
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The wringer maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "wringer generates and mutates SPIR-V and HLSL, runs SPIRV-Tools and glslang on\nthem, catches wrong code with its own interpreter, and reduces each failure to\na report.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
# The frames of a crash are named from the symbols.
set(CPACK_STRIP_FILES OFF)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "spirv-tools, glslang-tools, graphviz, python3-jinja2, python3-matplotlib, python3-pygments")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "afl++, libprotobuf-c-dev")
include(CPack)
