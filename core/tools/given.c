// Stands for an unnamed tool whose output the user gave, as in `check BEFORE AFTER`.
#include "core/case/message.h"
#include "core/tools/toolchain.h"

static wr_tool_result give(wr_arena *arena, const wr_tool_request *request) {
  wr_bytes given = wr_field_bytes(request->artifact->given_output);
  return (wr_tool_result){.module =
                              given.size ? wr_words_from_bytes(arena, given) : request->module};
}

const wr_tool wr_given_tool = {"the second module", .output_file = "after.spv", .call = give};
