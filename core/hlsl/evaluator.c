// Loading, and the order of invocations: workgroups one after the other, and within one, each
// invocation as far as the next barrier or wave intrinsic.
#include "core/hlsl/evaluator.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/machine.h"
#include "core/hlsl/parser.h"
#include "core/hlsl/preprocessor.h"
#include "core/hlsl/profile.h"

enum { DEFAULT_STEP_LIMIT = 20000000, GROUP_SIZE_LIMIT = 1024 };

// What every compiler of HLSL 2021 defines. Older ones agree on nothing.
static const char *predefined_macros(wr_arena *arena, unsigned version, const char *stage) {
  static const char *const stages[][2] = {{"frag", "PIXEL"},    {"vert", "VERTEX"},
                                          {"geom", "GEOMETRY"}, {"tesc", "HULL"},
                                          {"tese", "DOMAIN"},   {"comp", "COMPUTE"}};
  if (version < 2021) return "";
  wr_text text = {.arena = arena};
  wr_text_format(&text, "#define __HLSL_VERSION %u\n#define __spirv__ 1\n", version);
  for (size_t i = 0; i < WR_COUNT_OF(stages); i++) {
    wr_text_format(&text, "#define __SHADER_STAGE_%s %zu\n", stages[i][1], i);
    if (!strcmp(*stage ? stage : "comp", stages[i][0]))
      wr_text_format(&text, "#define __SHADER_TARGET_STAGE %zu\n", i);
  }
  return wr_text_string(&text);
}

wr_hlsl_program *wr_hlsl_load(wr_arena *arena, const wr_case *source) {
  wr_hlsl_files files = {0};
  for (size_t i = 0; i < source->n_attachments; i++)
    WR_PUSH(
        arena, &files,
        (wr_hlsl_file){source->attachments[i]->name, wr_field_bytes(source->attachments[i]->data)});
  wr_error error;
  wr_hlsl_tokens tokens;
  unsigned version = wr_hlsl_stated_version(wr_case_options(source));
  wr_hlsl_tree *tree = wr_hlsl_preprocess(arena, predefined_macros(arena, version, source->stage),
                                          wr_case_shader(source), files, &tokens, &error)
                           ? wr_hlsl_parse_tokens(arena, tokens, &error)
                           : NULL;
  if (tree) tree->version = version;
  wr_hlsl_program *program =
      wr_hlsl_check(arena, tree ? tree : wr_hlsl_parse(arena, (wr_bytes){0}, NULL));
  if (!tree) program->problem = wr_arena_string(arena, error.message);
  if (*source->stage) program->stage = source->stage;
  if (*source->entry_point) program->entry_point = source->entry_point;
  return program;
}

wr_hlsl_options wr_hlsl_options_of(const wr_case *source) {
  return (wr_hlsl_options){source->stage, source->entry_point,
                           .has_16_bit_types =
                               wr_strings_contain(wr_case_options(source), WR_HLSL_16_BIT_OPTION)};
}

static void specialize(wr_hlsl_machine *machine, const wr_hlsl_node *variable) {
  const wr_hlsl_node *attribute = wr_hlsl_prefix_item(variable, "vk::constant_id");
  if (!attribute || !machine->input) return;
  const wr_resource *given = wr_input_find(machine->input, WR_RESOURCE(SPECIALIZATION), 0,
                                           wr_hlsl_attribute_number(machine, attribute, 0, 0), 0);
  if (!given) return;
  uint64_t bits = 0;
  if (given->data.len) memcpy(&bits, given->data.data, WR_MIN(given->data.len, sizeof bits));
  wr_hlsl_scalar scalar = wr_hlsl_type_scalar_at(variable->type, 0);
  machine->statics[variable->slot] =
      wr_scalar_of_bits(scalar == WR_HLSL_BOOL ? bits != 0 : bits, wr_hlsl_scalar_width(scalar));
}

// Statics without an initialiser are zero.
static void initialize_globals(wr_hlsl_machine *machine) {
  const wr_hlsl_program *program = machine->program;
  machine->top = machine->stack;
  machine->depth = 0;
  machine->statics = wr_hlsl_push(machine, program->static_slot_count);
  memset(machine->statics, 0, program->static_slot_count * sizeof(wr_scalar));
  for (size_t i = 0; i < program->globals.count; i++) {
    const wr_hlsl_node *variable = program->globals.items[i];
    if (!variable->type || variable->problem) continue;
    wr_scalar *slots = machine->statics + variable->slot;
    if (variable->flags & (WR_HLSL_IS_BOUND | WR_HLSL_IS_SHARED)) {
      uint32_t count = variable->flags & WR_HLSL_IS_BOUND ? variable->type->slot_count : 1;
      for (uint32_t element = 0; element < count; element++)
        slots[element] = wr_hlsl_handle(i, element);
      continue;
    }
    wr_hlsl_initialize(machine, variable, slots);
    specialize(machine, variable);
  }
}

