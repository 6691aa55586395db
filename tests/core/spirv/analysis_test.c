#include "core/spirv/builder.h"
#include "core/spirv/cfg.h"
#include "core/spirv/decorations.h"
#include "core/spirv/types.h"
#include "core/spirv/uses.h"

#include "core/base/random.h"
#include "tests/support/test.h"

static wr_module *sample(wr_arena *arena) {
  return wr_module_parse(arena,
                         wr_case_words(wr_test_case(
                             arena, wr_test_source_path(arena, "tests/shaders/double.spvasm"), "")),
                         NULL);
}

static wr_module *random_graph(wr_arena *arena, wr_random *random, uint32_t block_count) {
  wr_module *module = wr_module_create(arena, WR_SPIRV_VERSION(1, 0));
  module->bound = block_count + 1;
  wr_builder builder = wr_builder_create(module);
  uint32_t function = wr_builder_emit(&builder, SpvOpFunction, 0, WR_WORDS(0, 0));
  for (uint32_t label = 1; label <= block_count; label++) {
    wr_builder_emit_as(&builder, SpvOpLabel, 0, label, WR_NO_WORDS);
    uint32_t first = 2 + wr_random_below(random, block_count - 1);
    uint32_t second = 2 + wr_random_below(random, block_count - 1);
    wr_builder_emit(&builder, SpvOpBranchConditional, 0, WR_WORDS(function, first, second));
  }
  wr_builder_emit(&builder, SpvOpFunctionEnd, 0, WR_NO_WORDS);
  return module;
}

static void mark_reachable(const wr_block *block, const wr_block *avoided, bool *reached) {
  if (block == avoided || reached[block->index]) return;
  reached[block->index] = true;
  WR_FOREACH(successor, &block->successors) mark_reachable(*successor, avoided, reached);
}

WR_TEST(a_dominator_is_a_block_that_no_path_avoids) {
  enum { BLOCKS = 12 };
  wr_random random = wr_random_from_seed(7);
  for (int round = 0; round < 200; round++) {
    wr_cfg cfg = wr_cfg_build(arena, random_graph(arena, &random, BLOCKS));
    wr_blocks blocks = cfg.functions.items[0]->blocks;
    bool reachable[BLOCKS] = {0};
    mark_reachable(blocks.items[0], NULL, reachable);
    WR_FOREACH(dominator, &blocks) {
      bool reached[BLOCKS] = {0};
      mark_reachable(blocks.items[0], *dominator, reached);
      for (size_t i = 0; i < BLOCKS; i++)
        assert_int_equal(wr_block_dominates(*dominator, blocks.items[i]),
                         reachable[i] && !reached[i]);
    }
  }
}

WR_TEST(replacing_uses_moves_all_but_the_name) {
  wr_module *module = sample(arena);
  wr_instruction *load = wr_module_find(module, SpvOpLoad);
  uint32_t constant = wr_module_find(module, SpvOpConstant)->result;
  wr_uses uses = wr_uses_collect(arena, module);
  assert_true(wr_uses_any(&uses, load->result));
  wr_uses_replace(&uses, load->result, constant);
  assert_false(wr_uses_any(&uses, load->result));
  assert_int_equal(wr_module_find(module, SpvOpIMul)->operands[0], constant);
  wr_uses_remove_definition(&uses, load);
  assert_null(wr_module_find(module, SpvOpName));
  assert_null(wr_test_validate(arena, wr_module_write(arena, module), "vulkan1.1"));
}

WR_TEST(the_builder_reuses_declarations_and_keeps_a_module_valid) {
  wr_module *module = sample(arena);
  wr_builder builder = wr_builder_create(module);
  assert_int_equal(wr_builder_constant_u32(&builder, 2),
                   wr_module_find(module, SpvOpIMul)->operands[1]);
  uint32_t short_type = wr_builder_type_integer(&builder, 16, true);
  uint32_t vector =
      wr_builder_constant(&builder, wr_builder_type_vector(&builder, short_type, 3), 0x8001);
  builder.cursor = wr_module_find(module, SpvOpReturn);
  uint32_t result = wr_builder_emit(
      &builder, SpvOpExtInst, wr_type_of(module, vector),
      WR_WORDS(wr_builder_import(&builder, "GLSL.std.450"), GLSLstd450SAbs, vector));
  wr_builder_decorate(&builder, result, WR_WORDS(SpvDecorationRelaxedPrecision));

  wr_words words = wr_module_write(arena, module);
  assert_null(wr_test_validate(arena, words, "vulkan1.1"));
  assert_contains(wr_test_disassemble(arena, words), "OpConstant %short -32767");
  wr_decorations decorations = wr_decorations_collect(arena, module);
  assert_true(
      wr_decorations_has(&decorations, result, WR_NO_MEMBER, SpvDecorationRelaxedPrecision));
  assert_int_equal(wr_decorations_value(&decorations,
                                        wr_module_find(module, SpvOpTypeStruct)->result, 0,
                                        SpvDecorationOffset, 9),
                   0);
}
