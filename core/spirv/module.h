// An editable SPIR-V module: one list of instructions in file order, and an index by result id.
// It demands no validity beyond well-formed instruction lengths, so it writes back exactly what it
// read. Functions, blocks and uses are snapshots taken on demand (cfg.h, uses.h).
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"
#include "core/spirv/grammar.h"

enum { WR_HEADER_WORDS = 5, WR_ID_LIMIT = 0x3fffff };

typedef struct wr_instruction {
  struct wr_instruction *previous, *next;
  struct wr_module *module; // NULL while it is not in the list.
  uint32_t opcode;
  // 0 where the opcode has none. An unknown opcode has neither: all its words are operands.
  uint32_t type, result;
  uint32_t operand_count;
  uint32_t *operands;
} wr_instruction;

typedef struct wr_module {
  wr_arena *arena;
  uint32_t version, generator, bound, schema;
  wr_instruction *first, *last;
  size_t instruction_count;
  WR_VECTOR(wr_instruction *) definitions;
} wr_module;

// The logical layout's sections, in order.
typedef enum {
  WR_SECTION_CAPABILITIES,
  WR_SECTION_EXTENSIONS,
  WR_SECTION_IMPORTS,
  WR_SECTION_MEMORY_MODEL,
  WR_SECTION_ENTRY_POINTS,
  WR_SECTION_EXECUTION_MODES,
  WR_SECTION_SOURCES,
  WR_SECTION_NAMES,
  WR_SECTION_PROCESSES,
  WR_SECTION_ANNOTATIONS,
  WR_SECTION_GLOBALS,
  WR_SECTION_FUNCTIONS,
} wr_section;

wr_module *wr_module_create(wr_arena *arena, uint32_t version);
// Takes either byte order, and copies the words. An error names the word where it lies.
wr_module *wr_module_parse(wr_arena *arena, wr_words words, wr_error *error);
wr_words wr_module_write(wr_arena *arena, const wr_module *module);
wr_module *wr_module_clone(wr_arena *arena, const wr_module *original);

uint32_t wr_module_fresh_id(wr_module *module);
// NULL for an id that nothing in the list defines.
static inline wr_instruction *wr_module_definition(const wr_module *module, uint32_t id) {
  return id < module->definitions.count ? module->definitions.items[id] : NULL;
}
// The opcode that defines the id, or OpNop.
static inline uint32_t wr_module_opcode_of(const wr_module *module, uint32_t id) {
  const wr_instruction *definition = wr_module_definition(module, id);
  return definition ? definition->opcode : SpvOpNop;
}
// The first instruction with the opcode, or NULL.
wr_instruction *wr_module_find(const wr_module *module, uint32_t opcode);
// The OpEntryPoint of that name, or the first for "". NULL when there is none.
wr_instruction *wr_module_entry_point(const wr_module *module, const char *name);
// Whether an OpCapability declares it; capabilities that others imply do not count.
bool wr_module_has_capability(const wr_module *module, uint32_t capability);

// Inserts before `place`, or at the end for NULL.
void wr_module_insert(wr_module *module, wr_instruction *place, wr_instruction *instruction);
// Inserts outside all functions, at the end of the opcode's section.
void wr_module_add_global(wr_module *module, wr_instruction *instruction);
// The section of an instruction that stands outside all functions.
wr_section wr_section_of(uint32_t opcode);

// Both make an instruction that is not yet in the list, with its own copy of the operands.
wr_instruction *wr_instruction_create(wr_module *module, uint32_t opcode, uint32_t type,
                                      uint32_t result, wr_words operands);
wr_instruction *wr_instruction_copy(wr_module *module, const wr_instruction *original);
// Takes it out of the list. It stays readable, can be inserted again, and keeps `next` for loops.
void wr_instruction_remove(wr_instruction *instruction);

static inline wr_words wr_instruction_operands(const wr_instruction *instruction) {
  return (wr_words){instruction->operands, instruction->operand_count, 0};
}
// 0 for a missing instruction or operand, so that invalid modules need no checks of their own.
static inline uint32_t wr_instruction_operand(const wr_instruction *instruction, size_t index) {
  return instruction && index < instruction->operand_count ? instruction->operands[index] : 0;
}
// The literal string that starts at an operand; "" when it is missing or has no end.
const char *wr_instruction_string(const wr_instruction *instruction, size_t index);
// For an OpExtInst, its row in its set's grammar and that set. Either may be NULL.
const wr_opcode_info *wr_instruction_extended_info(const wr_module *module,
                                                   const wr_instruction *instruction,
                                                   const wr_instruction_set **set);
// Replaces `removed` operands from `index` on with `inserted`.
void wr_instruction_splice(wr_module *module, wr_instruction *instruction, size_t index,
                           size_t removed, wr_words inserted);
// Another opcode and operands, with the same type, result and place.
void wr_instruction_rewrite(wr_module *module, wr_instruction *instruction, uint32_t opcode,
                            wr_words operands);

// Appends a literal string's words.
void wr_words_append_string(wr_arena *arena, wr_words *words, const char *string);
static inline size_t wr_string_word_count(const char *string) { return strlen(string) / 4 + 1; }

// The next instruction that is still in the list.
static inline wr_instruction *wr_instruction_following(const wr_instruction *instruction) {
  wr_instruction *next = instruction->next;
  while (next && !next->module) next = next->next;
  return next;
}

// The body may remove any instruction, but not move the current one.
#define WR_FOREACH_INSTRUCTION(instruction, module) \
  for (wr_instruction *instruction = (module)->first; instruction; \
       instruction = wr_instruction_following(instruction))
