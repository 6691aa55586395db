#include "core/device/opinion.h"

#include "core/device/compare.h"
#include "core/device/driver.h"
#include "core/refinement/sampling/inputs.h"
#include "core/tools/described/compiler.h"

// Each costs a compilation by the driver.
enum { MOST_CHOSEN_INPUTS = 4 };

static wr_device_opinion ask_one(wr_arena *arena, wr_device *device, const wr_case *shader,
                                 const wr_input *input, const wr_run *run) {
  wr_device_opinion opinion = {"could-not-run", wr_arena_string(arena, wr_device_name(device)),
                               "the interpreter has no results that a device must match",
                               WR_EXIT_INCONCLUSIVE, .input = input};
  if (run->status != WR_RUN_OK)
    opinion.detail = wr_arena_format(arena, "%s: %s", opinion.detail, run->reason);
  if (run->status != WR_RUN_OK || run->used_made_up_values) return opinion;
  opinion.result = wr_device_run(arena, device, wr_case_words(shader), shader->entry_point, input);
  opinion.detail = opinion.result.reason;
  if (opinion.result.status != WR_DEVICE_RAN) return opinion;
  wr_run_comparison comparison = wr_device_compare(arena, run, &opinion.result);
  wr_witness *first = opinion.difference = comparison.difference;
  if (first) {
    first->input = (wr_input *)input;
    opinion.outcome = "differs";
    opinion.detail = wr_device_difference_text(arena, first);
    opinion.status = WR_EXIT_FINDING;
  } else if (comparison.compared_bytes || run->discarded) {
    opinion.outcome = "agrees";
    opinion.detail = wr_arena_format(arena, "%zu written bytes%s", comparison.compared_bytes,
                                     run->discarded ? ", and the fragment is discarded" : "");
    opinion.status = WR_EXIT_OK;
  } else {
    opinion.outcome = "nothing-compared";
    opinion.detail = "the shader wrote nothing defined";
  }
  return opinion;
}

static bool differ_alike(const wr_witness *first, const wr_witness *second) {
  return second && !strcmp(first->place, second->place) && !strcmp(first->actual, second->actual);
}

// Drivers of one family share code, and so may share a bug.
static void find_odd_one(wr_arena *arena, wr_device *device, const wr_case *shader,
                         const wr_run *run, wr_device_opinion *opinion) {
  const char *ally = NULL;
  wr_device *other = NULL;
  for (size_t position = 0; !opinion->second_device && (other = wr_device_next(&position));) {
    wr_device_opinion second = {0};
    if (strcmp(wr_device_name(other), opinion->name))
      second = ask_one(arena, other, shader, opinion->input, run);
    if (second.outcome && second.status == WR_EXIT_OK) opinion->second_device = second.name;
    if (differ_alike(opinion->difference, second.difference) &&
        wr_device_facts_of(other)->family != wr_device_facts_of(device)->family)
      ally = second.name;
    wr_device_destroy(other);
  }
  const char *remark = "no other device settles which is right";
  if (opinion->second_device) {
    remark =
        wr_arena_format(arena, "the device is the odd one out, for %s agrees with the interpreter",
                        opinion->second_device);
  } else if (ally) {
    remark = wr_arena_format(
        arena, "the interpreter is the odd one out, for %s agrees with the device", ally);
    opinion->status = WR_EXIT_INCONCLUSIVE;
  }
  opinion->detail = wr_arena_format(arena, "%s; %s", opinion->detail, remark);
}

wr_device_opinion wr_device_ask(wr_arena *arena, wr_device *device, const wr_case *shader,
                                const wr_input *input, const wr_run *run) {
  wr_device_opinion opinion = ask_one(arena, device, shader, input, run);
  if (opinion.difference) find_odd_one(arena, device, shader, run, &opinion);
  return opinion;
}

// The device decides the subgroups' size, and a compute shader's built-ins. NULL if it fits as it
// is.
static wr_input *fit(wr_arena *arena, const wr_interface *interface, const wr_input *input,
                     uint32_t subgroup_size) {
  wr_input *fitted = wr_input_view(arena, input, true);
  fitted->n_resources = 0;
  for (size_t i = 0; i < input->n_resources; i++) {
    if (interface->stage != SpvExecutionModelGLCompute ||
        input->resources[i]->kind != WR_RESOURCE(BUILT_IN))
      fitted->resources[fitted->n_resources++] = input->resources[i];
  }
  if (interface->sees_subgroup_size) fitted->subgroup_size = subgroup_size;
  bool is_same = fitted->n_resources == input->n_resources &&
                 wr_input_subgroup_size(fitted) == wr_input_subgroup_size(input);
  return is_same ? NULL : fitted;
}

