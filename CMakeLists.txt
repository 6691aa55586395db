cmake_minimum_required(VERSION 3.20)
project(wringer VERSION 0.1.0 DESCRIPTION "Finds, shrinks and reports shader compiler bugs"
        LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(BuildOptions)
include(Dependencies)
include(Library)

# In dependency order: a folder may use only those before it.
foreach(folder IN ITEMS core/base core/case core/spirv core/numeric core/hlsl core/interpreter
                        core/passes core/toolchain core/import core/device core/oracle mutators
                        library reducer fuzzers triage dictionaries cli bench)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()
include(Install)

if(WRINGER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
