#include "triage/amber_case.h"

#include "core/case/message.h"
#include "core/device/enclosure.h"
#include "core/device/opinion.h"
#include "triage/replay.h"

// Encloses the modules, of which an empty one stays so. Returns their input, or NULL.
static wr_input *enclose_all(wr_arena *arena, wr_words *modules, size_t count,
                             const char *entry_point, const wr_input *input) {
  wr_enclosure enclosure = {0};
  for (size_t i = 0; i < count; i++) {
    const wr_module *module = modules[i].count ? wr_module_parse(arena, modules[i], NULL) : NULL;
    const wr_instruction *entry = module ? wr_module_entry_point(module, entry_point) : NULL;
    if (!modules[i].count) continue;
    if (!entry || !wr_stage_needs_enclosure(entry->operands[0])) return NULL;
    if (!enclosure.slots.count) enclosure = wr_enclosure_create(module, input);
    modules[i] = wr_enclose(arena, &enclosure, module, entry_point, NULL);
    if (!modules[i].count) return NULL;
  }
  return wr_enclosure_input(arena, &enclosure, input);
}

static wr_case *case_with(wr_arena *arena, const wr_case *reduced, wr_words module,
                          wr_input *input) {
  wr_case *test_case = wr_case_clone(arena, reduced);
  test_case->language = WR_LANGUAGE(SPIRV);
  test_case->entry_point = "";
  test_case->n_inputs = test_case->n_attachments = 0;
  wr_case_set_words(test_case, module);
  wr_case_add_input(arena, test_case, input);
  return test_case;
}

static wr_amber_case of_driver(wr_arena *arena, const wr_case *reduced) {
  wr_words module = wr_case_words(reduced);
  const wr_witness *witness = wr_device_test_own(arena, reduced).difference;
  wr_input *input =
      witness ? enclose_all(arena, &module, 1, reduced->entry_point, witness->input) : NULL;
  if (input)
    witness = wr_device_test_own(arena, case_with(arena, reduced, module, input)).difference;
  return (wr_amber_case){module, .witness = witness};
}

wr_amber_case wr_amber_case_of(wr_arena *arena, const wr_worker_settings *tested,
                               const wr_finding *finding) {
  const wr_verdict *verdict = finding->verdict;
  const wr_case *reduced = finding->reduced;
  if (wr_verdict_kind(verdict) != WR_KIND(MISCOMPILE)) return (wr_amber_case){0};
  if (!verdict->witness) return of_driver(arena, reduced);
  if (!verdict->witness->input || !verdict->after.len) return (wr_amber_case){0};
  bool has_own = reduced->language == WR_LANGUAGE(SPIRV) && !*reduced->compiler;
  wr_words modules[] = {has_own ? wr_case_words(reduced) : wr_field_words(verdict->before),
                        wr_field_words(verdict->after)};
  wr_input *input = enclose_all(arena, modules, WR_COUNT_OF(modules), verdict->witness->entry_point,
                                verdict->witness->input);
  if (!input) return (wr_amber_case){0};
  if (!modules[0].count) {
    wr_witness *witness = wr_arena_copy(arena, verdict->witness, sizeof *witness);
    witness->input = input;
    return (wr_amber_case){modules[1], .witness = witness};
  }
  wr_case *enclosed = case_with(arena, reduced, modules[0], input);
  enclosed->compiler = "";
  // A script that runs the passes goes on to pass once they are mended. But a bug may need true
  // inputs and outputs.
  const wr_verdict *again = wr_judge_safely(arena, tested, enclosed);
  if (wr_replay_is_same_bug(verdict, again) && again->witness && enclosed->n_passes)
    return (wr_amber_case){modules[0], wr_case_passes(enclosed), again->witness};
  enclosed->given_output = wr_field_of_words(modules[1]);
  return (wr_amber_case){modules[1], .witness = wr_judge_safely(arena, tested, enclosed)->witness};
}
