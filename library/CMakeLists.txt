# libwringer holds the mutators and what they use, so that its users link one file.
include(CMakePackageConfigHelpers)
set(parts base case spirv numeric hlsl passes mutators)
list(TRANSFORM parts PREPEND wringer_)
add_library(libwringer_interface OBJECT wringer.c)
target_link_libraries(libwringer_interface PRIVATE wringer_mutators)
set(objects $<TARGET_OBJECTS:libwringer_interface>)
foreach(part IN LISTS parts)
  list(APPEND objects $<TARGET_OBJECTS:${part}>)
endforeach()

# The linker takes only the objects that the interface reaches. None reads a text file, so neither
# this library nor a program linked with the static one needs ICU.
add_library(libwringer SHARED $<TARGET_OBJECTS:libwringer_interface>)
target_link_libraries(libwringer PRIVATE wringer_mutators)
target_link_options(libwringer PRIVATE LINKER:--as-needed
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(libwringer PROPERTIES EXPORT_NAME wringer VERSION ${PROJECT_VERSION}
                                            SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(libwringer_static STATIC ${objects})
target_link_libraries(libwringer_static INTERFACE -lprotobuf-c m)
set_target_properties(libwringer_static PROPERTIES EXPORT_NAME static)
set_target_properties(libwringer libwringer_static PROPERTIES OUTPUT_NAME wringer LINKER_LANGUAGE C)
add_dependencies(libwringer_static wringer_mutators)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/wringer")
install(TARGETS libwringer libwringer_static EXPORT wringer
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES wringer.h TYPE INCLUDE)
install(EXPORT wringer NAMESPACE wringer:: FILE wringer-config.cmake
        DESTINATION "${package_folder}")
write_basic_package_version_file(wringer-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/wringer-config-version.cmake"
        DESTINATION "${package_folder}")

file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(wringer.pc.in wringer.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/wringer.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(DIRECTORY example DESTINATION "${CMAKE_INSTALL_DOCDIR}")

# Users build the example against an installation. This target gives the linters its flags.
add_library(libwringer_example OBJECT EXCLUDE_FROM_ALL example/fuzz_translator.c)
target_include_directories(libwringer_example PRIVATE .)
target_compile_options(libwringer_example PRIVATE -Wno-missing-prototypes)