// Runs an invocation to its end or its next barrier. False when the whole run has ended.
static bool advance(wr_hlsl_machine *machine, const wr_hlsl_node *entry_point,
                    wr_hlsl_invocation *invocation) {
  machine->invocation = invocation;
  invocation->pauses_to_replay = invocation->pauses_passed;
  invocation->pauses_passed = invocation->open_switches = machine->skippable_depth = 0;
  invocation->reads_replayed = invocation->path.count = 0;
  invocation->waits_at = NULL;
  switch (setjmp(machine->exit)) {
  case WR_HLSL_RUN_ENDS: return false;
  case WR_HLSL_INVOCATION_PAUSES: return true;
  default: break;
  }
  initialize_globals(machine);
  wr_hlsl_run_entry_point(machine, entry_point);
  return true;
}

// Runs a wave's lanes to their ends or their next barriers.
static bool advance_wave(wr_hlsl_machine *machine, const wr_hlsl_node *entry_point,
                         wr_hlsl_invocation *lanes, uint32_t count) {
  bool active[WR_HLSL_WAVE_LIMIT];
  memset(active, true, sizeof active);
  do {
    for (uint32_t i = 0; i < count; i++)
      if (active[i] && !advance(machine, entry_point, &lanes[i])) return false;
  } while (wr_hlsl_serve_wave(machine, lanes, count, active));
  return true;
}

static bool run_group(wr_hlsl_machine *machine, const wr_hlsl_node *entry_point,
                      wr_hlsl_invocation *invocations, uint32_t count) {
  machine->shared_clock.at_group_start = ++machine->shared_clock.now;
  machine->device_clock.at_group_start = ++machine->device_clock.now;
  wr_hlsl_forget_shared(machine);
  for (;;) {
    for (uint32_t i = 0; i < count; i++) {
      if (i % machine->wave_size == 0 && !advance_wave(machine, entry_point, &invocations[i],
                                                       WR_MIN(machine->wave_size, count - i)))
        return false;
      if (invocations[i].waits_at == invocations[0].waits_at) continue;
      machine->run->status = WR_HLSL_RUN_UNDEFINED_BEHAVIOR;
      machine->run->reason = "not all invocations reach the same barrier";
      return false;
    }
    const wr_hlsl_node *barrier = invocations[0].waits_at;
    if (!barrier) return true;
    machine->shared_clock.now += !wr_string_starts_with(barrier->text, "Device");
    machine->device_clock.now += !wr_string_starts_with(barrier->text, "Group");
  }
}

static void split_index(uint64_t index, const uint32_t sizes[3], uint32_t coordinates[3]) {
  for (unsigned axis = 0; axis < 3; index /= sizes[axis++])
    coordinates[axis] = (uint32_t)(index % sizes[axis]);
}

static void dispatch(wr_hlsl_machine *machine, const wr_hlsl_node *entry_point) {
  uint32_t groups[3] = {1, 1, 1};
  uint32_t count = machine->group_size[0] * machine->group_size[1] * machine->group_size[2];
  uint64_t group_count = 1;
  for (size_t axis = 0; machine->input && axis < WR_MIN(machine->input->n_workgroups, 3); axis++) {
    if (!strcmp(machine->options.stage, "comp")) groups[axis] = machine->input->workgroups[axis];
    group_count = WR_MIN(group_count * groups[axis], UINT32_MAX);
  }
  wr_hlsl_invocation *invocations = WR_NEW_ARRAY(machine->arena, wr_hlsl_invocation, count);
  machine->keeps_reads = count > 1;
  WR_FOREACH(node, &machine->program->nodes)
    machine->keeps_reads |= (*node)->intrinsic && (*node)->intrinsic->role == WR_HLSL_WAVE;
  for (uint32_t group = 0; group < group_count; group++) {
    for (uint32_t i = 0; i < count; i++) {
      wr_hlsl_invocation *invocation = &invocations[i];
      invocation->number = group * count + i + 1;
      invocation->local_index = i;
      invocation->reads.count = invocation->pauses_passed = 0;
      split_index(i, machine->group_size, invocation->local_id);
      split_index(group, groups, invocation->group_id);
      for (size_t axis = 0; machine->input && axis < WR_MIN(machine->input->n_base_workgroup, 3);
           axis++)
        invocation->group_id[axis] += machine->input->base_workgroup[axis];
    }
    if (!run_group(machine, entry_point, invocations, count)) return;
  }
}

