# Options, and the compiler flags that all of wringer's code shares.
option(WRINGER_TESTS "Build the tests (needs cmocka)" ON)
option(WRINGER_WERROR "Treat warnings as errors" OFF)
option(WRINGER_COVERAGE "The toolchain was built with -fsanitize=fuzzer-no-link" OFF)
option(WRINGER_FUZZ_OWN "Give wringer's own code coverage counters, for wringer-fuzz-own" OFF)
set(WRINGER_SANITIZERS "" CACHE STRING "The -fsanitize list that the toolchain was built with")
set(WRINGER_BASELINE "" CACHE PATH "A second SPIRV-Tools to link in, for `fuzz --patch`")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

set(WRINGER_GENERATED "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${WRINGER_GENERATED}")
include_directories("${PROJECT_SOURCE_DIR}")
include_directories(SYSTEM "${WRINGER_GENERATED}")
add_compile_definitions(_GNU_SOURCE)

# Contraction would change the interpreter's float results.
add_compile_options(-g1 -ffp-contract=off -fno-semantic-interposition -Wall -Wextra -Wshadow
                    -Wno-missing-field-initializers $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
if(WRINGER_WERROR)
  add_compile_options(-Werror)
endif()

if(WRINGER_SANITIZERS)
  add_compile_options(-O1 -fno-omit-frame-pointer -fsanitize=${WRINGER_SANITIZERS}
                      -fno-sanitize=vptr,function -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${WRINGER_SANITIZERS})
endif()
if(WRINGER_COVERAGE)
  add_compile_definitions(WRINGER_COVERAGE)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
if(WRINGER_FUZZ_OWN)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
