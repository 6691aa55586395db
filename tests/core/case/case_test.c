#include "core/case/verdict.h"
#include "tests/support/test.h"

static wr_case *sample(wr_arena *arena) {
  wr_case *test_case =
      wr_test_case(arena, wr_test_source_path(arena, "tests/shaders/double.spvasm"), "--ccp -O");
  wr_input *input = wr_input_create(arena);
  wr_input_add(arena, input, WR_RESOURCE(BUFFER), 0, 1, wr_words_as_bytes(WR_WORDS(7, 8)));
  wr_case_add_input(arena, test_case, input);
  return test_case;
}

WR_TEST(a_case_survives_storage) {
  wr_case *original = sample(arena);
  wr_case *loaded = wr_case_decode(arena, wr_case_encode(arena, original), NULL);
  assert_true(wr_words_equal(wr_case_words(loaded), wr_case_words(original)));
  assert_string_equal(wr_strings_join(arena, wr_case_passes(loaded), " "), "--ccp -O");
  assert_int_equal(wr_input_find(loaded->inputs[0], WR_RESOURCE(BUFFER), 0, 1, 0)->data.data[4], 8);
}

WR_TEST(a_case_from_a_newer_format_is_refused_by_name) {
  wr_case *newer = sample(arena);
  newer->format_version = WR_FORMAT_VERSION + 1;
  wr_error error;
  assert_null(wr_case_decode(arena, wr_case_encode(arena, newer), &error));
  assert_contains(error.message, "needs a newer wringer");
}

WR_TEST(a_case_that_is_cut_inside_its_shader_is_refused) {
  wr_case *original = sample(arena);
  wr_bytes whole = wr_case_encode(arena, original);
  for (size_t size = 0; size < original->shader.len; size++)
    assert_null(wr_case_decode(arena, (wr_bytes){whole.data, size}, NULL));
}

WR_TEST(an_input_with_a_doubled_or_unknown_resource_is_refused) {
  wr_case *damaged = sample(arena);
  wr_resource *extra =
      wr_input_add(arena, damaged->inputs[0], WR_RESOURCE(BUFFER), 0, 1, wr_string_as_bytes("x"));
  wr_error error;
  assert_null(wr_case_decode(arena, wr_case_encode(arena, damaged), &error));
  assert_string_equal(error.message, "input 1: binding 0:1 is given twice");
  extra->array_element = 1;
  assert_non_null(wr_case_decode(arena, wr_case_encode(arena, damaged), &error));
  extra->kind = (wr_resource_kind)99;
  assert_null(wr_case_decode(arena, wr_case_encode(arena, damaged), &error));
  assert_string_equal(error.message, "input 1: unknown kind of resource 99");
}

WR_TEST(a_case_with_a_field_numbered_zero_is_refused) {
  static const uint8_t field[] = {0x80, 0x00, 0x01};
  wr_bytes whole = wr_case_encode(arena, sample(arena));
  WR_VECTOR(uint8_t) damaged = {0};
  WR_APPEND(arena, &damaged, whole.data, whole.size);
  WR_APPEND(arena, &damaged, field, sizeof field);
  assert_null(wr_case_decode(arena, (wr_bytes){damaged.items, damaged.count}, NULL));
}

WR_TEST(a_key_names_the_pass_where_there_is_one) {
  wr_verdict *verdict = wr_test_finding(arena, WR_KIND(INVALID_OUTPUT), "spirv-opt", "a | b");
  assert_string_equal(wr_verdict_key(arena, verdict), "invalid-output | spirv-opt | a | b");
  verdict->symptom->pass = "--ccp";
  assert_string_equal(wr_verdict_key(arena, verdict), "invalid-output | --ccp | a | b");
}

WR_TEST(a_general_message_has_no_ids_numbers_or_names) {
  assert_string_equal(
      wr_verdict_generalize(
          arena, "OpPhi's value <id> '12[%x]' of 7[%a_1] in Float32, index 3.\n  %12 = OpPhi"),
      "OpPhi's value <id> # of # in Float32, index #");
}
