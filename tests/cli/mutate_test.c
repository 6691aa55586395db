#include "core/base/file.h"
#include "tests/support/test.h"

static const char *sample(wr_arena *arena) {
  return wr_test_source_path(arena, "tests/mutators/spirv/mutations/sample.comp");
}

static wr_bytes mutant_in(wr_arena *arena, const char *folder, size_t index) {
  wr_strings paths = {0};
  assert_true(wr_folder_list(arena, wr_test_scratch_path(arena, folder), &paths, NULL));
  assert_int_equal(paths.count, 5);
  return wr_test_read(arena, paths.items[index]);
}

WR_TEST(mutants_are_valid_distinct_and_fixed_by_the_seed) {
  wr_strings folders = WR_STRINGS("a", "b");
  WR_FOREACH(folder, &folders)
    assert_exit(WR_RUN_WRINGER("mutate", sample(arena), "--count", "5", "--seed", "3", "--format",
                               "spv", "--out", *folder),
                0);
  for (size_t i = 0; i < 5; i++) {
    wr_bytes mutant = mutant_in(arena, "a", i);
    assert_null(wr_test_validate(arena, wr_words_from_bytes(arena, mutant), "vulkan1.3"));
    assert_true(wr_bytes_equal(mutant, mutant_in(arena, "b", i)));
    assert_false(wr_bytes_equal(mutant, mutant_in(arena, "a", (i + 1) % 5)));
  }
}

WR_TEST(bad_usage_writes_nothing) {
  assert_exit(WR_RUN_WRINGER("mutate", sample(arena), "--format", "hlsl", "--out", "out"), 2);
  assert_exit(WR_RUN_WRINGER("mutate", "missing.spv", "--out", "out"), 2);
  assert_false(wr_folder_exists(wr_test_scratch_path(arena, "out")));
}

WR_TEST(a_mutant_that_does_not_compile_is_replaced) {
  const char *source = "RWStructuredBuffer<uint> a : register(u0);\n"
                       "RWStructuredBuffer<float> b : register(u1);\n"
                       "[numthreads(2, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {\n"
                       "  b[id.x] = a[id.x] * 0.5 - 1;\n"
                       "}\n";
  const char *path = wr_test_write(arena, "scale.hlsl", wr_string_as_bytes(source));
  assert_exit(WR_RUN_WRINGER("mutate", path, "--count", "5", "--format", "spv", "--out", "out"), 0);
  assert_true(mutant_in(arena, "out", 4).size);
}
