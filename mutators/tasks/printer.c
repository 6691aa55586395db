// A small disassembler, because this library may not use the real one.
#include <inttypes.h>

#include "core/base/text.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "mutators/tasks/tasks.h"

static void print_string(wr_text *text, const char *string) {
  wr_text_append(text, "\"");
  for (const char *c = string; *c; c++)
    wr_text_format(text, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
  wr_text_append(text, "\"");
}

// In hexadecimal, which is exact. Infinities and NaNs have the exponent after the largest.
static void print_float(wr_text *text, uint64_t bits, uint32_t width) {
  uint32_t fraction_width = width == 16 ? 10 : width == 32 ? 23 : 52;
  uint32_t exponent_width = width - 1 - fraction_width, digits = (fraction_width + 3) / 4;
  uint64_t fraction = bits & ((UINT64_C(1) << fraction_width) - 1);
  int exponent = (int)(bits >> fraction_width & ((1U << exponent_width) - 1));
  int bias = (1 << (exponent_width - 1)) - 1;
  wr_text_append(text, bits >> (width - 1) & 1 ? "-" : "");
  if (!exponent && !fraction) {
    wr_text_append(text, "0");
    return;
  }
  if (!exponent) {
    int shift = __builtin_clzll(fraction) - (63 - (int)fraction_width);
    fraction = fraction << shift ^ UINT64_C(1) << fraction_width;
    exponent = 1 - shift;
  }
  wr_text_format(text, "0x1.%0*" PRIx64 "p%+d", (int)digits,
                 fraction << (4 * digits - fraction_width), exponent - bias);
}

static void print_typed_number(wr_text *text, const wr_module *module, const wr_operand *operand) {
  const wr_instruction *owner = operand->instruction;
  uint32_t type = owner->type ? owner->type : wr_type_of(module, owner->operands[0]);
  uint32_t width = wr_type_width(module, type);
  bool is_wide = operand->word_count > 1;
  uint64_t bits = (is_wide ? (uint64_t)operand->words[1] << 32 : 0) | operand->words[0];
  if (wr_type_is_float(module, type) && (width == 16 || width == 32 || width == 64))
    print_float(text, bits, width);
  else if (wr_type_is_signed(module, type))
    wr_text_format(text, "%" PRId64, is_wide ? (int64_t)bits : (int32_t)bits);
  else
    wr_text_format(text, "%" PRIu64, bits);
}

static void print_name(wr_text *text, const char *name, uint32_t word) {
  if (name)
    wr_text_append(text, name);
  else
    wr_text_format(text, "!%u", word);
}

static void print_enumerant(wr_text *text, const wr_operand_kind *kind, uint32_t value) {
  const wr_enumerant *enumerant = wr_enumerant_find(kind, value);
  print_name(text, enumerant ? enumerant->name : NULL, value);
}

// Assemblers know the names of only some non-semantic sets.
static const char *extended_name(const wr_module *module, const wr_instruction *instruction) {
  const wr_instruction_set *set = NULL;
  const wr_opcode_info *info = wr_instruction_extended_info(module, instruction, &set);
  if (!info) return NULL;
  bool has_names =
      !wr_string_starts_with(set->name, "NonSemantic.") || wr_import_is_debug_info(set->name);
  return has_names ? info->name : NULL;
}

static void print_operand(wr_text *text, const wr_module *module, const wr_operand *operand) {
  uint32_t word = *operand->words;
  const wr_opcode_info *info = NULL;
  switch (operand->category) {
  case WR_OPERAND_ID: wr_text_format(text, "%%%u", word); break;
  case WR_OPERAND_TYPED_NUMBER: print_typed_number(text, module, operand); break;
  case WR_OPERAND_ENUM: print_enumerant(text, operand->kind, word); break;
  case WR_OPERAND_STRING:
    print_string(text, wr_instruction_string(operand->instruction, operand->index));
    break;
  case WR_OPERAND_MASK:
    do {
      print_enumerant(text, operand->kind, word & -word);
      word &= word - 1;
      wr_text_append(text, word ? "|" : "");
    } while (word);
    break;
  case WR_OPERAND_OPCODE:
    info = wr_opcode_find(word);
    print_name(text, info ? info->name + strlen("Op") : NULL, word);
    break;
  case WR_OPERAND_EXTENDED_OPCODE: {
    const char *name = extended_name(module, operand->instruction);
    wr_text_append(text, name ? name : wr_arena_format(text->arena, "%u", word));
    break;
  }
  default: wr_text_format(text, "%u", word);
  }
}

const char *wr_print_assembly(wr_arena *arena, const wr_module *module) {
  wr_text text = {.arena = arena};
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->result) wr_text_format(&text, "%%%u = ", each->result);
    wr_text_append(&text, wr_opcode_name(each->opcode));
    if (each->type) wr_text_format(&text, " %%%u", each->type);
    WR_FOREACH_OPERAND(operand, module, each) {
      wr_text_append(&text, " ");
      print_operand(&text, module, operand);
    }
    wr_text_append(&text, "\n");
  }
  return wr_text_string(&text);
}
