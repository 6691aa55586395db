// Generated programs on the interpreter and on lavapipe. Prints what went wrong, a line each, and
// then counts as JSON.
//
//   bench-device agree FIRST_SEED COUNT [FOLDER]     do the two give the same results?
//   bench-device changes FIRST_SEED COUNT [FOLDER]   is a change that lavapipe shows also caught?
//
// The cases that went wrong are saved in FOLDER.
#include <stdio.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/device/compare.h"
#include "core/device/device.h"
#include "core/import/export.h"
#include "core/refinement/checker.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "mutators/spirv/generator/generator.h"

enum { CHANGES_IN_A_PROGRAM = 4, ATTEMPTS = 50, NEIGHBOUR_LIMIT = 8, TIMEOUT_SECONDS = 20 };

typedef struct {
  wr_device *device;
  const char *folder;
  unsigned agreed, differed, nothing_compared, not_interpreted, unsupported, driver_failed;
  unsigned changes, visible, caught, caught_unaided, exact, exact_caught;
  size_t compared_bytes;
} experiment;

typedef struct {
  uint64_t seed;
  wr_random random;
  wr_case *test_case;
  wr_module *module;
  const wr_input *input;
  const wr_run *run;
} trial;

static void complain(wr_arena *arena, const experiment *state, const trial *subject,
                     const char *kind, const char *detail, wr_words changed) {
  printf("seed %llu: %s: %s\n", (unsigned long long)subject->seed, kind, detail);
  if (!state->folder) return;
  const char *stem =
      wr_arena_format(arena, "%s/%s-%llu", state->folder, kind, (unsigned long long)subject->seed);
  wr_file_write(wr_arena_format(arena, "%s.case", stem), wr_case_encode(arena, subject->test_case),
                NULL);
  if (changed.count)
    wr_file_write(wr_arena_format(arena, "%s.spv", stem), wr_words_as_bytes(changed), NULL);
}

static const wr_run *interpret(wr_arena *arena, const trial *subject, wr_words words) {
  wr_program *program =
      wr_program_load(arena, wr_module_parse(arena, words, NULL), subject->test_case->entry_point);
  return wr_program_run(arena, program, subject->input, &(wr_run_options){.for_device = true});
}

static trial prepare(wr_arena *arena, uint64_t seed) {
  trial subject = {seed, wr_random_from_seed(seed)};
  subject.test_case =
      wr_generate_spirv_case(arena, &subject.random, &(wr_mutation_settings){.compute_only = true});
  subject.test_case->n_passes = 0;
  subject.test_case->n_inputs = WR_MIN(subject.test_case->n_inputs, 1);
  subject.input = subject.test_case->n_inputs ? subject.test_case->inputs[0] : NULL;
  subject.module = wr_module_parse(arena, wr_case_words(subject.test_case), NULL);
  subject.run = interpret(arena, &subject, wr_case_words(subject.test_case));
  return subject;
}

// What the device wrote, if the interpreter agrees with it.
static const wr_input *check_agreement(wr_arena *arena, experiment *state, const trial *subject) {
  if (subject->run->status != WR_RUN_OK || subject->run->used_made_up_values) {
    state->not_interpreted++;
    complain(arena, state, subject, wr_run_status_name(subject->run->status),
             subject->run->status ? subject->run->reason : "made-up values", WR_NO_WORDS);
    return NULL;
  }
  wr_device_result result = wr_device_run(arena, state->device, wr_case_words(subject->test_case),
                                          subject->test_case->entry_point, subject->input);
  if (result.status != WR_DEVICE_RAN) {
    bool failed = wr_device_is_at_fault(&result);
    ++*(failed ? &state->driver_failed : &state->unsupported);
    complain(arena, state, subject, failed ? "failed" : "refused", result.reason, WR_NO_WORDS);
    return NULL;
  }
  wr_run_comparison comparison = wr_device_compare(arena, subject->run, &result);
  if (comparison.difference) {
    state->differed++;
    complain(arena, state, subject, "differs",
             wr_device_difference_text(arena, comparison.difference), WR_NO_WORDS);
    return NULL;
  }
  ++*(comparison.compared_bytes ? &state->agreed : &state->nothing_compared);
  state->compared_bytes += comparison.compared_bytes;
  return result.after;
}

