#include "core/import/amber/run.h"

#include "core/base/text.h"
#include "core/import/amber/expect.h"
#include "core/import/amber/shader.h"
#include "core/import/export.h"

enum {
  FAILURE_LIMIT = 100,
  CASE_INPUT_LIMIT = 8,
  COMMAND_STEPS = 1000, // What a command costs besides its bytes, so that any REPEAT ends.
};

typedef struct {
  wr_case *shader; // After its passes.
  wr_program *program;
} built_pipeline;

typedef struct {
  wr_arena *arena;
  const wr_amber_script *script;
  const wr_amber_options *options;
  wr_amber_contents *contents;
  built_pipeline *pipelines;
  uint64_t steps;
  const char *doubt; // Why an unmet expectation would prove nothing, or NULL.
  bool stopped;
  wr_amber_result result;
} machine;

static void stop(machine *state, wr_exit_status status, wr_run_status run_status,
                 const char *reason) {
  state->stopped = true;
  state->result.status = status;
  state->result.run_status = run_status;
  state->result.reason = wr_arena_string(state->arena, reason);
}

static void stop_at(machine *state, const wr_amber_command *command, wr_run_status run_status,
                    const char *cause) {
  stop(state, WR_EXIT_INCONCLUSIVE, run_status,
       wr_arena_format(state->arena, "%u: %s", command->line, cause));
}

static void stop_on_error(machine *state, const wr_error *error) {
  stop(state, wr_import_exit_status(error), WR_RUN_UNSUPPORTED, error->message);
}

static const built_pipeline *build(machine *state, const wr_amber_pipeline *pipeline) {
  built_pipeline *built = &state->pipelines[pipeline->index];
  if (built->program) return built;
  wr_arena *arena = state->arena;
  const wr_amber_options *options = state->options;
  wr_error error;
  wr_case *shader = wr_amber_build_shader(arena, state->script, pipeline, &options->import, &error);
  if (shader) {
    wr_strings passes = wr_case_passes(shader);
    WR_APPEND(arena, &passes, options->passes.items, options->passes.count);
    wr_case_set_passes(shader, passes);
    built->shader = wr_export_runnable(arena, &options->import.toolchain, shader, &error);
    if (!built->shader)
      wr_error_locate(&error, "%u: in shader '%s'", pipeline->shader->line, pipeline->shader->name);
  }
  wr_module *module =
      built->shader ? wr_module_parse(arena, wr_case_words(built->shader), &error) : NULL;
  if (!module) {
    stop_on_error(state, &error);
    return NULL;
  }
  built->program = wr_program_load(arena, module, pipeline->entry_point);
  return built;
}

static void interpret(machine *state, wr_arena *scratch, const wr_amber_command *command,
                      wr_program *program, const wr_input *input) {
  wr_run_options options = state->options->run;
  options.step_limit -= state->steps;
  options.follow_uncertain = true;
  const wr_run *run = wr_program_run(scratch, program, input, &options);
  state->steps += run->steps;
  if (run->followed_uncertain)
    state->doubt = "a branch depends on rounding, or on which invocations run together";
  if (run->status != WR_RUN_OK)
    stop_at(state, command, run->status, run->reason);
  else if (run->used_made_up_values)
    stop_at(state, command, WR_RUN_UNSUPPORTED, "the results depend on sampling or the like");
  else
    wr_amber_contents_take_run(state->arena, state->contents, command->pipeline, run);
}

static void hand_over(machine *state, wr_arena *scratch, const wr_amber_command *command,
                      const wr_case *shader, wr_input *input) {
  wr_case dispatch = *shader;
  wr_case_add_input(scratch, &dispatch, input);
  wr_error error;
  const wr_amber_options *options = state->options;
  const wr_input *after = options->dispatcher(scratch, options->context, &dispatch, &error);
  if (after)
    wr_amber_contents_take_input(state->contents, command->pipeline, input, after);
  else
    stop_at(state, command, WR_RUN_UNSUPPORTED, error.message);
}

static wr_input *make_input(machine *state, wr_arena *arena, const wr_amber_command *command) {
  wr_error error;
  wr_input *input = wr_amber_contents_input(arena, state->contents, command, &error);
  if (input) return input;
  wr_error_locate(&error, "%u", command->line);
  stop_on_error(state, &error);
  return NULL;
}

static void dispatch(machine *state, const wr_amber_command *command) {
  WR_SCOPED_ARENA(scratch);
  const built_pipeline *built = build(state, command->pipeline);
  if (!built || !command->workgroups[0] || !command->workgroups[1] || !command->workgroups[2])
    return;
  wr_input *input = make_input(state, &scratch, command);
  if (!input) return;
  if (wr_amber_contents_input_is_inexact(state->contents, command->pipeline, input))
    state->doubt = "a dispatch was given undefined data, or ranges that overlap";
  if (state->options->dispatcher && command->pipeline->has_sampler)
    stop_at(state, command, WR_RUN_UNSUPPORTED, "a sampler with settings of its own");
  else if (state->options->dispatcher)
    hand_over(state, &scratch, command, built->shader, input);
  else
    interpret(state, &scratch, command, built->program, input);
}

static void expect(machine *state, const wr_amber_command *command) {
  WR_SCOPED_ARENA(scratch);
  wr_amber_result *result = &state->result;
  const char *reason = NULL;
  wr_amber_answer answer = wr_amber_check(&scratch, state->contents, command, &reason);
  if (answer == WR_AMBER_MET) {
    result->met_count++;
  } else if (answer == WR_AMBER_UNMET && !state->doubt) {
    WR_PUSH(state->arena, &result->failures,
            wr_arena_format(state->arena, "%u: %s", command->line, reason));
    state->stopped = result->failures.count == FAILURE_LIMIT;
  } else if (result->status == WR_EXIT_OK) {
    if (answer == WR_AMBER_UNMET)
      reason = wr_arena_format(&scratch, "%s; however, %s", reason, state->doubt);
    stop_at(state, command, WR_RUN_UNSUPPORTED, reason);
    // A later expectation may still fail for certain.
    state->stopped = false;
  }
}

