// bench-mutants COUNT FILE...: makes COUNT mutants of each module, and prints a table of how many
// are valid and how many gain undefined behaviour or no longer end.
#include <stdio.h>
#include <stdlib.h>

#include "core/import/import.h"
#include "core/judge/judge.h"
#include "mutators/mutate.h"

enum { GENERATIONS = 10, GENERATED_ORIGINALS = 300 };
enum { MUTANTS, CROSSINGS, DESCENDANTS, ROW_COUNT };

typedef struct {
  unsigned made, valid, judged, spoilt;
} tally;

static bool is_valid(wr_arena *arena, const wr_case *test_case) {
  wr_tool_request request = wr_case_tool_request(test_case, &wr_validator);
  return wr_toolchain_run(arena, &(wr_toolchain){0}, &request).status == WR_ENDING(SUCCEEDED);
}

// Whether the oracle could say anything about a pass on this case.
static bool is_conclusive(wr_arena *arena, const wr_case *test_case) {
  wr_question question = {test_case, test_case, .effort.is_quick = true};
  return wr_refinement_check(arena, &question)->outcome == WR_OUTCOME(OK);
}

static void count(wr_arena *arena, tally *row, const wr_case *original, bool was_conclusive,
                  const wr_case *mutant) {
  // Only the passes or the inputs changed.
  if (wr_bytes_equal(wr_case_shader(original), wr_case_shader(mutant))) return;
  row->made++;
  if (!is_valid(arena, mutant)) return;
  row->valid++;
  row->judged += was_conclusive;
  row->spoilt += was_conclusive && !is_conclusive(arena, mutant);
}

static void breed(tally *rows, wr_random *random, const wr_case *original, const wr_case *donor,
                  long mutant_count) {
  WR_SCOPED_ARENA(arena);
  const wr_mutation_settings settings = {0};
  if (!is_valid(&arena, original)) return;
  bool conclusive = is_conclusive(&arena, original);
  for (long i = 0; i < mutant_count; i++)
    count(&arena, &rows[MUTANTS], original, conclusive,
          wr_mutate_case(&arena, random, &settings, original));
  count(&arena, &rows[CROSSINGS], original, conclusive,
        wr_cross_cases(&arena, random, &settings, original, donor));
  const wr_case *descendant = original;
  for (int i = 0; i < GENERATIONS; i++)
    descendant = wr_mutate_case(&arena, random, &settings, descendant);
  count(&arena, &rows[DESCENDANTS], original, conclusive, descendant);
}

static void print_rows(const char *origin, const tally *rows) {
  static const char *const NAMES[] = {"mutants", "crossings", "tenth generation"};
  for (const tally *row = rows; row < rows + ROW_COUNT; row++)
    printf("| %s, %s | %u | %.1f%% | %.1f%% |\n", origin, NAMES[row - rows], row->made,
           100.0 * row->valid / WR_MAX(row->made, 1), 100.0 * row->spoilt / WR_MAX(row->judged, 1));
}

int main(int argc, char **argv) {
  if (argc < 2) return WR_EXIT_BAD_INPUT;
  WR_SCOPED_ARENA(arena);
  long mutant_count = strtol(argv[1], NULL, 10);
  wr_random random = wr_random_from_seed(1);
  tally real[ROW_COUNT] = {0}, generated[ROW_COUNT] = {0};
  const wr_case *donor = NULL;
  for (int i = 2; i < argc + GENERATED_ORIGINALS; i++) {
    const wr_case *original =
        i < argc ? wr_import_file(&arena, argv[i], &(wr_import_options){0}, NULL, NULL)
                 : wr_generate_case(&arena, &random, &(wr_mutation_settings){0}, WR_TASK(OPTIMIZE),
                                    WR_LANGUAGE(SPIRV));
    if (!original) continue;
    breed(i < argc ? real : generated, &random, original, donor ? donor : original, mutant_count);
    donor = original;
  }
  puts("| Modules | Count | Valid | No longer conclusive |\n|---|--:|--:|--:|");
  if (argc > 2) print_rows("real", real);
  print_rows("generated", generated);
  return WR_EXIT_OK;
}
