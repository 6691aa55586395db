// bench-payoff spirv|hlsl WARM_UP ROUNDS [SEED]: a small campaign in which every way to make a case
// gets the same number of turns. Prints a table of how often each applied, and how often it paid.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/hlsl/parser.h"
#include "core/sandbox/stack.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "fuzzers/harness/feedback_worker.h"
#include "mutators/hlsl/mutation.h"
#include "mutators/mutate.h"
#include "mutators/pipeline/pipeline.h"
#include "mutators/spirv/generator/generator.h"
#include "mutators/spirv/mutations/mutations.h"

// One turn of a way. `child` starts as a copy of a case in the corpus.
typedef struct {
  wr_arena *arena;
  wr_random *random;
  const wr_mutation_settings *settings;
  const void *mutation;
  wr_case *child;
  const wr_case *donor;
  wr_module *module; // The child's, which a way may edit; NULL for HLSL.
} turn;

typedef struct {
  const char *name;
  bool (*make)(turn *self);
  const void *mutation; // The row of the mutators' table that `make` applies.
  unsigned applied, invalid, failed, new_keys, paid;
} way;

typedef struct {
  wr_arena *arena;
  wr_random random;
  wr_mutation_settings settings;
  wr_language language;
  wr_feedback_worker feedback;
  WR_VECTOR(way) ways;
  WR_VECTOR(const wr_case *) corpus;
  wr_map features;
  wr_strings keys;
} campaign;

static bool replace_child(turn *self, wr_case *child) {
  self->child = child;
  self->module = NULL;
  return true;
}

static bool generate(turn *self) {
  return replace_child(self, wr_generate_case(self->arena, self->random, self->settings,
                                              WR_TASK(OPTIMIZE), self->child->language));
}

static bool mutate(turn *self) {
  return replace_child(self,
                       wr_mutate_case(self->arena, self->random, self->settings, self->child));
}

static bool cross(turn *self) {
  return replace_child(
      self, wr_cross_cases(self->arena, self->random, self->settings, self->child, self->donor));
}

static bool change_inputs(turn *self) {
  wr_pipeline_mutate_inputs(self->arena, self->random, self->child);
  return true;
}

static bool change_passes(turn *self) {
  wr_strings passes = wr_case_passes(self->child);
  bool applied = wr_pipeline_mutation_apply(self->arena, self->random, self->settings, self->module,
                                            self->mutation, &passes);
  wr_case_set_passes(self->child, passes);
  return applied;
}

static bool grow_module(turn *self) {
  return wr_generate_into_module(self->module, self->random, self->settings);
}

static bool change_module(turn *self) {
  return wr_mutation_apply(self->mutation, self->module, self->random);
}

// Where fresh names start. They must not vary much, for some of glslang's messages repeat them.
static unsigned unused_numbers(wr_arena *arena, const wr_case *test_case) {
  const char *source = wr_string_from_bytes(arena, wr_case_shader(test_case));
  unsigned hundreds = 7000;
  while (strstr(source, wr_arena_format(arena, "%u", hundreds))) hundreds++;
  return hundreds * 100;
}

static bool change_source(turn *self) {
  const wr_hlsl_mutator *mutator = self->mutation;
  wr_hlsl_tree *tree = wr_hlsl_parse(self->arena, wr_case_shader(self->child), NULL);
  if (!tree || !tree->tokens.count) return false;
  wr_hlsl_check(self->arena, tree);
  wr_hlsl_mutation mutation = {
      wr_hlsl_builder_create(self->arena, self->random, NULL, self->child->stage), tree};
  mutation.builder.name_count = unused_numbers(self->arena, self->child);
  mutator->apply(&mutation);
  wr_case_set_shader(self->child,
                     wr_string_as_bytes(wr_hlsl_print(self->arena, tree, mutation.edits)));
  self->child->valid_by_construction &= mutator->keeps_validity;
  self->child->may_be_ill_formed |= !mutator->keeps_validity;
  return mutation.edits.count;
}

static void add_way(campaign *self, const char *name, bool (*make)(turn *), const void *mutation) {
  WR_PUSH(self->arena, &self->ways, (way){name, make, mutation});
}

// These rows have no names but those of their functions.
static void add_source_ways(campaign *self, const wr_hlsl_mutator *row) {
  wr_symbols symbols = wr_symbols_open(getpid());
  wr_stack *stack = WR_NEW(self->arena, wr_stack);
  for (; row->apply; row++) {
    wr_last_moment inside = {.frame_count = 1, .frames = {(char *)row->apply + 1}};
    wr_stack_collect(&symbols, &inside, NULL, stack);
    add_way(self, wr_arena_string(self->arena, stack->frames[0].name), change_source, row);
  }
  wr_symbols_release(&symbols);
}

static void add_ways(campaign *self) {
  add_way(self, "*generation*", generate, NULL);
  add_way(self, "*mutation, by weight*", mutate, NULL);
  add_way(self, "*crossing*", cross, NULL);
  add_way(self, "change-inputs", change_inputs, NULL);
  for (size_t i = 0; i < wr_pipeline_mutation_count; i++)
    add_way(self, wr_pipeline_mutations[i].name, change_passes, &wr_pipeline_mutations[i]);
  if (self->language == WR_LANGUAGE(HLSL)) {
    add_source_ways(self, wr_hlsl_typed_mutators);
    add_source_ways(self, wr_hlsl_wild_mutators);
    return;
  }
  add_way(self, "grow", grow_module, NULL);
  for (size_t i = 0; i < wr_mutation_count; i++)
    add_way(self, wr_mutations[i].name, change_module, &wr_mutations[i]);
}

