#include "core/base/file.h"
#include "core/spirv/builder.h"
#include "core/spirv/module.h"
#include "core/spirv/operands.h"
#include "tests/support/test.h"

static wr_strings sample_modules(wr_arena *arena) {
  wr_strings files = {0}, modules = {0};
  assert_true(
      wr_folder_collect_files(arena, wr_test_shared_path(arena, "data/dxc-samples"), &files, NULL));
  WR_FOREACH(file, &files) {
    if (wr_string_ends_with(*file, ".spv")) WR_PUSH(arena, &modules, *file);
  }
  assert_true(modules.count >= 300);
  return modules;
}

WR_TEST(writes_real_modules_back_word_for_word) {
  wr_strings modules = sample_modules(arena);
  WR_FOREACH(path, &modules) {
    wr_words words = wr_words_from_bytes(arena, wr_test_read(arena, *path));
    wr_module *module = wr_module_parse(arena, words, NULL);
    assert_non_null(module);
    assert_true(wr_words_equal(words, wr_module_write(arena, module)));
    assert_true(wr_words_equal(words, wr_module_write(arena, wr_module_clone(arena, module))));
  }
}

// A literal taken for an id, or the other way round, would break the renumbered module.
WR_TEST(finds_exactly_the_ids_of_real_modules) {
  wr_strings modules = sample_modules(arena);
  WR_FOREACH(path, &modules) {
    wr_words words = wr_words_from_bytes(arena, wr_test_read(arena, *path));
    if (wr_test_validate(arena, words, "vulkan1.3")) continue;
    wr_module *module = wr_module_parse(arena, words, NULL);
    wr_module *shifted = wr_module_clone(arena, module);
    uint32_t shift = module->bound;
    wr_instruction *copy = shifted->first;
    WR_FOREACH_INSTRUCTION(instruction, module) {
      WR_FOREACH_ID_OPERAND(operand, module, instruction) copy->operands[operand->index] += shift;
      copy->type += shift;
      copy->result += shift;
      copy = copy->next;
    }
    shifted->bound += shift;
    const char *complaint = wr_test_validate(arena, wr_module_write(arena, shifted), "vulkan1.3");
    if (complaint) fail_msg("%s: %s", *path, complaint);
  }
}

#define HEADER SpvMagicNumber, WR_SPIRV_VERSION(1, 3), 0, 10, 0

WR_TEST(carries_unknown_opcodes) {
  wr_words words = WR_WORDS(HEADER, 3 << 16 | 0xfff0, 77, 1234567, 2 << 16 | SpvOpTypeVoid, 1);
  wr_module *module = wr_module_parse(arena, words, NULL);
  assert_int_equal(module->first->operand_count, 2);
  WR_FOREACH_OPERAND(operand, module, module->first)
    assert_int_equal(operand->category, WR_OPERAND_UNKNOWN);
  assert_true(wr_words_equal(words, wr_module_write(arena, module)));
}

WR_TEST(reads_the_other_byte_order) {
  wr_words words = WR_WORDS(HEADER, 2 << 16 | SpvOpTypeVoid, 1);
  wr_words swapped = wr_words_from_bytes(arena, wr_words_as_bytes(words));
  WR_FOREACH(word, &swapped) *word = __builtin_bswap32(*word);
  assert_true(wr_words_equal(words, wr_module_write(arena, wr_module_parse(arena, swapped, NULL))));
}

static const char *refusal(wr_arena *arena, wr_words words) {
  wr_error error;
  assert_null(wr_module_parse(arena, words, &error));
  return wr_arena_string(arena, error.message);
}

WR_TEST(names_the_word_and_the_cause_of_damage) {
  assert_contains(refusal(arena, WR_WORDS(SpvMagicNumber, 0)), "ends inside its header");
  assert_contains(refusal(arena, WR_WORDS(1, 2, 3, 4, 5)), "magic number");
  assert_contains(refusal(arena, WR_WORDS(SpvMagicNumber, 0, 0, 0xffffffff, 0)),
                  "word 3: the id bound");
  assert_contains(refusal(arena, WR_WORDS(HEADER, SpvOpNop)), "word 5: OpNop has 0 words");
  assert_contains(refusal(arena, WR_WORDS(HEADER, 9 << 16 | SpvOpTypeStruct, 1)), "ends after 2");
  assert_contains(refusal(arena, WR_WORDS(HEADER, 2 << 16 | SpvOpTypeVoid, 10)),
                  "outside the bound");
}

WR_TEST(a_constant_of_a_vector_that_holds_itself_ends) {
  wr_module *module =
      wr_module_parse(arena, wr_test_assemble(arena, "%v = OpTypeVector %v 4000000000"), NULL);
  wr_builder builder = wr_builder_create(module);
  uint32_t constant = wr_builder_constant(&builder, module->first->result, 1);
  assert_int_equal(wr_module_opcode_of(module, constant), SpvOpConstantComposite);
}
