set(schemas wringer.proto evidence.proto input.proto)
list(TRANSFORM schemas REPLACE "(.*)\\.proto" "${WRINGER_GENERATED}/\\1.pb-c.c" OUTPUT_VARIABLE sources)
list(TRANSFORM sources REPLACE "\\.c$" ".h" OUTPUT_VARIABLE headers)
add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND "${PROTOC_C}" "--c_out=${WRINGER_GENERATED}" ${schemas}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  DEPENDS ${schemas}
  VERBATIM)
wringer_library(case GENERATED ${sources} ${headers} PUBLIC wringer_base protobuf_c)
