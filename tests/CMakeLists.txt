# One executable holds every suite, because linking the sanitized tools is slow. Each *_test.c is
# one suite and one CTest test, named by its path.
wringer_dependency(cmocka_library cmocka.h cmocka)
wringer_dependency(yaml_library yaml.h yaml)
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.c)
file(GLOB_RECURSE support CONFIGURE_DEPENDS support/*.c)
get_property(libraries GLOBAL PROPERTY WRINGER_LIBRARIES)

add_executable(wringer-tests ${suites} ${support})
target_link_libraries(wringer-tests PRIVATE ${libraries} cmocka_library json yaml_library)
target_compile_options(wringer-tests PRIVATE -O0)
set_source_files_properties(
  support/paths.c PROPERTIES COMPILE_DEFINITIONS WRINGER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

foreach(suite IN LISTS suites)
  string(REGEX REPLACE "_test\\.c$" "" name "${suite}")
  add_test(NAME "${name}" COMMAND wringer-tests "${name}")
  set_tests_properties("${name}" PROPERTIES TIMEOUT 1200)
endforeach()

target_link_libraries(wringer-tests PRIVATE libwringer_interface)
set_source_files_properties(
  cli/limits_test.c cmake/install_test.c
  PROPERTIES COMPILE_DEFINITIONS WRINGER_SANITIZERS="${WRINGER_SANITIZERS}")

# Suites run slices of these benchmarks.
add_dependencies(wringer-tests bench-device bench-proof)

# The records in findings/, and the program that scripts/findings runs.
add_library(finding_records STATIC findings/records/page.c findings/records/reports.c
                                   findings/records/rules.c)
target_link_libraries(finding_records PUBLIC wringer_triage)
target_link_libraries(wringer-tests PRIVATE finding_records)
add_executable(wringer-findings EXCLUDE_FROM_ALL findings/records/main.c)
target_link_libraries(wringer-findings PRIVATE finding_records)

# OSS-Fuzz's AddressSanitizer build needs tools that were compiled likewise.
if(WRINGER_COVERAGE AND WRINGER_SANITIZERS MATCHES address)
  add_test(NAME oss-fuzz/check COMMAND "${PROJECT_SOURCE_DIR}/oss-fuzz/check"
                                       "${PROJECT_BINARY_DIR}/oss-fuzz")
  # The cost makes CTest start it first.
  set_tests_properties(oss-fuzz/check PROPERTIES TIMEOUT 1800 COST 1000
                       ENVIRONMENT "WRINGER_PREFIX=${WRINGER_TOOLCHAIN_PREFIX}")
endif()

add_library(fake_optimizer STATIC fake/optimizer.c)
target_link_libraries(fake_optimizer PUBLIC wringer_tools)
target_compile_options(fake_optimizer PRIVATE -O0)
add_executable(wringer-fake-optimizer fake/main.c)
target_link_libraries(wringer-fake-optimizer PRIVATE fake_optimizer)
target_link_libraries(wringer-tests PRIVATE fake_optimizer)
add_dependencies(wringer-tests wringer-fake-optimizer)

add_library(wringer-covered MODULE fake/covered.c)
set_target_properties(wringer-covered PROPERTIES PREFIX "")
target_compile_options(wringer-covered PRIVATE -O1 -fno-sanitize=all
                       -fsanitize-coverage=inline-8bit-counters,pc-table,no-prune)
add_dependencies(wringer-tests wringer-covered)

if(WRINGER_FUZZ_OWN)
  add_executable(wringer-fuzz-own EXCLUDE_FROM_ALL own_inputs.c)
  target_link_libraries(wringer-fuzz-own PRIVATE wringer_fuzzing wringer_triage
                                                 ${WRINGER_FUZZING_ENGINE})
endif()
