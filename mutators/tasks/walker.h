// What the files of the grammar walk share.
#pragma once

#include "core/base/random.h"
#include "core/spirv/builder.h"

typedef struct {
  wr_module *module;
  wr_random *random;
  wr_builder builder;   // Its cursor is NULL while the instruction is a global one.
  uint32_t common_type; // Most instructions want their result and operands to agree.
  unsigned depth;
} wr_walker;

// Mostly declares a capability and an extension that allow something.
void wr_walker_require(wr_walker *walker, const wr_requirements *requirements);
// A type that the opcode declares, and a type of any sort.
uint32_t wr_walker_type(wr_walker *walker, uint32_t opcode);
uint32_t wr_walker_any_type(wr_walker *walker);
uint32_t wr_walker_result_type(wr_walker *walker, const wr_opcode_info *info);
// An id that suits the rule's kind and name.
uint32_t wr_walker_id(wr_walker *walker, const wr_operand_rule *rule);
// Adds a global instruction of that opcode and type, with drawn operands.
uint32_t wr_walker_declare(wr_walker *walker, uint32_t opcode, uint32_t type);
