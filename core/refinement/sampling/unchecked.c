#include "core/refinement/sampling/unchecked.h"

#include "core/case/message.h"
#include "core/refinement/sampling/dead_code.h"
#include "core/refinement/sampling/lone_subgroups.h"
#include "core/spirv/types.h"

static const char *const SIDE_NAMES[] = {"the original", "the output"};

typedef struct {
  wr_arena *arena;
  wr_verdict *verdict;
  const wr_evidence *evidence;
  const wr_coverage *coverage;
} listing;

static const wr_runner *runner_on(const wr_evidence *evidence, wr_side side) {
  return side == WR_BEFORE ? evidence->pair.before : evidence->pair.after;
}

// "" where it has none. `member` is UINT32_MAX for the id itself.
static const char *name_of(const wr_module *module, uint32_t id, uint32_t member) {
  bool is_member = member != UINT32_MAX;
  for (const wr_instruction *each = module->first;
       each && wr_section_of(each->opcode) <= WR_SECTION_NAMES; each = each->next) {
    if (each->opcode == (is_member ? SpvOpMemberName : SpvOpName) && each->operands[0] == id &&
        (!is_member || each->operands[1] == member))
      return wr_instruction_string(each, 1 + is_member);
  }
  return "";
}

static const char *line_of(wr_arena *arena, const wr_instruction *line) {
  const wr_module *module = line->module;
  const wr_opcode_info *extended = wr_instruction_extended_info(module, line, NULL);
  const wr_instruction *file = wr_module_definition(module, wr_instruction_operand(line, 0));
  uint64_t number = wr_instruction_operand(line, 1);
  if (extended && !strcmp(extended->name, "DebugLine")) {
    const wr_instruction *source = wr_module_definition(module, wr_instruction_operand(line, 2));
    file = wr_module_definition(module, wr_instruction_operand(source, 2));
    wr_constant_bits(module, wr_instruction_operand(line, 3), &number);
  } else if (line->opcode != SpvOpLine) {
    return NULL;
  }
  const char *name = file ? wr_instruction_string(file, 0) : "";
  return wr_arena_format(arena, *name ? " at %s:%u" : " at line %s%u", name, (unsigned)number);
}

// The line that holds for an instruction, or the first line of a block, and the function.
static const char *position_of(wr_arena *arena, const wr_instruction *instruction) {
  const char *line = NULL;
  bool is_block = instruction->opcode == SpvOpLabel;
  for (const wr_instruction *each = is_block ? instruction->next : instruction;
       each && !line && each->opcode != SpvOpLabel && each->opcode != SpvOpFunctionEnd;
       each = is_block ? each->next : each->previous)
    line = line_of(arena, each);
  const wr_instruction *function = instruction;
  while (function->previous && function->opcode != SpvOpFunction) function = function->previous;
  const char *name = name_of(instruction->module, function->result, UINT32_MAX);
  return wr_arena_format(arena, "%s%.*s%s", *name ? " in " : "", (int)strcspn(name, "("), name,
                         line ? line : "");
}

// The variable behind a pointer or an image, with the members on the way.
static const char *path_to(wr_arena *arena, const wr_module *module, uint32_t id) {
  const wr_instruction *step = wr_module_definition(module, id);
  if (step && step->opcode == SpvOpLoad) step = wr_module_definition(module, step->operands[0]);
  if (!step) return "";
  if (step->opcode != SpvOpAccessChain) return name_of(module, step->result, UINT32_MAX);
  const char *path = name_of(module, step->operands[0], UINT32_MAX);
  uint32_t type = wr_type_pointee(module, wr_type_of(module, step->operands[0]));
  for (uint32_t i = 1; i < step->operand_count; i++) {
    uint64_t index = 0;
    bool is_member = wr_module_opcode_of(module, type) == SpvOpTypeStruct &&
                     wr_constant_bits(module, step->operands[i], &index);
    const char *member = is_member ? name_of(module, type, (uint32_t)index) : "";
    if (*member) path = wr_arena_format(arena, "%s%s%s", path, *path ? "." : "", member);
    type = wr_type_element(module, type, (uint32_t)index);
  }
  return path;
}

static const wr_write_site *site_of(const listing *state, const wr_target *target) {
  return target->site
             ? &state->coverage->interfaces[target->side]->write_sites.items[target->site - 1]
             : NULL;
}

static const char *describe_target(const listing *state, const wr_target *target) {
  wr_arena *arena = state->arena;
  const wr_write_site *site = site_of(state, target);
  if (!site)
    return target->opcode ? wr_arena_format(arena, "value %u of %s", target->component,
                                            wr_opcode_name(target->opcode))
                          : "an output";
  const wr_instruction *writer = site->instruction;
  const char *path = path_to(arena, writer->module, writer->operands[0]);
  return wr_arena_format(
      arena, "%swhat %s writes to %s%s",
      site->component_count > 1 ? wr_arena_format(arena, "component %u of ", target->component)
                                : "",
      SIDE_NAMES[target->side], *path ? path : wr_arena_format(arena, "%%%u", writer->operands[0]),
      position_of(arena, writer));
}

wr_place *wr_add_unchecked_place(wr_arena *arena, wr_verdict *verdict, const wr_runner *original,
                                 wr_doubt doubt, const char *description) {
  const wr_interface *interface = wr_program_interface(original->program);
  wr_place *place = wr_message_create(arena, &wringer__place__descriptor);
  place->description = wr_arena_string(arena, description);
  place->doubt = doubt;
  place->entry_point = wr_arena_string(arena, interface->entry_point);
  place->execution_model = interface->stage;
  WR_FIELD_APPEND(arena, verdict, unchecked, place);
  return place;
}

