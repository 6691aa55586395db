// Makes a tool of each command of a description. They share one temporary folder.
#include "core/tools/described/command.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/hlsl/profile.h"
#include "core/sandbox/tracer.h"
#include "core/tools/described/failure.h"
#include "core/tools/described/null_indices.h"
#include "core/tools/described/program.h"
#include "core/tools/described/registers.h"
#include "core/tools/passes/contract.h"
#include "core/tools/stock.h"

#define OUTPUT "output.spv"

static const char *const OUTPUTS[] = {[WR_COMMAND_RUN] = OUTPUT,
                                      [WR_COMMAND_REFERENCE] = "reference.spv",
                                      [WR_COMMAND_BACK] = OUTPUT,
                                      [WR_COMMAND_SECOND_BACK] = "second.spv"};

static const struct stage {
  const char *name, *long_name, *profile;
} STAGES[] = {
    {"comp", "compute", "cs"},  {"vert", "vertex", "vs"},        {"frag", "fragment", "ps"},
    {"geom", "geometry", "gs"}, {"tesc", "hull", "hs"},          {"tese", "domain", "ds"},
    {"mesh", "mesh", "ms"},     {"task", "amplification", "as"},
};

static const struct stage *find_stage(const char *name) {
  for (size_t i = 0; i < WR_COUNT_OF(STAGES); i++) {
    if (!strcmp(STAGES[i].name, name)) return &STAGES[i];
  }
  return &STAGES[0];
}

static const char *fill(wr_arena *arena, const char *word, wr_strings names, wr_strings values) {
  wr_text text = {.arena = arena};
  while (*word) {
    size_t i = 0;
    while (i < names.count && !wr_string_starts_with(word, names.items[i])) i++;
    wr_text_append(&text, i < names.count ? values.items[i] : wr_arena_substring(arena, word, 1));
    word += i < names.count ? strlen(names.items[i]) : 1;
  }
  return wr_text_string(&text);
}

static wr_strings command_line(wr_arena *arena, const wr_tool_request *request, const char *input,
                               const char *output) {
  (void)output;
  const wr_described_command *self = (const wr_described_command *)request->tool;
  const struct stage *stage = find_stage(wr_request_stage(request));
  unsigned version = wr_hlsl_stated_version(request->options);
  wr_strings names = WR_STRINGS("{input}", "{output}", "{entry}", "{stage}", "{stage-name}",
                                "{profile}", "{env}", "{case}", "{hlsl-version}");
  wr_strings values =
      WR_STRINGS(input, OUTPUTS[self->role], wr_request_entry_point(request), stage->name,
                 stage->long_name, stage->profile, request->target_env, WR_CASE_FILE,
                 wr_arena_format(arena, "%u", version ? version : self->hlsl_version));
  wr_strings command = {0};
  WR_FOREACH(word, &self->arguments) WR_PUSH(arena, &command, fill(arena, *word, names, values));
  return command;
}

static wr_tool_result execute(wr_arena *arena, const wr_toolchain *toolchain,
                              const wr_tool_request *request) {
  const wr_described_command *self = (const wr_described_command *)request->tool;
  const char *input = wr_request_files(arena, request).items[0].name;
  wr_command command = {command_line(arena, request, input, NULL), .folder = *request->folder,
                        .limits = toolchain->limits};
  command.arguments.items[0] = self->program;
  // The driver is in a child of the command, which must therefore keep the limit itself.
  if (self->tests_device && command.limits.processor_seconds > 0)
    WR_PUSH(arena, &command.arguments,
            wr_arena_format(arena, "--timeout=%f", command.limits.processor_seconds));
  wr_error error;
  wr_process_result run;
  if (!wr_process_run(arena, &command, &run, &error)) return wr_command_unavailable(arena, &error);
  run.timed_out |= self->tests_device && run.exit_status == WR_DEVICE_HANG_STATUS;
  wr_tool_result result = wr_command_result(arena, &run);
  if (result.status == WR_ENDING(DECLINED) && !self->meanings[(uint8_t)run.exit_status])
    result.status = WR_ENDING(CRASHED);
  const char *admission = wr_command_line_with(arena, result.log, self->admissions);
  if (result.status == WR_ENDING(DECLINED) && admission) result.status = WR_ENDING(CRASHED);
  if (result.status == WR_ENDING(CRASHED) && wr_command_line_with(arena, result.log, self->excuses))
    result.status = WR_ENDING(DECLINED);
  if (result.status == WR_ENDING(CRASHED) && self->role < WR_COMMAND_BACK)
    result.death.stack = wr_command_trace(arena, &command);
  if (result.status == WR_ENDING(CRASHED)) wr_command_explain_crash(arena, &result, admission);
  return result;
}

static wr_tool_result run(wr_arena *arena, const wr_toolchain *toolchain,
                          const wr_tool_request *request) {
  const wr_described_command *self = (const wr_described_command *)request->tool;
  wr_error error;
  if (!*request->folder) *request->folder = wr_request_folder(arena, request, &error);
  if (!*request->folder) return wr_command_unavailable(arena, &error);
  wr_tool_result result = self->program ? execute(arena, toolchain, request) : (wr_tool_result){0};
  wr_bytes output = {0};
  if (self->tool.output_file)
    wr_file_read(arena, wr_path_join(arena, *request->folder, self->tool.output_file), &output,
                 NULL);
  wr_tool_set_output(arena, &self->tool, &result, output);
  result.module = wr_spell_out_null_indices(arena, result.module);
  if (self->names_registers) result.module = wr_bind_at_registers(arena, result.module);
  return result;
}

