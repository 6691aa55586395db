#include "core/spirv/module.h"

wr_module *wr_module_create(wr_arena *arena, uint32_t version) {
  wr_module *module = WR_NEW(arena, wr_module);
  *module = (wr_module){.arena = arena, .version = version, .bound = 1};
  return module;
}

wr_module *wr_module_clone(wr_arena *arena, const wr_module *original) {
  wr_module *module = wr_module_create(arena, original->version);
  module->generator = original->generator;
  module->bound = original->bound;
  module->schema = original->schema;
  WR_RESERVE(arena, &module->definitions, original->definitions.count);
  WR_FOREACH_INSTRUCTION(instruction, original)
    wr_module_insert(module, NULL, wr_instruction_copy(module, instruction));
  return module;
}

uint32_t wr_module_fresh_id(wr_module *module) { return module->bound++; }

wr_instruction *wr_module_find(const wr_module *module, uint32_t opcode) {
  WR_FOREACH_INSTRUCTION(instruction, module) {
    if (instruction->opcode == opcode) return instruction;
  }
  return NULL;
}

wr_instruction *wr_module_entry_point(const wr_module *module, const char *name) {
  WR_FOREACH_INSTRUCTION(instruction, module) {
    if (instruction->opcode != SpvOpEntryPoint) continue;
    if (!*name || !strcmp(name, wr_instruction_string(instruction, 2))) return instruction;
  }
  return NULL;
}

bool wr_module_has_capability(const wr_module *module, uint32_t capability) {
  WR_FOREACH_INSTRUCTION(instruction, module) {
    if (instruction->opcode != SpvOpCapability) break;
    if (wr_instruction_operand(instruction, 0) == capability) return true;
  }
  return false;
}

static void define(wr_module *module, wr_instruction *instruction) {
  uint32_t id = instruction->result;
  if (!id) return;
  if (id >= module->definitions.count) {
    WR_RESERVE(module->arena, &module->definitions, id + 1 - module->definitions.count);
    module->definitions.count = id + 1;
  }
  module->definitions.items[id] = instruction;
}

void wr_module_insert(wr_module *module, wr_instruction *place, wr_instruction *instruction) {
  instruction->module = module;
  instruction->next = place;
  instruction->previous = place ? place->previous : module->last;
  *(instruction->previous ? &instruction->previous->next : &module->first) = instruction;
  *(place ? &place->previous : &module->last) = instruction;
  module->instruction_count++;
  define(module, instruction);
}

wr_section wr_section_of(uint32_t opcode) {
  switch (opcode) {
  case SpvOpCapability: return WR_SECTION_CAPABILITIES;
  case SpvOpExtension: return WR_SECTION_EXTENSIONS;
  case SpvOpExtInstImport: return WR_SECTION_IMPORTS;
  case SpvOpMemoryModel: return WR_SECTION_MEMORY_MODEL;
  case SpvOpEntryPoint: return WR_SECTION_ENTRY_POINTS;
  case SpvOpExecutionMode:
  case SpvOpExecutionModeId: return WR_SECTION_EXECUTION_MODES;
  case SpvOpString:
  case SpvOpSource:
  case SpvOpSourceContinued:
  case SpvOpSourceExtension: return WR_SECTION_SOURCES;
  case SpvOpName:
  case SpvOpMemberName: return WR_SECTION_NAMES;
  case SpvOpModuleProcessed: return WR_SECTION_PROCESSES;
  case SpvOpFunction: return WR_SECTION_FUNCTIONS;
  default:
    return wr_opcode_class_of(opcode) == WR_CLASS_ANNOTATION ? WR_SECTION_ANNOTATIONS
                                                             : WR_SECTION_GLOBALS;
  }
}

void wr_module_add_global(wr_module *module, wr_instruction *instruction) {
  wr_section section = wr_section_of(instruction->opcode);
  wr_instruction *place = module->first;
  while (place && wr_section_of(place->opcode) <= section) place = place->next;
  wr_module_insert(module, place, instruction);
}

wr_instruction *wr_instruction_create(wr_module *module, uint32_t opcode, uint32_t type,
                                      uint32_t result, wr_words operands) {
  size_t operand_size = operands.count * sizeof(uint32_t);
  wr_instruction *instruction =
      wr_arena_allocate(module->arena, 1, sizeof *instruction + operand_size);
  instruction->opcode = opcode;
  instruction->type = type;
  instruction->result = result;
  instruction->operand_count = (uint32_t)operands.count;
  instruction->operands = (uint32_t *)(instruction + 1);
  if (operand_size) memcpy(instruction->operands, operands.items, operand_size);
  return instruction;
}

wr_instruction *wr_instruction_copy(wr_module *module, const wr_instruction *original) {
  return wr_instruction_create(module, original->opcode, original->type, original->result,
                               wr_instruction_operands(original));
}

void wr_instruction_remove(wr_instruction *instruction) {
  wr_module *module = instruction->module;
  if (!module) return;
  *(instruction->previous ? &instruction->previous->next : &module->first) = instruction->next;
  *(instruction->next ? &instruction->next->previous : &module->last) = instruction->previous;
  if (wr_module_definition(module, instruction->result) == instruction)
    module->definitions.items[instruction->result] = NULL;
  module->instruction_count--;
  instruction->module = NULL;
}

const char *wr_instruction_string(const wr_instruction *instruction, size_t index) {
  if (!instruction || index >= instruction->operand_count) return "";
  const char *string = (const char *)(instruction->operands + index);
  return memchr(string, 0, (instruction->operand_count - index) * sizeof(uint32_t)) ? string : "";
}

const wr_opcode_info *wr_instruction_extended_info(const wr_module *module,
                                                   const wr_instruction *instruction,
                                                   const wr_instruction_set **set) {
  const wr_instruction *import =
      wr_module_definition(module, wr_instruction_operand(instruction, 0));
  bool imported =
      instruction->opcode == SpvOpExtInst && import && import->opcode == SpvOpExtInstImport;
  const wr_instruction_set *found =
      imported ? wr_extended_set_find(wr_instruction_string(import, 0)) : NULL;
  if (set) *set = found;
  return wr_instruction_set_find(found, wr_instruction_operand(instruction, 1));
}

void wr_instruction_splice(wr_module *module, wr_instruction *instruction, size_t index,
                           size_t removed, wr_words inserted) {
  index = WR_MIN(index, instruction->operand_count);
  size_t rest = WR_MIN(index + removed, instruction->operand_count);
  wr_words operands = {0};
  WR_RESERVE(module->arena, &operands, instruction->operand_count + inserted.count);
  WR_APPEND(module->arena, &operands, instruction->operands, index);
  WR_APPEND(module->arena, &operands, inserted.items, inserted.count);
  WR_APPEND(module->arena, &operands, instruction->operands + rest,
            instruction->operand_count - rest);
  instruction->operands = operands.items;
  instruction->operand_count = (uint32_t)operands.count;
}

void wr_instruction_rewrite(wr_module *module, wr_instruction *instruction, uint32_t opcode,
                            wr_words operands) {
  instruction->opcode = opcode;
  wr_instruction_splice(module, instruction, 0, instruction->operand_count, operands);
}

void wr_words_append_string(wr_arena *arena, wr_words *words, const char *string) {
  size_t count = wr_string_word_count(string);
  WR_RESERVE(arena, words, count);
  words->items[words->count + count - 1] = 0;
  memcpy(words->items + words->count, string, strlen(string) + 1);
  words->count += count;
}
