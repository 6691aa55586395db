#include "core/judge/trace.h"

#include "core/case/message.h"
#include "core/tools/passes/passes.h"

wr_verdict *wr_trace_blame(const wr_trace *trace, wr_verdict *verdict, const char *tool,
                           wr_strings passes) {
  if (!wr_verdict_is_finding(verdict) || *verdict->symptom->tool) return verdict;
  verdict->symptom->tool = (char *)tool;
  if (passes.count && trace->passes.count)
    verdict->symptom->pass = (char *)wr_pass_name(trace->arena, passes.items[passes.count - 1]);
  return verdict;
}

wr_verdict *wr_trace_close(const wr_trace *trace, wr_verdict *verdict) {
  verdict->n_trace = trace->runs.count;
  verdict->trace =
      wr_arena_copy(trace->arena, trace->runs.items, trace->runs.count * sizeof(wr_step_run *));
  verdict->blames_several = trace->holds_several;
  if (!wr_verdict_is_finding(verdict)) return verdict;
  verdict->passes = (char **)trace->passes.items;
  verdict->n_passes = trace->passes.count;
  verdict->before = wr_field_of_words(trace->before);
  return verdict;
}

// Of several passes, the one that was running is not known.
static wr_verdict *blame_death(const wr_trace *trace, const wr_tool_request *request,
                               wr_verdict *verdict) {
  return wr_trace_blame(trace, verdict, request->tool->name,
                        trace->holds_several ? (wr_strings){0} : request->passes);
}

static void leave_note(const wr_trace *trace, const wr_tool_request *request,
                       wr_activity *activity) {
  wr_verdict *verdict = wr_verdict_finding(trace->arena, WR_KIND(CRASH), "", "");
  wr_trace_close(trace, blame_death(trace, request, verdict));
  if (verdict->before.len > sizeof activity->note / 2) verdict->before.len = 0;
  bool fits = protobuf_c_message_get_packed_size(&verdict->base) <= sizeof activity->note;
  activity->note_size = fits ? protobuf_c_message_pack(&verdict->base, activity->note) : 0;
  activity->call_count++;
}

wr_tool_result wr_trace_call(wr_trace *trace, wr_tool_request request, const char *input,
                             const char *output, bool is_validation) {
  wr_arena *arena = trace->arena;
  const wr_tool *tool = request.tool;
  wr_step_run *run = wr_message_create(arena, &wringer__step_run__descriptor);
  wr_tool_request as_users_run_it = request;
  as_users_run_it.validates_first = true;
  wr_strings command =
      tool->command ? tool->command(arena, &as_users_run_it, input, output) : (wr_strings){0};
  run->command = (char **)command.items;
  run->n_command = command.count;
  run->is_validation = is_validation;
  run->output_file = (char *)(output ? output : "");
  run->output_language = tool->gives;
  WR_PUSH(arena, &trace->runs, run);
  wr_activity *activity = trace->judge->activity;
  if (activity) leave_note(trace, &request, activity);
  if (activity) activity->namespaces = trace->judge->toolchain.prefix ? NULL : tool->namespaces;
  request.folder = &trace->folder;
  wr_tool_result result = wr_toolchain_run(arena, &trace->judge->toolchain, &request);
  if (activity) activity->namespaces = NULL;
  run->ending = result.status;
  return result;
}

wr_verdict *wr_trace_death(const wr_trace *trace, const wr_tool_request *request,
                           const wr_tool_result *result) {
  wr_arena *arena = trace->arena;
  const char *name = request->tool->name;
  switch (result->status) {
  case WR_ENDING(SUCCEEDED):
  case WR_ENDING(DECLINED): return NULL;
  case WR_ENDING(UNAVAILABLE):
    return wr_verdict_create(arena, WR_OUTCOME(INTERNAL_ERROR), "cannot run %s: %.*s", name,
                             (int)strcspn(result->log, "\n"), result->log);
  case WR_ENDING(KILLED):
    return wr_verdict_inconclusive(arena, WR_DOUBT(KILLED), "%s was killed from outside", name);
  default:
    return blame_death(trace, request,
                       wr_death_verdict(arena, result->status, &result->death, result->log));
  }
}

// A pass that misuses memory may survive as the last of a run, and die once another follows. Then
// the stack tells which was running.
static void blame_running_pass(wr_arena *arena, wr_verdict *verdict) {
  for (size_t count = verdict->n_passes; count; count--) {
    const wr_pass *pass = wr_pass_find(verdict->passes[count - 1]);
    if (!pass || !pass->class_name) return;
    if (!wr_strings_contain(WR_FIELD_STRINGS(verdict, stack),
                            wr_arena_format(arena, "%s::Process", pass->class_name)))
      continue;
    if (count == verdict->n_passes) return;
    verdict->symptom->pass = (char *)pass->flag;
    verdict->n_passes = count;
    verdict->before.len = 0;
    return;
  }
}

wr_verdict *wr_trace_recover(wr_arena *arena, const wr_sandbox_reply *reply) {
  const wr_activity *activity = reply->activity;
  wr_verdict *verdict = wr_death_verdict(arena, reply->ending, &reply->death, reply->log);
  wr_bytes note = {activity->note, WR_MIN(activity->note_size, sizeof activity->note)};
  const wr_verdict *noted = wr_message_unpack(arena, &wringer__verdict__descriptor, note);
  if (!noted || !noted->n_trace) return verdict;
  noted->trace[noted->n_trace - 1]->ending = reply->ending;
  verdict->symptom->tool = noted->symptom->tool;
  verdict->symptom->pass = noted->symptom->pass;
  wr_trace trace = {
      arena, .runs = {noted->trace, noted->n_trace}, .passes = WR_FIELD_STRINGS(noted, passes),
      .holds_several = noted->blames_several, .before = wr_field_words(noted->before)};
  blame_running_pass(arena, wr_trace_close(&trace, verdict));
  return verdict;
}
