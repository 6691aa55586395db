#include "core/refinement/explanation_names.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/spirv/locations.h"
#include "core/spirv/types.h"

// Operands of the debug instructions, after the set and the instruction's number.
enum {
  DEBUG_NAME = 2,
  DEBUG_GLOBAL_VARIABLE = 9,
  DEBUG_SOURCE = 2,
  DEBUG_LINE = 3,
  DEBUG_FILE = 2
};
#define HLSL_RESULT "@entryPointOutput"
#define NONE UINT32_MAX

static uint64_t key_of(uint32_t id, uint32_t member) { return (uint64_t)id << 32 | member; }

static bool is_debug(const wr_instruction *instruction, const char *name) {
  const wr_opcode_info *info =
      instruction->opcode == SpvOpExtInst
          ? wr_instruction_extended_info(instruction->module, instruction, NULL)
          : NULL;
  return info && !strcmp(info->name, name);
}

static const wr_instruction *operand_definition(const wr_instruction *user, size_t index) {
  return user ? wr_module_definition(user->module, wr_instruction_operand(user, index)) : NULL;
}

static const char *string_of(const wr_instruction *user, size_t index) {
  const wr_instruction *string = operand_definition(user, index);
  return string && string->opcode == SpvOpString ? wr_instruction_string(string, 0) : "";
}

static void add_name(wr_names *names, uint32_t id, uint32_t member, const char *name) {
  wr_map_value *slot = wr_map_insert(names->arena, &names->names, key_of(id, member));
  // glslang starts the names that it makes up with an '@'.
  if (wr_string_starts_with(name, HLSL_RESULT))
    name = wr_arena_format(names->arena, "result%s", name + strlen(HLSL_RESULT));
  if (!slot->pointer && *name && *name != '@') slot->pointer = (char *)name;
}

wr_names wr_names_collect(wr_arena *arena, const wr_module *module, uint32_t stage) {
  wr_names names = {arena, module, stage, wr_decorations_collect(arena, module)};
  WR_FOREACH_INSTRUCTION(each, module) {
    uint32_t target = wr_instruction_operand(each, 0);
    if (each->opcode == SpvOpName)
      add_name(&names, target, WR_NO_MEMBER, wr_instruction_string(each, 1));
    else if (each->opcode == SpvOpMemberName)
      add_name(&names, target, wr_instruction_operand(each, 1), wr_instruction_string(each, 2));
    else if (is_debug(each, "DebugGlobalVariable"))
      add_name(&names, wr_instruction_operand(each, DEBUG_GLOBAL_VARIABLE), WR_NO_MEMBER,
               string_of(each, DEBUG_NAME));
  }
  return names;
}

static const char *name_of(const wr_names *names, uint32_t id, uint32_t member) {
  const wr_map_value *slot = wr_map_find(&names->names, key_of(id, member));
  return slot && slot->pointer ? slot->pointer : "";
}

static uint32_t decoration(const wr_names *names, uint32_t id, uint32_t member, uint32_t which,
                           uint32_t otherwise) {
  return wr_decorations_value(&names->decorations, id, member, which, otherwise);
}

// One step into a composite. A block around a single array is the compiler's, not the author's.
static uint32_t enter(const wr_names *names, wr_text *path, uint32_t type, uint32_t index) {
  uint32_t opcode = wr_module_opcode_of(names->module, type);
  const char *member = name_of(names, type, index);
  if (opcode == SpvOpTypeVector && index < 4)
    wr_text_format(path, ".%c", "xyzw"[index]);
  else if (opcode != SpvOpTypeStruct)
    wr_text_format(path, "[%u]", index);
  else if (*member)
    wr_text_format(path, "%s%s", path->count ? "." : "", member);
  else if (wr_type_element_count(names->module, type) > 1)
    wr_text_format(path, ".%u", index);
  return wr_type_element(names->module, type, index);
}

static uint32_t member_at(const wr_names *names, uint32_t type, uint32_t offset) {
  uint32_t found = 0, start = 0;
  for (uint32_t i = 0; i < wr_type_element_count(names->module, type); i++) {
    uint32_t own = decoration(names, type, i, SpvDecorationOffset, NONE);
    if (own > offset || own < start) continue;
    found = i;
    start = own;
  }
  return found;
}

