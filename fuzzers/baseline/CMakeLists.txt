# The target exists without a baseline too, so that the linter has its flags.
add_library(wringer-baseline MODULE library.c
                                    "${PROJECT_SOURCE_DIR}/core/tools/spirv_tools/shim.cpp")
set_target_properties(wringer-baseline PROPERTIES PREFIX "")
target_compile_definitions(wringer-baseline PRIVATE WRINGER_BASELINE="${WRINGER_BASELINE}")
target_link_options(wringer-baseline PRIVATE
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_libraries(wringer-baseline PRIVATE wringer_case)
if(NOT WRINGER_BASELINE)
  return()
endif()
target_include_directories(wringer-baseline SYSTEM PRIVATE "${WRINGER_BASELINE}/include")
foreach(library IN ITEMS SPIRV-Tools-link SPIRV-Tools-opt SPIRV-Tools)
  target_link_libraries(wringer-baseline PRIVATE "${WRINGER_BASELINE}/lib/lib${library}.a")
endforeach()
add_dependencies(wringer-fuzz wringer-baseline)
