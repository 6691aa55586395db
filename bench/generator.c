// bench-generator COUNT [SEED]: generates cases and prints one JSON object with their sizes and
// opcodes, the reasons why any were invalid or inconclusive, and what each pass changed.
#include "mutators/spirv/generator/generator.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/judge/worker.h"
#include "core/tools/passes/passes.h"
#include "core/tools/spirv_tools/optimizer.h"

static void add(cJSON *report, const char *table_name, const char *key, double amount) {
  cJSON *table = cJSON_GetObjectItemCaseSensitive(report, table_name);
  if (!table) table = cJSON_AddObjectToObject(report, table_name);
  cJSON *item = cJSON_GetObjectItemCaseSensitive(table, key);
  if (!item) item = cJSON_AddNumberToObject(table, key, 0);
  cJSON_SetNumberValue(item, item->valuedouble + amount);
}

static void count(cJSON *report, const char *table_name, const char *key) {
  add(report, table_name, key, 1);
}

static const char *relation_to_recipes(const wr_case *made) {
  if (wr_passes_have(wr_case_passes(made), WR_PASS_RECIPE)) return "a whole recipe";
  for (size_t i = 0; i < made->n_passes; i++) {
    if (!wr_pass_find(made->passes[i])->recipes) return "a pass that no recipe has";
  }
  return made->n_passes > 1 ? "several passes of recipes" : "one pass of a recipe";
}

static bool same_instructions(wr_words first, wr_words second) {
  return first.count == second.count &&
         !memcmp(first.items + WR_HEADER_WORDS, second.items + WR_HEADER_WORDS,
                 (first.count - WR_HEADER_WORDS) * sizeof(uint32_t));
}

// Judges the case, and lists in the verdict's log the time that took and the passes that changed
// the module.
static wr_verdict *judge_and_compare(wr_arena *arena, const wr_judge *judge,
                                     const wr_case *test_case, void *context) {
  (void)context;
  clock_t start = clock();
  wr_verdict *verdict = wr_judge_case(arena, judge, test_case);
  wr_tool_request request = wr_case_tool_request(test_case, &wr_optimizer);
  wr_text changed = {.arena = arena};
  wr_text_format(&changed, "%ld ", (long)(clock() - start));
  for (size_t i = 0; i < test_case->n_passes; i++) {
    // Reading and writing alone renumbers debug scopes.
    request.passes = (wr_strings){0};
    wr_words unchanged = wr_toolchain_run(arena, &judge->toolchain, &request).module;
    request.passes = WR_STRINGS(test_case->passes[i]);
    wr_tool_result result = wr_toolchain_run(arena, &judge->toolchain, &request);
    if (result.status != WR_ENDING(SUCCEEDED)) break;
    if (!same_instructions(unchanged, result.module))
      wr_text_format(&changed, "%s ", wr_pass_name(arena, test_case->passes[i]));
    request.module = result.module;
    // The judge may have stopped before a later pass, which could crash here.
    if (verdict->outcome != WR_OUTCOME(OK)) break;
  }
  verdict->log = wr_text_string(&changed);
  return verdict;
}

static void measure(wr_arena *arena, wr_worker *worker, const wr_case *made, cJSON *report) {
  wr_module *module = wr_module_parse(arena, wr_case_words(made), NULL);
  WR_FOREACH_INSTRUCTION(each, module) count(report, "opcodes", wr_opcode_name(each->opcode));
  count(report, "sizes", wr_arena_format(arena, "%zu", wr_case_words(made).count));
  wr_verdict *verdict = wr_worker_judge(arena, worker, made);
  const char *outcome =
      wr_message_enum_name(arena, &wringer__verdict__outcome__descriptor, (int)verdict->outcome);
  count(report, "outcomes", outcome);
  if (verdict->outcome == WR_OUTCOME(FINDING))
    count(report, "keys", wr_verdict_key(arena, verdict));
  else if (verdict->outcome != WR_OUTCOME(OK))
    count(report, outcome, verdict->reason);
  for (size_t i = 0; i < made->n_passes; i++)
    count(report, "ran", wr_pass_name(arena, made->passes[i]));
  add(report, "time", relation_to_recipes(made), strtod(verdict->log, NULL));
  wr_strings changed = wr_string_split(arena, verdict->log, " ");
  WR_FOREACH(flag, &changed) {
    if (wr_pass_find(*flag)) count(report, "changed", *flag);
  }
}

int main(int argc, char **argv) {
  uint64_t total = 0, seed = 1;
  if (argc < 2 || !wr_string_to_number(argv[1], &total) ||
      (argc > 2 && !wr_string_to_number(argv[2], &seed))) {
    fputs("usage: bench-generator COUNT [SEED]\n", stderr);
    return WR_EXIT_BAD_INPUT;
  }
  WR_SCOPED_ARENA(lasting);
  wr_mutation_settings settings = {wr_pass_flags_known(&lasting, &(wr_toolchain){0})};
  wr_worker *worker =
      wr_worker_create(&(wr_worker_settings){.timeout_seconds = 1, .job = judge_and_compare});
  cJSON *report = cJSON_CreateObject();
  clock_t generating = 0;
  WR_FOREACH(flag, &settings.known_passes) count(report, "known", *flag);
  for (uint64_t i = 0; i < total; i++) {
    WR_SCOPED_ARENA(arena);
    wr_random random = wr_random_from_seed(wr_hash_combine(seed, i));
    generating -= clock();
    const wr_case *made = wr_generate_spirv_case(&arena, &random, &settings);
    generating += clock();
    measure(&arena, worker, made, report);
  }
  cJSON_AddNumberToObject(report, "seconds", (double)generating / CLOCKS_PER_SEC);
  char *text = cJSON_Print(report);
  puts(text);
  free(text);
  cJSON_Delete(report);
  wr_worker_destroy(worker);
  return WR_EXIT_OK;
}
