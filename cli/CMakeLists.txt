get_property(libraries GLOBAL PROPERTY WRINGER_LIBRARIES)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(wringer ${sources})
target_link_libraries(wringer PRIVATE ${libraries} json)
set_source_files_properties(main.c manual.c PROPERTIES
                            COMPILE_DEFINITIONS WRINGER_VERSION="${PROJECT_VERSION}")
