// The fake optimiser with spirv-opt's command line. Its first argument is its bugs.
#include <stdio.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "tests/fake/optimizer.h"

static void print_help(wr_arena *arena) {
  wr_strings recipes = WR_STRINGS("-O", "-Os", "--legalize-hlsl");
  WR_FOREACH(recipe, &recipes)
    printf("\n  %s\n\t%s\n", *recipe,
           wr_strings_join(arena, wr_string_split(arena, WR_FAKE_RECIPE, " "), "\n\t"));
}

static bool optimize(wr_arena *arena, const char *bugs, wr_tool_request *request, const char *input,
                     const char *output, wr_error *error) {
  wr_bytes bytes;
  if (!wr_file_read(arena, input, &bytes, error)) return false;
  request->module = wr_words_from_bytes(arena, bytes);
  wr_tool_result result = wr_fake_optimize(arena, bugs, request);
  if (result.status != WR_ENDING(SUCCEEDED)) return WR_FAIL(error, "%s", result.log);
  return wr_file_write(output, wr_words_as_bytes(result.module), error);
}

int main(int count, char **words) {
  WR_SCOPED_ARENA(arena);
  wr_tool_request request = {.target_env = WR_DEFAULT_TARGET_ENV};
  const char *input = "", *output = "";
  for (int i = 2; i < count; i++) {
    if (!strcmp(words[i], "--help")) return print_help(&arena), 0;
    if (!strcmp(words[i], "--version")) return puts("SPIRV-Tools fake") < 0;
    if (!strcmp(words[i], "-o") && i + 1 < count)
      output = words[++i];
    else if (words[i][0] == '-')
      WR_PUSH(&arena, &request.passes, words[i]);
    else
      input = words[i];
  }
  wr_error error;
  if (optimize(&arena, count > 1 ? words[1] : "", &request, input, output, &error)) return 0;
  fprintf(stderr, "error: %s\n", error.message);
  return 1;
}