// Returns false where the type has no explicit layout.
static bool follow_offset(const wr_names *names, wr_text *path, uint32_t type, uint32_t offset) {
  const wr_module *module = names->module;
  uint32_t matrix_stride = 0;
  bool is_row_major = false;
  while (wr_type_is_composite(module, type)) {
    uint32_t opcode = wr_module_opcode_of(module, type), size = wr_type_width(module, type) / 8;
    uint32_t stride = opcode == SpvOpTypeVector ? size
                      : opcode == SpvOpTypeMatrix
                          ? matrix_stride
                          : decoration(names, type, WR_NO_MEMBER, SpvDecorationArrayStride, 0);
    if (opcode == SpvOpTypeStruct) {
      uint32_t member = member_at(names, type, offset);
      offset -= WR_MIN(offset, decoration(names, type, member, SpvDecorationOffset, 0));
      matrix_stride = decoration(names, type, member, SpvDecorationMatrixStride, 0);
      is_row_major = wr_decorations_has(&names->decorations, type, member, SpvDecorationRowMajor);
      type = enter(names, path, type, member);
    } else if (!stride) {
      return false;
    } else if (opcode == SpvOpTypeMatrix && is_row_major && size) {
      type = enter(names, path, enter(names, path, type, offset % stride / size), offset / stride);
    } else {
      type = enter(names, path, type, offset / stride);
      offset %= stride;
    }
  }
  return true;
}

// Returns the scalar or vector at so many locations from the type's start.
static uint32_t follow_location(const wr_names *names, wr_text *path, uint32_t type,
                                uint32_t location) {
  const wr_module *module = names->module;
  while (wr_type_is_composite(module, type) &&
         wr_module_opcode_of(module, type) != SpvOpTypeVector) {
    uint32_t index = 0;
    for (; index + 1 < wr_type_element_count(module, type); index++) {
      uint32_t size = wr_type_location_count(module, wr_type_element(module, type, index));
      if (location < size) break;
      location -= size;
    }
    type = enter(names, path, type, index);
  }
  return type;
}

static const char *finished(wr_text *path) {
  const char *name = wr_text_string(path);
  return *name == '.' || *name == '[' ? "" : name;
}

// Without a `vertex`, the position runs on through all vertices.
static const char *name_at_location(const wr_names *names, const wr_instruction *variable,
                                    uint32_t location, uint32_t position, uint32_t vertex) {
  const wr_module *module = names->module;
  uint32_t type = wr_type_pointee(module, variable->type);
  uint32_t first = decoration(names, variable->result, WR_NO_MEMBER, SpvDecorationLocation, NONE);
  bool has_vertices = wr_variable_is_per_vertex(&names->decorations, variable, names->stage);
  if (has_vertices) type = wr_type_element(module, type, 0);
  if (location < first || location - first >= wr_type_location_count(module, type)) return "";
  wr_text path = {.arena = names->arena}, tail = {.arena = names->arena};
  const char *name = name_of(names, variable->result, WR_NO_MEMBER);
  wr_text_append(&tail, name);
  uint32_t leaf = follow_location(names, &tail, type, location - first);
  uint32_t count = WR_MAX(wr_type_component_count(module, leaf), 1);
  if (vertex != NONE && position >= count) return "";
  if (count > 1) enter(names, &tail, leaf, position % count);
  wr_text_append(&path, name);
  if (has_vertices) wr_text_format(&path, "[%u]", vertex == NONE ? position / count : vertex);
  wr_text_append(&path, wr_text_string(&tail) + strlen(name));
  return finished(&path);
}

static const char *name_of_built_in(const wr_names *names, uint32_t built_in, uint32_t position) {
  WR_FOREACH_INSTRUCTION(each, names->module) {
    bool is_member = each->opcode == SpvOpMemberDecorate;
    if ((!is_member && each->opcode != SpvOpDecorate) ||
        wr_instruction_operand(each, 1U + is_member) != SpvDecorationBuiltIn ||
        wr_instruction_operand(each, 2U + is_member) != built_in)
      continue;
    const wr_module *module = names->module;
    uint32_t id = each->operands[0], member = is_member ? each->operands[1] : WR_NO_MEMBER;
    uint32_t type = is_member ? wr_type_element(module, id, member)
                              : wr_type_pointee(module, wr_type_of(module, id));
    const char *name = name_of(names, id, member);
    wr_text path = {.arena = names->arena};
    wr_text_append(&path, *name ? name : wr_enumerant_name("BuiltIn", built_in));
    uint32_t count = wr_type_element_count(module, type);
    if (position >= WR_MAX(count, 1))
      wr_text_format(&path, ", scalar %u", position);
    else if (count)
      enter(names, &path, type, position);
    return finished(&path);
  }
  return "";
}

