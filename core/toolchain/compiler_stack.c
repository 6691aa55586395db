// The tracer is a process of its own, so that it may wait for any child, and is under the limits.
#include "core/toolchain/compiler_stack.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"

enum { MOST_FRAMES = 64, NULL_PAGE_SIZE = 1 << 16, NEAR_THE_STACK = 1 << 20 };

// What the tracer leaves for its parent.
typedef struct {
  siginfo_t fault;
  size_t count;
  struct {
    char file[128], function[1024];
    uint64_t offset;
  } frames[MOST_FRAMES];
  uintptr_t stack_pointer;
} record;

// The standard search would ask debug-information servers on the network.
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word sum, char **path) {
  (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)sum, (void)path;
  return -1;
}

Dwfl *wr_process_image_open(pid_t process) {
  static const Dwfl_Callbacks callbacks = {dwfl_linux_proc_find_elf, find_no_debug_file, NULL,
                                           NULL};
  Dwfl *session = dwfl_begin(&callbacks);
  if (!session) return NULL;
  dwfl_linux_proc_report(session, process);
  dwfl_report_end(session, NULL, NULL);
  return session;
}

// False for code that was made at run time, which is at another place each time.
static bool note_address(Dwfl *session, Dwarf_Addr address, record *seen) {
  Dwfl_Module *module = dwfl_addrmodule(session, address);
  if (!module) return false;
  Dwarf_Addr start = 0;
  const char *path = dwfl_module_info(module, NULL, &start, NULL, NULL, NULL, NULL, NULL);
  GElf_Off into = 0;
  GElf_Sym symbol;
  const char *name = dwfl_module_addrinfo(module, address, &into, &symbol, NULL, NULL, NULL);
  __typeof__(*seen->frames) *noted = &seen->frames[seen->count++];
  snprintf(noted->file, sizeof noted->file, "%s", wr_path_name(path));
  snprintf(noted->function, sizeof noted->function, "%s",
           name && into < symbol.st_size ? name : "");
  noted->offset = address - start;
  return true;
}

static int note_frame(Dwfl_Frame *frame, void *context) {
  record *seen = context;
  Dwarf_Addr address = 0;
  bool was_interrupted = false;
  // A return address lies just past its call.
  bool noted =
      dwfl_frame_pc(frame, &address, &was_interrupted) &&
      note_address(dwfl_thread_dwfl(dwfl_frame_thread(frame)), address - !was_interrupted, seen);
  return noted && seen->count < MOST_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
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

static void note_stack(pid_t thread, record *seen) {
  ptrace(PTRACE_GETSIGINFO, thread, NULL, &seen->fault);
  seen->stack_pointer = stack_pointer_of(thread);
  Dwfl *session = wr_process_image_open(thread);
  if (session && !dwfl_linux_proc_attach(session, thread, true))
    dwfl_getthread_frames(session, thread, note_frame, seen);
  // After a call through a bad pointer, x86 has the return address on top of the stack.
  if (session && !seen->count)
    note_address(session,
                 (Dwarf_Addr)ptrace(PTRACE_PEEKDATA, thread, seen->stack_pointer, NULL) - 1, seen);
  dwfl_end(session);
}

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

static void follow(const wr_command *command, record *seen) {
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
      if (!seen->fault.si_signo) note_stack(thread, seen);
      // The loop goes on until the command is reaped, for nobody else may do that.
      kill(thread, SIGKILL);
      kill(first, SIGKILL);
    }
    ptrace(PTRACE_CONT, thread, NULL, (long)signal);
  }
}

static wr_command_stack stack_of(wr_arena *arena, const record *seen) {
  wr_command_stack stack = {seen->fault.si_signo};
  if ((stack.signal == SIGSEGV || stack.signal == SIGBUS) && seen->fault.si_code > 0) {
    uintptr_t address = (uintptr_t)seen->fault.si_addr;
    stack.stack_overflow = seen->count == MOST_FRAMES && seen->stack_pointer &&
                           address + NEAR_THE_STACK - seen->stack_pointer < 2 * NEAR_THE_STACK;
    stack.wild_access =
        address + NULL_PAGE_SIZE >= 2 * NULL_PAGE_SIZE || seen->fault.si_code == SI_KERNEL;
  }
  for (size_t i = 0; i < seen->count; i++)
    WR_PUSH(arena, &stack.frames,
            {wr_arena_string(arena, seen->frames[i].file),
             wr_arena_string(arena, seen->frames[i].function), seen->frames[i].offset});
  return stack;
}

wr_command_stack wr_command_trace(wr_arena *arena, const wr_command *command) {
  record *seen =
      mmap(NULL, sizeof *seen, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (seen == MAP_FAILED) return (wr_command_stack){0};
  pid_t tracer = wr_process_fork();
  if (!tracer) {
    follow(command, seen);
    _exit(WR_EXIT_OK);
  }
  if (tracer > 0) wr_process_await(tracer, command->limits);
  wr_command_stack stack = stack_of(arena, seen);
  munmap(seen, sizeof *seen);
  return stack;
}
