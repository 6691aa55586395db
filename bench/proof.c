// bench-proof COUNT FILE...: damages generated modules and those in the files, until the
// interpreter has seen a difference in COUNT of them, and prints what the prover alone says of
// those.
#include <stdio.h>
#include <stdlib.h>

#include "core/import/import.h"
#include "core/judge/judge.h"
#include "core/refinement/proof/prover.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "mutators/mutate.h"

enum { TRIES_FOR_EACH_MODULE = 24, LARGEST_MODULE = 1500, STEP_LIMIT = 20000 };

typedef WR_VECTOR(wr_instruction *) instructions;

static bool is_in_function(const wr_instruction *instruction) {
  while (instruction && instruction->opcode != SpvOpFunction) instruction = instruction->previous;
  return instruction;
}

// Most of these make the module invalid, which the validator then tells.
static void change_opcode(wr_random *random, wr_instruction *victim, instructions all) {
  (void)all;
  uint32_t *opcode = victim->opcode == SpvOpExtInst ? &victim->operands[1] : &victim->opcode;
  uint32_t other = *opcode + (uint32_t)wr_random_between(random, -4, 4);
  if (opcode != &victim->opcode ||
      (victim->result && wr_opcode_find(other) &&
       wr_opcode_class_of(other) == wr_opcode_class_of(*opcode) && wr_opcode_find(other)->has_type))
    *opcode = other;
}

static void swap_operands(wr_random *random, wr_instruction *victim, instructions all) {
  (void)all;
  uint32_t *pair = &victim->operands[wr_random_below(random, victim->operand_count - 1)],
           first = *pair;
  pair[0] = pair[victim->operand_count > 1];
  pair[victim->operand_count > 1] = first;
}

static void replace_operand(wr_random *random, wr_instruction *victim, instructions all) {
  uint32_t *operand = &victim->operands[wr_random_below(random, victim->operand_count)];
  uint32_t type = wr_type_of(victim->module, *operand), seen = 0;
  for (size_t i = 0; type && all.items[i] != victim; i++)
    if (all.items[i]->type == type && !wr_random_below(random, ++seen))
      *operand = all.items[i]->result;
}

static void change_literal(wr_random *random, wr_instruction *victim, instructions all) {
  (void)all;
  WR_FOREACH_OPERAND(operand, victim->module, victim) {
    if (operand->category != WR_OPERAND_ID && wr_random_percent(random, 50))
      *operand->words ^= 1U << wr_random_below(random, wr_random_percent(random, 70) ? 3 : 32);
  }
}

static void drop(wr_random *random, wr_instruction *victim, instructions all) {
  (void)random, (void)all;
  if (!victim->result) wr_instruction_remove(victim);
}

static void delay(wr_random *random, wr_instruction *victim, instructions all) {
  (void)all;
  wr_module *module = victim->module;
  wr_instruction *place = victim->next;
  for (uint32_t i = wr_random_below(random, 8); i-- && place && place->next;) place = place->next;
  if (!place || !is_in_function(victim)) return;
  wr_instruction_remove(victim);
  wr_module_insert(module, place->next, victim);
}

static bool can_matter(const wr_instruction *instruction) {
  wr_section section = wr_section_of(instruction->opcode);
  return instruction->operand_count && !wr_opcode_is_type(instruction->opcode) &&
         (section == WR_SECTION_EXECUTION_MODES || section >= WR_SECTION_ANNOTATIONS);
}

static wr_words damage(wr_arena *arena, wr_random *random, wr_words words) {
  static void (*const DAMAGES[])(wr_random *, wr_instruction *, instructions) = {
      change_opcode, swap_operands, replace_operand, replace_operand, change_literal, drop, delay};
  wr_module *module = wr_module_parse(arena, words, NULL);
  instructions all = {0};
  WR_FOREACH_INSTRUCTION(each, module) {
    if (can_matter(each)) WR_PUSH(arena, &all, each);
  }
  wr_instruction *victim = all.items[wr_random_below(random, all.count)];
  WR_RANDOM_PICK(random, DAMAGES)(random, victim, all);
  return wr_module_write(arena, module);
}

static bool is_valid(wr_arena *arena, const wr_case *test_case) {
  wr_tool_request request = wr_case_tool_request(test_case, &wr_validator);
  return wr_toolchain_run(arena, &(wr_toolchain){0}, &request).status == WR_ENDING(SUCCEEDED);
}

typedef struct {
  wr_random random;
  size_t wanted, differing, by_assurance[WR_ASSURANCE(PROVED) + 1];
} tally;

static void try_mutant(tally *counts, const wr_case *original, wr_memo *memo) {
  WR_SCOPED_ARENA(arena);
  wr_case mutant = *original;
  wr_case_set_words(&mutant, damage(&arena, &counts->random, wr_case_words(original)));
  if (wr_words_equal(wr_case_words(&mutant), wr_case_words(original)) || !is_valid(&arena, &mutant))
    return;
  wr_question question = {
      original, &mutant, .effort = {true, STEP_LIMIT, .prove_effort = WR_DEFAULT_PROVE_EFFORT / 10},
      .memo = memo};
  const wr_verdict *verdict = wr_sampling_checker.check(&arena, &question, NULL);
  if (!wr_verdict_is_finding(verdict)) return;
  const char *reason;
  wr_assurance assurance = wr_prove(&arena, &question, &reason);
  counts->differing++;
  counts->by_assurance[assurance]++;
  if (assurance != WR_ASSURANCE(PROVED)) return;
  fprintf(stderr, "mutant %zu is proved, but %s\n", counts->differing, verdict->reason);
  for (const wr_case *each = original; each; each = each == original ? &mutant : NULL) {
    wr_tool_request request = wr_case_tool_request(each, &wr_disassembler);
    fprintf(stderr, "%s\n", wr_toolchain_run(&arena, &(wr_toolchain){0}, &request).text);
  }
}

static void try_module(tally *counts, const char *path) {
  WR_SCOPED_ARENA(arena);
  wr_case *original =
      path ? wr_import_file(&arena, path, &(wr_import_options){0}, NULL, NULL)
           : wr_generate_case(&arena, &counts->random, &(wr_mutation_settings){.size_limit = 4000},
                              WR_TASK(OPTIMIZE), WR_LANGUAGE(SPIRV));
  if (!original || original->language != WR_LANGUAGE(SPIRV) ||
      wr_case_words(original).count > LARGEST_MODULE || !is_valid(&arena, original))
    return;
  original->n_inputs = 0;
  wr_memo memo = {&arena};
  for (int i = 0; i < TRIES_FOR_EACH_MODULE && counts->differing < counts->wanted; i++)
    try_mutant(counts, original, &memo);
}

int main(int argc, char **argv) {
  if (argc < 2) return WR_EXIT_BAD_INPUT;
  tally counts = {wr_random_from_seed(1), strtoul(argv[1], NULL, 10)};
  while (counts.differing < counts.wanted) {
    try_module(&counts, NULL);
    if (argc > 2) try_module(&counts, argv[2 + wr_random_below(&counts.random, (size_t)argc - 2)]);
  }
  printf("| mutants on which the interpreter sees a difference | %zu: %zu proved, %zu bounded |\n",
         counts.differing, counts.by_assurance[WR_ASSURANCE(PROVED)],
         counts.by_assurance[WR_ASSURANCE(BOUNDED)]);
  return counts.by_assurance[WR_ASSURANCE(PROVED)] ? WR_EXIT_FINDING : WR_EXIT_OK;
}
