#include "cli/reduce_output.h"
#include "cli/check_witness.h"

#include <stdio.h>

#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/reduce_replay.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/tools/passes/flags.h"
#include "reducer/command/command.h"
#include "reducer/shortcuts.h"

void wr_reduce_save(const wr_reduce_output *out, const wr_case *test_case, const char *path) {
  WR_SCOPED_ARENA(arena);
  wr_toolchain toolchain = wr_worker_toolchain(&out->settings->worker);
  wr_error error;
  wr_cli_protect_inputs(out->invocation, path);
  if (!wr_export_case(&arena, &toolchain, test_case, NULL, path, &error))
    wr_cli_fail(out->invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
}

void wr_reduce_show_progress(void *context, const wr_reduction *state, bool improved) {
  wr_reduce_output *out = context;
  if (improved) wr_reduce_save(out, state->test_case, out->path);
  if (state->seconds < out->next_line_seconds) return;
  out->next_line_seconds = state->seconds + (out->on_terminal ? 0.1 : 5);
  fprintf(stderr, "%s%zu of %zu %s left; %zu candidates, %.0f a second%s",
          out->on_terminal ? "\r\033[K" : "", state->size, state->original_size, state->unit,
          state->candidates, (double)state->candidates / state->seconds,
          out->on_terminal ? "" : "\n");
}

static const char *describe_test(wr_arena *arena, const wr_command_test *test) {
  wr_strings parts = {0};
  if (test->wants_crash)
    WR_PUSH(arena, &parts,
            wr_arena_format(arena, "crashes with %s",
                            test->crash ? test->crash
                                        : wr_process_signal_name(arena, test->crash_signal)));
  if (test->pattern) WR_PUSH(arena, &parts, wr_arena_format(arena, "prints '%s'", test->pattern));
  if (test->wants_status || !parts.count)
    WR_PUSH(arena, &parts, wr_arena_format(arena, "exits with %d", test->exit_status));
  return wr_arena_format(arena, "the command %s", wr_strings_join(arena, parts, " and "));
}

static const char *describe_bug(const wr_reduce_output *out, const wr_case *test_case,
                                const wr_verdict *verdict) {
  wr_arena *arena = out->invocation->arena;
  return verdict ? out->settings->cause_of(arena, out->settings->context, test_case, verdict)
                 : describe_test(arena, out->settings->command);
}

wr_saved_case wr_reduce_save_result(const wr_reduce_output *out, const wr_case *original,
                                    const wr_reduction *result, const char *path) {
  wr_reduce_save(out, result->test_case, path);
  return (wr_saved_case){path, describe_bug(out, result->test_case, result->verdict),
                         wr_reduce_replay_command(out->invocation, out->settings, original,
                                                  result->test_case, result->verdict, path),
                         result->size, result->unit};
}

static bool is_listed(const wr_reduce_output *out, const char *bug) {
  WR_FOREACH(other, &out->others) {
    if (!strcmp(other->bug, bug)) return true;
  }
  return !strcmp(out->result.bug, bug) || (out->companion.path && !strcmp(out->companion.bug, bug));
}

static void save_other(wr_reduce_output *out, const wr_other_bug *other) {
  wr_arena *arena = out->invocation->arena;
  const char *bug = other->name, *extension = wr_path_extension(out->result.path);
  const wr_verdict *verdict = NULL;
  if (!out->settings->command) {
    // A cut may have left no program of the language, and then wrong output is no bug.
    other->test_case->may_be_ill_formed = other->test_case->language != WR_LANGUAGE(SPIRV);
    wr_worker_settings quick = wr_worker_quick(out->settings->worker);
    verdict = wr_judge_safely(arena, &quick, other->test_case);
    if (!wr_verdict_is_finding(verdict)) return;
    bug = describe_bug(out, other->test_case, verdict);
    extension = "case";
  }
  if (is_listed(out, bug)) return;
  const char *path =
      wr_arena_format(arena, "%s.other%zu.%s", out->result.path, out->others.count + 1, extension);
  wr_reduce_save(out, other->test_case, path);
  WR_PUSH(arena, &out->others, (wr_saved_case){path, bug});
}

void wr_reduce_save_others(wr_reduce_output *out, const wr_reduction *result) {
  WR_FOREACH(other, &result->others) save_other(out, other);
}

static void add_saved(cJSON *object, const wr_saved_case *saved) {
  wr_json_add_text(object, "output", saved->path);
  wr_json_add_text(object, "bug", saved->bug);
  if (!saved->unit) return;
  wr_json_add_text(object, "command", saved->command);
  wr_json_add_text(object, "unit", saved->unit);
  cJSON_AddNumberToObject(object, "size", (double)saved->size);
}

static void print_json(const wr_reduce_output *out, const wr_reduction *result) {
  cJSON *json = cJSON_CreateObject();
  add_saved(json, &out->result);
  cJSON_AddNumberToObject(json, "original_size", (double)result->original_size);
  cJSON_AddNumberToObject(json, "candidates", (double)result->candidates);
  cJSON_AddNumberToObject(json, "seconds", result->seconds);
  cJSON_AddBoolToObject(json, "finished", result->finished);
  cJSON_AddBoolToObject(json, "defined", result->is_defined);
  if (result->verdict) {
    wr_json_add_text(json, "key", wr_verdict_key(out->invocation->arena, result->verdict));
    wr_json_add_texts(json, "passes", wr_case_passes(result->test_case));
  }
  if (out->companion.path) add_saved(cJSON_AddObjectToObject(json, "companion"), &out->companion);
  cJSON *others = cJSON_AddArrayToObject(json, "others");
  WR_FOREACH(other, &out->others) {
    cJSON *item = cJSON_CreateObject();
    add_saved(item, other);
    cJSON_AddItemToArray(others, item);
  }
  wr_json_print(json);
}

static void print_verdict(const wr_reduce_output *out, const wr_reduction *result) {
  wr_arena *arena = out->invocation->arena;
  // The verdict lists the passes only up to the guilty one, with recipes expanded.
  const char *passes = wr_pass_flags_print(arena, wr_case_passes(result->test_case));
  wr_strings blamed = WR_FIELD_STRINGS(result->verdict, passes);
  if (*passes && strcmp(passes, wr_pass_flags_print(arena, blamed))) printf("passes: %s\n", passes);
  // Unless the output or the user holds the input, a simpler one may be shown.
  wr_case shown = *result->test_case;
  if (out->settings->keep_original_setup && !wr_flag_given(out->invocation, "--buffer"))
    shown.n_inputs = 0;
  wr_cli_print_verdict(wr_check_shrink_witness(arena, &shown, result->verdict));
}

static void print_summary(const wr_reduce_output *out, const wr_reduction *result) {
  wr_arena *arena = out->invocation->arena;
  printf("%s: %zu %s, down from %zu (%zu candidates in %.1f s)%s\n", out->result.path, result->size,
         result->unit, result->original_size, result->candidates, result->seconds,
         result->finished ? "" : "; stopped early, so it may shrink further");
  if (result->verdict) print_verdict(out, result);
  WR_FOREACH(other, &out->others)
    printf("%s: another failure, met on the way: %s\n", other->path,
           wr_string_printable_line(arena, other->bug));
  const wr_saved_case *companion = &out->companion;
  if (companion->path)
    printf("%s: the same bug in %zu %s\n  %s\n", companion->path, companion->size, companion->unit,
           companion->command);
  printf("kept: %s%s\n", wr_string_printable_line(arena, out->result.bug),
         result->is_defined ? "; the shader runs without undefined behaviour" : "");
  if (*out->result.command) printf("to see it: %s\n", out->result.command);
}

void wr_reduce_print(const wr_reduce_output *out, const wr_reduction *result) {
  if (out->on_terminal) fputs("\r\033[K", stderr);
  (wr_flag_given(out->invocation, "--json") ? print_json : print_summary)(out, result);
}
