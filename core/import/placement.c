#include "core/import/placement.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/spirv/decorations.h"
#include "core/spirv/locations.h"
#include "core/spirv/types.h"
#include "core/spirv/uses.h"

enum { MOST_SLOTS = 1024, MOST_LOCATIONS = 1 << 16 };

// The numbers that one variable takes up.
typedef struct {
  const char *name;
  uint64_t space; // Its descriptor set, or its storage class in the upper half.
  uint32_t *first, count;
  bool is_settled, is_member;
} slot;
typedef WR_VECTOR(slot) slots;

static bool is_array(const wr_module *module, uint32_t type) {
  uint32_t opcode = wr_module_opcode_of(module, type);
  return opcode == SpvOpTypeArray || opcode == SpvOpTypeRuntimeArray;
}

static const char *name_of(const wr_uses *uses, uint32_t id) {
  WR_FOREACH_USE(use, uses, id) {
    if (use->user->opcode == SpvOpName) return wr_instruction_string(use->user, 1);
  }
  return "";
}

static const char *declared_name(const wr_module *module, const wr_uses *uses,
                                 const wr_instruction *variable) {
  const char *name = name_of(uses, variable->result);
  return *name ? name : name_of(uses, wr_type_pointee(module, variable->type));
}

static bool is_unplaced(wr_declarations unplaced, const char *name) {
  WR_FOREACH(declaration, &unplaced) {
    if (!strcmp(declaration->name, name)) return true;
  }
  // The blocks that glslang makes of loose uniforms.
  return unplaced.count && (!strcmp(name, "gl_DefaultUniformBlock") || !strcmp(name, "$Global"));
}

static uint64_t space_of_locations(uint32_t storage_class) {
  return (storage_class + UINT64_C(1)) << 32;
}

static void add_member(wr_arena *arena, const wr_module *module, wr_instruction *decoration,
                       slots *found) {
  uint32_t block = decoration->operands[0];
  WR_FOREACH_INSTRUCTION(each, module) {
    uint32_t type = each->opcode == SpvOpVariable ? wr_type_pointee(module, each->type) : 0;
    while (is_array(module, type)) type = wr_type_element(module, type, 0);
    if (type == block)
      WR_PUSH(
          arena, found,
          {"", space_of_locations(wr_instruction_operand(each, 0)), &decoration->operands[3],
           wr_type_location_count(module, wr_type_element(module, block, decoration->operands[1])),
           true, true});
  }
}

// glslang gives every descriptor that is not used the binding 0, so those are left out.
static slots collect_slots(wr_arena *arena, const wr_module *module, wr_declarations unplaced) {
  wr_decorations decorations = wr_decorations_collect(arena, module);
  wr_uses uses = wr_uses_collect(arena, module);
  bool is_hlsl =
      wr_instruction_operand(wr_module_find(module, SpvOpSource), 0) == SpvSourceLanguageHLSL;
  slots found = {0};
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpMemberDecorate && each->operand_count == 4 &&
        each->operands[2] == SpvDecorationLocation && found.count < MOST_SLOTS)
      add_member(arena, module, each, &found);
    const wr_instruction *variable = wr_module_definition(module, wr_instruction_operand(each, 0));
    if (each->opcode != SpvOpDecorate || each->operand_count != 3 || !variable ||
        variable->opcode != SpvOpVariable || found.count >= MOST_SLOTS)
      continue;
    slot next = {declared_name(module, &uses, variable), .first = &each->operands[2], 1};
    next.is_settled = !is_unplaced(unplaced, next.name);
    if (each->operands[1] == SpvDecorationLocation) {
      uint32_t type = wr_type_pointee(module, variable->type);
      if (wr_variable_is_per_vertex(&decorations, variable,
                                    wr_instruction_operand(wr_module_entry_point(module, ""), 0)))
        type = wr_type_element(module, type, 0);
      next.space = space_of_locations(wr_instruction_operand(variable, 0));
      next.is_settled |= is_hlsl;
      next.count = wr_type_location_count(module, type);
    } else if (each->operands[1] == SpvDecorationBinding && wr_uses_any(&uses, variable->result)) {
      next.space = wr_decorations_value(&decorations, variable->result, WR_NO_MEMBER,
                                        SpvDecorationDescriptorSet, 0);
    } else {
      continue;
    }
    WR_PUSH(arena, &found, next);
  }
  return found;
}

