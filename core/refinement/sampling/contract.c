#include "core/refinement/sampling/contract.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/refinement/checker.h"
#include "core/refinement/sampling/inputs.h"
#include "core/refinement/sampling/repacking.h"
#include "core/tools/passes/passes.h"

static const char *argument_of(const char *flag) {
  const char *equals = strchr(flag, '=');
  return equals ? equals + 1 : "";
}

static const wr_port *find_port(wr_program *program, wr_resource_kind kind, uint32_t set,
                                uint32_t binding) {
  WR_FOREACH(port, &wr_program_interface(program)->ports) {
    if (port->kind == kind && port->set == set && port->binding == binding) return port;
  }
  return NULL;
}

static bool parse_value(const char *text, wr_field field, uint64_t *bits) {
  char *end;
  errno = 0;
  if (field.kind == WR_FIELD_FLOAT) {
    double value = strtod(text, &end);
    *bits = wr_float_encode(value, field.width);
    return !*end && (field.width > 16 || wr_float_decode(*bits, 16) == value);
  }
  int64_t value = strtoll(text, &end, 0);
  *bits = (uint64_t)value & wr_width_mask(field.width);
  int64_t held =
      field.kind == WR_FIELD_SIGNED ? wr_sign_extend(*bits, field.width) : (int64_t)*bits;
  return !*end && !errno && held == value;
}

// `setting` is "ID:VALUE". A value that the input has already stays.
static bool add_default(wr_arena *arena, const wr_pair *pair, wr_input *input,
                        const char *setting) {
  char *colon;
  uint32_t id = (uint32_t)strtoul(setting, &colon, 0);
  if (*colon != ':') return false;
  const wr_port *port = find_port(pair->before->program, WR_RESOURCE(SPECIALIZATION), 0, id);
  if (!port || !port->fields.count || wr_input_find(input, port->kind, 0, id, 0)) return true;
  wr_field field = port->fields.items[0];
  uint64_t bits = !strcmp(colon + 1, "true");
  // The pass ignores any other word for a Boolean.
  if (field.kind == WR_FIELD_BOOL && !bits && strcmp(colon + 1, "false")) return true;
  if (field.kind != WR_FIELD_BOOL && !parse_value(colon + 1, field, &bits)) return false;
  wr_input_add(arena, input, port->kind, 0, id, (wr_bytes){(uint8_t *)&bits, port->fixed_size});
  return true;
}

wr_pair wr_pair_create(wr_arena *arena, wr_contract contract, const wr_runner *before,
                       const wr_runner *after) {
  wr_pair pair = {{contract.clauses | after->clauses, contract.passes}, before, after};
  if (contract.passes.count || before->program == after->program) return pair;
  const wr_clspv_kernel *kernel = wr_clspv_read(arena, before->program);
  pair.kernel_after = kernel ? wr_clspv_read(arena, after->program) : NULL;
  pair.kernel_before = pair.kernel_after ? kernel : NULL;
  return pair;
}

wr_run *wr_pair_run_original(wr_arena *arena, const wr_pair *pair, const wr_input *input,
                             wr_run_options options) {
  options.relax_floats = pair->contract.clauses & WR_CLAUSE_RELAXES_FLOATS;
  wr_run *run = pair->before->run(arena, pair->before, input, &options);
  if (pair->kernel_before) wr_clspv_keep_arguments(pair->kernel_before, run);
  return run;
}

static wr_input *bound_input(wr_arena *arena, const wr_pair *pair, const wr_input *input) {
  wr_input *copy = wr_input_view(arena, input, true);
  wr_clspv_bind(arena, pair->kernel_before, copy);
  return copy;
}

const wr_input *wr_pair_original_input(wr_arena *arena, const wr_pair *pair,
                                       const wr_input *input) {
  if (pair->kernel_before) return bound_input(arena, pair, input);
  if (pair->contract.clauses & WR_CLAUSE_HAS_DIRECT3D_LAYOUT)
    input = wr_input_with_texel_twins(arena, pair->after->program, input);
  if (!(pair->contract.clauses & (WR_CLAUSE_FIXES_SPEC_CONSTANTS | WR_CLAUSE_SETS_SPEC_DEFAULTS)))
    return input;
  size_t open = 0; // The passes that run while the constants can still change.
  while (open < pair->contract.passes.count &&
         !(wr_pass_clauses(pair->contract.passes.items[open]) & WR_CLAUSE_FIXES_SPEC_CONSTANTS))
    open++;
  bool stay_open = !(pair->contract.clauses & WR_CLAUSE_FIXES_SPEC_CONSTANTS);
  wr_input *copy = wr_input_view(arena, input, stay_open);
  while (open--) {
    const char *flag = pair->contract.passes.items[open];
    if (!(wr_pass_clauses(flag) & WR_CLAUSE_SETS_SPEC_DEFAULTS)) continue;
    wr_strings settings = wr_string_split(arena, argument_of(flag), " \t");
    WR_FOREACH(setting, &settings) {
      if (!add_default(arena, pair, copy, *setting)) return NULL;
    }
  }
  return copy;
}

