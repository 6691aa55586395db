// The targets under AFL++, in persistent mode. This speaks the fork server's protocol itself and
// copies the counters into AFL++'s map, so that the build made for libFuzzer serves both engines.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "fuzzers/harness/counters.h"
#include "fuzzers/harness/harness.h"

enum { COMMAND_PIPE = 198, STATUS_PIPE = 199 };
static const uint32_t HELLO_WITH_MAP_SIZE = 0xc0000001;

// afl-fuzz searches the program for this text.
__attribute__((used)) static const volatile char PERSISTENT[] = "##SIG_AFL_PERSISTENT##";

// The first byte is always set, because AFL++ refuses a seed that leaves the map empty.
static uint32_t map_size(void) {
  return (uint32_t)(1 + wr_counters_edge_count() + WR_FEATURE_COUNTERS + 63) / 64 * 64;
}

static _Noreturn void run_cases(wr_harness *harness, uint8_t *map) {
  static wr_counter_list counters;
  close(COMMAND_PIPE);
  close(STATUS_PIPE);
  wr_counters_take(&counters);
  for (;; raise(SIGSTOP)) {
    WR_SCOPED_ARENA(arena);
    wr_harness_run(harness, wr_file_read_whole(&arena, STDIN_FILENO));
    wr_counters_take(&counters);
    map[0] = 1;
    for (size_t i = 0; i < counters.count; i++)
      map[1 + (counters.items[i] >> 8)] = (uint8_t)counters.items[i];
    // AFL++ shares its own queue among the jobs. This is for keeping the corpus minimal.
    wr_bytes imported = wr_harness_next_import(&arena, harness, SIZE_MAX);
    if (!imported.size) continue;
    wr_harness_run(harness, imported);
    wr_counters_take(&counters);
  }
}

static bool tell(uint32_t word) { return write(STATUS_PIPE, &word, sizeof word) == sizeof word; }

// One child runs case after case, and stops itself after each.
static void serve(wr_harness *harness, uint8_t *map) {
  pid_t child = 0;
  uint32_t was_killed;
  while (read(COMMAND_PIPE, &was_killed, sizeof was_killed) == sizeof was_killed) {
    int status = 0;
    if (child && was_killed) {
      waitpid(child, &status, 0);
      child = 0;
    }
    if (child)
      kill(child, SIGCONT);
    else if (!(child = wr_process_fork()))
      run_cases(harness, map);
    if (child < 0 || !tell((uint32_t)child) || waitpid(child, &status, WUNTRACED) < 0 ||
        !tell((uint32_t)status))
      return;
    if (!WIFSTOPPED(status)) child = 0;
  }
}

static wr_exit_status replay(wr_harness *harness, int count, char **paths) {
  for (int i = 0; i < count; i++) {
    WR_SCOPED_ARENA(arena);
    wr_bytes bytes;
    wr_error error;
    if (!wr_file_read(&arena, paths[i], &bytes, &error)) {
      fprintf(stderr, "wringer-afl: %s\n", error.message);
      return WR_EXIT_BAD_INPUT;
    }
    wr_harness_run(harness, bytes);
  }
  return WR_EXIT_OK;
}

int main(int argc, char **argv) {
  static wr_harness *harness;
  const char *map_id = getenv("__AFL_SHM_ID");
  if ((argc > 1) == (map_id != NULL)) {
    fputs("usage: afl-fuzz ... -- wringer-afl    (no arguments: cases come on standard input)\n"
          "       wringer-afl FILE...            (run saved cases)\n",
          stderr);
    return WR_EXIT_BAD_INPUT;
  }
  harness = wr_harness_create(argv[0], 0);
  if (!map_id) return (int)replay(harness, argc - 1, argv + 1);
  int id = (int)strtol(map_id, NULL, 10);
  struct shmid_ds segment;
  uint8_t *map = shmat(id, NULL, 0);
  if ((intptr_t)map == -1 || shmctl(id, IPC_STAT, &segment)) {
    fprintf(stderr, "wringer-afl: cannot attach AFL++'s map: %s\n", strerror(errno));
    return WR_EXIT_INTERNAL;
  }
  // Told of a larger map than it made, afl-fuzz starts again with one that fits.
  if (tell(HELLO_WITH_MAP_SIZE | (map_size() - 1) << 1) && segment.shm_segsz >= map_size())
    serve(harness, map);
  return WR_EXIT_OK;
}
