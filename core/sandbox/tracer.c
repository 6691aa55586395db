// The tracer is a process of its own, so that it may wait for any child, and is under the limits.
#include "core/sandbox/tracer.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NEAR_THE_STACK = 1 << 20 };

// NOLINTBEGIN(performance-no-int-to-ptr): they are another process's addresses
static int note_frame(Dwfl_Frame *frame, void *context) {
  wr_last_moment *moment = context;
  Dwarf_Addr address = 0;
  bool was_interrupted = false;
  // Code that was made at run time is at another place each time.
  if (!dwfl_frame_pc(frame, &address, &was_interrupted) ||
      !dwfl_addrmodule(dwfl_thread_dwfl(dwfl_frame_thread(frame)), address))
    return DWARF_CB_ABORT;
  // A return address lies just past its call.
  moment->frames[moment->frame_count++] = (void *)(address - !was_interrupted);
  return moment->frame_count < WR_MOST_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

// The file has the number of a system call or -1, any arguments, the stack pointer and the counter.
static uintptr_t stack_pointer_of(pid_t thread) {
  WR_SCOPED_ARENA(arena);
  char text[256] = {0};
  int file = open(wr_arena_format(&arena, "/proc/%d/syscall", (int)thread), O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  const char *second = read(file, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
  close(file);
  return second && text[0] == '-' ? strtoul(second, NULL, 16) : 0;
}

static void note_stack(pid_t thread, wr_stack *stack) {
  wr_last_moment moment = {WR_ENDING(CRASHED)};
  ptrace(PTRACE_GETSIGINFO, thread, NULL, &moment.fault);
  uintptr_t stack_pointer = stack_pointer_of(thread);
  wr_symbols symbols = wr_symbols_open(thread);
  if (symbols.image && !dwfl_linux_proc_attach(symbols.image, thread, true))
    dwfl_getthread_frames(symbols.image, thread, note_frame, &moment);
  // After a call through a bad pointer, x86 has the return address on top of the stack.
  if (!moment.frame_count)
    moment.frames[moment.frame_count++] =
        (void *)(ptrace(PTRACE_PEEKDATA, thread, stack_pointer, NULL) - 1);
  moment.overflowed_stack =
      moment.frame_count == WR_MOST_FRAMES && stack_pointer &&
      (uintptr_t)moment.fault.si_addr + NEAR_THE_STACK - stack_pointer < 2 * NEAR_THE_STACK;
  wr_stack_collect(&symbols, &moment, NULL, stack);
  wr_symbols_release(&symbols);
}
// NOLINTEND(performance-no-int-to-ptr)

static _Noreturn void become_tracee(const wr_command *command) {
  WR_SCOPED_ARENA(arena);
  int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++) dup2(nowhere, file);
  wr_strings arguments = {0};
  WR_APPEND(&arena, &arguments, command->arguments.items, command->arguments.count);
  WR_PUSH(&arena, &arguments, NULL);
  if (!chdir(command->folder) && !ptrace(PTRACE_TRACEME, 0, NULL, NULL))
    execv(arguments.items[0], (char *const *)arguments.items);
  _exit(WR_EXIT_INTERNAL);
}

static bool is_fatal(int signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
         signal == SIGABRT || signal == SIGTRAP;
}

static void follow(const wr_command *command, wr_stack *seen) {
  pid_t first = wr_process_fork();
  if (!first) become_tracee(command);
  int status = 0;
  if (first < 0 || waitpid(first, &status, 0) < 0 || !WIFSTOPPED(status)) return;
  ptrace(PTRACE_SETOPTIONS, first, NULL,
         (long)(PTRACE_O_EXITKILL | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                PTRACE_O_TRACEEXEC));
  ptrace(PTRACE_CONT, first, NULL, NULL);
  for (pid_t thread; (thread = waitpid(-1, &status, __WALL)) > 0;) {
    if (!WIFSTOPPED(status) && thread == first) return;
    // Tracing itself makes events, and stops each new thread once.
    int signal = status >> 16 || WSTOPSIG(status) == SIGSTOP ? 0 : WSTOPSIG(status);
    if (WIFSTOPPED(status) && is_fatal(signal)) {
      if (!seen->signal) note_stack(thread, seen);
      // The loop goes on until the command is reaped, for nobody else may do that.
      kill(thread, SIGKILL);
      kill(first, SIGKILL);
    }
    ptrace(PTRACE_CONT, thread, NULL, (long)signal);
  }
}

const wr_stack *wr_command_trace(wr_arena *arena, const wr_command *command) {
  wr_stack *seen =
      mmap(NULL, sizeof *seen, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (seen == MAP_FAILED) return NULL;
  pid_t tracer = wr_process_fork();
  if (!tracer) {
    follow(command, seen);
    _exit(WR_EXIT_OK);
  }
  if (tracer > 0) wr_process_await(tracer, command->limits);
  const wr_stack *stack = seen->signal ? wr_arena_copy(arena, seen, sizeof *seen) : NULL;
  munmap(seen, sizeof *seen);
  return stack;
}
