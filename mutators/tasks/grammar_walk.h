// Instructions made from the grammar alone, so that every opcode and enumerant has its turn. Their
// operands' types are guesses: the result is valid or nearly so.
#pragma once

#include "core/base/random.h"
#include "core/spirv/module.h"

// A valid module with one empty entry point of any execution model, and its target environment.
wr_module *wr_grammar_skeleton(wr_arena *arena, wr_random *random, const char **target_env);
// Adds an instruction where it belongs, with what it needs: capabilities, types and values.
void wr_grammar_add_instruction(wr_module *module, wr_random *random);
void wr_grammar_add_opcode(wr_module *module, wr_random *random, uint32_t opcode);
// Draws one operand of one instruction again, or its result type.
void wr_grammar_redraw_operand(wr_module *module, wr_random *random);
// Any of the module's instructions, later ones more often; NULL when it has none.
wr_instruction *wr_grammar_pick_instruction(const wr_module *module, wr_random *random);
