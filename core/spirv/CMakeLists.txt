set(generator "${CMAKE_CURRENT_SOURCE_DIR}/generate_tables.py")
set(tables "${WRINGER_GENERATED}/grammar_tables.c")
add_custom_command(
  OUTPUT "${tables}"
  COMMAND Python3::Interpreter "${generator}" "${SPIRV_GRAMMAR_DIR}" "${tables}"
  DEPENDS "${generator}" "${SPIRV_GRAMMAR_DIR}/spirv.core.grammar.json"
  VERBATIM)
wringer_library(spirv GENERATED "${tables}" PUBLIC wringer_base spirv_headers)
