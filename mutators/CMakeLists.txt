# It never links the toolchain, so that an engine can load it as a plug-in. afl/ is built apart.
file(GLOB top_level_sources CONFIGURE_DEPENDS *.c)
wringer_library(mutators FOLDERS spirv hlsl pipeline tasks GENERATED ${top_level_sources}
                PUBLIC wringer_base wringer_case wringer_spirv wringer_passes m)
foreach(library IN ITEMS wringer_numeric wringer_hlsl)
  if(TARGET ${library})
    target_link_libraries(wringer_mutators PUBLIC ${library})
  endif()
endforeach()
add_subdirectory(afl)
