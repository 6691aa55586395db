#include "core/base/random.h"
#include "core/case/verdict.h"
#include "core/spirv/module.h"
#include "reducer/families.h"
#include "reducer/order.h"
#include "tests/reducer/fixtures.h"
#include "tests/support/fake.h"

// NULL when the pass has no place from `first` on.
static wr_case *cut(wr_arena *arena, const wr_pass_family *family, size_t pass,
                    const wr_case *test_case, size_t first, size_t count) {
  wr_chooser chooser = {.first = first, .end = first + count};
  wr_case *candidate = wr_arena_copy(arena, test_case, sizeof *test_case);
  // A case with an input stands for a miscompile, for which some passes differ.
  wr_verdict miscompile = {.witness = wr_witness_create(arena)};
  family->run(&(wr_attempt){arena, candidate, &chooser,
                            .verdict = test_case->n_inputs ? &miscompile : NULL},
              pass);
  return chooser.offered > first ? candidate : NULL;
}

static size_t find_pass(const wr_pass_family *family, const char *name) {
  for (size_t i = 0; family->pass(i); i++) {
    if (!strcmp(family->pass(i)->name, name)) return i;
  }
  fail_msg("there is no pass %s", name);
  return 0;
}

static bool has_good_cut(const wr_case *test_case, size_t pass) {
  wr_size size = wr_size_of(test_case, test_case->n_inputs);
  for (size_t place = 0;; place++) {
    WR_SCOPED_ARENA(arena);
    const wr_case *candidate = cut(&arena, &wr_spirv_family, pass, test_case, place, 1);
    if (!candidate) return false;
    wr_size new_size = wr_size_of(candidate, candidate->n_inputs);
    if (wr_size_is_smaller(&new_size, &size) &&
        !wr_test_validate(&arena, wr_case_words(candidate), WR_DEFAULT_TARGET_ENV))
      return true;
  }
}

WR_TEST(each_spirv_pass_makes_a_smaller_valid_module) {
  const wr_case *busy = busy_case(arena);
  const wr_case *twins =
      wr_test_case(arena, wr_test_source_path(arena, "tests/reducer/twins.spvasm"), "");
  wr_case *vertex =
      wr_test_case(arena, wr_test_source_path(arena, "tests/reducer/vertex.spvasm"), "");
  wr_case_add_input(arena, vertex, wr_input_create(arena));
  for (size_t pass = 0; wr_spirv_family.pass(pass); pass++) {
    const wr_reduction_pass *traits = wr_spirv_family.pass(pass);
    // The slice needs a real verdict, and has a test of its own.
    if (traits->tier != WR_TIER_FINAL && strcmp(traits->name, "slice") &&
        !has_good_cut(twins, pass) && !has_good_cut(vertex, pass) && !has_good_cut(busy, pass))
      fail_msg("row %zu, %s, has no valid and smaller candidate", pass, traits->name);
  }
}

WR_TEST(a_function_that_is_called_twice_is_inlined_and_computes_the_same) {
  const char *path = wr_test_source_path(arena, "tests/reducer/called_twice.spvasm");
  const wr_case *original = wr_test_case(arena, path, "");
  size_t pass = find_pass(&wr_spirv_family, "inline_calls");
  assert_true(has_good_cut(original, pass));
  const wr_case *inlined = cut(arena, &wr_spirv_family, pass, original, 0, 1);
  assert_null(strstr(wr_test_disassemble(arena, wr_case_words(inlined)), "OpFunctionCall"));
  assert_exit(
      WR_RUN_WRINGER("check", path, wr_test_write(arena, "inlined.spv", wr_case_shader(inlined))),
      0);
}

WR_TEST(the_slice_keeps_only_the_write_that_the_verdict_points_to) {
  wr_case *source = wr_case_create(arena);
  source->language = WR_LANGUAGE(GLSL);
  wr_case_set_shader(source,
                     wr_string_as_bytes("#version 450\n"
                                        "layout(binding = 0) buffer B { uint x, a, b, c; };\n"
                                        "void main() { a = x + 1u; b = x * 3u; c = x ^ 5u; }"));
  wr_words words;
  assert_true(wr_export_module(arena, &(wr_toolchain){0}, source, &words, NULL));
  wr_worker_settings fake = wr_fake_worker("--ccp miscompiles");
  for (int i = 0; i < 2; i++) {
    wr_case *candidate = wr_case_create(arena);
    wr_case_set_words(candidate, words);
    wr_case_set_passes(candidate, wr_string_split(arena, "--ccp", " "));
    wr_verdict *verdict = wr_judge_safely(arena, &fake, candidate);
    // Without a witness, it is the rewritten instruction that counts.
    if (i) verdict->witness = NULL;
    wr_spirv_family.run(&(wr_attempt){arena, candidate, &(wr_chooser){0, 1}, verdict},
                        find_pass(&wr_spirv_family, "slice"));
    const char *text = wr_test_disassemble(arena, wr_case_words(candidate));
    assert_contains(text, "OpIMul");
    assert_true(!strstr(text, "OpIAdd") && !strstr(text, "OpBitwiseXor"));
  }
}

