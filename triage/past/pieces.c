#include "triage/past/pieces.h"

#include <stdlib.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/spirv/builder.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "core/spirv/uses.h"

#define NOT_IN_WORDS " \t\r\n(){}[],;."

static bool has_plain_result(const wr_module *module, const wr_instruction *instruction) {
  return wr_type_is_scalar(module, instruction->type) ||
         wr_type_is_composite(module, instruction->type);
}

// A loop without a real test is a rarity that passes have bugs of their own for.
static bool decides_branch(const wr_instruction *instruction) {
  const wr_instruction *next = instruction->next;
  if (next && (next->opcode == SpvOpLoopMerge || next->opcode == SpvOpSelectionMerge))
    next = next->next;
  return next && next->opcode == SpvOpBranchConditional &&
         wr_instruction_operand(next, 0) == instruction->result;
}

static bool can_cut(const wr_module *module, const wr_instruction *instruction) {
  if (instruction->opcode == SpvOpPhi || instruction->opcode == SpvOpFunction ||
      instruction->opcode == SpvOpFunctionParameter || decides_branch(instruction))
    return false;
  if (instruction->result)
    return has_plain_result(module, instruction) ||
           wr_module_opcode_of(module, instruction->type) == SpvOpTypeVoid;
  wr_opcode_class sort = wr_opcode_class_of(instruction->opcode);
  return sort != WR_CLASS_CONTROL_FLOW && sort != WR_CLASS_FUNCTION &&
         !wr_opcode_is_terminator(instruction->opcode);
}

static uint64_t operation_of(const wr_instruction *instruction) {
  bool is_extended = instruction->opcode == SpvOpExtInst;
  return wr_hash_combine(instruction->opcode,
                         is_extended ? wr_instruction_operand(instruction, 1) : 0);
}

// The operation, and which of its operands are constants.
static uint64_t shape_of(const wr_module *module, const wr_instruction *instruction) {
  uint64_t shape = wr_hash_number(operation_of(instruction));
  WR_FOREACH_ID_OPERAND(operand, module, instruction)
    shape =
        wr_hash_combine(shape, wr_opcode_is_constant(wr_module_opcode_of(module, *operand->words)));
  return shape;
}

static wr_map operations_in(wr_arena *arena, const wr_module *module) {
  wr_map counts = {0};
  for (const wr_instruction *each = module ? wr_module_find(module, SpvOpFunction) : NULL; each;
       each = each->next) {
    wr_map_insert(arena, &counts, operation_of(each))->number++;
    wr_map_insert(arena, &counts, shape_of(module, each))->number++;
  }
  return counts;
}

// A store or a load mostly just shows what another operation got wrong, so it comes late. The
// writer of the wrong place comes before the other stores, to leave the other places.
static wr_pieces find_operations(wr_arena *arena, const wr_module *module, const wr_module *reduced,
                                 const wr_witness *witness) {
  wr_map needed = operations_in(arena, reduced), present = operations_in(arena, module);
  wr_pieces pieces = {0};
  size_t count = 0;
  bool in_function = false;
  WR_FOREACH_INSTRUCTION(each, module) {
    bool is_writer = ++count == (witness ? witness->writer : 0);
    in_function |= each->opcode == SpvOpFunction;
    if (!in_function || !can_cut(module, each) ||
        !(is_writer || wr_map_find(&needed, operation_of(each))))
      continue;
    uint64_t shape = shape_of(module, each);
    double tier = wr_opcode_class_of(each->opcode) == WR_CLASS_MEMORY || is_writer ? 2 * is_writer
                  : wr_map_find(&needed, shape)                                    ? 6
                                                                                   : 4;
    WR_PUSH(arena, &pieces,
            {count - 1, count, is_writer ? 0 : shape,
             tier + 1.0 / (double)wr_map_find(&present, shape)->number});
  }
  return pieces;
}

// The words that the statement shares with the reduced source count, the more the rarer they are.
static double weigh_statement(wr_arena *arena, const char *statement, wr_strings needed,
                              const wr_map *present) {
  wr_strings words = wr_string_split(arena, statement, NOT_IN_WORDS);
  double weight = 0;
  WR_FOREACH(word, &words) {
    const wr_map_value *count = wr_map_find(present, wr_hash_string(*word));
    if (count && wr_strings_contain(needed, *word)) weight += 1.0 / (double)count->number;
  }
  return weight;
}