// Neighbouring opcodes are often alike: IAdd and ISub, or the comparisons.
static bool change_opcode(wr_instruction *instruction, wr_random *random) {
  const wr_opcode_info *old = wr_opcode_find(instruction->opcode);
  uint32_t step = (uint32_t)wr_random_between(random, -NEIGHBOUR_LIMIT, NEIGHBOUR_LIMIT);
  if (instruction->opcode == SpvOpExtInst) {
    instruction->operands[1] += step;
    return step;
  }
  const wr_opcode_info *new = wr_opcode_find(instruction->opcode + step);
  if (!step || !new || !new->has_type || !old->has_type || new->opcode_class != old->opcode_class)
    return false;
  instruction->opcode = new->opcode;
  return true;
}

static bool change_operand(wr_module *module, wr_instruction *instruction, wr_random *random) {
  uint32_t *chosen = NULL, count = 0;
  WR_FOREACH_ID_OPERAND(operand, module, instruction) {
    if (wr_type_of(module, *operand->words) && !wr_random_below(random, ++count))
      chosen = operand->words;
  }
  if (!chosen) return false;
  uint32_t old = *chosen, type = wr_type_of(module, old);
  count = 0;
  for (const wr_instruction *other = module->first; other != instruction; other = other->next) {
    if (other->type == type && other->result != old && !wr_random_below(random, ++count))
      *chosen = other->result;
  }
  return *chosen != old;
}

static bool change_instruction(wr_module *module, wr_instruction *instruction, wr_random *random) {
  if (instruction->opcode == SpvOpConstant) {
    instruction->operands[0] ^=
        1U << wr_random_below(random, WR_MIN(wr_type_width(module, instruction->type), 32));
    return true;
  }
  if (wr_opcode_is_type(instruction->opcode)) return false;
  if (instruction->opcode == SpvOpStore && wr_random_percent(random, 30)) {
    wr_instruction_remove(instruction);
    return true;
  }
  return wr_random_percent(random, 50) ? change_opcode(instruction, random)
                                       : change_operand(module, instruction, random);
}

// A valid module that differs in one instruction, or no words.
static wr_words changed_module(wr_arena *arena, trial *subject) {
  for (size_t attempt = 0; attempt < ATTEMPTS; attempt++) {
    wr_module *module = wr_module_clone(arena, subject->module);
    wr_instruction *instruction = module->first;
    for (size_t i = wr_random_below(&subject->random, module->instruction_count); i; i--)
      instruction = instruction->next;
    if (wr_section_of(instruction->opcode) < WR_SECTION_GLOBALS ||
        !change_instruction(module, instruction, &subject->random))
      continue;
    wr_case changed = *subject->test_case;
    wr_case_set_words(&changed, wr_module_write(arena, module));
    if (wr_export_runnable(arena, &(wr_toolchain){0}, &changed, NULL))
      return wr_case_words(&changed);
  }
  return WR_NO_WORDS;
}

static uint8_t exact_bits(const wr_memory *memory, size_t offset) {
  return offset >= memory->size || memory->flags[offset] & WR_BYTE_INEXACT
             ? 0
             : memory->defined[offset];
}

// Whether the device's two results differ in a bit that both runs define exactly.
static bool differs_where_exact(const wr_run *run, const wr_run *other_run, const wr_input *first,
                                const wr_input *second) {
  WR_FOREACH(each, &run->memories) {
    const wr_memory *key = *each;
    const wr_memory *other =
        wr_run_memory(other_run, key->kind, key->set, key->binding, key->array_element);
    const wr_resource *ours =
        wr_input_find(first, key->kind, key->set, key->binding, key->array_element);
    const wr_resource *theirs =
        wr_input_find(second, key->kind, key->set, key->binding, key->array_element);
    if (!other || !ours || !theirs) continue;
    wr_bytes old = wr_device_view(ours), new = wr_device_view(theirs);
    for (size_t i = 0; i < old.size && i < new.size; i++) {
      if ((old.data[i] ^ new.data[i]) & exact_bits(key, i) & exact_bits(other, i)) return true;
    }
  }
  return false;
}

