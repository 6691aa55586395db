# Finds what wringer links. SPIRV-Tools and glslang are found by file, because their own CMake
# packages differ from release to release; CMAKE_PREFIX_PATH picks the release.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)
find_program(PROTOC_C protoc-c REQUIRED)

function(wringer_dependency name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${name} INTERFACE "${${name}_INCLUDE_DIR}")
  foreach(library IN LISTS ARGN)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    target_link_libraries(${name} INTERFACE "${${library}_LIBRARY}")
  endforeach()
endfunction()

wringer_dependency(protobuf_c protobuf-c/protobuf-c.h protobuf-c)
# The grammar must be as new as the tools, and a prefix may gain its headers after the first search.
unset(spirv_headers_INCLUDE_DIR CACHE)
wringer_dependency(spirv_headers spirv/unified1/spirv.h)
set(SPIRV_GRAMMAR_DIR "${spirv_headers_INCLUDE_DIR}/spirv/unified1")
wringer_dependency(json cjson/cJSON.h cjson)
wringer_dependency(elfutils elfutils/libdwfl.h dw)
wringer_dependency(spirv_tools spirv-tools/optimizer.hpp SPIRV-Tools-link SPIRV-Tools-opt
                   SPIRV-Tools)

get_filename_component(WRINGER_TOOLCHAIN_PREFIX "${spirv_tools_INCLUDE_DIR}" DIRECTORY)

# The targets for OSS-Fuzz compile no source, so a change to glslang cannot break their build.
if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
  add_library(glslang_compiler INTERFACE)
  return()
endif()
wringer_dependency(glslang_compiler glslang/Public/ShaderLang.h SPIRV glslang)
# Older releases split the library into more parts; take only those beside the one that was found.
get_filename_component(glslang_folder "${glslang_LIBRARY}" DIRECTORY)
foreach(part IN ITEMS MachineIndependent GenericCodeGen OGLCompiler OSDependent
                      glslang-default-resource-limits)
  find_library(${part}_LIBRARY ${part} PATHS "${glslang_folder}" NO_DEFAULT_PATH)
  if(${part}_LIBRARY)
    target_link_libraries(glslang_compiler INTERFACE "${${part}_LIBRARY}")
  endif()
endforeach()
target_link_libraries(glslang_compiler INTERFACE spirv_tools Threads::Threads)
