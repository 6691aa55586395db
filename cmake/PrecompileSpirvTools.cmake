# Read into SPIRV-Tools' own build, which precompiles its headers only for Visual Studio. Most of the
# compiler's time would go into reading them again for each file.
function(wringer_precompile target header)
  if(TARGET ${target} AND EXISTS "${CMAKE_SOURCE_DIR}/${header}")
    target_precompile_headers(${target} PRIVATE "${CMAKE_SOURCE_DIR}/${header}")
  endif()
endfunction()

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_language(DEFER CALL wringer_precompile SPIRV-Tools-opt source/opt/pch_source_opt.h)
  cmake_language(DEFER CALL wringer_precompile SPIRV-Tools-static source/val/validation_state.h)
endif()
