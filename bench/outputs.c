// bench-outputs FOLDER: prints a hash of what the optimiser makes of each case in the folder, so
// that two builds of it can be compared.
#include <inttypes.h>
#include <stdio.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/tools/toolchain.h"

static void print_output(const char *path) {
  WR_SCOPED_ARENA(arena);
  wr_bytes bytes;
  const wr_case *stored =
      wr_file_read(&arena, path, &bytes, NULL) ? wr_case_decode(&arena, bytes, NULL) : NULL;
  if (!stored || stored->language != WR_LANGUAGE(SPIRV)) return;
  wr_tool_request request = wr_case_tool_request(stored, &wr_optimizer);
  request.passes = wr_case_passes(stored);
  wr_words output = wr_toolchain_run(&arena, &(wr_toolchain){0}, &request).module;
  printf("%016" PRIx64 " %s\n", wr_hash_bytes(wr_words_as_bytes(output)), path);
  fflush(stdout);
}

int main(int argc, char **argv) {
  WR_SCOPED_ARENA(arena);
  wr_strings paths = {0};
  if (argc != 2 || !wr_folder_collect_files(&arena, argv[1], &paths, NULL)) {
    fputs("usage: bench-outputs FOLDER\n", stderr);
    return WR_EXIT_BAD_INPUT;
  }
  WR_FOREACH(path, &paths) print_output(*path);
  return WR_EXIT_OK;
}
