wringer_library(fuzzing FOLDERS targets harness patch
                PUBLIC wringer_causes wringer_device wringer_import wringer_mutators wringer_reducer
                       ${CMAKE_DL_LIBS})

set(WRINGER_FUZZING_ENGINE "-fsanitize=fuzzer" CACHE STRING "What links the engine's main()")
add_executable(wringer-fuzz engines/libfuzzer.c engines/guards.c)
target_link_libraries(wringer-fuzz PRIVATE wringer_fuzzing ${WRINGER_FUZZING_ENGINE})
add_executable(wringer-afl engines/afl.c)
target_link_libraries(wringer-afl PRIVATE wringer_fuzzing)

# One program serves every target, and knows which by its name.
file(GLOB target_files CONFIGURE_DEPENDS targets/*.c)
list(FILTER target_files EXCLUDE REGEX "/table\\.c$")
foreach(file IN LISTS target_files)
  get_filename_component(name "${file}" NAME_WE)
  string(REPLACE "_" "-" name "${name}")
  file(CREATE_LINK wringer-fuzz "${PROJECT_BINARY_DIR}/wringer-fuzz-${name}" SYMBOLIC)
endforeach()

add_subdirectory(baseline EXCLUDE_FROM_ALL)
