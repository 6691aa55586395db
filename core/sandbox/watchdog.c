#include "core/sandbox/watchdog.h"

#include <errno.h>
#include <execinfo.h>
#include <sanitizer/asan_interface.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum {
  TICKS_PER_SECOND = 20,
  SECONDS_FOR_OWN_CODE = 120,
  LARGEST_STACK = 1 << 30,
  LITTLE_ROOM = 1 << 20,
};

// Under ClusterFuzz's allow_user_segv_handler=0, a sanitizer drops handlers that are set by the
// usual name. Its own report says less of the fault, so a crash would have another key there.
// NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's other name for sigaction
int __sigaction(int signal, const struct sigaction *action, struct sigaction *old);

// Before a call that does not return, AddressSanitizer allocates memory. That never ends if the
// signal struck inside its allocator.
#define IN_HANDLER __attribute__((no_sanitize("address")))

// Signal handlers and sanitizer hooks take no context.
static struct {
  wr_watchdog_settings settings;
  uintptr_t stack_top;
  size_t mib_at_start, mib_at_last_tick;
  uint32_t last_call;
  bool was_inside_tool;
  unsigned ticks;
} watch;

static size_t resident_mib(void) { return wr_process_resident_mib("/proc/self/statm"); }

// In a handler, the first frames are its own and the kernel's return stub, and the next is the very
// instruction that was interrupted. All others are return addresses, just past their call.
IN_HANDLER static _Noreturn void record_and_exit(wr_ending ending, void *handler_return) {
  wr_last_moment *moment = watch.settings.last_moment;
  moment->ending = ending;
  int count = backtrace(moment->frames, WR_COUNT_OF(moment->frames));
  for (int i = count - 1; i > 0; i--) {
    if (moment->frames[i - 1] != handler_return) moment->frames[i] = (char *)moment->frames[i] - 1;
  }
  moment->frame_count = (size_t)count;
  const wr_sandbox_job *job = watch.settings.job;
  if (job->dying) job->dying(job->context);
  _exit(WR_EXIT_INTERNAL);
}

IN_HANDLER static void on_fatal_signal(int signal, siginfo_t *information, void *context) {
  (void)context;
  wr_last_moment *moment = watch.settings.last_moment;
  uintptr_t address = (uintptr_t)information->si_addr;
  moment->had_no_room = errno == ENOMEM || mmap(NULL, LITTLE_ROOM, PROT_READ | PROT_WRITE,
                                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
  moment->fault = *information;
  moment->overflowed_stack = (signal == SIGSEGV || signal == SIGBUS) && address < watch.stack_top &&
                             watch.stack_top - address < LARGEST_STACK;
  record_and_exit(WR_ENDING(CRASHED), __builtin_return_address(0));
}

IN_HANDLER static void on_tick(int signal) {
  (void)signal;
  const wr_activity *activity = watch.settings.activity;
  bool inside_tool = activity->namespaces;
  bool same_work = activity->call_count == watch.last_call && inside_tool == watch.was_inside_tool;
  watch.ticks = same_work ? watch.ticks + 1 : 0;
  watch.last_call = activity->call_count;
  watch.was_inside_tool = inside_tool;
  double limit = inside_tool
                     ? watch.settings.limits.processor_seconds * (1 - activity->share_withheld)
                     : WR_MAX(watch.settings.limits.processor_seconds, SECONDS_FOR_OWN_CODE);
  if (watch.ticks >= limit * TICKS_PER_SECOND)
    record_and_exit(WR_ENDING(TIMED_OUT), __builtin_return_address(0));
  watch.mib_at_last_tick = resident_mib();
  if (watch.mib_at_last_tick > watch.mib_at_start + watch.settings.limits.memory_mib)
    record_and_exit(WR_ENDING(OUT_OF_MEMORY), __builtin_return_address(0));
}

void wr_watchdog_start(const wr_watchdog_settings *settings) {
  static char handler_stack[1 << 18];
  watch.settings = *settings;
  watch.stack_top = (uintptr_t)__builtin_frame_address(0);
  watch.mib_at_start = resident_mib();
  // The first call loads the unwinder, which a handler must not do.
  backtrace(settings->last_moment->frames, 1);

  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  struct sigaction fatal = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaddset(&fatal.sa_mask, SIGPROF);
  static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
  for (size_t i = 0; i < WR_COUNT_OF(fatal_signals); i++)
    __sigaction(fatal_signals[i], &fatal, NULL);

  sigaction(SIGPROF,
            &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL);
  struct timeval tick = {0, 1000000 / TICKS_PER_SECOND};
  setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

bool wr_watchdog_memory_is_tight(void) {
  return watch.mib_at_last_tick > watch.mib_at_start + watch.settings.limits.memory_mib / 2;
}

// The sanitizers call these hooks before they report. Leaving from there saves their symbolisation,
// which takes seconds. Outside a worker they report as usual.
// NOLINTBEGIN(bugprone-reserved-identifier)
void __ubsan_on_report(void);
void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address)
    __attribute__((weak));

// OSS-Fuzz refuses a build for another sanitizer that has even one call of this one.
#if __has_feature(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
void __asan_on_error(void) {
  if (!watch.settings.last_moment) return;
  dprintf(STDERR_FILENO, "AddressSanitizer: %s\n", __asan_get_report_description());
  record_and_exit(WR_ENDING(CRASHED), NULL);
}
#endif

void __ubsan_on_report(void) {
  if (!watch.settings.last_moment) return;
  const char *kind = NULL, *message = NULL, *file = NULL;
  unsigned line = 0, column = 0;
  char *address = NULL;
  __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
  dprintf(STDERR_FILENO, "%s:%u:%u: runtime error: %s\n", file, line, column, message);
  record_and_exit(WR_ENDING(CRASHED), NULL);
}
// NOLINTEND(bugprone-reserved-identifier)
