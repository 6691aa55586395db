set(schema "${CMAKE_CURRENT_SOURCE_DIR}/wringer.proto")
set(messages "${WRINGER_GENERATED}/wringer.pb-c.c" "${WRINGER_GENERATED}/wringer.pb-c.h")
add_custom_command(
  OUTPUT ${messages}
  COMMAND "${PROTOC_C}" "--proto_path=${CMAKE_CURRENT_SOURCE_DIR}" "--c_out=${WRINGER_GENERATED}"
          "${schema}"
  DEPENDS "${schema}"
  VERBATIM)
wringer_library(case GENERATED ${messages} PUBLIC wringer_base protobuf_c)