static bool is_descriptor(wr_resource_kind kind, uint32_t set) {
  return (kind == WR_RESOURCE(BUFFER) || kind == WR_RESOURCE(IMAGE)) && set < WR_PHYSICAL_SET;
}

static void move_resource(const wr_pair *pair, wr_resource *resource) {
  if (!is_descriptor(resource->kind, resource->set)) return;
  const wr_port *old =
      find_port(pair->before->program, resource->kind, resource->set, resource->binding);
  WR_FOREACH(flag, &pair->contract.passes) {
    char *colon;
    if ((wr_pass_clauses(*flag) & WR_CLAUSE_SWITCHES_SET) &&
        strtoul(argument_of(*flag), &colon, 10) == resource->set && *colon)
      resource->set = (uint32_t)strtoul(colon + 1, NULL, 10);
  }
  const wr_port *now =
      find_port(pair->after->program, resource->kind, resource->set, resource->binding);
  // The elements of a split array take the bindings that follow its own.
  if ((pair->contract.clauses & WR_CLAUSE_SPLITS_DESCRIPTORS) && old && old->array_length > 1 &&
      (!now || now->array_length == 1)) {
    resource->binding += resource->array_element;
    resource->array_element = 0;
  }
}

static const wr_runner *load(wr_arena *arena, const wr_artifact *artifact) {
  const wr_module *module = wr_module_parse(arena, wr_case_words(artifact), NULL);
  return module ? wr_module_runner(arena, module, artifact->entry_point) : NULL;
}

void wr_refinement_carry_inputs(wr_arena *arena, const wr_artifact *before, wr_artifact *after,
                                wr_contract contract) {
  if (!before->n_inputs || !(contract.clauses & WR_CLAUSE_MOVES_BINDINGS)) return;
  wr_pair pair = {contract, load(arena, before), load(arena, after)};
  after->n_inputs = 0;
  for (size_t i = 0; pair.before && pair.after && i < before->n_inputs; i++) {
    wr_input *moved = wr_input_view(arena, before->inputs[i], true);
    for (size_t j = 0; j < moved->n_resources; j++) move_resource(&pair, moved->resources[j]);
    wr_case_add_input(arena, after, moved);
  }
}

static bool bindings_collide(const wr_input *moved) {
  for (size_t i = 0; i < moved->n_resources; i++) {
    const wr_resource *own = moved->resources[i];
    if (wr_input_find(moved, own->kind, own->set, own->binding, own->array_element) != own)
      return true;
  }
  return false;
}

// False for a descriptor that the input does not have, whose origin is therefore not known.
static bool move_back(wr_memory *memory, const wr_input *input, const wr_input *moved) {
  for (size_t i = 0; i < moved->n_resources; i++) {
    const wr_resource *now = moved->resources[i], *old = input->resources[i];
    if (now->kind != memory->kind || now->set != memory->set || now->binding != memory->binding ||
        now->array_element != memory->array_element)
      continue;
    memory->set = old->set;
    memory->binding = old->binding;
    memory->array_element = old->array_element;
    return true;
  }
  return !is_descriptor(memory->kind, memory->set);
}

static wr_run *run_kernel(wr_arena *arena, const wr_pair *pair, const wr_input *input,
                          wr_run_options options) {
  const wr_clspv_kernel *kernel = pair->kernel_before, *other = pair->kernel_after;
  const wr_input *translated = wr_clspv_translate(arena, kernel, other, input);
  const char *reason = wr_clspv_mismatch(arena, kernel, other, input, translated);
  if (reason) return wr_arena_copy(arena, &(wr_run){WR_RUN_UNSUPPORTED, reason}, sizeof(wr_run));
  wr_run *run = pair->after->run(arena, pair->after, translated, &options);
  wr_clspv_translate_back(kernel, other, run);
  return run;
}

wr_run *wr_pair_run_output(wr_arena *arena, const wr_pair *pair, const wr_input *input,
                           wr_run_options options) {
  if (pair->kernel_before) return run_kernel(arena, pair, bound_input(arena, pair, input), options);
  if (pair->contract.clauses & WR_CLAUSE_PADS_UNIFORMS)
    input = wr_input_with_padded_uniforms(arena, pair->after->program, input);
  if (!(pair->contract.clauses & WR_CLAUSE_MOVES_BINDINGS))
    return pair->after->run(arena, pair->after, input, &options);
  wr_input *moved = wr_input_view(arena, input, true);
  for (size_t i = 0; i < moved->n_resources; i++) move_resource(pair, moved->resources[i]);
  wr_run *run = pair->after->run(arena, pair->after, moved, &options);
  bool is_traceable = !bindings_collide(moved);
  WR_FOREACH(memory, &run->memories) is_traceable &= move_back(*memory, input, moved);
  if (!is_traceable)
    *run = (wr_run){WR_RUN_UNSUPPORTED, "the passes move resources onto bindings that are taken"};
  return run;
}