// The settled slot that is in the way if `moving` starts at `first`, or NULL.
static const slot *find_obstacle(slots all, const slot *moving, uint32_t first) {
  WR_FOREACH(other, &all) {
    if (other->is_settled && other->space == moving->space &&
        first < (uint64_t)*other->first + other->count &&
        *other->first < (uint64_t)first + moving->count)
      return other;
  }
  return NULL;
}

// Returns whether any had to move. Those that need not move settle first.
static bool settle_the_rest(slots own, slots avoided) {
  WR_FOREACH(each, &own) each->is_settled |= !find_obstacle(own, each, *each->first);
  bool has_moved = false;
  WR_FOREACH(each, &own) {
    if (each->is_settled) continue;
    uint32_t first = 0;
    while (first < MOST_LOCATIONS &&
           (find_obstacle(own, each, first) || find_obstacle(avoided, each, first)))
      first++;
    *each->first = first;
    each->is_settled = has_moved = true;
  }
  return has_moved;
}

void wr_placement_follow(wr_arena *arena, wr_case *module, wr_declarations unplaced,
                         const wr_case *leader) {
  if (!unplaced.count) return;
  wr_module *own_module = wr_module_parse(arena, wr_case_words(module), NULL);
  const wr_module *leading = wr_module_parse(arena, wr_case_words(leader), NULL);
  if (!own_module || !leading) return;
  slots own = collect_slots(arena, own_module, unplaced);
  slots others = collect_slots(arena, leading, (wr_declarations){0});
  WR_FOREACH(each, &own) {
    WR_FOREACH(other, &others) {
      if (each->is_settled || other->space != each->space || strcmp(other->name, each->name) ||
          find_obstacle(own, each, *other->first))
        continue;
      *each->first = *other->first;
      each->is_settled = true;
    }
  }
  settle_the_rest(own, others);
  wr_case_set_words(module, wr_module_write(arena, own_module));
}

static void write_location(wr_arena *arena, wr_case *source, const wr_declaration *declaration,
                           uint32_t location) {
  ProtobufCBinaryData *file = declaration->file < source->n_attachments
                                  ? &source->attachments[declaration->file]->data
                                  : &source->shader;
  const char *text = wr_string_from_bytes(arena, wr_field_bytes(*file));
  char *repeated = wr_arena_string(arena, declaration->repeated ? declaration->repeated : "");
  for (char *end = repeated; (end = strchr(end, '\n'));) *end = ' ';
  *file = wr_field_of_bytes(wr_string_as_bytes(wr_arena_format(
      arena, "%.*s%slayout(location = %u) %s%s", (int)declaration->offset, text,
      *repeated ? "; " : "", location, repeated, text + declaration->offset + !!*repeated)));
}

bool wr_placement_separate(wr_arena *arena, wr_case *source, wr_words module) {
  wr_declarations unplaced = wr_unplaced_declarations(arena, source);
  const wr_module *parsed = unplaced.count ? wr_module_parse(arena, module, NULL) : NULL;
  slots all = parsed ? collect_slots(arena, parsed, unplaced) : (slots){0}, locations = {0};
  bool has_members = false;
  WR_FOREACH(each, &all) {
    has_members |= each->is_member;
    if (each->space >> 32) WR_PUSH(arena, &locations, *each);
  }
  if (!settle_the_rest(locations, (slots){0}) && !has_members) return false;
  for (size_t i = unplaced.count; i--;) {
    const slot *found = NULL;
    WR_FOREACH(each, &locations) {
      if (!found && !strcmp(each->name, unplaced.items[i].name)) found = each;
    }
    if (found) write_location(arena, source, &unplaced.items[i], *found->first);
  }
  return true;
}
