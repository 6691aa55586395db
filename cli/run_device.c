// A driver's results beside the interpreter's.
#include <stdio.h>

#include "cli/output.h"
#include "cli/run.h"
#include "core/device/compare.h"
#include "core/refinement/sampling/inputs.h"

// Each costs a compilation by the driver.
enum { MOST_CHOSEN_INPUTS = 4, SHELL_SIGNAL_BASE = 128 };

// Only a run that is known to be harmless goes to a driver.
wr_device_opinion wr_cli_ask_device(wr_arena *arena, wr_device *device, const wr_case *shader,
                                    const wr_input *input, const wr_run *run) {
  wr_device_opinion opinion = {"could-not-run", wr_device_name(device),
                               .status = WR_EXIT_INCONCLUSIVE};
  opinion.detail = "the interpreter has no results that a device must match";
  if (run->status != WR_RUN_OK || run->used_made_up_values) return opinion;
  opinion.detail = "the device cannot take the input's subgroup size or first workgroup";
  if (wr_input_subgroup_size(input) != WR_SUBGROUP_SIZE || input->n_base_workgroup) return opinion;
  wr_device_result result =
      wr_device_run(arena, device, wr_case_words(shader), shader->entry_point, input);
  opinion.detail = result.reason;
  opinion.signal = result.signal;
  if (result.status != WR_DEVICE_RAN) return opinion;
  wr_device_comparison comparison = wr_device_compare(arena, run, result.after);
  if (comparison.difference)
    return (wr_device_opinion){"differs", opinion.name, comparison.difference, WR_EXIT_FINDING};
  if (!comparison.compared_bytes)
    return (wr_device_opinion){"nothing-compared", opinion.name, "the shader wrote nothing defined",
                               WR_EXIT_INCONCLUSIVE};
  return (wr_device_opinion){"agrees", opinion.name,
                             wr_arena_format(arena, "%zu written bytes", comparison.compared_bytes),
                             WR_EXIT_OK};
}

static wr_samples samples_of(wr_arena *arena, const wr_case *shader, const wr_module *module) {
  wr_input_request request = {module, wr_program_load(arena, module, shader->entry_point),
                              shader->input_seed, .options = {.for_device = true}};
  wr_samples samples = wr_inputs_of_case(arena, &request, shader);
  if (!shader->n_inputs) samples.count = WR_MIN(samples.count, MOST_CHOSEN_INPUTS);
  return samples;
}

wr_exit_status wr_cli_test_device(wr_arena *arena, wr_device *device, const wr_case *shader,
                                  const wr_module *module) {
  wr_samples samples = samples_of(arena, shader, module);
  wr_device_opinion best = {0};
  WR_FOREACH(sample, &samples) {
    wr_device_opinion opinion =
        wr_cli_ask_device(arena, device, shader, sample->input, sample->run);
    bool is_bug = opinion.status == WR_EXIT_FINDING || opinion.signal;
    if (!best.outcome || is_bug || opinion.status == WR_EXIT_OK) best = opinion;
    if (!is_bug) continue;
    wr_cli_print_input(sample->input, "input: ");
    break;
  }
  printf("%s: %s: %s\n", best.name, best.outcome, best.detail);
  return best.signal ? (wr_exit_status)(SHELL_SIGNAL_BASE + best.signal) : best.status;
}