static wr_refusal refusal(wr_arena *arena, const wr_toolchain *toolchain,
                          const wr_tool_request *request, const wr_tool_result *result) {
  (void)toolchain;
  const wr_described_command *self = (const wr_described_command *)request->tool;
  if (result->status == WR_ENDING(SUCCEEDED)) return (wr_refusal){WR_ACCEPTS};
  const char *excuse = wr_command_line_with(arena, result->log, self->excuses);
  const char *message = excuse ? excuse : wr_command_complaint(arena, result->log);
  wr_refusal refusal = {self->meanings[(uint8_t)result->exit_status], message};
  // Only generated source is known to be right.
  if ((refusal.meaning == WR_DECLINES || refusal.meaning == WR_REFUSES_VALID) &&
      self->is_front_end && !request->artifact->valid_by_construction)
    refusal.meaning = WR_REFUSES_INPUT;
  if (excuse) refusal.meaning = WR_DECLINES;
  refusal.complaint = refusal.meaning == WR_FINDS_WRONG     ? ""
                      : refusal.meaning == WR_REFUSES_VALID ? wr_command_cause(arena, message)
                                                            : wr_verdict_generalize(arena, message);
  return refusal;
}

// The last command of each role hands on that role's file.
static void name_output(const wr_description *description, size_t number, wr_tool *tool) {
  if (number == description->commands.count && description->emits_spirv) {
    tool->output_file = OUTPUT;
  } else if (number == description->last[WR_COMMAND_REFERENCE]) {
    tool->output_file = OUTPUTS[WR_COMMAND_REFERENCE];
  } else if (number == description->last[WR_COMMAND_RUN] && description->via) {
    tool->output_file = description->via;
    tool->gives =
        wr_string_ends_with(description->via, ".hlsl") ? WR_LANGUAGE(HLSL) : WR_LANGUAGE(GLSL);
  }
}

static void make_tool(wr_arena *arena, const wr_description *description,
                      wr_described_command *command) {
  unsigned clauses = WR_CLAUSE_TRANSLATES | WR_CLAUSE_USES_OPTIONAL_FEATURES | description->clauses;
  command->tool =
      (wr_tool){description->name, .clauses = clauses, .command = command_line,
                .run = run,        .refusal = refusal, .reads_case_file = description->takes_case};
  command->is_front_end =
      description->emits_spirv && !description->last[WR_COMMAND_REFERENCE] &&
      (description->takes == WR_TAKES_HLSL || description->takes == WR_TAKES_GLSL);
  command->hlsl_version = wr_hlsl_version_of(description->hlsl_profile);
  if (command->arguments.count)
    command->program =
        wr_compiler_program(arena, command->arguments.items[0], command->role >= WR_COMMAND_BACK);
}

// It is no step, and need not be installed.
static const wr_tool *take_second_way_back(wr_arena *arena, wr_description *description) {
  if (!description->last[WR_COMMAND_SECOND_BACK]) return NULL;
  wr_described_command *command = &description->commands.items[--description->commands.count];
  make_tool(arena, description, command);
  command->tool.output_file = OUTPUTS[WR_COMMAND_SECOND_BACK];
  return command->program ? wr_arena_copy(arena, command, sizeof *command) : NULL;
}

wr_compiler *wr_description_compiler(wr_arena *arena, wr_description description) {
  static const wr_language languages[] = {[WR_TAKES_HLSL] = WR_LANGUAGE(HLSL),
                                          [WR_TAKES_GLSL] = WR_LANGUAGE(GLSL),
                                          [WR_TAKES_OPENCL] = WR_LANGUAGE(OPENCL_C)};
  wr_compiler *compiler = WR_NEW(arena, wr_compiler);
  *compiler = (wr_compiler){description.name,
                            description.takes,
                            languages[description.takes],
                            .hlsl_profile = description.hlsl_profile,
                            .batch_size = description.batch_size,
                            .device = description.device,
                            .profile = description.profile,
                            .how_to_get = description.how_to_get,
                            .version_command = description.version_command};
  compiler->second_way_back = take_second_way_back(arena, &description);
  size_t reference = description.last[WR_COMMAND_REFERENCE];
  // The output must follow the reference, if only from a command that does nothing.
  if (reference == description.commands.count)
    WR_PUSH(arena, &description.commands, {.role = WR_COMMAND_RUN});
  WR_FOREACH(command, &description.commands) {
    size_t number = compiler->steps.count + 1;
    make_tool(arena, &description, command);
    name_output(&description, number, &command->tool);
    command->names_registers = description.names_registers && number == description.commands.count;
    if (command->arguments.count && !command->program && !compiler->missing_program)
      compiler->missing_program = command->arguments.items[0];
    WR_PUSH(arena, &compiler->steps,
            {&command->tool, command->role != WR_COMMAND_BACK && !command->is_peer,
             number == reference});
  }
  return compiler;
}

bool wr_compiler_check(const wr_compiler *compiler, wr_error *error) {
  return !compiler->missing_program ||
         WR_FAIL(error, "%s needs the program %s, which is not installed%s%s", compiler->name,
                 compiler->missing_program, compiler->how_to_get ? ". To get it: " : "",
                 compiler->how_to_get ? compiler->how_to_get : "");
}
