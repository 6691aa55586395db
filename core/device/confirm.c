// A device's opinion on a miscompile.
#include <inttypes.h>
#include <math.h>

#include "core/case/message.h"
#include "core/case/verdict.h"
#include "core/device/compare.h"
#include "core/device/device.h"
#include "core/interpreter/clspv.h"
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

// False when the witness names no place in the input's buffers.
static bool observe_place(wr_arena *arena, const wr_witness *witness, const wr_input *after,
                          observation *seen) {
  const wr_resource *resource =
      wr_input_find(after, WR_RESOURCE(BUFFER), witness->set, witness->binding, 0);
  uint64_t bits = 0;
  if (!witness->in_buffer || !resource || witness->byte_size > sizeof bits ||
      wr_input_find(after, WR_RESOURCE(BUFFER), witness->set, witness->binding, 1))
    return false;
  wr_bytes view = wr_device_view(resource);
  if ((size_t)witness->byte_offset + witness->byte_size > view.size) return false;
  memcpy(&bits, view.data + witness->byte_offset, witness->byte_size);
  *seen = observe_bits(arena, witness, bits);
  return true;
}

static observation observe_all(wr_arena *arena, const wr_run *reference, const wr_input *after) {
  wr_device_comparison comparison = wr_device_compare(arena, reference, after);
  return (observation){!comparison.difference_count,
                       comparison.difference_count ? wr_arena_format(arena, "other results (%s)",
                                                                     comparison.first_difference)
                                                   : "the expected results"};
}

static const wr_run *interpret(wr_arena *arena, wr_words words, const char *entry_point,
                               const wr_input *input) {
  wr_module *module = words.count ? wr_module_parse(arena, words, NULL) : NULL;
  if (!module) return NULL;
  const wr_run *run = wr_program_run(arena, wr_program_load(arena, module, entry_point), input,
                                     &(wr_run_options){.for_device = true});
  return run->status == WR_RUN_OK && !run->used_made_up_values ? run : NULL;
}

static const wr_clspv_kernel *kernel_in(wr_arena *arena, wr_words words, const char *entry_point) {
  wr_module *module = words.count ? wr_module_parse(arena, words, NULL) : NULL;
  return module ? wr_clspv_read(arena, wr_program_load(arena, module, entry_point)) : NULL;
}

// The input and the results are in the terms of the module before, from which clspv may depart.
static wr_device_result run_as_before(wr_arena *arena, wr_device *device, wr_words before,
                                      wr_words module, const char *entry_point,
                                      const wr_input *input) {
  const wr_clspv_kernel *kernel = kernel_in(arena, before, entry_point);
  if (kernel) entry_point = wr_program_interface(kernel->program)->entry_point;
  const wr_clspv_kernel *other = kernel ? kernel_in(arena, module, entry_point) : NULL;
  if (other) input = wr_clspv_translate(arena, kernel, other, input);
  wr_device_result result = wr_device_run(arena, device, module, entry_point, input);
  if (other && result.after) result.after = wr_clspv_translate(arena, other, kernel, result.after);
  return result;
}

static wr_confirmation could_not_run(wr_arena *arena, const char *device_name, const char *reason) {
  return (wr_confirmation){WR_DEVICE_COULD_NOT_RUN, device_name, "", "",
                           wr_arena_format(arena, "could not run on %s: %s",
                                           *device_name ? device_name : "a device", reason)};
}

static wr_confirmation conclude(wr_arena *arena, const char *device_name, observation before,
                                observation after) {
  bool confirmed = before.is_right && !after.is_right;
  const char *values =
      *before.value ? wr_arena_format(arena, "%s before, and %s after", before.value, after.value)
                    : after.value;
  return (wr_confirmation){confirmed ? WR_DEVICE_CONFIRMED : WR_DEVICE_NOT_CONFIRMED, device_name,
                           before.value, after.value,
                           wr_arena_format(arena, "%s: %s gives %s",
                                           confirmed ? "confirmed" : "not confirmed", device_name,
                                           values)};
}

static wr_confirmation run_both(wr_arena *arena, wr_device *device, const wr_case *test_case,
                                wr_words before, const wr_verdict *verdict) {
  const wr_witness *witness = verdict->witness;
  wr_words modules[] = {before, wr_field_words(verdict->after)};
  const wr_run *reference = interpret(arena, modules[0], test_case->entry_point, witness->input);
  observation seen[] = {{true, ""}, {true, ""}};
  const char *device_name = "";
  for (size_t i = !modules[0].count; i < WR_COUNT_OF(modules); i++) {
    wr_device_result result = run_as_before(arena, device, modules[0], modules[i],
                                            test_case->entry_point, witness->input);
    device_name = result.device_name;
    if (result.status != WR_DEVICE_RAN) return could_not_run(arena, device_name, result.reason);
    if (observe_place(arena, witness, result.after, &seen[i])) continue;
    if (!reference) return could_not_run(arena, device_name, "a device does not show what differs");
    seen[i] = observe_all(arena, reference, result.after);
  }
  return conclude(arena, device_name, seen[0], seen[1]);
}

wr_confirmation wr_device_confirm(wr_arena *arena, wr_device *device, const wr_case *test_case,
                                  const wr_verdict *verdict) {
  const wr_witness *witness = verdict->witness;
  if (*test_case->compiler && !witness)
    return could_not_run(arena, "", "the command that found it hands back no module");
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
