// Runs a described compiler's commands.
#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/toolchain/backends.h"
#include "core/toolchain/compiler.h"

#define OUTPUT "output.spv"
#define REFERENCE "reference.spv"

const char *wr_compiler_input_name(const wr_compiler *compiler) {
  switch (compiler->takes) {
  case WR_TAKES_HLSL: return "shader.hlsl";
  case WR_TAKES_GLSL: return "shader.glsl";
  case WR_TAKES_OPENCL: return "shader.cl";
  default: return "shader.spv";
  }
}

static const struct stage {
  const char *name, *long_name, *profile;
} STAGES[] = {
    {"comp", "compute", "cs"},  {"vert", "vertex", "vs"},        {"frag", "fragment", "ps"},
    {"geom", "geometry", "gs"}, {"tesc", "hull", "hs"},          {"tese", "domain", "ds"},
    {"mesh", "mesh", "ms"},     {"task", "amplification", "as"},
};

static const struct stage *find_stage(const char *name) {
  for (size_t i = 0; name && i < WR_COUNT_OF(STAGES); i++) {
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

wr_strings wr_compiler_command(wr_arena *arena, const wr_compiler *compiler,
                               const wr_compiler_step *step, const wr_tool_request *request) {
  const struct stage *stage = find_stage(request->stage);
  wr_strings names = WR_STRINGS("{input}", "{output}", "{entry}", "{stage}", "{stage-name}",
                                "{profile}", "{env}", "{case}");
  wr_strings values =
      WR_STRINGS(wr_compiler_input_name(compiler), step->is_reference ? REFERENCE : OUTPUT,
                 wr_request_entry_point(request), stage->name, stage->long_name, stage->profile,
                 request->target_env, WR_COMPILER_CASE_FILE);
  wr_strings command = {0};
  WR_FOREACH(word, &step->arguments) WR_PUSH(arena, &command, fill(arena, *word, names, values));
  return command;
}

// wringer itself, and programs of the linked toolchain, need not be on PATH. The way back prefers
// the latter, which are often newer, and so spoil fewer modules.
static const char *find_program(wr_arena *arena, const wr_compiler_step *step) {
  const char *name = step->arguments.items[0];
  if (strchr(name, '/')) return wr_file_exists(name) ? wr_path_absolute(arena, name) : NULL;
  const char *own = wr_path_join(arena, wr_process_own_folder(arena), name);
  if (!strcmp(name, "wringer") && wr_file_exists(own)) return own;
  const char *found = wr_process_find_program(arena, name);
  const char *linked =
      wr_arena_format(arena, "%s/bin/%s", wr_toolchain_prefix(&(wr_toolchain){0}), name);
  if (wr_file_exists(linked) && (!found || step->is_way_back)) return linked;
  return found ? wr_path_absolute(arena, found) : NULL;
}

bool wr_compiler_check(const wr_compiler *compiler, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  WR_FOREACH(step, &compiler->steps) {
    if (!find_program(&arena, step))
      return WR_FAIL(error, "%s needs the program %s, which is not installed", compiler->name,
                     step->arguments.items[0]);
  }
  return true;
}

static wr_compiler_result unavailable(wr_arena *arena, const wr_error *error) {
  return (wr_compiler_result){wr_stock_unavailable(arena, error)};
}

static wr_compiler_result outcome_of(wr_arena *arena, const wr_compiler_step *step,
                                     const wr_process_result *run) {
  wr_compiler_result outcome = {{wr_stock_status(run), .text = "",
                                 .log = wr_arena_format(arena, "%s%s", run->errors, run->output),
                                 .signal = run->signal},
                                .last_step = step,
                                .exit_status = run->exit_status};
  if (outcome.result.status != WR_TOOL_DECLINED) return outcome;
  outcome.meaning = (wr_exit_meaning)step->meanings[(uint8_t)run->exit_status];
  if (outcome.meaning == WR_EXIT_MEANS_CRASH) outcome.result.status = WR_TOOL_CRASHED;
  return outcome;
}

static wr_words read_module(wr_arena *arena, const char *folder, const char *name) {
  wr_bytes bytes = {0};
  wr_file_read(arena, wr_path_join(arena, folder, name), &bytes, NULL);
  return wr_words_from_bytes(arena, bytes);
}

static wr_compiler_result run_in(wr_arena *arena, const wr_compiler *compiler,
                                 const wr_tool_request *request, wr_process_limits limits,
                                 const char *folder) {
  wr_error error;
  if (!wr_compiler_check(compiler, &error) ||
      !wr_stock_write_inputs(arena, folder, request, wr_compiler_input_name(compiler), &error))
    return unavailable(arena, &error);
  wr_compiler_result outcome = {0};
  WR_FOREACH(step, &compiler->steps) {
    wr_command command = {wr_compiler_command(arena, compiler, step, request), .folder = folder,
                          .limits = limits};
    command.arguments.items[0] = find_program(arena, step);
    wr_process_result run;
    if (!wr_process_run(arena, &command, &run, &error)) return unavailable(arena, &error);
    outcome = outcome_of(arena, step, &run);
    if (outcome.result.status == WR_TOOL_CRASHED && !step->is_way_back)
      outcome.stack = wr_command_trace(arena, &command);
    if (outcome.result.status != WR_TOOL_SUCCEEDED) break;
  }
  if (compiler->via)
    wr_file_read(arena, wr_path_join(arena, folder, compiler->via), &outcome.via, NULL);
  outcome.result.module = read_module(arena, folder, OUTPUT);
  outcome.reference = read_module(arena, folder, REFERENCE);
  return outcome;
}

wr_compiler_result wr_compiler_run(wr_arena *arena, const wr_compiler *compiler,
                                   const wr_tool_request *request, wr_process_limits limits) {
  wr_error error;
  const char *folder = wr_folder_create_temporary(arena, &error);
  if (!folder) return unavailable(arena, &error);
  wr_compiler_result outcome =
      run_in(arena, compiler, request, limits, wr_stock_working_folder(arena, folder, request));
  wr_folder_remove(folder);
  return outcome;
}
