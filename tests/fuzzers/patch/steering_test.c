// With tests/fake/covered.c in the place of the optimiser.
#include "fuzzers/patch/steering.h"

#include <dlfcn.h>

#include "tests/fake/covered.h"
#include "tests/support/test.h"

#define SOURCE "tests/fake/covered.c"

static const wr_covered_library *library(wr_arena *arena) {
  void *handle = dlopen(wr_test_build_path(arena, "wringer-covered.so"), RTLD_NOW);
  assert_non_null(handle);
  return dlsym(handle, "wr_covered");
}

static uint32_t line_of(wr_arena *arena, const char *comment) {
  const char *text = wr_test_read_text(arena, wr_test_source_path(arena, SOURCE));
  const char *place = strstr(text, wr_arena_format(arena, "// %s\n", comment));
  assert_non_null(place);
  uint32_t line = 1;
  for (; text < place; text++) line += *text == '\n';
  return line;
}

// It changes the lines that have these comments, and has forty routes to choose from.
static wr_patch *patch_of(wr_arena *arena, const char *path, wr_strings comments) {
  wr_changed_file file = {path};
  WR_FOREACH(comment, &comments) WR_PUSH(arena, &file.edits, {line_of(arena, *comment), 1, true});
  wr_patch *patch = WR_NEW(arena, wr_patch);
  patch->checkout = wr_test_source_path(arena, ".");
  WR_PUSH(arena, &patch->library, file);
  patch->code = wr_changed_code_find(arena, patch->library, library(arena)->blocks);
  for (int i = 0; i < 40; i++)
    WR_PUSH(arena, &patch->routes,
            {wr_fuzz_targets[0], wr_string_split(arena, wr_arena_format(arena, "--p%d", i), " ")});
  patch->tally = wr_arena_allocate(arena, 1, sizeof(wr_patch_tally) + 100);
  return patch;
}

static wr_experience run(wr_arena *arena, wr_counter_list *list, const wr_case *test_case,
                         int value) {
  const wr_covered_library *covered = library(arena);
  memset(covered->counters, 0, covered->blocks.count);
  covered->run(value);
  list->count = 0;
  for (uint32_t i = 0; i < covered->blocks.count; i++) {
    if (covered->counters[i]) list->items[list->count++] = i << 8 | 1;
  }
  return (wr_experience){test_case, list, .is_own = true, .may_breed = true, .cost = 1};
}

// The name of each function, and a character for each of its lines.
static const char *reached(wr_arena *arena, const wr_patch *patch) {
  wr_text text = {.arena = arena};
  WR_FOREACH(function, &patch->code.functions) {
    wr_text_format(&text, " %s ", function->name);
    WR_FOREACH(line, &function->lines)
      wr_text_append(&text, *wr_patch_line_mark(patch, line) ? "+" : "-");
  }
  return wr_text_string(&text);
}

WR_TEST(a_line_is_marked_when_it_runs_and_no_sooner) {
  const wr_patch *patch =
      patch_of(arena, SOURCE,
               WR_STRINGS("in the inlined function", "before the guard", "behind the guard",
                          "only a call", "in another function"));
  wr_steering *steering = wr_steering_create(arena, patch);
  wr_counter_list *list = WR_NEW(arena, wr_counter_list);
  static const struct {
    int value;
    const char *marks;
  } steps[] = {{0, " inlined - guarded --- other +"},
               {1, " inlined - guarded +-- other +"},
               {11, " inlined - guarded ++- other +"},
               {77, " inlined + guarded +++ other +"}};
  for (size_t i = 0; i < WR_COUNT_OF(steps); i++) {
    wr_experience experience = run(arena, list, wr_case_create(arena), steps[i].value);
    assert_true(wr_steering_wants(steering, &experience));
    wr_steering_learn(steering, &experience);
    assert_string_equal(reached(arena, patch), steps[i].marks);
  }
}

WR_TEST(an_edit_without_code_goes_by_its_neighbour_and_a_foreign_file_is_named) {
  const wr_patch *patch = patch_of(arena, SOURCE, WR_STRINGS("no code"));
  const wr_changed_line *line = patch->code.functions.items[0].lines.items;
  assert_true(line->is_neighbour);
  assert_int_equal(line->number, line_of(arena, "behind the guard"));
  patch = patch_of(arena, "ake/covered.c", WR_STRINGS("behind the guard"));
  assert_int_equal(patch->code.functions.count, 0);
  assert_string_equal(patch->code.unmapped_files.items[0], "ake/covered.c");
}

WR_TEST(most_cases_come_to_take_the_one_route_that_reaches_the_change) {
  enum { CASES = 240, COUNTED = 80 };
  const wr_patch *patch = patch_of(arena, SOURCE, WR_STRINGS("behind the guard"));
  wr_steering *steering = wr_steering_create(arena, patch);
  wr_counter_list *list = WR_NEW(arena, wr_counter_list);
  wr_random random = wr_random_from_seed(1);
  size_t reaching = 0;
  for (int i = 0; i < CASES; i++) {
    const wr_case *made =
        wr_steering_make(arena, steering, &random, &(wr_mutation_settings){.size_limit = 1500});
    bool reaches = wr_strings_contain(wr_case_passes(made), "--p23");
    wr_experience experience = run(arena, list, made, reaches ? 11 : 0);
    wr_steering_learn(steering, &experience);
    reaching += reaches && i >= CASES - COUNTED;
  }
  assert_true(reaching > COUNTED / 2);
  WR_FOREACH(route, &patch->routes)
    assert_int_equal(*wr_patch_route_mark(patch, route), route == &patch->routes.items[23]);
}