static const wr_hlsl_node *find_entry_point(wr_hlsl_machine *machine) {
  const wr_hlsl_node *found = NULL;
  if (machine->program->problem) WR_HLSL_UNSUPPORTED(machine, "%s", machine->program->problem);
  if (!wr_hlsl_word_in(machine->options.stage, "comp vert frag"))
    WR_HLSL_UNSUPPORTED(machine, "the stage %s", machine->options.stage);
  WR_FOREACH(function, &machine->program->functions) {
    if (!(*function)->declaration || !wr_hlsl_text_is(*function, machine->options.entry_point))
      continue;
    if (found) WR_HLSL_UNSUPPORTED(machine, "an overloaded entry point");
    found = *function;
  }
  if (found) return found;
  machine->run->lacks_entry_point = true;
  WR_HLSL_UNSUPPORTED(machine, "there is no function %s; --entry names another",
                      machine->options.entry_point);
}

static void read_group_size(wr_hlsl_machine *machine, const wr_hlsl_node *entry_point) {
  const wr_hlsl_node *attribute = wr_hlsl_prefix_item(entry_point, "numthreads");
  uint64_t count = 1;
  for (size_t axis = 0; axis < 3; axis++) {
    bool applies = attribute && !strcmp(machine->options.stage, "comp");
    machine->group_size[axis] = applies ? wr_hlsl_attribute_number(machine, attribute, axis, 1) : 1;
    count *= machine->group_size[axis];
    if (!count || count > GROUP_SIZE_LIMIT)
      WR_HLSL_UNSUPPORTED(machine, "a workgroup that has not 1 to %d invocations",
                          GROUP_SIZE_LIMIT);
  }
}

// SPIR-V has no place for [WaveSize], so a module runs with the input's size.
static void read_wave_size(wr_hlsl_machine *machine, const wr_hlsl_node *entry_point) {
  const wr_hlsl_node *attribute = wr_hlsl_prefix_item(entry_point, "WaveSize");
  uint32_t given = machine->input && machine->input->subgroup_size ? machine->input->subgroup_size
                                                                   : WR_HLSL_WAVE_SIZE;
  machine->wave_size = attribute ? wr_hlsl_attribute_number(machine, attribute, 0, given) : given;
  if (machine->wave_size != given) machine->run->contest = "it asks for another size of wave";
  if (!machine->wave_size || machine->wave_size > WR_HLSL_WAVE_LIMIT)
    WR_HLSL_UNSUPPORTED(machine, "a wave that has not 1 to %d lanes", WR_HLSL_WAVE_LIMIT);
}

static void run_machine(wr_hlsl_machine *machine) {
  if (setjmp(machine->exit)) return;
  const wr_hlsl_node *entry_point = find_entry_point(machine);
  read_group_size(machine, entry_point);
  read_wave_size(machine, entry_point);
  dispatch(machine, entry_point);
}

wr_hlsl_run *wr_hlsl_evaluate(wr_arena *arena, const wr_hlsl_program *program,
                              const wr_input *input, const wr_hlsl_options *options) {
  wr_hlsl_machine machine = {arena, program, input, *options, WR_NEW(arena, wr_hlsl_run)};
  if (!options->stage || !*options->stage) machine.options.stage = "comp";
  if (!options->entry_point || !*options->entry_point) machine.options.entry_point = "main";
  if (!options->step_limit) machine.options.step_limit = DEFAULT_STEP_LIMIT;
  // Mapped, because the arena or a sanitizer would go over all of it for a run that uses a few
  // pages.
  size_t stack_size = WR_HLSL_STACK_SLOTS * sizeof(wr_scalar);
  machine.stack =
      mmap(NULL, stack_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (machine.stack == MAP_FAILED) exit(WR_EXIT_INTERNAL);
  run_machine(&machine);
  munmap(machine.stack, stack_size);
  machine.run->steps = machine.steps;
  return machine.run;
}