static const char *name_in_memory(const wr_names *names, const wr_port *port,
                                  const wr_resource *resource, wr_field field) {
  const wr_module *module = names->module;
  uint32_t type = wr_type_pointee(module, wr_type_of(module, port->id));
  wr_text path = {.arena = names->arena};
  wr_text_append(&path, name_of(names, port->id, WR_NO_MEMBER));
  if (port->array_length != 1) wr_text_format(&path, "[%u]", resource->array_element);
  if (port->kind == WR_RESOURCE(BUFFER) || port->kind == WR_RESOURCE(PUSH_CONSTANTS)) {
    while (type && wr_module_opcode_of(module, type) != SpvOpTypeStruct)
      type = wr_type_element(module, type, 0);
    return type && follow_offset(names, &path, type, field.offset) ? finished(&path) : "";
  }
  if (port->kind == WR_RESOURCE(IMAGE) && port->stride && !port->is_opaque)
    wr_text_format(&path, "[texel %u][%u]", field.offset / port->stride,
                   field.offset % port->stride / WR_MAX(field.width / 8, 1));
  else if (port->stride || port->fields.count != 1)
    wr_text_format(&path, ", byte %u", field.offset);
  return *name_of(names, port->id, WR_NO_MEMBER) ? finished(&path) : "";
}

static const char *position_of(wr_arena *arena, const wr_resource *resource, wr_field field) {
  const char *kind =
      wr_message_enum_name(arena, &wringer__resource__kind__descriptor, resource->kind);
  bool is_descriptor =
      resource->kind == WR_RESOURCE(BUFFER) || resource->kind == WR_RESOURCE(IMAGE);
  if (is_descriptor && resource->set == WR_PHYSICAL_SET)
    return wr_arena_format(arena, "address 0x%llx",
                           (unsigned long long)wr_physical_address(resource->binding) +
                               field.offset);
  wr_text text = {.arena = arena};
  wr_text_append(&text, kind);
  if (is_descriptor)
    wr_text_format(&text, " %u:%u", resource->set, resource->binding);
  else if (resource->kind != WR_RESOURCE(PUSH_CONSTANTS))
    wr_text_format(&text, " %u", resource->binding);
  if (resource->array_element) wr_text_format(&text, "[%u]", resource->array_element);
  wr_text_format(&text, ", byte %u", field.offset);
  return wr_text_string(&text);
}

const char *wr_name_of_input(const wr_names *names, const wr_port *port,
                             const wr_resource *resource, wr_field field) {
  const wr_instruction *variable = port ? wr_module_definition(names->module, port->id) : NULL;
  uint32_t position = field.offset / (field.kind == WR_FIELD_BOOL ? 4 : WR_MAX(field.width / 8, 1));
  const char *name = !variable ? ""
                     : port->kind == WR_RESOURCE(LOCATION)
                         ? name_at_location(names, variable, port->binding, position, NONE)
                     : port->kind == WR_RESOURCE(BUILT_IN)
                         ? name_of_built_in(names, port->binding, position)
                         : name_in_memory(names, port, resource, field);
  return *name ? name : position_of(names->arena, resource, field);
}

const char *wr_name_of_output(const wr_names *names, const wr_output *output) {
  if (output->kind == WR_OUTPUT_BUILT_IN)
    return name_of_built_in(names, output->location, output->component);
  for (const wr_instruction *each = names->module->first;
       output->kind == WR_OUTPUT_LOCATION && each; each = each->next) {
    if (each->opcode != SpvOpVariable || wr_instruction_operand(each, 0) != SpvStorageClassOutput)
      continue;
    uint32_t first = decoration(names, each->result, WR_NO_MEMBER, SpvDecorationComponent, 0);
    uint32_t index = decoration(names, each->result, WR_NO_MEMBER, SpvDecorationIndex, 0);
    if (output->component < first ||
        (names->stage == SpvExecutionModelFragment && index != output->element))
      continue;
    const char *name =
        name_at_location(names, each, output->location,
                         (output->component - first) / WR_MAX(output->value.width / 32, 1),
                         output->element & UINT16_MAX);
    if (*name) return name;
  }
  return "";
}

// A line holds to the end of its block, but glslang does not repeat one that has not changed.
wr_source_line wr_line_of(const wr_instruction *instruction) {
  for (; instruction && instruction->opcode != SpvOpFunction; instruction = instruction->previous) {
    uint64_t line = 0;
    if (instruction->opcode == SpvOpNoLine || is_debug(instruction, "DebugNoLine")) break;
    if (instruction->opcode == SpvOpLine)
      return (wr_source_line){string_of(instruction, 0), wr_instruction_operand(instruction, 1)};
    if (is_debug(instruction, "DebugLine") &&
        wr_constant_bits(instruction->module, wr_instruction_operand(instruction, DEBUG_LINE),
                         &line))
      return (wr_source_line){string_of(operand_definition(instruction, DEBUG_SOURCE), DEBUG_FILE),
                              (uint32_t)line};
  }
  return (wr_source_line){""};
}
