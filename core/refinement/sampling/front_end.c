// Bindings, locations and layouts are a compiler's to choose, and its reflection publishes them. So
// the two runs are compared only where the module has the interface that the evaluator assumed.
#include "core/refinement/sampling/front_end.h"

#include "core/refinement/comparison.h"
#include "core/refinement/reference.h"
#include "core/refinement/sampling/inputs.h"
#include "core/refinement/witness.h"

enum {
  // Neither form takes more than this multiple of the other's steps, and this many more.
  SLOWDOWN_LIMIT = 50,
  EXTRA_STEPS = 200000,
  STEP_CEILING = 5000000,
};

typedef struct {
  wr_arena *arena;
  const wr_hlsl_program *source;
  wr_hlsl_options options;
  wr_program *compiled;
  wr_front_end_check found;
} trial;

static void doubt(trial *state, bool is_unsupported, const char *reason) {
  if (state->found.doubt && state->found.is_unsupported >= is_unsupported) return;
  state->found.doubt = wr_arena_string(state->arena, reason);
  state->found.is_unsupported = is_unsupported;
}

static bool is_settled(const trial *state) {
  return state->found.finding && wr_verdict_kind(state->found.finding) == WR_KIND(MISCOMPILE);
}

static void report(trial *state, wr_kind kind, const char *detail, const wr_input *input,
                   wr_witness *witness) {
  if (state->found.finding && kind != WR_KIND(MISCOMPILE)) return;
  state->found.finding = wr_witness_finding(state->arena, kind, detail, witness, input);
}

static void report_run(trial *state, wr_kind kind, const char *place, const wr_input *input,
                       const wr_run *run) {
  report(state, kind, kind == WR_KIND(MISCOMPILE) ? "" : place, input,
         wr_witness_describe(state->arena, place, "a run that ends with defined behaviour",
                             run->reason));
}

// In any order, so that a matrix that is read transposed shows as wrong results.
static bool have_same_offsets(wr_fields assumed, wr_fields actual) {
  WR_SCOPED_ARENA(arena);
  wr_map widths = {0};
  WR_FOREACH(field, &actual) wr_map_insert(&arena, &widths, field->offset)->number = field->width;
  WR_FOREACH(field, &assumed) {
    const wr_map_value *width = wr_map_find(&widths, field->offset);
    if (!width || width->number != field->width) return false;
  }
  return assumed.count == actual.count;
}

static bool fits_port(const wr_port *assumed, const wr_port *actual) {
  if (assumed->kind == WR_RESOURCE(IMAGE)) return true;
  return assumed->stride == actual->stride && have_same_offsets(assumed->fields, actual->fields) &&
         have_same_offsets(assumed->element_fields, actual->element_fields);
}

static const char *interface_difference(wr_arena *arena, const trial *state,
                                        const wr_hlsl_run *evaluated) {
  wr_interface assumed = wr_reference_interface(arena, evaluated);
  for (size_t i = 0; i < assumed.ports.count; i++) {
    const wr_hlsl_memory *memory = evaluated->memories.items[i];
    const wr_port *port = &assumed.ports.items[i];
    if (memory->binding_is_assumed)
      return wr_arena_format(arena, "%s has no binding", memory->variable->text);
    WR_FOREACH(actual, &wr_program_interface(state->compiled)->ports) {
      if (actual->is_used && actual->kind == port->kind && actual->set == port->set &&
          actual->binding == port->binding && !fits_port(port, actual))
        return wr_arena_format(arena, "the compiler lays out %s in another way",
                               memory->variable->text);
    }
  }
  return NULL;
}

static bool has_all_outputs(const wr_run *expected, const wr_run *actual) {
  WR_FOREACH(output, &expected->outputs)
    if (!actual->discarded && !wr_outputs_find(&actual->outputs, output)) return false;
  return true;
}

static wr_run_comparison compare(trial *state, const wr_input *input, const wr_run *expected,
                                 const wr_run *actual) {
  if (!has_all_outputs(expected, actual)) {
    doubt(state, true, "the compiler gives the outputs other locations");
    return (wr_run_comparison){0};
  }
  wr_run without_effects = *actual;
  without_effects.effects.count = 0;
  wr_run_comparison comparison = wr_runs_compare(state->arena, expected, &without_effects, false);
  if (comparison.difference) report(state, WR_KIND(MISCOMPILE), "", input, comparison.difference);
  return comparison;
}