static wr_pieces find_statements(wr_arena *arena, const char *source, const char *reduced) {
  wr_strings needed = wr_string_split(arena, reduced, NOT_IN_WORDS);
  wr_strings words = wr_string_split(arena, source, NOT_IN_WORDS);
  wr_map present = {0};
  WR_FOREACH(word, &words) wr_map_insert(arena, &present, wr_hash_string(*word))->number++;
  wr_pieces pieces = {0};
  for (size_t start = 0, end, depth = 0; source[start]; start = end + !!source[end]) {
    end = start + strcspn(source + start, ";{}");
    const char *statement = wr_arena_substring(arena, source + start, end - start);
    if (source[end] == ';' && depth)
      WR_PUSH(arena, &pieces,
              {start, end, start, weigh_statement(arena, statement, needed, &present)});
    depth += source[end] == '{';
    depth -= source[end] == '}' && depth;
  }
  return pieces;
}

static int compare_pieces(const void *first, const void *second) {
  const wr_piece *one = first, *other = second;
  if (one->likelihood != other->likelihood) return one->likelihood > other->likelihood ? -1 : 1;
  if (one->group != other->group) return one->group < other->group ? -1 : 1;
  return (one->start > other->start) - (one->start < other->start);
}

wr_pieces wr_pieces_find(wr_arena *arena, const wr_case *test_case, const wr_verdict *verdict,
                         const wr_case *reduced) {
  wr_pieces pieces = {0};
  if (test_case->language == WR_LANGUAGE(SPIRV)) {
    const wr_module *module = wr_module_parse(arena, wr_case_words(test_case), NULL);
    if (module)
      pieces = find_operations(arena, module, wr_module_parse(arena, wr_case_words(reduced), NULL),
                               verdict->witness);
  } else {
    pieces = find_statements(arena, wr_string_from_bytes(arena, wr_case_shader(test_case)),
                             wr_string_from_bytes(arena, wr_case_shader(reduced)));
  }
  if (pieces.count) qsort(pieces.items, pieces.count, sizeof *pieces.items, compare_pieces);
  return pieces;
}

// A plain constant would invite folds that the shader did not. 1 is safe as a divisor, a shift and
// most indices, and a false condition ends most loops.
static uint32_t stand_in(wr_builder *builder, uint32_t type) {
  const wr_module *module = builder->module;
  if (wr_module_opcode_of(module, type) == SpvOpTypeVector) {
    wr_words parts = {0};
    uint32_t part = stand_in(builder, wr_type_scalar(module, type));
    while (parts.count < wr_type_component_count(module, type))
      WR_PUSH(module->arena, &parts, part);
    return wr_builder_add_global(builder, SpvOpSpecConstantComposite, type, parts);
  }
  if (!wr_type_is_scalar(module, type))
    return wr_builder_declare(builder, SpvOpConstantNull, type, WR_NO_WORDS);
  if (wr_type_is_bool(module, type))
    return wr_builder_add_global(builder, SpvOpSpecConstantFalse, type, WR_NO_WORDS);
  uint32_t width = wr_type_width(module, type);
  uint64_t one = width == 16 ? 0x3c00 : width == 32 ? 0x3f800000 : 0x3ff0000000000000;
  return wr_builder_add_global(
      builder, SpvOpSpecConstant, type,
      wr_builder_literal(builder, type, wr_type_is_float(module, type) ? one : 1));
}

static wr_bytes without_operations(wr_arena *arena, const wr_case *test_case, wr_pieces pieces) {
  wr_module *module = wr_module_parse(arena, wr_case_words(test_case), NULL);
  WR_VECTOR(wr_instruction *) instructions = {0};
  WR_FOREACH_INSTRUCTION(each, module) WR_PUSH(arena, &instructions, each);
  wr_builder builder = wr_builder_create(module);
  wr_uses uses = wr_uses_collect(arena, module);
  WR_FOREACH(piece, &pieces) {
    if (!piece->is_cut || piece->start >= instructions.count) continue;
    wr_instruction *each = instructions.items[piece->start];
    if (has_plain_result(module, each))
      wr_uses_replace(&uses, each->result, stand_in(&builder, each->type));
    if (each->result)
      wr_uses_remove_definition(&uses, each);
    else
      wr_instruction_remove(each);
  }
  return wr_words_as_bytes(wr_module_write(arena, module));
}

wr_bytes wr_pieces_apply(wr_arena *arena, const wr_case *test_case, wr_pieces pieces) {
  if (test_case->language == WR_LANGUAGE(SPIRV))
    return without_operations(arena, test_case, pieces);
  char *source = wr_string_from_bytes(arena, wr_case_shader(test_case));
  WR_FOREACH(piece, &pieces) {
    for (size_t i = piece->start; piece->is_cut && i < piece->end; i++)
      source[i] = source[i] == '\n' ? '\n' : ' ';
  }
  return wr_string_as_bytes(source);
}
