// Writes a large generated shader for reducer.py, and prints its path and passes.
#include <stdio.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "mutators/spirv/generator/generator.h"

enum { FEWEST_INSTRUCTIONS = 600, MOST_INSTRUCTIONS = 2000, MOST_GROWTH_STEPS = 1000 };

static bool write_large_shader(const char *folder, uint64_t seed, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  wr_random random = wr_random_from_seed(seed);
  wr_mutation_settings settings = {.compute_only = true};
  const wr_case *test_case = wr_generate_spirv_case(&arena, &random, &settings);
  wr_module *module = wr_module_parse(&arena, wr_case_words(test_case), error);
  if (!module) return false;
  size_t wanted = (size_t)wr_random_between(&random, FEWEST_INSTRUCTIONS, MOST_INSTRUCTIONS);
  for (int i = 0; i < MOST_GROWTH_STEPS && module->instruction_count < wanted; i++)
    wr_generate_into_module(module, &random, &settings);
  if (module->instruction_count < wanted) return true;
  const char *path = wr_arena_format(&arena, "%s/generated-%u.spv", folder, (unsigned)seed);
  printf("%s\t%s\n", path, wr_strings_join(&arena, wr_case_passes(test_case), " "));
  return wr_file_write(path, wr_words_as_bytes(wr_module_write(&arena, module)), error);
}

int main(int count, char **arguments) {
  uint64_t seed = 0;
  wr_error error = {"usage: bench-reducer FOLDER SEED"};
  if (count == 3 && wr_string_to_number(arguments[2], &seed) &&
      write_large_shader(arguments[1], seed, &error))
    return WR_EXIT_OK;
  fprintf(stderr, "%s\n", error.message);
  return WR_EXIT_BAD_INPUT;
}
