// The HLSL evaluator as a runner. Bindings, locations and layouts are a compiler's to choose, so a
// run counts only where the module has the interface that the evaluator assumed.
#include "core/base/text.h"
#include "core/refinement/reference.h"
#include "core/refinement/runner.h"
#include "core/refinement/sampling/repacking.h"
#include "core/spirv/decorations.h"
#include "core/tools/passes/contract.h"

enum { STEP_CEILING = 5000000 };
_Static_assert((int)WR_HLSL_WAVE_SIZE == WR_SUBGROUP_SIZE, "both sides run with the same size");

typedef struct {
  wr_runner runner;
  const wr_hlsl_program *source;
  wr_hlsl_options options;
  bool is_translation;
} hlsl_runner;

// In any order, so that a matrix that is read transposed shows as wrong results.
static bool have_same_offsets(wr_fields assumed, wr_fields actual) {
  WR_SCOPED_ARENA(arena);
  wr_map widths = {0};
  size_t padding = 0; // HLSL has no bytes, so those are the compiler's own.
  WR_FOREACH(field, &actual) {
    wr_map_insert(&arena, &widths, field->offset)->number = field->width;
    padding += field->width == 8;
  }
  WR_FOREACH(field, &assumed) {
    const wr_map_value *width = wr_map_find(&widths, field->offset);
    if (!width || width->number != field->width) return false;
  }
  return assumed.count == actual.count - padding;
}

static bool fits_module(const wr_port *assumed, wr_program *module) {
  WR_FOREACH(actual, &wr_program_interface(module)->ports) {
    if (actual->is_used && actual->kind == assumed->kind && actual->set == assumed->set &&
        actual->binding == assumed->binding &&
        !(assumed->stride == actual->stride && have_same_offsets(assumed->fields, actual->fields) &&
          have_same_offsets(assumed->element_fields, actual->element_fields)))
      return false;
  }
  return true;
}

// Such as a buffer that has become a texel buffer, which the input would leave empty. In Direct3D's
// layout the input has both, unless another buffer has the same binding.
static bool is_of_another_kind(const wr_port *assumed, wr_program *module, bool reads_texels) {
  bool has_same = false, has_other = false, has_texels = false;
  WR_FOREACH(actual, &wr_program_interface(module)->ports) {
    if (!actual->is_used || actual->set != assumed->set || actual->binding != assumed->binding ||
        actual->kind > WR_RESOURCE(IMAGE) || actual->kind == WR_RESOURCE(PUSH_CONSTANTS) ||
        assumed->kind == WR_RESOURCE(PUSH_CONSTANTS))
      continue;
    *(actual->kind == assumed->kind ? &has_same : &has_other) = true;
    has_texels |= actual->kind != assumed->kind && wr_port_is_read_as_texels(actual);
  }
  return reads_texels && has_texels ? has_same : has_other && !has_same;
}

// In Direct3D's layout buffers are raw words, so there are no offsets to compare.
static const char *resource_obstacle(wr_arena *arena, const hlsl_runner *self,
                                     const wr_hlsl_run *evaluated) {
  wr_interface assumed = wr_reference_interface(arena, evaluated);
  for (size_t i = 0; i < assumed.ports.count; i++) {
    const wr_hlsl_memory *memory = evaluated->memories.items[i];
    const char *name = memory->variable->text;
    if (memory->binding_is_assumed) return wr_arena_format(arena, "%s has no binding", name);
    if (self->is_translation && memory->kind != WR_RESOURCE(BUFFER))
      return "the application decides an image's format";
    if (!self->is_translation && is_of_another_kind(&assumed.ports.items[i], self->runner.program,
                                                    self->options.has_direct3d_layout))
      return wr_arena_format(arena, "the compiler makes another kind of resource of %s", name);
    if (!self->options.has_direct3d_layout && memory->kind != WR_RESOURCE(IMAGE) &&
        !fits_module(&assumed.ports.items[i], self->runner.program))
      return wr_arena_format(arena, "the compiler lays out %s in another way", name);
  }
  return NULL;
}

// What only a run of the module shows.
static const char *module_obstacle(const hlsl_runner *self, const wr_hlsl_run *evaluated,
                                   const wr_run *run, const wr_input *input) {
  if (self->is_translation || !(run->outputs.count || evaluated->may_convert_out_of_range))
    return NULL;
  WR_SCOPED_ARENA(arena);
  const wr_run *compiled = wr_program_run(&arena, self->runner.program, input, NULL);
  if (evaluated->may_convert_out_of_range && compiled->status == WR_RUN_UNDEFINED_BEHAVIOR &&
      (compiled->opcode == SpvOpConvertFToS || compiled->opcode == SpvOpConvertFToU))
    return "it may convert a float that the integer type cannot hold";
  WR_FOREACH(output, &run->outputs) {
    if (!compiled->status && !compiled->discarded && !wr_outputs_find(&compiled->outputs, output))
      return "the compiler gives the outputs other locations";
  }
  return NULL;
}

