// SPIR-V's grammar, as tables generated from SPIRV-Headers.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WR_EXT_INST_WITH_FORWARD_REFS = 4433 }; // Newer than some of the headers that we build with.

#define WR_SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

// In either byte order.
static inline bool wr_word_is_magic_number(uint32_t word) {
  return word == SpvMagicNumber || word == __builtin_bswap32(SpvMagicNumber);
}

typedef enum {
  WR_OPERAND_UNKNOWN, // A word that the grammar does not explain. It may be an id.
  WR_OPERAND_ID,
  WR_OPERAND_NUMBER,
  WR_OPERAND_TYPED_NUMBER, // As wide as its type: a constant's value or a switch's case.
  WR_OPERAND_STRING,
  WR_OPERAND_ENUM,
  WR_OPERAND_MASK,
  WR_OPERAND_PAIR,
  WR_OPERAND_OPCODE,
  WR_OPERAND_EXTENDED_OPCODE,
} wr_operand_category;

typedef enum { WR_QUANTITY_ONE, WR_QUANTITY_OPTIONAL, WR_QUANTITY_MANY } wr_quantity;

typedef enum {
  WR_CLASS_OTHER,
  WR_CLASS_MISCELLANEOUS,
  WR_CLASS_DEBUG,
  WR_CLASS_ANNOTATION,
  WR_CLASS_EXTENSION,
  WR_CLASS_MODE_SETTING,
  WR_CLASS_TYPE_DECLARATION,
  WR_CLASS_CONSTANT_CREATION,
  WR_CLASS_MEMORY,
  WR_CLASS_FUNCTION,
  WR_CLASS_IMAGE,
  WR_CLASS_CONVERSION,
  WR_CLASS_COMPOSITE,
  WR_CLASS_ARITHMETIC,
  WR_CLASS_BIT,
  WR_CLASS_RELATIONAL_AND_LOGICAL,
  WR_CLASS_DERIVATIVE,
  WR_CLASS_CONTROL_FLOW,
  WR_CLASS_ATOMIC,
  WR_CLASS_PRIMITIVE,
  WR_CLASS_BARRIER,
  WR_CLASS_GROUP,
  WR_CLASS_DEVICE_SIDE_ENQUEUE,
  WR_CLASS_PIPE,
  WR_CLASS_NON_UNIFORM,
} wr_opcode_class;

typedef struct {
  const uint32_t *capabilities; // Any one of them is enough.
  size_t capability_count;
  const char *const *extensions; // Likewise, below `version`.
  size_t extension_count;
  uint32_t version; // UINT32_MAX: only through an extension.
} wr_requirements;

typedef struct {
  const struct wr_operand_kind *kind;
  wr_quantity quantity;
  const char *name; // As the specification calls it, or "": "Pipe", "Operand 1".
} wr_operand_rule;

typedef struct {
  const char *name;
  uint32_t value;
  const wr_operand_rule *parameters;
  size_t parameter_count;
  wr_requirements requirements;
} wr_enumerant;

typedef struct wr_operand_kind {
  const char *name;
  wr_operand_category category;
  const wr_enumerant *enumerants; // By rising value.
  size_t enumerant_count;
  const wr_operand_rule *parts; // Of a pair.
  size_t part_count;
} wr_operand_kind;

typedef struct {
  const char *name;
  uint32_t opcode;
  wr_opcode_class opcode_class;
  bool has_type, has_result, takes_only_ids;
  const wr_operand_rule *operands; // Without the result type and id.
  size_t operand_count;
  wr_requirements requirements;
} wr_opcode_info;

typedef struct {
  const char *name;
  const wr_opcode_info *opcodes;
  size_t opcode_count;
  const uint16_t *positions; // By opcode: one more than its index in `opcodes`, or 0.
  size_t opcode_limit;
} wr_instruction_set;

extern const wr_operand_kind wr_operand_kinds[];
extern const size_t wr_operand_kind_count;
extern const wr_instruction_set wr_core_set;
extern const wr_instruction_set wr_extended_sets[];
extern const size_t wr_extended_set_count;

// The look-ups return NULL for what the grammar does not have.
static inline const wr_opcode_info *wr_instruction_set_find(const wr_instruction_set *set,
                                                            uint32_t opcode) {
  if (!set || opcode >= set->opcode_limit || !set->positions[opcode]) return NULL;
  return &set->opcodes[set->positions[opcode] - 1];
}
static inline const wr_opcode_info *wr_opcode_find(uint32_t opcode) {
  return wr_instruction_set_find(&wr_core_set, opcode);
}
const wr_instruction_set *wr_extended_set_find(const char *import_name);
const wr_operand_kind *wr_operand_kind_find(const char *name);
const wr_enumerant *wr_enumerant_find(const wr_operand_kind *kind, uint32_t value);

// Never NULL: what the grammar does not have is "OpUnknown" or "Unknown".
const char *wr_opcode_name(uint32_t opcode);
const char *wr_enumerant_name(const char *kind_name, uint32_t value);
wr_opcode_class wr_opcode_class_of(uint32_t opcode);

// Whether it names one of the sets of debug information, OpenCL's or the non-semantic one.
bool wr_import_is_debug_info(const char *import_name);

bool wr_opcode_is_type(uint32_t opcode);
// Specialisation constants included.
bool wr_opcode_is_constant(uint32_t opcode);
bool wr_opcode_is_terminator(uint32_t opcode);
// Whether the instruction's first operand is an id that it names or decorates, and does not use.
bool wr_opcode_describes_target(uint32_t opcode);