static uint64_t cost(const wr_amber_command *command) {
  size_t bytes = command->values.count;
  if (command->other || command->action == WR_AMBER_EXPECT_PIXELS) bytes = command->buffer->size;
  for (size_t i = 0; command->pipeline && i < command->pipeline->bindings.count; i++)
    bytes += command->pipeline->bindings.items[i].buffer->size;
  return COMMAND_STEPS + bytes / sizeof(uint32_t);
}

static void execute(machine *state, const wr_amber_command *command) {
  state->steps += cost(command);
  if (state->steps >= state->options->run.step_limit)
    stop_at(state, command, WR_RUN_STEP_LIMIT, "the script passes the step limit");
  else if (command->action == WR_AMBER_DISPATCH)
    dispatch(state, command);
  else if (command->action == WR_AMBER_WRITE || command->action == WR_AMBER_COPY)
    wr_amber_contents_change(state->arena, state->contents, command);
  else if (command->action != WR_AMBER_REPEAT)
    expect(state, command);
}

static machine start(wr_arena *arena, const wr_amber_script *script,
                     const wr_amber_options *options) {
  return (machine){arena,
                   script,
                   options,
                   wr_amber_contents_create(arena, script),
                   WR_NEW_ARRAY(arena, built_pipeline, script->pipelines.count),
                   .result = {.reason = ""}};
}

wr_amber_result wr_amber_run(wr_arena *arena, const wr_amber_script *script,
                             const wr_amber_options *options) {
  machine state = start(arena, script, options);
  for (size_t i = 0; i < script->commands.count && !state.stopped; i++) {
    const wr_amber_command *command = &script->commands.items[i];
    execute(&state, command);
    uint64_t count = (uint64_t)command->repetitions * command->body_length;
    for (uint64_t k = 0; k < count && !state.stopped; k++)
      execute(&state, command + 1 + k % command->body_length);
    i += command->body_length;
  }
  if (state.result.failures.count) state.result.status = WR_EXIT_FINDING;
  state.result.contents = state.contents;
  return state.result;
}

static bool runs_same_code(const wr_amber_pipeline *first, const wr_amber_pipeline *second) {
  return first && first->shader == second->shader &&
         !strcmp(first->entry_point, second->entry_point);
}

static const wr_amber_pipeline *choose_pipeline(const wr_amber_script *script, const char *name) {
  WR_FOREACH(command, &script->commands) {
    const wr_amber_pipeline *pipeline = command->pipeline;
    if (pipeline &&
        (!name || !strcmp(name, pipeline->shader->name) || !strcmp(name, pipeline->entry_point)))
      return pipeline;
  }
  return !name && script->pipelines.count ? script->pipelines.items[0] : NULL;
}

wr_strings wr_amber_shader_names(wr_arena *arena, const char *path, const char *text) {
  wr_strings names = {0};
  const wr_amber_script *script = wr_amber_parse(arena, path, text, &(wr_error){0});
  for (size_t i = 0; script && i < script->commands.count; i++) {
    const wr_amber_pipeline *pipeline = script->commands.items[i].pipeline;
    if (!pipeline) continue;
    const char *name = pipeline->shader->name;
    wr_strings_add_once(
        arena, &names,
        runs_same_code(choose_pipeline(script, name), pipeline) ? name : pipeline->entry_point);
  }
  return names;
}

// Earlier dispatches fill the buffers of later ones, so the script runs up to the last that counts.
static bool collect_inputs(machine *state, const wr_amber_pipeline *chosen, wr_case *test_case,
                           wr_error *error) {
  size_t wanted = 0;
  WR_FOREACH(command, &state->script->commands) wanted += runs_same_code(command->pipeline, chosen);
  WR_FOREACH(command, &state->script->commands) {
    wr_input *input =
        runs_same_code(command->pipeline, chosen) ? make_input(state, state->arena, command) : NULL;
    if (input) wr_case_add_input(state->arena, test_case, input);
    if (test_case->n_inputs == WR_MIN(wanted, CASE_INPUT_LIMIT)) return true;
    if (!state->stopped && command->action <= WR_AMBER_COPY) execute(state, command);
    if (state->stopped) break;
  }
  return state->result.status != WR_EXIT_BAD_INPUT || WR_FAIL(error, "%s", state->result.reason);
}

wr_case *wr_amber_import(wr_arena *arena, const char *path, const char *text,
                         const wr_import_options *options, wr_error *error) {
  const wr_amber_script *script = wr_amber_parse(arena, path, text, error);
  if (!script) return NULL;
  const wr_amber_pipeline *chosen = choose_pipeline(script, options->entry_point);
  if (!chosen && options->entry_point)
    return WR_FAIL_NULL(error, "it runs no shader or entry point named '%s'", options->entry_point);
  if (!chosen) return WR_FAIL_NULL(error, "the script has no pipeline");
  wr_case *test_case = wr_amber_build_shader(arena, script, chosen, options, error);
  if (!test_case) return NULL;
  wr_amber_options settings = {*options, .run.step_limit = 100 * (uint64_t)WR_DEFAULT_STEP_LIMIT};
  machine state = start(arena, script, &settings);
  return collect_inputs(&state, chosen, test_case, error) ? test_case : NULL;
}
