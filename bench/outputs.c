// bench-outputs: reads the paths of cases, a line each, and answers each at once with a hash of
// what the optimiser makes of it, so that two builds of the optimiser can be compared.
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/tools/toolchain.h"

// 0 for a file that holds no SPIR-V case.
static uint64_t hash_of_output(const char *path) {
  WR_SCOPED_ARENA(arena);
  wr_bytes bytes;
  const wr_case *stored =
      wr_file_read(&arena, path, &bytes, NULL) ? wr_case_decode(&arena, bytes, NULL) : NULL;
  if (!stored || stored->language != WR_LANGUAGE(SPIRV)) return 0;
  wr_tool_request request = wr_case_tool_request(stored, &wr_optimizer);
  request.passes = wr_case_passes(stored);
  wr_words output = wr_toolchain_run(&arena, &(wr_toolchain){0}, &request).module;
  return wr_hash_bytes(wr_words_as_bytes(output));
}

int main(void) {
  char path[PATH_MAX];
  while (fgets(path, sizeof path, stdin)) {
    path[strcspn(path, "\n")] = '\0';
    printf("%016" PRIx64 "\n", hash_of_output(path));
    fflush(stdout);
  }
  return WR_EXIT_OK;
}
