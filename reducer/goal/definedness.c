#include "reducer/goal/definedness.h"

#include "core/base/hash.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/refinement/reference.h"
#include "core/refinement/sampling/inputs.h"

enum { MOST_INPUTS = 4, STEP_FACTOR = 4, SPARE_STEPS = 10000 };

typedef WR_VECTOR(uint64_t) places;
typedef WR_VECTOR(const wr_input *) input_list;

typedef struct {
  const wr_input *input;
  uint64_t step_limit;
  wr_map undefined; // The places where the original leaves an undefined value.
} original_run;

struct wr_definedness {
  wr_toolchain toolchain;
  WR_VECTOR(original_run) runs;
};

// HLSL has an evaluator of its own. All else runs as a module.
typedef struct {
  const wr_hlsl_program *source;
  wr_hlsl_options options;
  wr_program *module;
} program;

static wr_run *run_on(wr_arena *arena, program subject, const wr_input *input, uint64_t limit) {
  if (!subject.source)
    return wr_program_run(
        arena, subject.module, input,
        &(wr_run_options){.step_limit = limit, .follow_uncertain = true, .track_writers = true});
  subject.options.step_limit = limit;
  return wr_reference_run(arena, wr_hlsl_evaluate(arena, subject.source, input, &subject.options),
                          input);
}

static void add_undefined_bytes(wr_arena *arena, const wr_memory *memory, places *found) {
  uint64_t slot = wr_hash_combine((uint64_t)memory->set << 32 | memory->binding,
                                  (uint64_t)memory->kind << 32 | memory->array_element);
  for (size_t i = 0; i < memory->size; i++) {
    if ((memory->flags[i] & (WR_BYTE_WRITTEN | WR_BYTE_INEXACT)) == WR_BYTE_WRITTEN &&
        memory->defined[i] != UINT8_MAX)
      WR_PUSH(arena, found, wr_hash_combine(slot, i));
  }
}

static uint64_t slot_of(const wr_output *output) {
  return wr_hash_combine((uint64_t)output->location << 32 | output->element, output->kind);
}

// An output that nothing writes any more is as good as gone, like a buffer without its store.
static places undefined_places(wr_arena *arena, program subject, const wr_run *run) {
  places found = {0};
  wr_map written = {0};
  WR_FOREACH(memory, &run->memories) add_undefined_bytes(arena, *memory, &found);
  WR_FOREACH(output, &run->outputs) {
    if (subject.source || output->writer.site) wr_map_insert(arena, &written, slot_of(output));
  }
  WR_FOREACH(output, &run->outputs) {
    wr_scalar value = output->value.scalar;
    if (value.unknown && !(value.flags & WR_SCALAR_UNCERTAIN) &&
        wr_map_find(&written, slot_of(output)))
      WR_PUSH(arena, &found, wr_hash_combine(slot_of(output), output->component));
  }
  return found;
}

static const wr_module *module_of(wr_arena *arena, const wr_toolchain *toolchain,
                                  const wr_case *test_case, bool validates) {
  wr_tool_request check = wr_case_tool_request(test_case, &wr_validator);
  if (!wr_export_module(arena, toolchain, test_case, &check.module, NULL)) return NULL;
  check.artifact = NULL;
  if (validates && wr_toolchain_run(arena, toolchain, &check).status != WR_ENDING(SUCCEEDED))
    return NULL;
  return wr_module_parse(arena, check.module, NULL);
}

static program load(wr_arena *arena, const wr_case *test_case, const wr_module *module) {
  if (test_case->language == WR_LANGUAGE(HLSL))
    return (program){wr_hlsl_load(arena, test_case), wr_hlsl_options_of(test_case)};
  return (program){.module =
                       module ? wr_program_load(arena, module, test_case->entry_point) : NULL};
}

// The first that runs, and then those that reach a block which the earlier ones do not.
static input_list choose_inputs(wr_arena *arena, const wr_module *module, const wr_case *original) {
  wr_input_request request = {module, wr_program_load(arena, module, original->entry_point),
                              original->input_seed};
  wr_samples samples = wr_inputs_of_case(arena, &request, original);
  input_list inputs = {0};
  wr_map reached = {0};
  WR_FOREACH(sample, &samples) {
    size_t known = reached.count;
    for (uint32_t i = 0; sample->run->status == WR_RUN_OK && i < sample->run->block_count; i++) {
      if (sample->run->reached[i]) wr_map_insert(arena, &reached, i);
    }
    if (inputs.count < MOST_INPUTS && (reached.count > known || original->n_inputs))
      WR_PUSH(arena, &inputs, sample->input);
  }
  return inputs;
}

static void note_run(wr_arena *arena, wr_definedness *definedness, program subject,
                     const wr_input *input) {
  WR_SCOPED_ARENA(scratch);
  const wr_run *run = run_on(&scratch, subject, input, 0);
  if (run->status != WR_RUN_OK) return;
  original_run noted = {wr_input_clone(arena, input), run->steps * STEP_FACTOR + SPARE_STEPS};
  places undefined = undefined_places(&scratch, subject, run);
  WR_FOREACH(place, &undefined) wr_map_insert(arena, &noted.undefined, *place);
  WR_PUSH(arena, &definedness->runs, noted);
}

const wr_definedness *wr_definedness_of(wr_arena *arena, const wr_toolchain *toolchain,
                                        const wr_case *original) {
  WR_SCOPED_ARENA(scratch);
  if (original->language == WR_LANGUAGE(SPIRV_ASSEMBLY)) return NULL;
  const wr_module *module = module_of(&scratch, toolchain, original, true);
  program subject = load(&scratch, original, module);
  if (!subject.source && !subject.module) return NULL;
  input_list inputs = module ? choose_inputs(&scratch, module, original) : (input_list){0};
  if (!inputs.count)
    WR_PUSH(&scratch, &inputs,
            original->n_inputs ? original->inputs[0] : wr_input_create(&scratch));
  wr_definedness *definedness = WR_NEW(arena, wr_definedness);
  definedness->toolchain = *toolchain;
  definedness->toolchain.isolated = false;
  WR_FOREACH(input, &inputs) note_run(arena, definedness, subject, *input);
  return definedness->runs.count ? definedness : NULL;
}

static bool runs_as_well(program subject, const original_run *original) {
  WR_SCOPED_ARENA(arena);
  const wr_run *run = run_on(&arena, subject, original->input, original->step_limit);
  if (run->status != WR_RUN_OK) return false;
  places undefined = undefined_places(&arena, subject, run);
  WR_FOREACH(place, &undefined) {
    if (!wr_map_find(&original->undefined, *place)) return false;
  }
  return true;
}

bool wr_definedness_holds(const wr_definedness *definedness, const wr_case *candidate) {
  WR_SCOPED_ARENA(arena);
  const wr_module *module = candidate->language == WR_LANGUAGE(HLSL)
                                ? NULL
                                : module_of(&arena, &definedness->toolchain, candidate,
                                            candidate->language != WR_LANGUAGE(SPIRV));
  program subject = load(&arena, candidate, module);
  if (!subject.source && !subject.module) return false;
  WR_FOREACH(original, &definedness->runs) {
    if (!runs_as_well(subject, original)) return false;
  }
  return true;
}