static const wr_verdict *judge(wr_arena *arena, const wr_case *before, wr_words after) {
  wr_artifact output = *before;
  wr_case_set_words(&output, after);
  return wr_refinement_check(arena, &(wr_question){before, &output});
}

static void check_change(experiment *state, trial *subject, const wr_input *original) {
  WR_SCOPED_ARENA(arena);
  wr_words changed = changed_module(&arena, subject);
  if (!changed.count) return;
  const wr_run *changed_run = interpret(&arena, subject, changed);
  // An endless loop would keep the driver busy until its time is up.
  if (changed_run->status == WR_RUN_STEP_LIMIT) return;
  state->changes++;
  wr_device_result result = wr_device_run(&arena, state->device, changed,
                                          subject->test_case->entry_point, subject->input);
  if (result.status != WR_DEVICE_RAN ||
      !differs_where_exact(subject->run, subject->run, original, result.after))
    return;
  state->visible++;
  const wr_verdict *verdict = judge(&arena, subject->test_case, changed);
  bool stays_exact = changed_run->status == WR_RUN_OK &&
                     differs_where_exact(subject->run, changed_run, original, result.after);
  state->exact += stays_exact;
  state->exact_caught += stays_exact && wr_verdict_is_finding(verdict);
  if (wr_verdict_is_finding(verdict))
    state->caught++;
  else
    complain(&arena, state, subject, stays_exact ? "missed" : "missed-inexact",
             wr_arena_format(&arena, "%s: %s", wr_outcome_name(&arena, verdict->outcome),
                             verdict->reason),
             changed);
  wr_case bare = *subject->test_case;
  bare.n_inputs = 0;
  state->caught_unaided += wr_verdict_is_finding(judge(&arena, &bare, changed));
}

static void print_counts(const experiment *state) {
  printf("{\"device\": \"%s\", \"agreed\": %u, \"differed\": %u, \"nothing_compared\": %u, "
         "\"not_interpreted\": %u, \"unsupported\": %u, \"driver_failed\": %u, "
         "\"compared_bytes\": %zu, \"changes\": %u, \"visible\": %u, \"caught\": %u, "
         "\"caught_unaided\": %u, \"exact\": %u, \"exact_caught\": %u}\n",
         wr_device_name(state->device), state->agreed, state->differed, state->nothing_compared,
         state->not_interpreted, state->unsupported, state->driver_failed, state->compared_bytes,
         state->changes, state->visible, state->caught, state->caught_unaided, state->exact,
         state->exact_caught);
}

int main(int count, char **arguments) {
  uint64_t first = 0, programs = 0;
  if (count < 4 || !wr_string_to_number(arguments[2], &first) ||
      !wr_string_to_number(arguments[3], &programs)) {
    fputs("usage: bench-device agree|changes FIRST_SEED COUNT [FOLDER]\n", stderr);
    return WR_EXIT_BAD_INPUT;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  // The programs are tiny, so LLVM's optimiser and lavapipe's threads would only cost time.
  setenv("GALLIVM_PERF", "nopt", false);
  setenv("LP_NUM_THREADS", "0", false);
  experiment state = {wr_device_create("lavapipe", TIMEOUT_SECONDS), arguments[4]};
  wr_error error;
  bool is_open = wr_device_open(state.device, &error);
  if (!is_open) fprintf(stderr, "%s\n", error.message);
  size_t changes = strcmp(arguments[1], "changes") ? 0 : CHANGES_IN_A_PROGRAM;
  for (uint64_t seed = first; is_open && seed < first + programs; seed++) {
    WR_SCOPED_ARENA(arena);
    trial subject = prepare(&arena, seed);
    const wr_input *after = check_agreement(&arena, &state, &subject);
    for (size_t i = 0; after && i < changes; i++) check_change(&state, &subject, after);
  }
  if (is_open) print_counts(&state);
  wr_device_destroy(state.device);
  return is_open ? WR_EXIT_OK : WR_EXIT_INCONCLUSIVE;
}
