wringer_library(oracle PUBLIC wringer_case wringer_hlsl wringer_interpreter wringer_passes
                              wringer_toolchain elfutils)
