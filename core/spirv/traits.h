// What a module uses of SPIR-V, in words that a compiler's description can list.
#pragma once

#include "core/spirv/module.h"

// Each trait stands once, in one of these forms:
//   OpSDiv, GLSL.std.450, GLSL.std.450.Modf   an opcode, an imported set, or one of its
//   instructions OpSDiv.uint32, OpSelect.struct            an opcode with the scalar or the sort of
//   its result OpIAdd.mixed-signs                        one whose integers differ in signedness
//   OpSpecConstantOp.OpIAdd
//   Capability.Int64, MemoryAccess.Volatile   an enumerant
//   SPV_KHR_8bit_storage                      an extension
//   unreachable-block, switch-fallthrough, specialized-length, several-entry-points
wr_strings wr_module_traits(wr_arena *arena, const wr_module *module);
// Whether the word starts as a trait does.
bool wr_is_trait(const char *word);
