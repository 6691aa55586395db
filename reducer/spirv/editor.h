// What a SPIR-V pass works with. A pass may leave loose ends: afterwards, blocks that it cut off
// go, phis are made to fit their blocks, uses of a value that is gone or out of reach get zero (or
// go too, where the type has none), and whatever has just become unused is swept up.
#pragma once

#include "core/spirv/builder.h"
#include "core/spirv/cfg.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "reducer/pass.h"

typedef WR_VECTOR(wr_instruction *) wr_instructions;

typedef struct {
  wr_arena *arena;
  wr_module *module;
  wr_builder builder;
  wr_cfg cfg; // From before the pass.
  wr_chooser *chooser;
  const wr_verdict *verdict; // NULL when a command is the test.
  unsigned variant;          // From the pass's row.
  bool must_run; // The bug shows in what the module computes, so a device must still take it.
  wr_map replacements;
} wr_editor;

// Asks the chooser about an instruction. `detail` tells several places in one instruction apart.
bool wr_editor_take(wr_editor *editor, const wr_instruction *instruction, uint32_t detail);

// An OpFunction or OpLabel takes its whole function or block along.
void wr_editor_remove(wr_instruction *instruction);
// Removes the instruction, and has its users use another id.
void wr_editor_replace(wr_editor *editor, wr_instruction *instruction, uint32_t replacement);
// What an id has been replaced with by now, or the id itself.
uint32_t wr_editor_resolve(const wr_editor *editor, uint32_t id);
// Ends the block with a plain branch. A loop header stays one.
void wr_editor_branch(wr_editor *editor, const wr_block *block, uint32_t target);

// These give 0 for a type that has no such constant. A number is one of wr_small_number's.
uint32_t wr_editor_zero(wr_editor *editor, uint32_t type);
uint32_t wr_editor_number(wr_editor *editor, uint32_t type, unsigned number);
uint32_t wr_editor_undefined(wr_editor *editor, uint32_t type);

// Whether `value` could stand for `later` in all its uses.
bool wr_editor_comes_before(const wr_editor *editor, uint32_t value, const wr_instruction *later);
// Whether it is in a block, has a result of some use, and is no variable.
bool wr_editor_is_computed(const wr_editor *editor, const wr_instruction *instruction);
bool wr_block_is_loop_header(const wr_block *block);

#define WR_FOREACH_BLOCK(block, cfg) \
  WR_FOREACH(block##_function_, &(cfg)->functions) \
    WR_FOREACH(block##_slot_, &(*block##_function_)->blocks) \
      for (wr_block *block = *block##_slot_; block; block = NULL)

// From the end, so that a result is offered before what it is made from. The body may remove the
// current instruction.
#define WR_FOREACH_BACKWARDS(instruction, module) \
  for (wr_instruction *instruction = (module)->last; instruction; \
       instruction = instruction->previous)