static wr_place *add(const listing *state, wr_doubt doubt, const char *description) {
  return wr_add_unchecked_place(state->arena, state->verdict, state->evidence->pair.before, doubt,
                                description);
}

static void add_target(const listing *state, const wr_target *target) {
  bool is_disputed = wr_target_is_disputed(target);
  const char *predicate =
      is_disputed ? "differs when both are evaluated as written, but no bound proves it wrong"
      : target->doubt == WR_DOUBT(NO_RESULT) ? "gave no result that is defined"
                                             : "had no bound tight enough to notice a wrong value";
  wr_place *place =
      add(state, is_disputed ? WR_DOUBT(UNCERTAIN) : target->doubt,
          wr_arena_format(state->arena, "%s %s", describe_target(state, target), predicate));
  const wr_write_site *site = site_of(state, target);
  place->in_output = target->side == WR_AFTER;
  if (site)
    place->block = state->coverage->interfaces[target->side]->labels.items[site->block]->result;
}

static void add_block(const listing *state, wr_side side, size_t index) {
  wr_arena *arena = state->arena;
  const wr_block_state *block = &state->coverage->blocks[side][index];
  const wr_instruction *label = state->coverage->interfaces[side]->labels.items[index];
  const char *name = wr_arena_format(arena, "block %%%u of %s%s", label->result, SIDE_NAMES[side],
                                     position_of(arena, label));
  wr_place *place =
      block->was_reached
          ? add(state, WR_DOUBT(UNCERTAIN),
                wr_arena_format(arena, "%s ran only where a result is undefined or uncertain",
                                name))
      : block->failure
          ? add(state, block->failure->doubt,
                wr_arena_format(arena, "%s ran only where %s", name, block->failure->reason))
          : add(state, WR_DOUBT(UNREACHED), wr_arena_format(arena, "no input reached %s", name));
  place->in_output = side == WR_AFTER;
  place->block = label->result;
}

// A block is not named for the sake of a target that is named itself.
static void add_blocks(const listing *state, uint64_t named_targets) {
  for (wr_side side = 0; side < WR_SIDE_COUNT; side++) {
    for (size_t i = 0; i < wr_coverage_block_count(state->coverage, side); i++) {
      wr_block_state block = state->coverage->blocks[side][i];
      block.loose_targets &= ~named_targets;
      if (!wr_block_is_settled(&block)) add_block(state, side, i);
    }
  }
}

static bool have_nothing_to_write(const wr_evidence *evidence) {
  for (wr_side side = 0; side < WR_SIDE_COUNT; side++) {
    const wr_runner *runner = runner_on(evidence, side);
    if (!runner->is_traced || !wr_has_nothing_to_write(runner)) return false;
  }
  return !evidence->doubt || evidence->doubt->doubt != WR_DOUBT(UNSUPPORTED);
}

static bool has_defined_result(const wr_coverage *coverage) {
  WR_FOREACH(target, &coverage->targets) {
    if (target->looseness != 1) return true;
  }
  return false;
}

// Those that belong to no one place, and that prove nothing.
static void add_differences(const listing *state) {
  const wr_evidence *evidence = state->evidence;
  if (WR_RESULTS_FOR_A_DISPUTE * evidence->disputes > evidence->inputs)
    add(state, WR_DOUBT(UNCERTAIN),
        "the results often differ after a branch that may go either way");
  if (evidence->differs_in_one_order)
    add(state, WR_DOUBT(UNCERTAIN),
        "the results differ in one order of the invocations, though another order may explain "
        "that");
  if (evidence->orders_less)
    add(state, WR_DOUBT(UNCERTAIN),
        "a barrier or an atomic is weaker than the original's, or a store has moved behind it");
  if (evidence->has_unproven_difference)
    add(state, WR_DOUBT(UNDEFINED_ORIGINAL),
        "one invocation differs, but only in a dispatch where the original's others fail");
  uint32_t opcode = wr_lone_subgroups_difference(&evidence->pair);
  if (opcode)
    add(state, WR_DOUBT(UNCERTAIN),
        wr_arena_format(state->arena,
                        "only one program has this use of %s, and this stage runs without the rest "
                        "of its subgroup",
                        wr_opcode_name(opcode)));
}

void wr_add_unchecked_places(wr_arena *arena, wr_verdict *verdict, const wr_evidence *evidence,
                             bool has_given_inputs) {
  listing state = {arena, verdict, evidence, &evidence->coverage};
  if (have_nothing_to_write(evidence)) return;
  const wr_verdict *doubt = !evidence->inputs  ? evidence->doubt
                            : has_given_inputs ? evidence->doubt_if_defined
                                               : NULL;
  if (doubt) add(&state, doubt->doubt, doubt->reason);
  if (!evidence->inputs) return;
  add_differences(&state);
  if (evidence->results && !has_defined_result(state.coverage) && !evidence->compared)
    add(&state, WR_DOUBT(NO_RESULT), "no result is defined well enough to compare");
  uint64_t named_targets = 0;
  WR_FOREACH(target, &evidence->coverage.targets) {
    if (wr_target_is_settled(target)) continue;
    add_target(&state, target);
    named_targets |= wr_target_bit(state.coverage, target);
  }
  if (!has_given_inputs) add_blocks(&state, named_targets);
}
