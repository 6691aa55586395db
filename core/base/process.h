// Child processes that cannot outlive us or their time limit.
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "core/base/error.h"
#include "core/base/vector.h"

// For the process itself, not its children; 0 is no limit. Processor time does not run on while a
// busy machine holds the process up. One that only waits is over time after a long while as well.
typedef struct {
  double processor_seconds;
  unsigned memory_mib;
} wr_process_limits;

typedef struct {
  wr_strings arguments;              // The first is the program, looked up on PATH.
  wr_strings environment;            // NAME=VALUE, on top of ours.
  const char *folder;                // Its working folder; NULL for ours.
  double timeout_seconds;            // 0 for none.
  const volatile sig_atomic_t *stop; // Once it is set, the time is up. May be NULL.
  wr_process_limits limits;
} wr_command;

typedef struct {
  int exit_status; // -1 when a signal ended it.
  int signal;      // 0 when it exited.
  bool timed_out;
  const char *output, *errors; // Standard output and error, each cut at WR_FILE_SIZE_LIMIT.
  bool out_of_memory;
  bool was_cramped; // See wr_process_is_cramped.
} wr_process_result;

// Runs the command with empty input, and then kills whatever is left of its process group.
// It fails only when the command cannot be started.
bool wr_process_run(wr_arena *arena, const wr_command *command, wr_process_result *result,
                    wr_error *error);

// Starts the command in a process group of its own. Returns its id, or -1.
pid_t wr_process_start(const wr_command *command, int output_file, int error_file, wr_error *error);
// Waits for a child, stops it, and tells how it ended. The result has no output.
wr_process_result wr_process_await(pid_t process, wr_process_limits limits);
// Does not wait. A process that has ended must still be stopped.
bool wr_process_has_ended(pid_t process);
// Kills the process and its group, and returns its status as waitpid gives it.
int wr_process_stop(pid_t process);
// fork(), for a child that dies with us and repeats none of our buffered output.
pid_t wr_process_fork(void);

// The program's path if PATH has it, or NULL.
const char *wr_process_find_program(wr_arena *arena, const char *name);
// The folder that holds the running executable.
const char *wr_process_own_folder(wr_arena *arena);
// "SIGSEGV", and so on.
const char *wr_process_signal_name(wr_arena *arena, int signal);
// From /proc/PID/statm; 0 when it cannot be told. Safe in a signal handler.
size_t wr_process_resident_mib(const char *statm_path);
// Whether `ulimit -v` or `ulimit -d` leaves a child less than the limit, so that an allocation can
// fail before the limit is passed.
bool wr_process_is_cramped(wr_process_limits limits);
unsigned wr_process_core_count(void);