static void try_concrete_values(trial *state, const wr_input *input, const wr_run *expected,
                                wr_run_options patient) {
  for (size_t i = 0; i < WR_FILL_PATTERN_COUNT && !is_settled(state); i++) {
    WR_SCOPED_ARENA(scratch);
    wr_run_options options = wr_witness_fill_undefined(patient, i);
    const wr_run *actual = wr_program_run(&scratch, state->compiled, input, &options);
    if (actual->status == WR_RUN_OK && compare(state, input, expected, actual).difference)
      wr_witness_note_filling(state->arena, state->found.finding, &options);
  }
}

static void judge_runs(trial *state, const wr_input *input, const wr_run *expected,
                       const wr_run *actual) {
  WR_SCOPED_ARENA(scratch);
  wr_run_options patient = {expected->steps * SLOWDOWN_LIMIT + EXTRA_STEPS};
  if (actual->status == WR_RUN_STEP_LIMIT && actual->steps < patient.step_limit)
    actual = wr_program_run(&scratch, state->compiled, input, &patient);
  bool is_undefined = actual->used_undefined_value;
  if (actual->status == WR_RUN_OK) {
    wr_run_comparison comparison = compare(state, input, expected, actual);
    state->found.results += comparison.results;
    state->found.compared += comparison.compared;
    is_undefined = comparison.has_undefined;
  } else if (actual->status == WR_RUN_UNDEFINED_BEHAVIOR) {
    report_run(state, WR_KIND(INTRODUCED_UB), wr_opcode_name(actual->opcode), input, actual);
  } else if (actual->status == WR_RUN_STEP_LIMIT) {
    report_run(state, WR_KIND(MISCOMPILE), "the run", input, actual);
  } else {
    doubt(state, actual->status == WR_RUN_UNSUPPORTED, actual->reason);
  }
  if (is_undefined) try_concrete_values(state, input, expected, patient);
}

static bool converts_out_of_range(const wr_run *run) {
  return run->status == WR_RUN_UNDEFINED_BEHAVIOR &&
         (run->opcode == SpvOpConvertFToS || run->opcode == SpvOpConvertFToU);
}

static void judge_sample(trial *state, wr_sample sample) {
  WR_SCOPED_ARENA(scratch);
  state->options.step_limit =
      WR_MIN(sample.run->steps * SLOWDOWN_LIMIT + EXTRA_STEPS, STEP_CEILING);
  const wr_hlsl_run *evaluated =
      wr_hlsl_evaluate(&scratch, state->source, sample.input, &state->options);
  if (evaluated->status != WR_HLSL_RUN_OK) {
    bool is_unsupported = evaluated->status == WR_HLSL_RUN_UNSUPPORTED;
    doubt(state, is_unsupported,
          wr_arena_format(&scratch, "%s%s", is_unsupported ? "unsupported: " : "",
                          evaluated->reason));
    return;
  }
  const char *difference = interface_difference(&scratch, state, evaluated);
  if (difference)
    doubt(state, true, difference);
  else if (evaluated->is_contested)
    doubt(state, false,
          "compilers differ on an order of evaluation or a compound assignment in it");
  else if (evaluated->may_convert_out_of_range && converts_out_of_range(sample.run))
    doubt(state, false, "the source may convert a float that the integer type cannot hold");
  else
    judge_runs(state, sample.input, wr_reference_run(&scratch, evaluated, sample.input),
               sample.run);
}

wr_front_end_check wr_check_front_end(wr_arena *arena, const wr_case *source,
                                      const wr_case *compiled) {
  WR_SCOPED_ARENA(scratch);
  trial state = {arena, wr_hlsl_load(&scratch, source), wr_hlsl_options_of(source)};
  wr_error error;
  wr_input_request request = {wr_module_parse(&scratch, wr_case_words(compiled), &error),
                              .seed = source->input_seed};
  if (!request.module) {
    doubt(&state, true, error.message);
    return state.found;
  }
  // The compiler may or may not honour the option, which it ignores for some of the types.
  state.options.has_16_bit_types = false;
  state.compiled = request.program =
      wr_program_load(&scratch, request.module, compiled->entry_point);
  wr_samples samples = wr_inputs_of_case(&scratch, &request, source);
  for (size_t i = 0; i < samples.count && !is_settled(&state); i++)
    judge_sample(&state, samples.items[i]);
  doubt(&state, false, "the source defines no result that can be compared");
  return state.found;
}
