#include "core/sandbox/death.h"

#include "core/base/text.h"

enum { FRAMES_IN_SYMPTOM = 2, LONGEST_LOG = 16 << 10 };

// Containers and accessors die of their caller's mistake, so they do not tell causes apart.
static const char *const ACCESSORS[] = {
    "Instruction::",
    "InstructionList::",
    "Operand::",
    "BasicBlock::",
    "Function::",
    "Module::",
    "IRContext::",
    "CFG::",
    "DefUseManager::",
    "UserEntryLess::",
    "SmallVector::",
    "Intrusive",
    "UptrVector",
    "Pass::",
    "PassManager::",
    "Optimizer::",
    "TIntermTyped::",
    "TType::",
    "TVector::",
    "TIntermNode::",
    "TConstUnionArray",
    "MakeUnique",
    "ScalarEvolutionAnalysis::Create",
};

static bool is_accessor(const char *frame) {
  for (size_t i = 0; i < WR_COUNT_OF(ACCESSORS); i++) {
    if (wr_string_starts_with(frame, ACCESSORS[i])) return true;
  }
  return false;
}

static wr_strings telling_frames(wr_arena *arena, wr_strings frames, size_t caller) {
  wr_strings ordered = {0}, chosen = {0};
  for (size_t i = 0; i < frames.count; i++)
    WR_INSERT_AT(arena, &ordered, i && i == caller ? 1 : i, frames.items[i]);
  WR_FOREACH(frame, &ordered) {
    if (chosen.count < FRAMES_IN_SYMPTOM && !is_accessor(*frame))
      wr_strings_add_once(arena, &chosen, *frame);
  }
  return chosen.count ? chosen : (wr_strings){frames.items, WR_MIN(frames.count, 1)};
}

// Where in a cycle the stack ends is chance, so the cycle goes by its alphabetically first member.
static wr_strings recursing_frame(wr_strings frames) {
  wr_strings first = {0};
  for (size_t i = frames.count / 2; i < frames.count; i++) {
    if (!is_accessor(frames.items[i]) &&
        (!first.count || strcmp(frames.items[i], *first.items) < 0))
      first = (wr_strings){&frames.items[i], 1};
  }
  return first;
}

// The log from the first of the markers that it has; or NULL.
static const char *find_any(const char *log, wr_strings markers) {
  WR_FOREACH(marker, &markers) {
    if (strstr(log, *marker)) return strstr(log, *marker);
  }
  return NULL;
}

static const char *cause_of_crash(wr_arena *arena, const wr_death *death, const wr_stack *stack,
                                  const char *log) {
  if (stack->overflowed) return "stack overflow";
  const char *last_words =
      find_any(log, WR_STRINGS("Assertion `", "AddressSanitizer: ", "MemorySanitizer: ",
                               "runtime error: ", "terminate called ", "terminating due to ",
                               "free(): ", "malloc(): ", "double free ", "corrupted "));
  if (last_words) return wr_string_first_line(arena, last_words);
  int signal = stack->signal ? stack->signal : death->signal;
  return signal ? wr_process_signal_name(arena, signal) : "an unexpected exit";
}

static bool is_memory_unsafe(const wr_stack *stack, const char *log) {
  return (stack->wild_access && !stack->overflowed) ||
         find_any(log, WR_STRINGS("use-after-", "-buffer-overflow", "-buffer-underflow",
                                  "container-overflow", "double-free", "double free", "bad-free",
                                  "free(): ", "malloc(): ", "corrupted ", "0xbebebebe",
                                  "high value address"));
}

static wr_verdict *crash_verdict(wr_arena *arena, const wr_death *death, const wr_stack *stack,
                                 wr_strings frames, const char *log) {
  if (death->complaint)
    return wr_verdict_finding(arena, WR_KIND(CRASH), death->complaint, death->message);
  const char *cause = cause_of_crash(arena, death, stack, log);
  wr_strings telling =
      stack->overflowed ? recursing_frame(frames) : telling_frames(arena, frames, death->caller);
  wr_verdict *verdict =
      telling.count
          ? wr_verdict_finding(arena, WR_KIND(CRASH), "",
                               wr_arena_format(arena, "%s in %s", cause,
                                               wr_strings_join(arena, telling, WR_FRAME_SEPARATOR)))
          : wr_verdict_finding(arena, WR_KIND(CRASH), wr_verdict_generalize(arena, cause), cause);
  verdict->symptom->frames = (char **)telling.items;
  verdict->symptom->n_frames = telling.count;
  verdict->symptom->is_recursion = stack->overflowed;
  return verdict;
}

wr_verdict *wr_death_verdict(wr_arena *arena, wr_ending ending, const wr_death *death,
                             const char *log) {
  static const wr_stack no_stack;
  if (ending == WR_ENDING(UNAVAILABLE))
    return wr_verdict_create(arena, WR_OUTCOME(INTERNAL_ERROR), "%s", log);
  const wr_stack *stack = death->stack ? death->stack : &no_stack;
  wr_strings frames = {0};
  for (size_t i = 0; i < stack->count; i++)
    WR_PUSH(arena, &frames, wr_arena_string(arena, stack->frames[i].name));
  if (find_any(log, WR_STRINGS("std::bad_alloc", "allocation-size-too-big", "out-of-memory")))
    ending = WR_ENDING(OUT_OF_MEMORY);
  // A limit strikes wherever the tool happens to be, so its frames stay out of the symptom.
  wr_verdict *verdict =
      ending == WR_ENDING(OUT_OF_MEMORY)
          ? wr_verdict_finding(arena, WR_KIND(OUT_OF_MEMORY), "", "it passed the memory limit")
      : ending == WR_ENDING(TIMED_OUT)
          ? wr_verdict_finding(arena, WR_KIND(HANG), "", "it passed the time limit")
          : crash_verdict(arena, death, stack, frames, log);
  verdict->memory_unsafe = ending == WR_ENDING(CRASHED) && is_memory_unsafe(stack, log);
  verdict->stack = (char **)frames.items;
  verdict->n_stack = frames.count;
  verdict->log = wr_arena_substring(arena, log, strnlen(log, LONGEST_LOG));
  return verdict;
}

bool wr_log_tells_of_no_memory(const char *log) {
  return find_any(log, WR_STRINGS("bad_alloc", "out of memory", "Out of memory", "annot allocate",
                                  "failed to map segment", "llocation failed",
                                  "memory allocation of ", "Resource temporarily unavailable"));
}

wr_ending wr_ending_of_process(const wr_process_result *run) {
  enum { LOADER_FAILED = 127 };
  if (run->out_of_memory) return WR_ENDING(OUT_OF_MEMORY);
  if (run->timed_out) return WR_ENDING(TIMED_OUT);
  if (wr_process_lacked_room(run)) return WR_ENDING(UNAVAILABLE);
  if (run->signal == SIGKILL || run->signal == SIGTERM) return WR_ENDING(KILLED);
  if (run->signal || find_any(run->errors, WR_STRINGS("Sanitizer: ", ": runtime error: ")))
    return WR_ENDING(CRASHED);
  if (run->exit_status == LOADER_FAILED) return WR_ENDING(UNAVAILABLE);
  return run->exit_status ? WR_ENDING(DECLINED) : WR_ENDING(SUCCEEDED);
}
