// Calls a linked library in a child process, for callers that must outlive its crashes.
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/toolchain/backends.h"

enum { MODULE, TEXT, LOG, PART_COUNT };
// Above the statuses with which sanitizers and the C library exit.
enum { FIRST_STATUS = 100 };

static _Noreturn void serve(wr_arena *arena, const wr_tool_request *request,
                            const int parts[PART_COUNT]) {
  dup2(parts[LOG], STDOUT_FILENO);
  dup2(parts[LOG], STDERR_FILENO);
  wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, request);
  wr_bytes contents[PART_COUNT] = {wr_words_as_bytes(result.module),
                                   wr_string_as_bytes(result.text), wr_string_as_bytes(result.log)};
  for (int i = 0; i < PART_COUNT; i++) {
    if (contents[i].size && write(parts[i], contents[i].data, contents[i].size) < 0)
      result.status = WR_TOOL_UNAVAILABLE;
  }
  _exit(FIRST_STATUS + (int)result.status);
}

static wr_tool_status status_of(const wr_process_result *run) {
  if (run->out_of_memory) return WR_TOOL_OUT_OF_MEMORY;
  if (run->timed_out) return WR_TOOL_TIMED_OUT;
  int status = run->exit_status - FIRST_STATUS;
  return status >= 0 && status <= WR_TOOL_UNAVAILABLE ? (wr_tool_status)status : WR_TOOL_CRASHED;
}

wr_tool_result wr_isolated_run(wr_arena *arena, const wr_toolchain *toolchain,
                               const wr_tool_request *request) {
  int parts[PART_COUNT];
  for (int i = 0; i < PART_COUNT; i++) parts[i] = memfd_create("wringer-tool", MFD_CLOEXEC);
  pid_t child = parts[PART_COUNT - 1] < 0 ? -1 : wr_process_fork();
  if (child == 0) serve(arena, request, parts);
  wr_tool_result result = {.status = WR_TOOL_UNAVAILABLE, .log = strerror(errno)};
  if (child > 0) {
    wr_process_result run = wr_process_await(child, toolchain->limits);
    result = (wr_tool_result){
        .status = status_of(&run),
        .module = wr_words_from_bytes(arena, wr_file_read_whole(arena, parts[MODULE])),
        .text = (const char *)wr_file_read_whole(arena, parts[TEXT]).data,
        .log = (const char *)wr_file_read_whole(arena, parts[LOG]).data,
        .signal = run.signal};
  }
  for (int i = 0; i < PART_COUNT; i++) close(parts[i]);
  return result;
}