static const char *obstacle(wr_arena *arena, const hlsl_runner *self, const wr_hlsl_run *evaluated,
                            const wr_run *run, const wr_input *input) {
  // The evaluator calls undefined whatever compilers differ on, which a translator may rely on.
  if (run->status != WR_RUN_OK) return self->is_translation ? run->reason : NULL;
  if (self->is_translation && input->n_base_workgroup)
    return "Direct3D has no first workgroup but 0";
  if (evaluated->contest) return evaluated->contest;
  const char *found = resource_obstacle(arena, self, evaluated);
  return found ? found : module_obstacle(self, evaluated, run, input);
}

static wr_run *evaluate(wr_arena *arena, const wr_runner *runner, const wr_input *input,
                        const wr_run_options *options) {
  const hlsl_runner *self = (const hlsl_runner *)runner;
  wr_hlsl_options own = self->options;
  own.step_limit = WR_MIN(options->step_limit ? options->step_limit : UINT64_MAX, STEP_CEILING);
  const wr_hlsl_run *evaluated = wr_hlsl_evaluate(arena, self->source, input, &own);
  // clang lays buffers out as Direct3D does, and the offsets in its module tell so.
  if (!own.has_direct3d_layout && resource_obstacle(arena, self, evaluated)) {
    own.has_direct3d_layout = true;
    const wr_hlsl_run *repacked = wr_hlsl_evaluate(arena, self->source, input, &own);
    if (!repacked->status && !resource_obstacle(arena, self, repacked)) evaluated = repacked;
  }
  wr_run *run = wr_reference_run(arena, evaluated, input);
  const char *reason = obstacle(arena, self, evaluated, run, input);
  if (reason) *run = (wr_run){WR_RUN_UNSUPPORTED, reason, .steps = run->steps};
  run->effects_omitted = true;
  return run;
}

// A block without a name of its own goes by that of its type.
static const char *name_of(const wr_module *module, const wr_instruction *variable) {
  uint32_t block = wr_instruction_operand(wr_module_definition(module, variable->type), 1);
  const char *own = "", *of_block = "";
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode != SpvOpName) continue;
    if (wr_instruction_operand(each, 0) == variable->result) own = wr_instruction_string(each, 1);
    if (wr_instruction_operand(each, 0) == block) of_block = wr_instruction_string(each, 1);
  }
  const char *name = *own ? own : of_block;
  return wr_string_starts_with(name, "$Global") ? WR_HLSL_LOOSE_UNIFORMS : name;
}

// By their names, for the module's variables that have a binding to themselves.
static void learn_bindings(wr_arena *arena, const wr_module *module, wr_hlsl_options *options) {
  wr_decorations decorations = wr_decorations_collect(arena, module);
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode != SpvOpVariable ||
        !wr_decorations_has(&decorations, each->result, WR_NO_MEMBER, SpvDecorationBinding))
      continue;
    wr_hlsl_assigned_binding found = {
        name_of(module, each),
        wr_decorations_value(&decorations, each->result, WR_NO_MEMBER, SpvDecorationDescriptorSet,
                             0),
        wr_decorations_value(&decorations, each->result, WR_NO_MEMBER, SpvDecorationBinding, 0)};
    const char *name = found.name;
    WR_FOREACH(other, &options->bindings)
      if ((other->set == found.set && other->binding == found.binding) ||
          !strcmp(other->name, name))
        other->name = found.name = "?";
    WR_PUSH(arena, &options->bindings, found);
  }
}

wr_runner *wr_hlsl_runner(wr_arena *arena, const wr_artifact *source, const wr_runner *module,
                          bool is_translation, bool has_direct3d_layout) {
  wr_artifact text = *source;
  if (is_translation) text.stage = "comp", text.entry_point = "";
  hlsl_runner *self = WR_NEW(arena, hlsl_runner);
  // HLSL has no specialisation constants, so a translator leaves them at their defaults.
  self->runner = (wr_runner){evaluate, module->module, module->program,
                             .clauses = WR_CLAUSE_FIXES_SPEC_CONSTANTS,
                             .remark = "which the HLSL itself gives"};
  self->source = wr_hlsl_load(arena, &text);
  self->options = (wr_hlsl_options){text.stage, text.entry_point,
                                    .has_direct3d_layout = is_translation || has_direct3d_layout};
  if (!is_translation && module->module) {
    // A compiler may ignore the option, and then has no 16-bit types in its output.
    self->options.has_16_bit_types =
        wr_hlsl_options_of(&text).has_16_bit_types &&
        (wr_module_has_capability(module->module, SpvCapabilityInt16) ||
         wr_module_has_capability(module->module, SpvCapabilityFloat16));
    learn_bindings(arena, module->module, &self->options);
  }
  self->is_translation = is_translation;
  return &self->runner;
}
