#include "core/import/request.h"

#include "core/case/message.h"

wr_tool_request wr_case_tool_request(wr_arena *arena, const wr_case *test_case, wr_tool tool) {
  wr_tool_file *files = WR_NEW_ARRAY(arena, wr_tool_file, test_case->n_attachments);
  for (size_t i = 0; i < test_case->n_attachments; i++) {
    const wr_attachment *attachment = test_case->attachments[i];
    files[i] = (wr_tool_file){attachment->name, wr_field_bytes(attachment->data)};
  }
  bool is_binary = test_case->language == WR_LANGUAGE(SPIRV);
  return (wr_tool_request){.tool = tool,
                           .target_env = test_case->target_env,
                           .options = wr_case_options(test_case),
                           .module = is_binary ? wr_case_words(test_case) : WR_NO_WORDS,
                           .source = wr_case_shader(test_case),
                           .files = files,
                           .file_count = test_case->n_attachments,
                           .is_hlsl = test_case->language == WR_LANGUAGE(HLSL),
                           .stage = test_case->stage,
                           .entry_point = test_case->entry_point};
}
