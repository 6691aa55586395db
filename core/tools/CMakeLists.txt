add_subdirectory(passes)
file(GLOB top_level_sources CONFIGURE_DEPENDS *.c *.cpp)
wringer_library(tools FOLDERS described glslang spirv_tools GENERATED ${top_level_sources}
                PUBLIC wringer_hlsl wringer_passes wringer_sandbox wringer_spirv glslang_compiler spirv_tools)
get_target_property(sources wringer_tools SOURCES)
if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
  list(FILTER sources EXCLUDE REGEX "/glslang/[a-z_]+\\.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/glslang/absent\\.c$")
endif()
set_target_properties(wringer_tools PROPERTIES SOURCES "${sources}")
set_source_files_properties(
  toolchain.c PROPERTIES COMPILE_DEFINITIONS WRINGER_TOOLCHAIN_PREFIX="${WRINGER_TOOLCHAIN_PREFIX}")
file(RELATIVE_PATH data "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/wringer")
file(RELATIVE_PATH targets "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_LIBEXECDIR}/wringer")
file(RELATIVE_PATH bin "${CMAKE_INSTALL_FULL_LIBEXECDIR}/wringer" "${CMAKE_INSTALL_FULL_BINDIR}")
set_property(
  SOURCE installation.c
  PROPERTY COMPILE_DEFINITIONS WRINGER_DATA_FROM_BIN="${data}" WRINGER_TARGETS_FROM_BIN="${targets}"
           WRINGER_BIN_FROM_TARGETS="${bin}")

# The shipped compiler descriptions are built in, so that a stored case opens anywhere.
file(GLOB descriptions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/compilers/*.compiler")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${descriptions})
set(literals "")
foreach(description IN LISTS descriptions)
  file(READ "${description}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
  string(APPEND literals "\"${escaped}\",\n")
endforeach()
file(CONFIGURE OUTPUT "${WRINGER_GENERATED}/shipped_compilers.c"
     CONTENT "const char *const wr_shipped_compilers[] = {\n@literals@0};\n" @ONLY)
target_sources(wringer_tools PRIVATE "${WRINGER_GENERATED}/shipped_compilers.c")