WR_TEST(numbering_is_the_same_whatever_the_ids_were) {
  wr_case *first = busy_case(arena), *second = wr_case_clone(arena, first);
  // The assembler numbers ids by first mention, which is not how the compiler did.
  wr_case_set_words(second,
                    wr_test_assemble(arena, wr_test_disassemble(arena, wr_case_words(first))));
  assert_false(wr_words_equal(wr_case_words(first), wr_case_words(second)));
  size_t pass = find_pass(&wr_spirv_family, "canonicalize");
  wr_words words = wr_case_words(cut(arena, &wr_spirv_family, pass, first, 0, 1));
  assert_true(
      wr_words_equal(words, wr_case_words(cut(arena, &wr_spirv_family, pass, second, 0, 1))));
  assert_null(wr_test_validate(arena, words, WR_DEFAULT_TARGET_ENV));
}

// Changes operands and opcodes but no lengths, so that the module still parses.
static void damage(wr_module *module, wr_random *random) {
  WR_FOREACH_INSTRUCTION(each, module) {
    if (!wr_random_percent(random, 4)) continue;
    uint32_t kind = wr_random_below(random, 5), id = wr_random_below(random, module->bound + 2);
    if (kind == 0)
      wr_instruction_remove(each);
    else if (kind == 1)
      each->operand_count = wr_random_below(random, each->operand_count);
    else if (kind == 2 && each->type)
      each->type = id;
    else if (kind == 3 && each->result && wr_module_definition(module, id))
      each->result = id;
    else if (each->operand_count)
      each->operands[wr_random_below(random, each->operand_count)] = id;
  }
}

WR_TEST(spirv_passes_survive_invalid_modules) {
  enum { MODULES = 40 };
  const wr_case *valid = busy_case(arena);
  size_t candidates = 0;
  for (uint64_t seed = 0; seed < MODULES; seed++) {
    WR_SCOPED_ARENA(scratch);
    wr_random random = wr_random_from_seed(seed);
    wr_module *module = wr_module_parse(&scratch, wr_case_words(valid), NULL);
    damage(module, &random);
    wr_case broken = *valid;
    wr_case_set_words(&broken, wr_module_write(&scratch, module));
    for (size_t pass = 0; wr_spirv_family.pass(pass); pass++) {
      size_t count = wr_spirv_family.pass(pass)->one_at_a_time ? 1 : 1000;
      const wr_case *candidate =
          cut(&scratch, &wr_spirv_family, pass, &broken, wr_random_below(&random, 3), count);
      if (candidate) assert_non_null(wr_module_parse(&scratch, wr_case_words(candidate), NULL));
      candidates += candidate != NULL;
    }
  }
  assert_true(candidates > MODULES * 20);
}

WR_TEST(text_passes_cut_what_they_name) {
  static const char *const rows[][3] = {
      {"drop-comments", "a /* b */ c // d", "a  c // d"},
      {"drop-lines", "a\nb\nc", "a\nb\n"},
      {"drop-blocks", "a;\nfor (;;) { b; }", "a;"},
      {"drop-blocks", "#version 450\nvoid f() {}", "#version 450\n"},
      {"unwrap-blocks", "a; if (x) { b; }", "a; b; "},
      {"drop-statements", "{ a; b = f(c); }", "{ a; }"},
      {"empty-brackets", "f(a, g(b))", "f()"},
      {"drop-bracketed-operands", "a + f(x)", "a "},
      {"unwrap-calls", "a = f(x + 1)", "a = x + 1"},
      {"drop-tokens", "OpStore %a %b1", "OpStore %a "},
  };
  for (size_t i = 0; i < WR_COUNT_OF(rows); i++) {
    wr_case *test_case = wr_case_create(arena);
    test_case->language = WR_LANGUAGE(GLSL);
    wr_case_set_shader(test_case, wr_string_as_bytes(rows[i][1]));
    const wr_case *candidate =
        cut(arena, &wr_text_family, find_pass(&wr_text_family, rows[i][0]), test_case, 0, 1);
    assert_string_equal(wr_string_from_bytes(arena, wr_case_shader(candidate)), rows[i][2]);
  }
}