// The first samples are the plainest, so those that stay are spread over all that ran.
static void thin_out(wr_samples *samples) {
  size_t usable = 1;
  while (usable < samples->count && samples->items[usable].run->status == WR_RUN_OK) usable++;
  samples->count = WR_MIN(usable, MOST_CHOSEN_INPUTS);
  for (size_t i = 1; i < samples->count; i++)
    samples->items[i] = samples->items[i * (usable - 1) / (samples->count - 1)];
}

static wr_samples samples_of(wr_arena *arena, const wr_case *shader, uint32_t subgroup_size) {
  const wr_module *module = wr_module_parse(arena, wr_case_words(shader), NULL);
  wr_input_request request = {module, wr_program_load(arena, module, shader->entry_point),
                              shader->input_seed, .options = {.for_device = true}};
  wr_samples samples = wr_inputs_of_case(arena, &request, shader);
  if (!shader->n_inputs) thin_out(&samples);
  WR_FOREACH(sample, &samples) {
    wr_input *fitted =
        fit(arena, wr_program_interface(request.program), sample->input, subgroup_size);
    if (fitted)
      *sample =
          (wr_sample){fitted, wr_program_run(arena, request.program, fitted, &request.options)};
  }
  return samples;
}

static wr_device_opinion compile(wr_arena *arena, wr_device *device, const wr_case *shader) {
  wr_device_result result =
      wr_device_compile(arena, device, wr_case_words(shader), shader->entry_point);
  bool is_done = result.status == WR_DEVICE_RAN;
  return (wr_device_opinion){is_done ? "compiled" : "could-not-run", result.device_name,
                             is_done ? "the device runs nothing" : result.reason,
                             is_done ? WR_EXIT_OK : WR_EXIT_INCONCLUSIVE, result};
}

wr_device_opinion wr_device_test(wr_arena *arena, wr_device *device, const wr_case *shader) {
  // A case's options may have let through what is only legal for the optimiser.
  const char *complaint = wr_driver_complaint(arena, wr_case_words(shader));
  if (complaint)
    return (wr_device_opinion){"could-not-run", wr_arena_string(arena, wr_device_name(device)),
                               complaint, WR_EXIT_INCONCLUSIVE};
  if (!wr_device_open(device, NULL) || wr_device_facts_of(device)->only_compiles)
    return compile(arena, device, shader);
  wr_samples samples = samples_of(arena, shader, wr_device_facts_of(device)->subgroup_size);
  wr_device_opinion best = {0};
  bool was_compiled = false;
  size_t agreements = 0;
  WR_FOREACH(sample, &samples) {
    wr_device_opinion opinion = wr_device_ask(arena, device, shader, sample->input, sample->run);
    if (opinion.difference || wr_device_is_at_fault(&opinion.result)) return opinion;
    if (!best.outcome || opinion.status == WR_EXIT_OK) best = opinion;
    agreements += opinion.status == WR_EXIT_OK;
    was_compiled |= opinion.result.reason != NULL;
  }
  if (agreements)
    best.detail = wr_arena_format(arena, "on %zu input%s, the last with %s", agreements,
                                  agreements == 1 ? "" : "s", best.detail);
  if (was_compiled) return best;
  wr_device_opinion compiled = compile(arena, device, shader);
  return wr_device_is_at_fault(&compiled.result) ? compiled : best;
}

wr_device_opinion wr_device_test_own(wr_arena *arena, const wr_case *test_case) {
  const wr_compiler *compiler =
      *test_case->compiler ? wr_compiler_find(arena, test_case->compiler, NULL) : NULL;
  if (!compiler || !compiler->device) return (wr_device_opinion){0};
  wr_device *device = wr_device_create(compiler->device, 0);
  wr_device_opinion opinion = wr_device_test(arena, device, test_case);
  wr_device_destroy(device);
  return opinion;
}