const wr_run *wr_run_after_zeroing(wr_arena *arena, const wr_run *run) {
  wr_run *rest = wr_arena_copy(arena, run, sizeof *run);
  memset(&rest->effects, 0, sizeof rest->effects);
  wr_map has_started = {0};
  WR_FOREACH(effect, &run->effects) {
    uint64_t *started = &wr_map_insert(arena, &has_started, effect->invocation)->number;
    if (*started || (effect->opcode != SpvOpAtomicStore && effect->opcode != SpvOpControlBarrier))
      WR_PUSH(arena, &rest->effects, *effect);
    *started |= effect->opcode != SpvOpAtomicStore;
  }
  return rest;
}

static bool share_memory(const wr_input *input, const wr_port *a, const wr_port *b) {
  if (a->set == b->set && a->binding == b->binding) return true;
  const wr_resource *first = wr_input_find(input, a->kind, a->set, a->binding, 0);
  const wr_resource *second = wr_input_find(input, b->kind, b->set, b->binding, 0);
  return first && second && first->memory && first->memory == second->memory;
}

// A compiler may assume that two variables do not overlap, unless both are declared Aliased.
static bool has_undeclared_alias(wr_program *program, const wr_input *input) {
  const wr_interface *interface = wr_program_interface(program);
  WR_FOREACH(written, &interface->ports) {
    if (!written->is_used || !written->is_writable || !is_descriptor(written->kind, written->set))
      continue;
    WR_FOREACH(other, &interface->ports) {
      if (other->id != written->id && other->is_used && other->kind == written->kind &&
          !(other->is_aliased && written->is_aliased) && share_memory(input, written, other))
        return true;
    }
  }
  return false;
}

static bool differs_in_helpers(const wr_pair *pair) {
  if (!pair->before->is_traced || !pair->after->is_traced) return false;
  const wr_interface *before = wr_program_interface(pair->before->program);
  const wr_interface *after = wr_program_interface(pair->after->program);
  return before->sees_subgroup_size && before->helpers_join_groups != after->helpers_join_groups;
}

const char *wr_pair_excuse(const wr_pair *pair, const wr_input *input, const wr_run *before) {
  if (pair->contract.clauses & WR_CLAUSE_CHANGES_LAYOUT)
    return "a pass gives buffers another layout";
  if (pair->contract.clauses & WR_CLAUSE_REPLACES_RESOURCES)
    return "a pass replaces or renumbers resources";
  if ((pair->contract.clauses & WR_CLAUSE_REPLACES_INSTRUCTIONS) && before->used_made_up_values)
    return "a pass replaces instructions whose results the interpreter makes up";
  // OpenCL has several instructions for one function, such as its half_ and native_ forms.
  if ((pair->contract.clauses & WR_CLAUSE_TRANSLATES) && before->used_made_up_values &&
      pair->before->is_traced &&
      wr_program_interface(pair->before->program)->stage == SpvExecutionModelKernel)
    return "a compiler may replace instructions whose results the interpreter makes up";
  if (differs_in_helpers(pair))
    return "helper invocations must join subgroup operations in one shader, and may in the other";
  // clspv's kernels share bindings, and it is their source that a compiler reasons about.
  if (!pair->kernel_before && pair->before->is_traced &&
      has_undeclared_alias(pair->before->program, input))
    return "two variables share memory without being declared Aliased";
  return NULL;
}

// Clamping cannot help where a buffer has no room for even one element.
static bool every_buffer_fits(wr_program *program, const wr_input *input) {
  WR_FOREACH(port, &wr_program_interface(program)->ports) {
    const wr_resource *resource = wr_input_find(input, port->kind, port->set, port->binding, 0);
    if (!port->array_length) return false;
    if (resource && (resource->memory || resource->data.len < port->fixed_size + port->stride))
      return false;
  }
  return true;
}

bool wr_pair_leaves_access_unbounded(const wr_pair *pair, const wr_input *input,
                                     const wr_run *after) {
  return after->status == WR_RUN_UNDEFINED_BEHAVIOR && after->out_of_bounds &&
         wr_opcode_class_of(after->opcode) == WR_CLASS_MEMORY &&
         after->opcode != SpvOpImageTexelPointer && every_buffer_fits(pair->before->program, input);
}
