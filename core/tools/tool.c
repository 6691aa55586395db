#include "core/tools/tool.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/sandbox/sandbox.h"
#include "core/tools/stock.h"

wr_tool_request wr_case_tool_request(const wr_artifact *artifact, const wr_tool *tool) {
  bool is_module = artifact->language == WR_LANGUAGE(SPIRV);
  return (wr_tool_request){tool,
                           artifact->target_env,
                           wr_case_options(artifact),
                           is_module ? wr_case_words(artifact) : WR_NO_WORDS,
                           is_module ? (wr_bytes){0} : wr_case_shader(artifact),
                           .artifact = artifact};
}

const char *wr_request_entry_point(const wr_tool_request *request) {
  return *request->artifact->entry_point ? request->artifact->entry_point : "main";
}

const char *wr_request_stage(const wr_tool_request *request) {
  return *request->artifact->stage ? request->artifact->stage : "comp";
}

wr_bytes wr_tool_output(const wr_tool *tool, const wr_tool_result *result) {
  return tool->gives == WR_LANGUAGE(SPIRV) ? wr_words_as_bytes(result->module)
                                           : wr_string_as_bytes(result->text ? result->text : "");
}

void wr_tool_set_output(wr_arena *arena, const wr_tool *tool, wr_tool_result *result,
                        wr_bytes output) {
  if (tool->gives == WR_LANGUAGE(SPIRV))
    result->module = wr_words_from_bytes(arena, output);
  else
    result->text = wr_string_from_bytes(arena, output);
}

static const void *call_in_child(wr_arena *arena, wr_activity *activity, const void *unused,
                                 void *context) {
  (void)unused;
  const wr_tool_request *request = context;
  activity->namespaces = request->tool->namespaces;
  wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, request);
  wr_step_run *run = wr_message_create(arena, &wringer__step_run__descriptor);
  run->ending = result.status;
  run->output = wr_field_of_bytes(wr_tool_output(request->tool, &result));
  run->log = (char *)result.log;
  return run;
}

static wr_tool_result run_isolated(wr_arena *arena, const wr_toolchain *toolchain,
                                   const wr_tool_request *request) {
  const ProtobufCMessageDescriptor *type = &wringer__step_run__descriptor;
  wr_sandbox *sandbox = wr_sandbox_create(
      (wr_sandbox_job){type, type, call_in_child, (void *)request}, toolchain->limits);
  wr_sandbox_send(sandbox, wr_message_create(arena, type));
  wr_sandbox_reply reply = wr_sandbox_receive(arena, sandbox);
  wr_sandbox_destroy(sandbox);
  const wr_step_run *run = reply.answer;
  if (!run) return (wr_tool_result){reply.ending, .log = reply.log, .death = reply.death};
  wr_tool_result result = {run->ending, .log = run->log};
  wr_tool_set_output(arena, request->tool, &result, wr_field_bytes(run->output));
  return result;
}

wr_tool_result wr_toolchain_run(wr_arena *arena, const wr_toolchain *toolchain,
                                const wr_tool_request *request) {
  const wr_tool *tool = request->tool;
  bool is_command = !tool->call || (toolchain->prefix && tool->command);
  wr_tool_result result = is_command
                              ? (tool->run ? tool->run : wr_stock_run)(arena, toolchain, request)
                          : toolchain->isolated ? run_isolated(arena, toolchain, request)
                                                : tool->call(arena, request);
  if (!result.text) result.text = "";
  if (!result.log) result.log = "";
  return result;
}

wr_refusal wr_tool_refusal(wr_arena *arena, const wr_toolchain *toolchain,
                           const wr_tool_request *request, const wr_tool_result *result) {
  if (request->tool->refusal) return request->tool->refusal(arena, toolchain, request, result);
  if (result->status == WR_ENDING(SUCCEEDED)) return (wr_refusal){WR_ACCEPTS};
  // The linked and the stock assembler give the place in different forms.
  return (wr_refusal){
      WR_REFUSES_INPUT, wr_string_first_line(arena, result->log),
      wr_verdict_generalize(arena, result->log + strspn(result->log, "0123456789: "))};
}

bool wr_tool_succeeded(const wr_toolchain *toolchain, const wr_tool_request *request,
                       const wr_tool_result *result, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  const char *name = request->tool->name;
  switch (result->status) {
  case WR_ENDING(CRASHED): return WR_FAIL(error, "%s crashes on it", name);
  case WR_ENDING(TIMED_OUT): return WR_FAIL(error, "%s hangs on it", name);
  case WR_ENDING(OUT_OF_MEMORY): return WR_FAIL(error, "%s runs out of memory on it", name);
  case WR_ENDING(KILLED): return WR_FAIL(error, "%s was killed from outside", name);
  case WR_ENDING(UNAVAILABLE): return WR_FAIL(error, "cannot run %s: %s", name, result->log);
  default: break;
  }
  wr_refusal refusal = wr_tool_refusal(&arena, toolchain, request, result);
  return refusal.meaning == WR_ACCEPTS || WR_FAIL(error, "%s", refusal.message);
}
