// A device's opinion on a miscompile.
#include <inttypes.h>
#include <math.h>

#include "core/case/message.h"
#include "core/case/verdict.h"
#include "core/device/compare.h"
#include "core/device/opinion.h"
#include "core/refinement/sampling/contract.h"
#include "core/tools/passes/passes.h"

typedef struct {
  bool is_right;
  const char *value;
} observation;

const char *wr_confirmation_status_name(wr_confirmation_status status) {
  static const char *const names[] = {"confirmed", "not-confirmed", "could-not-run"};
  return names[status];
}

static observation observe_bits(wr_arena *arena, const wr_witness *witness, uint64_t bits) {
  unsigned width = 8 * witness->byte_size;
  if (witness->tolerance > 0) {
    double value = wr_float_decode(bits, width);
    return (observation){fabs(value - wr_float_decode(witness->expected_bits, width)) <=
                             witness->tolerance,
                         wr_arena_format(arena, "%.9g", value)};
  }
  return (observation){!((bits ^ witness->expected_bits) & witness->defined_mask),
                       wr_arena_format(arena, "%" PRIu64 " (0x%08" PRIx64 ")", bits, bits)};
}

// False when the witness names no place in the run's buffers.
static bool observe_place(wr_arena *arena, const wr_witness *witness, const wr_run *run,
                          observation *seen) {
  const wr_memory *memory =
      wr_run_memory(run, WR_RESOURCE(BUFFER), witness->set, witness->binding, 0);
  uint64_t bits = 0;
  if (!witness->in_buffer || !memory || witness->byte_size > sizeof bits ||
      (size_t)witness->byte_offset + witness->byte_size > memory->size)
    return false;
  memcpy(&bits, memory->data + witness->byte_offset, witness->byte_size);
  *seen = observe_bits(arena, witness, bits);
  return true;
}

static observation observe_all(wr_arena *arena, const wr_run *reference, const wr_run *run) {
  const wr_witness *first = wr_device_compare_runs(arena, reference, run).difference;
  if (!first) return (observation){true, "the expected results"};
  return (observation){false, wr_arena_format(arena, "other results (%s: expected %s, got %s)",
                                              first->place, first->expected, first->actual)};
}

static const wr_runner *load(wr_arena *arena, wr_words words, const char *entry_point) {
  const wr_module *module = words.count ? wr_module_parse(arena, words, NULL) : NULL;
  return module ? wr_module_runner(arena, module, entry_point) : NULL;
}

static wr_confirmation could_not_run(wr_arena *arena, const char *device_name, const char *reason) {
  return (wr_confirmation){WR_DEVICE_COULD_NOT_RUN, wr_arena_string(arena, device_name), "", "",
                           wr_arena_format(arena, "could not run on %s: %s",
                                           *device_name ? device_name : "a device", reason)};
}

static wr_confirmation conclude(wr_arena *arena, const char *device_name, observation before,
                                observation after) {
  bool confirmed = before.is_right && !after.is_right;
  const char *values =
      *before.value ? wr_arena_format(arena, "%s before, and %s after", before.value, after.value)
                    : after.value;
  return (wr_confirmation){confirmed ? WR_DEVICE_CONFIRMED : WR_DEVICE_NOT_CONFIRMED,
                           wr_arena_string(arena, device_name), before.value, after.value,
                           wr_arena_format(arena, "%s: %s gives %s",
                                           confirmed ? "confirmed" : "not confirmed", device_name,
                                           values)};
}

// The device takes the output's place in a pair, once with each module.
static wr_confirmation run_both(wr_arena *arena, wr_device *device, const wr_case *test_case,
                                wr_words before, const wr_verdict *verdict) {
  const wr_witness *witness = verdict->witness;
  const char *entry_point = *witness->entry_point ? witness->entry_point : test_case->entry_point;
  const wr_runner *modules[] = {load(arena, before, entry_point),
                                load(arena, wr_field_words(verdict->after), entry_point)};
  if (!modules[1]) return could_not_run(arena, "", "the output is beyond wringer's limits");
  wr_input input = *witness->input;
  // With subgroups of another size, the witness's values no longer hold.
  bool is_resized = modules[0] && wr_program_interface(modules[0]->program)->sees_subgroup_size &&
                    wr_device_open(device, NULL) &&
                    wr_device_facts_of(device)->subgroup_size != wr_input_subgroup_size(&input);
  if (is_resized) input.subgroup_size = wr_device_facts_of(device)->subgroup_size;
  observation seen[] = {{true, ""}, {true, ""}};
  for (size_t i = !modules[0]; i < WR_COUNT_OF(modules); i++) {
    wr_pair pair = wr_pair_create(arena, (wr_contract){0}, modules[!modules[0]],
                                  wr_device_runner(arena, device, modules[i]));
    const wr_run *run = wr_pair_run_output(arena, &pair, &input, (wr_run_options){0});
    if (run->status) return could_not_run(arena, wr_device_name(device), run->reason);
    if (!is_resized && observe_place(arena, witness, run, &seen[i])) continue;
    const wr_run *reference =
        wr_pair_run_original(arena, &pair, &input, (wr_run_options){.for_device = true});
    if (!modules[0] || reference->status || reference->used_made_up_values)
      return could_not_run(arena, wr_device_name(device), "a device does not show what differs");
    seen[i] = observe_all(arena, reference, run);
  }
  if (is_resized && seen[1].is_right)
    return could_not_run(
        arena, wr_device_name(device),
        wr_arena_format(arena, "the witness needs subgroups of %u, and the device's have %u",
                        wr_input_subgroup_size(witness->input), input.subgroup_size));
  return conclude(arena, wr_device_name(device), seen[0], seen[1]);
}

static wr_confirmation of_drivers_result(wr_arena *arena, const wr_case *test_case) {
  wr_device_opinion opinion = wr_device_test_own(arena, test_case);
  if (!opinion.outcome)
    return could_not_run(arena, "", "the command that found it hands back no module");
  if (!opinion.second_device) return could_not_run(arena, "a second device", opinion.detail);
  return conclude(
      arena, opinion.second_device, (observation){true, ""},
      (observation){false, wr_arena_format(arena, "%s as the interpreter does, and %s gives %s",
                                           opinion.difference->expected, opinion.name,
                                           opinion.difference->actual)});
}

wr_confirmation wr_device_confirm(wr_arena *arena, wr_device *device, const wr_case *test_case,
                                  const wr_verdict *verdict) {
  const wr_witness *witness = verdict->witness;
  if (*test_case->compiler && !witness) return of_drivers_result(arena, test_case);
  if (wr_verdict_kind(verdict) != WR_KIND(MISCOMPILE) || !witness || !witness->input ||
      !verdict->after.len)
    return could_not_run(arena, "", "only a miscompile with a witness has values to compare");
  // The output would miss its data, and so differ whether it is right or not.
  if (wr_pass_clauses(verdict->symptom->pass) & WR_CLAUSE_MOVES_BINDINGS)
    return could_not_run(arena, "", "a pass moves resources to other bindings");
  wr_confirmation answer =
      run_both(arena, device, test_case, wr_field_words(verdict->before), verdict);
  if (answer.status != WR_DEVICE_NOT_CONFIRMED || !verdict->reference.len) return answer;
  // An earlier pass may have dropped a promise, such as NoContraction, and the driver then takes
  // the same freedom as the last pass.
  wr_confirmation from_the_start =
      run_both(arena, device, test_case, wr_field_words(verdict->reference), verdict);
  return from_the_start.status == WR_DEVICE_CONFIRMED ? from_the_start : answer;
}
