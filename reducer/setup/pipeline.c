// Shrinks what a shader is put through: its passes, the tools' options and its attachments.
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/judge/judge.h"
#include "core/tools/passes/passes.h"
#include "reducer/families.h"

static bool is_setting(const char *flag) { return wr_pass_has(flag, WR_PASS_SETTING); }

// A command sees only the shader.
static bool has_pipeline(const wr_attempt *attempt) { return attempt->verdict != NULL; }

static bool may_replace_module(const wr_attempt *attempt) {
  return has_pipeline(attempt) && attempt->candidate->language == WR_LANGUAGE(SPIRV) &&
         attempt->candidate->task == WR_TASK(OPTIMIZE) && !*attempt->candidate->compiler &&
         !attempt->target_function;
}

// The settings among the first `count` flags, and all the flags after them.
static wr_strings without_leading(wr_arena *arena, wr_strings flags, size_t count) {
  wr_strings rest = {0};
  for (size_t i = 0; i < flags.count; i++) {
    if (i >= count || is_setting(flags.items[i])) WR_PUSH(arena, &rest, flags.items[i]);
  }
  return rest;
}

// Judging one input is cheaper than judging all, and holds the search to one wrong result.
static void keep_witness(const wr_attempt *attempt) {
  const wr_witness *witness = has_pipeline(attempt) ? attempt->verdict->witness : NULL;
  if (!witness || !witness->input || attempt->candidate->n_inputs == 1) return;
  if (!wr_chooser_take(attempt->chooser)) return;
  attempt->candidate->n_inputs = 0;
  wr_case_add_input(attempt->arena, attempt->candidate, witness->input);
}

static void start_at_culprit(const wr_attempt *attempt) {
  if (!may_replace_module(attempt) || !attempt->verdict->before.len) return;
  wr_strings passes = WR_FIELD_STRINGS(attempt->verdict, passes);
  if (passes.count < 2 || !wr_chooser_take_keyed(attempt->chooser, passes.count)) return;
  attempt->candidate->shader = attempt->verdict->before;
  wr_case_set_passes(attempt->candidate, without_leading(attempt->arena, passes, passes.count - 1));
}

// This also expands recipes.
static void end_at_culprit(const wr_attempt *attempt) {
  if (has_pipeline(attempt) && attempt->verdict->n_passes && wr_chooser_take(attempt->chooser))
    wr_case_set_passes(attempt->candidate, WR_FIELD_STRINGS(attempt->verdict, passes));
}

static wr_strings drop_flags(const wr_attempt *attempt, wr_strings flags) {
  wr_strings kept = {0};
  WR_FOREACH(flag, &flags) {
    uint64_t key = wr_hash_combine(wr_hash_string(*flag), flags.count - (flag - flags.items));
    if (!has_pipeline(attempt) || !wr_chooser_take_keyed(attempt->chooser, key))
      WR_PUSH(attempt->arena, &kept, *flag);
  }
  return kept;
}

static void drop_passes(const wr_attempt *attempt) {
  wr_case_set_passes(attempt->candidate, drop_flags(attempt, wr_case_passes(attempt->candidate)));
}

static void drop_options(const wr_attempt *attempt) {
  wr_case_set_options(attempt->candidate, drop_flags(attempt, wr_case_options(attempt->candidate)));
}

// Replaces the module with what the first passes make of it.
static void apply_leading_passes(const wr_attempt *attempt) {
  wr_strings passes = wr_case_passes(attempt->candidate);
  if (!may_replace_module(attempt)) return;
  // A validator that dies of what the passes make needs none of them.
  bool needs_a_pass = strcmp(attempt->verdict->symptom->tool, wr_validator.name) != 0;
  for (size_t count = passes.count + !needs_a_pass; count-- > 1;) {
    uint64_t key = wr_hash_combine(wr_hash_string(passes.items[count - 1]), passes.count - count);
    if (!wr_chooser_take_keyed(attempt->chooser, key)) continue;
    wr_tool_request request = wr_case_tool_request(attempt->candidate, &wr_optimizer);
    request.passes = (wr_strings){passes.items, count, 0};
    wr_tool_result result = wr_toolchain_run(attempt->arena, attempt->toolchain, &request);
    if (result.status != WR_ENDING(SUCCEEDED)) return;
    wr_case_set_words(attempt->candidate, result.module);
    wr_case_set_passes(attempt->candidate, without_leading(attempt->arena, passes, count));
  }
}

static void drop_attachments(const wr_attempt *attempt) {
  wr_case *candidate = attempt->candidate;
  wr_attachment **all = candidate->attachments;
  size_t count = candidate->n_attachments;
  candidate->n_attachments = 0;
  for (size_t i = 0; i < count; i++) {
    // Without it, a command might find the user's own file, and the result would need that.
    bool is_included = !has_pipeline(attempt) && wr_case_is_like_c(candidate);
    if (is_included || !wr_chooser_take(attempt->chooser))
      WR_FIELD_APPEND(attempt->arena, candidate, attachments, all[i]);
  }
}

// Gives the candidate a pass list of its own, to edit.
static wr_strings copy_passes(const wr_attempt *attempt) {
  wr_strings passes = wr_case_passes(attempt->candidate), copy = {0};
  WR_APPEND(attempt->arena, &copy, passes.items, passes.count);
  wr_case_set_passes(attempt->candidate, copy);
  return copy;
}

static void lower_arguments(const wr_attempt *attempt) {
  enum { HIGHEST_TRIED = 4 };
  wr_strings passes = copy_passes(attempt);
  WR_FOREACH(flag, &passes) {
    const char *equals = strchr(*flag, '='), *name = wr_pass_name(attempt->arena, *flag);
    uint64_t number = 0;
    if (!has_pipeline(attempt) || !equals || !wr_string_to_number(equals + 1, &number)) continue;
    for (unsigned lower = 1; lower < number && lower <= HIGHEST_TRIED; lower++) {
      if (wr_chooser_take(attempt->chooser))
        *flag = wr_arena_format(attempt->arena, "%s=%u", name, lower);
    }
  }
}

static void drop_flag_characters(const wr_attempt *attempt) {
  if (attempt->candidate->task != WR_TASK(PARSE_FLAGS)) return;
  wr_strings passes = copy_passes(attempt);
  WR_FOREACH(flag, &passes) {
    wr_text kept = {.arena = attempt->arena};
    for (const char *c = *flag; *c; c++) {
      if (!wr_chooser_take(attempt->chooser)) wr_text_append_span(&kept, c, 1);
    }
    *flag = wr_text_string(&kept);
  }
}

static bool always(const wr_case *test_case) { return test_case != NULL; }

static const wr_case_pass rows[] = {
    {{"keep-witness", WR_TIER_COARSE, true}, keep_witness},
    {{"start-at-culprit", WR_TIER_COARSE, true}, start_at_culprit},
    {{"end-at-culprit", WR_TIER_COARSE, true}, end_at_culprit},
    {{"drop-passes", WR_TIER_COARSE}, drop_passes},
    {{"drop-attachments", WR_TIER_COARSE}, drop_attachments},
    {{"apply-leading-passes", WR_TIER_FINE, true}, apply_leading_passes},
    {{"drop-options", WR_TIER_FINE}, drop_options},
    {{"lower-arguments", WR_TIER_FINE, true}, lower_arguments},
    {{"drop-flag-characters", WR_TIER_POLISH}, drop_flag_characters},
};

WR_CASE_PASS_FAMILY(wr_pipeline_family, always, rows);
