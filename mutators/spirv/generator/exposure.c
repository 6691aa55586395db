// Makes a test's fragment into a shader whose results can be compared.
#include "core/spirv/cfg.h"
#include "core/spirv/operands.h"
#include "mutators/spirv/generator/generator.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/values.h"

enum { DEPTH_LIMIT = 3, ELEMENT_LIMIT = 4, MOST_PORTS = 32 };

static bool is_small_data(const wr_module *module, uint32_t type, int depth) {
  uint32_t count = wr_type_element_count(module, type), width = wr_type_width(module, type);
  if (!count) return wr_type_is_scalar(module, type) && width % 8 == 0 && width <= 64;
  if (count > ELEMENT_LIMIT || depth == DEPTH_LIMIT) return false;
  for (uint32_t i = 0; i < count; i++) {
    if (!is_small_data(module, wr_type_element(module, type, i), depth + 1)) return false;
  }
  return true;
}

// Marks what code uses, and returns the pointers that it may write through.
static wr_map find_uses(wr_gen *gen) {
  wr_map written = {0};
  for (const wr_instruction *each = wr_module_find(gen->module, SpvOpFunction); each;
       each = each->next) {
    WR_FOREACH_ID_OPERAND(operand, gen->module, each) {
      wr_gen_facts_of(gen, *operand->words)->used = true;
      if (each->opcode != SpvOpLoad) wr_map_insert(gen->arena, &written, *operand->words);
    }
  }
  return written;
}

static bool is_never_set(wr_gen *gen, const wr_instruction *each, const wr_map *written) {
  return each->opcode == SpvOpVariable && each->operand_count == 1 &&
         wr_gen_facts_of(gen, each->result)->used && !wr_map_find(written, each->result) &&
         is_small_data(gen->module, wr_type_pointee(gen->module, each->type), 0);
}

static void expose_block(wr_gen *gen, const wr_block *block, const wr_map *written) {
  wr_words unset = {0}, unused = {0};
  wr_instruction *body = block->label->next;
  WR_FOREACH_IN_BLOCK(each, block) {
    if (each->opcode == SpvOpVariable) body = each->next;
    if (is_never_set(gen, each, written)) WR_PUSH(gen->arena, &unset, each->result);
    if (is_small_data(gen->module, each->type, 0) && !wr_gen_facts_of(gen, each->result)->used)
      WR_PUSH(gen->arena, &unused, each->result);
  }
  const wr_gen_scope *outer = gen->scope;
  gen->builder.cursor = body;
  for (size_t i = 0; i < WR_MIN(unset.count, MOST_PORTS); i++) {
    uint32_t variable = unset.items[i];
    uint32_t value = wr_gen_input(gen, wr_type_pointee(gen->module, wr_gen_type_of(gen, variable)));
    if (value) wr_gen_write(gen, variable, value);
  }
  gen->builder.cursor = block->merge ? block->merge : block->terminator;
  for (size_t i = 0; i < WR_MIN(unused.count, MOST_PORTS); i++) wr_gen_output(gen, unused.items[i]);
  gen->scope = outer;
}

// The new buffers take set 0, and since SPIR-V 1.4 an entry point lists them.
static void declare_buffers(wr_gen *gen) {
  WR_FOREACH_INSTRUCTION(each, gen->module) {
    if (each->opcode == SpvOpDecorate && each->operands[1] == SpvDecorationDescriptorSet)
      each->operands[2]++;
    for (int role = 0; each->opcode == SpvOpEntryPoint && role < WR_BUFFER_COUNT; role++) {
      if (gen->buffers[role].variable && wr_gen_version_from(gen, 4))
        wr_instruction_splice(gen->module, each, each->operand_count, 0,
                              WR_WORDS(gen->buffers[role].variable));
    }
  }
  wr_gen_declare_buffers(gen);
}

bool wr_expose_values(wr_module *module, wr_random *random) {
  if (!wr_module_has_capability(module, SpvCapabilityShader)) return false;
  wr_cfg cfg = wr_cfg_build(module->arena, module);
  wr_gen *gen = wr_gen_create(module, random, WR_FEATURE(FLOATS));
  gen->uses_buffer_blocks = !wr_gen_version_from(gen, 3);
  wr_map written = find_uses(gen);
  WR_FOREACH(function, &cfg.functions) {
    if (!(*function)->blocks.count) continue;
    gen->site.function = gen->main = WR_NEW(gen->arena, wr_gen_function);
    gen->main->entry = (*function)->blocks.items[0]->label;
    WR_FOREACH(block, &(*function)->reverse_postorder) expose_block(gen, *block, &written);
  }
  if (!gen->buffers[WR_BUFFER_INPUT].variable && !gen->buffers[WR_BUFFER_OUTPUT].variable)
    return false;
  declare_buffers(gen);
  return true;
}