static bool learn_features(campaign *self) {
  const wr_counter_list *counters = &self->feedback.report->counters;
  size_t known = self->features.count;
  for (size_t i = 0; i < counters->count; i++)
    wr_map_insert(self->arena, &self->features, counters->items[i] >> 8);
  return self->features.count > known;
}

// As in a real campaign, a case that fails does not breed. So no parent has a finding.
static void judge(wr_arena *arena, campaign *self, const wr_case *made, way *maker) {
  const wr_verdict *verdict = wr_feedback_worker_judge(arena, &self->feedback, made);
  bool is_invalid = verdict->outcome == WR_OUTCOME(BAD_INPUT);
  maker->applied++;
  maker->invalid += is_invalid;
  if (wr_verdict_is_finding(verdict)) {
    maker->failed++;
    if (wr_strings_contain(self->keys, wr_verdict_key(self->arena, verdict))) return;
    WR_PUSH(self->arena, &self->keys, wr_verdict_key(self->arena, verdict));
    maker->new_keys++;
    maker->paid++;
  } else if (!(is_invalid && made->language == WR_LANGUAGE(SPIRV)) && learn_features(self)) {
    WR_PUSH(self->arena, &self->corpus, wr_case_clone(self->arena, made));
    maker->paid++;
  }
}

static const wr_case *any_case(campaign *self) {
  return self->corpus.items[wr_random_below(&self->random, self->corpus.count)];
}

static void take_turn(campaign *self, way *maker) {
  WR_SCOPED_ARENA(arena);
  turn taken = {&arena, &self->random, &self->settings, maker->mutation};
  taken.child = wr_case_clone(&arena, any_case(self));
  taken.donor = any_case(self);
  if (self->language == WR_LANGUAGE(SPIRV))
    taken.module = wr_module_parse(&arena, wr_case_words(taken.child), NULL);
  if (!maker->make(&taken)) return;
  if (taken.module) wr_case_set_words(taken.child, wr_module_write(&arena, taken.module));
  judge(&arena, self, taken.child, maker);
}

static void warm_up(campaign *self, uint64_t count) {
  way uncounted = {0};
  for (uint64_t i = 0; i < count || !self->corpus.count; i++) {
    WR_SCOPED_ARENA(arena);
    judge(
        &arena, self,
        wr_generate_case(&arena, &self->random, &self->settings, WR_TASK(OPTIMIZE), self->language),
        &uncounted);
  }
  printf("After %u generated cases: %zu features and %zu keys.", uncounted.applied,
         self->features.count, self->keys.count);
}

static double share(unsigned part, uint64_t whole) {
  return 100.0 * part / (double)WR_MAX(whole, 1);
}

static int by_pay(const void *first, const void *second) {
  const way *left = first, *right = second;
  double lead = share(left->paid, left->applied) - share(right->paid, right->applied);
  return lead ? (lead < 0) - (lead > 0) : strcmp(left->name, right->name);
}

static void print_ways(campaign *self, uint64_t rounds) {
  printf(" At the end: %zu and %zu.\n\n", self->features.count, self->keys.count);
  puts("| Way | Applied | Invalid | Findings | New keys | Paid |\n|---|--:|--:|--:|--:|--:|");
  qsort(self->ways.items, self->ways.count, sizeof(way), by_pay);
  WR_FOREACH(each, &self->ways) {
    printf("| %s | %.0f%% | %u | %u | %u | %u (%.1f%%) |\n", each->name,
           share(each->applied, rounds), each->invalid, each->failed, each->new_keys, each->paid,
           share(each->paid, each->applied));
  }
}

int main(int argc, char **argv) {
  uint64_t warm_up_count = 0, rounds = 0, seed = 1;
  if (argc < 4 || !wr_strings_contain(WR_STRINGS("spirv", "hlsl"), argv[1]) ||
      !wr_string_to_number(argv[2], &warm_up_count) || !wr_string_to_number(argv[3], &rounds) ||
      (argc > 4 && !wr_string_to_number(argv[4], &seed))) {
    fputs("usage: bench-payoff spirv|hlsl WARM_UP ROUNDS [SEED]\n", stderr);
    return WR_EXIT_BAD_INPUT;
  }
  WR_SCOPED_ARENA(arena);
  campaign self = {&arena,
                   wr_random_from_seed(seed),
                   {wr_pass_flags_known(&arena, &(wr_toolchain){0})},
                   strcmp(argv[1], "hlsl") ? WR_LANGUAGE(SPIRV) : WR_LANGUAGE(HLSL)};
  wr_error error;
  if (!wr_feedback_worker_start(&self.feedback, (wr_worker_settings){.timeout_seconds = 0.5},
                                &error)) {
    fprintf(stderr, "bench-payoff: %s\n", error.message);
    return WR_EXIT_INTERNAL;
  }
  add_ways(&self);
  warm_up(&self, warm_up_count);
  for (uint64_t round = 0; round < rounds; round++) {
    WR_FOREACH(each, &self.ways) take_turn(&self, each);
  }
  print_ways(&self, rounds);
  wr_worker_destroy(self.feedback.worker);
  return WR_EXIT_OK;
}
