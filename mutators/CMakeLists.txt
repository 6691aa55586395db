# It never links the toolchain, so that an engine can load it as a plug-in. afl/ is built apart.
file(GLOB top_level_sources CONFIGURE_DEPENDS *.c)
wringer_library(mutators FOLDERS spirv hlsl opencl pipeline tasks GENERATED ${top_level_sources}
                PUBLIC wringer_case wringer_hlsl wringer_numeric wringer_passes wringer_spirv)
add_subdirectory(afl)
