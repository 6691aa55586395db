wringer_library(toolchain PUBLIC wringer_base glslang_compiler spirv_tools)
set_source_files_properties(
  toolchain.c PROPERTIES COMPILE_DEFINITIONS WRINGER_TOOLCHAIN_PREFIX="${WRINGER_TOOLCHAIN_PREFIX}")
