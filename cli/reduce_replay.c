#include "cli/reduce_replay.h"

#include "cli/reduce_input.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/format.h"
#include "core/tools/passes/flags.h"

static const char *shell_line(wr_arena *arena, wr_strings words) {
  wr_strings quoted = {0};
  WR_FOREACH(word, &words) WR_PUSH(arena, &quoted, wr_string_shell_quote(arena, *word));
  return wr_strings_join(arena, quoted, " ");
}

// The command takes a module only as a binary.
static const char *users_command(const wr_invocation *invocation, const wr_case *saved,
                                 const char *path) {
  wr_arena *arena = invocation->arena;
  wr_format format = wr_format_find(wr_path_extension(path));
  if (format == WR_FORMAT_STORED || format == WR_FORMAT_HEX) return "";
  if (format != WR_FORMAT_ASSEMBLY || saved->language != WR_LANGUAGE(SPIRV))
    return shell_line(arena, wr_command_line(arena, wr_reduce_command_of(invocation), path));
  const char *binary = wr_arena_format(arena, "%s.spv", path);
  uint32_t version = wr_case_words(saved).count > 1 ? wr_case_words(saved).items[1] : 0;
  return wr_arena_format(
      arena, "%s && %s",
      shell_line(arena,
                 WR_STRINGS("spirv-as", "--target-env", wr_target_env_for_version(version, false),
                            "--preserve-numeric-ids", path, "-o", binary)),
      shell_line(arena, wr_command_line(arena, wr_reduce_command_of(invocation), binary)));
}

static void add_flag(wr_arena *arena, wr_strings *words, const char *name, const char *value) {
  if (*value) WR_APPEND(arena, words, WR_STRINGS(name, value).items, 2);
}

static void add_given(const wr_invocation *invocation, wr_strings *words, wr_strings names) {
  WR_FOREACH(flag, &invocation->flags) {
    if (wr_strings_contain(names, flag->name))
      add_flag(invocation->arena, words, flag->name, flag->value);
  }
}

static void add_setup(wr_arena *arena, wr_strings *words, const wr_case *setup, bool is_source) {
  if (!*setup->compiler)
    WR_APPEND(arena, words,
              WR_STRINGS("--passes", wr_pass_flags_print(arena, wr_case_passes(setup))).items, 2);
  WR_APPEND(arena, words, setup->options, setup->n_options);
  add_flag(arena, words, "--target-env", setup->target_env);
  add_flag(arena, words, "--stage", is_source ? setup->stage : "");
  add_flag(arena, words, "--entry", setup->entry_point);
  if (setup->input_seed && !setup->n_inputs)
    add_flag(arena, words, "--seed",
             wr_arena_format(arena, "%llu", (unsigned long long)setup->input_seed));
  if (setup->run_twice) WR_PUSH(arena, words, "--twice");
}

// `check` puts a bare module only through the optimiser.
static const char *stock_command(wr_arena *arena, const wr_verdict *verdict, const char *path) {
  if (!verdict->n_trace) return "";
  wr_strings recorded = WR_FIELD_STRINGS(verdict->trace[verdict->n_trace - 1], command),
             words = {0};
  const char *input = wr_arena_format(arena, "shader.%s", wr_path_extension(path));
  WR_FOREACH(word, &recorded) WR_PUSH(arena, &words, strcmp(*word, input) ? *word : path);
  return wr_strings_contain(recorded, input) ? shell_line(arena, words) : "";
}

const char *wr_reduce_replay_command(const wr_invocation *invocation,
                                     const wr_reduce_settings *settings, const wr_case *original,
                                     const wr_case *saved, const wr_verdict *verdict,
                                     const char *path) {
  wr_arena *arena = invocation->arena;
  if (settings->command) return users_command(invocation, saved, path);
  bool is_bare = wr_format_find(wr_path_extension(path)) != WR_FORMAT_STORED;
  if (is_bare && saved->task != WR_TASK(OPTIMIZE)) return stock_command(arena, verdict, path);
  wr_strings words = {0};
  WR_APPEND(arena, &words, WR_STRINGS("wringer", "check", path).items, 3);
  add_given(invocation, &words, WR_STRINGS("--toolchain", "--timeout", "--memory-limit"));
  if (*saved->compiler && (is_bare || wr_flag_given(invocation, "--compiler")))
    add_flag(arena, &words, "--compiler", wr_flag_text(invocation, "--compiler", saved->compiler));
  // The reduced passes are known to fail only on the reduced input, which a bare shader lacks.
  if (is_bare)
    add_setup(arena, &words, verdict->witness ? original : saved,
              saved->language != WR_LANGUAGE(SPIRV));
  if (is_bare && verdict->witness) add_given(invocation, &words, WR_STRINGS("--buffer"));
  return shell_line(arena, words);
}
