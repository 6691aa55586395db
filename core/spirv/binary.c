// Reading and writing a module's words.
#include "core/spirv/module.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "literal strings are read in place");

static wr_words swap_byte_order(wr_arena *arena, wr_words words) {
  wr_words swapped = wr_words_from_bytes(arena, wr_words_as_bytes(words));
  WR_FOREACH(word, &swapped) *word = __builtin_bswap32(*word);
  return swapped;
}

// Returns the instruction's length in words, or 0.
static size_t parse_instruction(wr_module *module, uint32_t *words, size_t available,
                                wr_error *error) {
  uint32_t opcode = words[0] & SpvOpCodeMask;
  size_t length = words[0] >> SpvWordCountShift;
  const wr_opcode_info *info = wr_opcode_find(opcode);
  bool has_type = info && info->has_type, has_result = info && info->has_result;
  size_t leading = 1U + has_type + has_result;
  if (length < leading)
    return WR_FAIL(error, "%s has %zu words, and needs at least %zu", wr_opcode_name(opcode),
                   length, leading);
  if (length > available)
    return WR_FAIL(error, "%s has %zu words, but the module ends after %zu", wr_opcode_name(opcode),
                   length, available);
  uint32_t result = has_result ? words[leading - 1] : 0;
  if (has_result && (!result || result >= module->bound))
    return WR_FAIL(error, "%s defines id %u, outside the bound of %u", wr_opcode_name(opcode),
                   result, module->bound);
  wr_words operands = {words + leading, length - leading, 0};
  wr_module_insert(
      module, NULL,
      wr_instruction_create(module, opcode, has_type ? words[1] : 0, result, operands));
  return length;
}

wr_module *wr_module_parse(wr_arena *arena, wr_words words, wr_error *error) {
  if (words.count < WR_HEADER_WORDS)
    return WR_FAIL_NULL(error, "word %zu: the module ends inside its header", words.count);
  if (words.items[0] == __builtin_bswap32(SpvMagicNumber)) words = swap_byte_order(arena, words);
  if (words.items[0] != SpvMagicNumber)
    return WR_FAIL_NULL(error, "word 0: 0x%08x is not SPIR-V's magic number", words.items[0]);
  if (words.items[3] > WR_ID_LIMIT)
    return WR_FAIL_NULL(error, "word 3: the id bound %u is above the limit of %d", words.items[3],
                        WR_ID_LIMIT);

  wr_module *module = wr_module_create(arena, words.items[1]);
  module->generator = words.items[2];
  module->bound = words.items[3];
  module->schema = words.items[4];
  WR_RESERVE(arena, &module->definitions, WR_MIN(module->bound, words.count));
  for (size_t position = WR_HEADER_WORDS; position < words.count;) {
    size_t length =
        parse_instruction(module, words.items + position, words.count - position, error);
    if (!length) {
      wr_error_locate(error, "word %zu", position);
      return NULL;
    }
    position += length;
  }
  return module;
}

wr_words wr_module_write(wr_arena *arena, const wr_module *module) {
  size_t most = WR_HEADER_WORDS;
  WR_FOREACH_INSTRUCTION(instruction, module) most += 3 + instruction->operand_count;
  uint32_t *words = WR_NEW_ARRAY(arena, uint32_t, most);
  uint32_t header[] = {SpvMagicNumber, module->version, module->generator, module->bound,
                       module->schema};
  memcpy(words, header, sizeof header);
  size_t count = WR_HEADER_WORDS;
  WR_FOREACH_INSTRUCTION(instruction, module) {
    const wr_opcode_info *info = wr_opcode_find(instruction->opcode);
    size_t start = count++;
    if (info && info->has_type) words[count++] = instruction->type;
    if (info && info->has_result) words[count++] = instruction->result;
    memcpy(words + count, instruction->operands, instruction->operand_count * sizeof(uint32_t));
    count += instruction->operand_count;
    words[start] = (uint32_t)(count - start) << SpvWordCountShift | instruction->opcode;
  }
  return (wr_words){words, count, most};
}
