#include "fuzzers/harness/feedback.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/spirv/types.h"
#include "core/tools/passes/passes.h"
#include "fuzzers/harness/counters.h"
#include "fuzzers/harness/switching_off.h"

// A mutant's endless loop would otherwise cost as much as thousands of cases.
enum { STEP_LIMIT = 300000 };

typedef struct {
  wr_last_pass *last_pass;
  bool renumbers; // Some pass of the case does.
} observation;

typedef enum { REMOVED, ADDED, REWRITTEN, ACCEPTED, MESSAGE, CONCLUSIVE, TRAIT } event;

static void note(uint64_t subject, event what, uint64_t first, uint64_t second) {
  wr_counters_set_feature(
      wr_hash_combine(wr_hash_combine(wr_hash_combine(subject, what), first), second));
}

static uint64_t operation(const wr_instruction *instruction) {
  uint64_t extended =
      instruction->opcode == SpvOpExtInst ? wr_instruction_operand(instruction, 1) : 0;
  return extended << 16 | instruction->opcode;
}

static uint64_t type_shape(const wr_module *module, uint32_t type) {
  return (uint64_t)wr_module_opcode_of(module, type) << 8 | wr_type_width(module, type);
}

// Most passes keep ids, so an id's two definitions tell what happened to it.
static void note_changes(uint64_t pass, const wr_module *before, const wr_module *after) {
  WR_FOREACH_INSTRUCTION(old, before) {
    if (!old->result) continue;
    const wr_instruction *new = wr_module_definition(after, old->result);
    if (!new)
      note(pass, REMOVED, wr_opcode_class_of(old->opcode), wr_module_opcode_of(before, old->type));
    else if (new->opcode != old->opcode)
      note(pass, REWRITTEN, operation(old), type_shape(before, old->type) << 32 | operation(new));
    else if (!wr_words_equal(wr_instruction_operands(old), wr_instruction_operands(new)))
      note(pass, REWRITTEN, wr_opcode_class_of(old->opcode), 0);
  }
  WR_FOREACH_INSTRUCTION(new, after) {
    if (new->result >= before->bound) note(pass, ADDED, wr_opcode_class_of(new->opcode), 0);
  }
}

// These are shared by all passes, or the corpus would hold each fold once for every pass.
static void note_operations(const wr_module *before, const wr_module *after) {
  WR_FOREACH_INSTRUCTION(old, before) {
    bool removed = old->result && !wr_module_definition(after, old->result);
    note(0, removed ? REMOVED : ACCEPTED, operation(old),
         removed ? type_shape(before, old->type) : 0);
  }
}

// Lists of several passes share their features: to tell which pass did what takes a second run.
static void observe_pass(void *context, const char *flag, wr_words before_words,
                         wr_words after_words) {
  const observation *seen = context;
  wr_last_pass *last_pass = seen->last_pass;
  *last_pass = (wr_last_pass){flag, !wr_words_equal(before_words, after_words)};
  if (!last_pass->changed) return;
  WR_SCOPED_ARENA(arena);
  const wr_module *before = wr_module_parse(&arena, before_words, NULL);
  const wr_module *after = wr_module_parse(&arena, after_words, NULL);
  if (!before || !after) return;
  uint64_t pass = wr_hash_string(flag ? wr_pass_name(&arena, flag) : "several");
  // After a pass that renumbers, the same id means nothing.
  if (flag ? wr_pass_has(flag, WR_PASS_RENUMBERS_IDS) : seen->renumbers) {
    note(pass, REWRITTEN, 0, 0);
    return;
  }
  note_changes(pass, before, after);
  note_operations(before, after);
}

// The flag parser's messages repeat the flag unquoted, so each would count as something new.
static void note_flags(const wr_case *test_case, const wr_verdict *verdict) {
  for (size_t i = 0; i < test_case->n_passes; i++) {
    const wr_pass *pass = wr_pass_find(test_case->passes[i]);
    if (pass) note(wr_hash_string(pass->flag), MESSAGE, *verdict->log != '\0', 0);
  }
}

// The assembler's repeat the token in many ways, so only their opening words count.
static const char *opening_words(wr_arena *arena, const char *message) {
  enum { ALWAYS_WORDING = sizeof "Invalid ID" - 1 };
  message += strspn(message, "#: ");
  size_t length = strnlen(message, ALWAYS_WORDING);
  length += strspn(message + length, "abcdefghijklmnopqrstuvwxyz ");
  return wr_arena_substring(arena, message, length);
}

// Generated names differ only in their numbers, and glslang repeats some of them unquoted.
static uint64_t hash_without_digits(wr_arena *arena, const char *message) {
  return wr_hash_string(wr_strings_join(arena, wr_string_split(arena, message, "0123456789"), ""));
}

wr_effort wr_feedback_effort(void) {
  return (wr_effort){.is_quick = true, .step_limit = STEP_LIMIT};
}

wr_verdict *wr_judge_with_feedback(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                                   wr_last_pass *last_pass) {
  *last_pass = (wr_last_pass){0};
  wr_judge observed = *judge;
  observed.effort = wr_feedback_effort();
  observation seen = {last_pass, wr_passes_have(wr_case_passes(test_case), WR_PASS_RENUMBERS_IDS)};
  observed.observer = (wr_judge_observer){observe_pass, &seen};
  wr_verdict *verdict = wr_judge_case(arena, &observed, test_case);
  if (test_case->task == WR_TASK(PARSE_FLAGS)) {
    note_flags(test_case, verdict);
  } else if (*test_case->compiler) {
    // A command shows no coverage.
    wr_strings traits = wr_case_traits(arena, test_case);
    WR_FOREACH(trait, &traits) note(0, TRAIT, wr_hash_string(*trait), 0);
  } else if (test_case->task != WR_TASK(OPTIMIZE) || test_case->language != WR_LANGUAGE(SPIRV)) {
    const char *message =
        wr_verdict_generalize(arena, *verdict->log ? verdict->log : verdict->reason);
    if (test_case->task == WR_TASK(ASSEMBLE)) message = opening_words(arena, message);
    note((uint64_t)test_case->task << 8 | test_case->language, MESSAGE,
         hash_without_digits(arena, message), 0);
  }
  // Or an engine that trims cases would take away the results that the oracle compares.
  if (verdict->outcome == WR_OUTCOME(OK)) note(0, CONCLUSIVE, 0, 0);
  return verdict;
}
