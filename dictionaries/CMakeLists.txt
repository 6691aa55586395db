set(folder "${PROJECT_BINARY_DIR}/share/dictionaries")
# Never write through a link into the checkout.
if(IS_SYMLINK "${folder}")
  file(REMOVE "${folder}")
endif()
set(generator "${CMAKE_CURRENT_SOURCE_DIR}/generate.py")
set(dictionaries "${folder}/binary.dict" "${folder}/assembly.dict")
add_custom_command(
  OUTPUT ${dictionaries}
  COMMAND Python3::Interpreter "${generator}" "${SPIRV_GRAMMAR_DIR}" "${folder}"
  DEPENDS "${generator}" "${SPIRV_GRAMMAR_DIR}/spirv.core.grammar.json"
  VERBATIM)
add_custom_target(dictionaries ALL DEPENDS ${dictionaries})
configure_file(hlsl.dict "${folder}/hlsl.dict" COPYONLY)
