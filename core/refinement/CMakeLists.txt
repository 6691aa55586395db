file(GLOB top_level_sources CONFIGURE_DEPENDS *.c)
wringer_library(refinement FOLDERS sampling interface GENERATED ${top_level_sources}
                PUBLIC wringer_case wringer_hlsl wringer_interpreter wringer_passes)
