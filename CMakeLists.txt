cmake_minimum_required(VERSION 3.20)

# libFuzzer comes with clang.
if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
  set(CMAKE_C_COMPILER clang)
  set(CMAKE_CXX_COMPILER clang++)
endif()
project(wringer VERSION 0.1.0 DESCRIPTION "Finds, shrinks and reports shader compiler bugs"
        LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(BuildOptions)
include(Dependencies)
include(Library)

# In dependency order: a folder may use only those before it.
foreach(folder IN ITEMS core/base core/case core/spirv core/numeric core/hlsl core/interpreter
                        core/sandbox core/tools core/import core/refinement core/device core/judge
                        mutators library reducer triage/causes fuzzers dictionaries oss-fuzz)
  add_subdirectory(${folder})
endforeach()
# OSS-Fuzz builds only the targets, and has no Z3. Nothing above may link it.
if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
  return()
endif()
foreach(folder IN ITEMS core/refinement/proof triage cli bench)
  add_subdirectory(${folder})
endforeach()
include(Install)

if(WRINGER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
