// `run` on an Amber script.
#include <stdio.h>

#include "cli/inputs.h"
#include "cli/run.h"
#include "cli/run_output.h"
#include "core/base/text.h"
#include "core/import/amber/run.h"

static wr_input *dispatch_on_device(wr_arena *arena, void *device, const wr_case *dispatch,
                                    wr_error *error) {
  wr_device_result result = wr_device_run(arena, device, wr_case_words(dispatch),
                                          dispatch->entry_point, dispatch->inputs[0]);
  wr_error_set(error, "%s", result.reason);
  return result.after;
}

static const char *outcome_name(const wr_amber_result *result) {
  if (result->status == WR_EXIT_FINDING) return "failed";
  return result->status == WR_EXIT_OK ? "passed" : "undecided";
}

static void add_expectations(cJSON *object, const wr_amber_result *result) {
  cJSON *expectations = cJSON_AddObjectToObject(object, "expectations");
  wr_json_add_text(expectations, "outcome", outcome_name(result));
  cJSON_AddNumberToObject(expectations, "met", (double)result->met_count);
  wr_json_add_texts(expectations, "failed", result->failures);
  if (*result->reason) wr_json_add_text(object, "reason", result->reason);
}

static const wr_amber_pipeline *last_pipeline(const wr_amber_script *script) {
  const wr_amber_pipeline *last = script->pipelines.count ? script->pipelines.items[0] : NULL;
  WR_FOREACH(command, &script->commands) last = command->pipeline ? command->pipeline : last;
  return last;
}

// The buffers, by their bindings in the pipeline that ran last.
static wr_run final_state(wr_arena *arena, const wr_amber_script *script,
                          const wr_amber_result *result) {
  wr_run run = {0};
  const wr_amber_pipeline *pipeline = script ? last_pipeline(script) : NULL;
  for (size_t i = 0; pipeline && i < pipeline->bindings.count; i++) {
    const wr_amber_binding *view = &pipeline->bindings.items[i];
    const wr_amber_contents *contents = &result->contents[view->buffer->index];
    size_t start = WR_MIN(view->offset, view->buffer->size), size = view->buffer->size - start;
    wr_memory *memory = WR_NEW(arena, wr_memory);
    *memory = (wr_memory){view->kind,
                          view->set,
                          view->binding,
                          view->array_element,
                          .size = size,
                          .data = contents->data + start,
                          .defined = WR_NEW_ARRAY(arena, uint8_t, size)};
    for (size_t k = 0; k < size; k++) memory->defined[k] = (uint8_t)~contents->undefined[start + k];
    WR_PUSH(arena, &run.memories, memory);
  }
  return run;
}

static void print_json(wr_arena *arena, const wr_amber_script *script,
                       const wr_amber_result *result, const wr_amber_result *second,
                       const wr_device *device) {
  cJSON *object = cJSON_CreateObject();
  wr_json_add_text(object, "status", wr_cli_run_status(result->run_status));
  add_expectations(object, result);
  wr_run run = final_state(arena, script, result);
  wr_cli_add_run_json(object, &run);
  if (second) {
    cJSON *opinion = cJSON_AddObjectToObject(object, "device");
    wr_json_add_text(opinion, "name", wr_device_name(device));
    add_expectations(opinion, second);
  }
  wr_json_print(object);
}

static void print_text(wr_arena *arena, const char *path, const wr_amber_result *result) {
  if (result->status == WR_EXIT_INCONCLUSIVE)
    printf("%s: %s:%s\n", wr_cli_run_status(result->run_status), path,
           wr_string_printable(arena, result->reason));
  else
    printf("%s: expectations met: %zu of %zu\n", result->status == WR_EXIT_OK ? "ok" : "failed",
           result->met_count, result->met_count + result->failures.count);
  WR_FOREACH(failure, &result->failures)
    printf("  %s:%s\n", path, wr_string_printable(arena, *failure));
}

static wr_amber_options options_of(const wr_invocation *invocation) {
  if (wr_flag_given(invocation, "--buffer"))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--buffer: an Amber script has its own buffers");
  wr_case *flags = wr_case_create(invocation->arena);
  wr_case_set_options(flags, invocation->tool_options);
  wr_cli_apply_passes(invocation, flags);
  wr_amber_options options = {wr_cli_import_options(invocation), wr_case_passes(flags),
                              wr_cli_run_options(invocation)};
  options.import.tool_options = wr_case_options(flags);
  return options;
}

wr_exit_status wr_cli_run_amber(const wr_invocation *invocation, const char *text,
                                wr_device *device) {
  wr_arena *arena = invocation->arena;
  const char *path = invocation->operands.items[0];
  wr_amber_options options = options_of(invocation);
  wr_error error;
  const wr_amber_script *script = wr_amber_parse(arena, path, text, &error);
  wr_amber_result result =
      script ? wr_amber_run(arena, script, &options)
             : (wr_amber_result){wr_import_exit_status(&error), WR_RUN_UNSUPPORTED, error.message};
  if (result.status == WR_EXIT_BAD_INPUT)
    wr_cli_fail(invocation, result.status, "%s:%s", path, result.reason);
  bool asks_device = device && script && result.run_status != WR_RUN_UNDEFINED_BEHAVIOR;
  options.dispatcher = dispatch_on_device;
  options.context = device;
  wr_amber_result second = asks_device ? wr_amber_run(arena, script, &options) : result;
  if (wr_flag_given(invocation, "--json")) {
    print_json(arena, script, &result, asks_device ? &second : NULL, device);
  } else {
    print_text(arena, path, &result);
    if (asks_device) printf("%s: ", wr_device_name(device));
    if (asks_device) print_text(arena, path, &second);
  }
  return result.status == WR_EXIT_OK || second.status == WR_EXIT_FINDING ? second.status
                                                                         : result.status;
}
