add_library(wringer-afl-mutator MODULE plugin.c trim.c)
set_target_properties(wringer-afl-mutator PROPERTIES PREFIX "")
if(WRINGER_SANITIZERS)
  # afl-fuzz has no sanitizer's runtime, so the plug-in gets a plain build of its own sources.
  foreach(library IN ITEMS base case spirv passes numeric hlsl mutators)
    get_target_property(sources wringer_${library} SOURCES)
    target_sources(wringer-afl-mutator PRIVATE ${sources})
    add_dependencies(wringer-afl-mutator wringer_${library})
  endforeach()
  set_target_properties(wringer-afl-mutator PROPERTIES COMPILE_OPTIONS "-O1;-ffp-contract=off"
                                                       LINK_OPTIONS "")
  target_link_libraries(wringer-afl-mutator PRIVATE icu protobuf_c spirv_headers m)
else()
  target_link_libraries(wringer-afl-mutator PRIVATE wringer_mutators)
endif()
# This is also what holds mutators/ to its rule: a call into the toolchain does not link.
target_link_options(wringer-afl-mutator PRIVATE LINKER:--no-undefined)
