#include "core/oracle/worker/death.h"

#include <signal.h>

#include "core/base/process.h"
#include "core/base/text.h"
#include "core/passes/passes.h"

enum { FRAMES_IN_KEY = 2, LONGEST_LOG = 16 << 10 };

// Containers and accessors die of their caller's mistake, so they do not tell faults apart.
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

static const char *telling_frames(wr_arena *arena, wr_strings frames) {
  wr_strings chosen = {0};
  WR_FOREACH(frame, &frames) {
    if (chosen.count < FRAMES_IN_KEY && !is_accessor(*frame) && !wr_strings_contain(chosen, *frame))
      WR_PUSH(arena, &chosen, *frame);
  }
  if (!chosen.count && frames.count) return frames.items[0];
  return wr_strings_join(arena, chosen, " < ");
}

// Where in a cycle the stack ends is chance, so the cycle goes by its alphabetically first member.
static const char *recursing_frame(wr_strings frames) {
  const char *first = NULL;
  for (size_t i = frames.count / 2; i < frames.count; i++) {
    if (!is_accessor(frames.items[i]) && (!first || strcmp(frames.items[i], first) < 0))
      first = frames.items[i];
  }
  return first ? first : "";
}

static const char *line_from(wr_arena *arena, const char *log, const char *marker) {
  const char *place = strstr(log, marker);
  return place ? wr_string_first_line(arena, place) : NULL;
}

// The tool's or a sanitizer's last words, or NULL.
static const char *last_words(wr_arena *arena, const char *log) {
  static const char *const markers[] = {
      "Assertion `",     "AddressSanitizer: ", "MemorySanitizer: ",
      "runtime error: ", "terminate called ",  "free(): ",
      "malloc(): ",      "double free ",       "corrupted "};
  for (size_t i = 0; i < WR_COUNT_OF(markers); i++) {
    const char *line = line_from(arena, log, markers[i]);
    if (line) return line;
  }
  return NULL;
}

static bool is_memory_unsafe(const wr_death *death) {
  static const char *const signs[] = {
      "use-after-",  "-buffer-overflow", "-buffer-underflow", "container-overflow",
      "double-free", "double free",      "bad-free",          "free(): ",
      "malloc(): ",  "corrupted ",       "0xbebebebe",        "high value address"};
  for (size_t i = 0; i < WR_COUNT_OF(signs); i++) {
    if (strstr(death->log, signs[i])) return true;
  }
  return death->wild_access && !death->stack_overflow;
}

static wr_verdict *crash_verdict(wr_arena *arena, const wr_death *death, const char *culprit) {
  const char *cause = death->stack_overflow ? "stack overflow" : last_words(arena, death->log);
  if (!cause)
    cause = death->signal ? wr_process_signal_name(arena, death->signal) : "an unexpected exit";
  const char *place =
      death->stack_overflow ? recursing_frame(death->frames) : telling_frames(arena, death->frames);
  const char *detail = *place ? place : wr_verdict_generalize(arena, cause);
  if (death->stack_overflow) detail = wr_arena_format(arena, "endless recursion in %s", detail);
  wr_verdict *verdict =
      wr_verdict_create_finding(arena, WR_KIND(CRASH), culprit, detail,
                                *place ? wr_arena_format(arena, "%s in %s", cause, place) : cause);
  verdict->memory_unsafe = is_memory_unsafe(death);
  return verdict;
}

wr_verdict *wr_death_verdict(wr_arena *arena, const wr_death *death, const char *culprit) {
  bool ran_out = death->kind == WR_KIND(OUT_OF_MEMORY) || strstr(death->log, "std::bad_alloc") ||
                 strstr(death->log, "allocation-size-too-big") ||
                 strstr(death->log, "out-of-memory");
  // A limit strikes wherever the tool happens to be, so its frames stay out of the key.
  wr_verdict *verdict =
      ran_out ? wr_verdict_create_finding(arena, WR_KIND(OUT_OF_MEMORY), culprit, "",
                                          "it passed the memory limit")
      : death->kind == WR_KIND(HANG)
          ? wr_verdict_create_finding(arena, WR_KIND(HANG), culprit, "", "it passed the time limit")
          : crash_verdict(arena, death, culprit);
  verdict->frames = (char **)death->frames.items;
  verdict->n_frames = death->frames.count;
  verdict->log = wr_arena_substring(arena, death->log, strnlen(death->log, LONGEST_LOG));
  return verdict;
}

size_t wr_death_passes_run(const wr_death *death, wr_strings passes) {
  WR_SCOPED_ARENA(arena);
  for (size_t count = passes.count; count; count--) {
    const wr_pass *pass = wr_pass_find(passes.items[count - 1]);
    // A recipe may hold any pass.
    if (!pass || !pass->class_name) break;
    if (wr_strings_contain(death->frames, wr_arena_format(&arena, "%s::Process", pass->class_name)))
      return count;
  }
  return passes.count;
}

const char *wr_tool_culprit(wr_tool tool) {
  return tool == WR_TOOL_COMPILER ? "glslang" : wr_tool_program(tool);
}

wr_verdict *wr_tool_failure_verdict(wr_arena *arena, wr_tool tool, const wr_tool_result *result) {
  if (result->status == WR_TOOL_SUCCEEDED || result->status == WR_TOOL_DECLINED) return NULL;
  if (result->status == WR_TOOL_UNAVAILABLE)
    return wr_verdict_create(arena, WR_OUTCOME(INTERNAL_ERROR), "cannot run %s: %s",
                             wr_tool_program(tool), wr_string_first_line(arena, result->log));
  wr_kind kind = result->status == WR_TOOL_TIMED_OUT       ? WR_KIND(HANG)
                 : result->status == WR_TOOL_OUT_OF_MEMORY ? WR_KIND(OUT_OF_MEMORY)
                                                           : WR_KIND(CRASH);
  if (kind == WR_KIND(CRASH) && (result->signal == SIGKILL || result->signal == SIGTERM))
    return wr_verdict_create(arena, WR_OUTCOME(INCONCLUSIVE), "%s was killed from outside",
                             wr_tool_program(tool));
  wr_death death = {kind, result->signal, .log = result->log};
  return wr_death_verdict(arena, &death, wr_tool_culprit(tool));
}
