#include "fuzzers/patch/comparison.h"

#include <sys/mman.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/spirv/module.h"
#include "fuzzers/patch/linked_baseline.h"

typedef enum { BASELINE, PATCHED, BASELINE_AGAIN, SIDES } side;

// The child fills it in.
typedef struct {
  side running;
  uint64_t results[SIDES];  // Hashes; 0 where a side died and it is not known how.
  int16_t surplus[1 << 10]; // Of the patched output, by hash of opcode and decoration.
  wr_counter_list counters;
} shared_state;

struct wr_comparer {
  wr_toolchain baseline, patched;
  const wr_tool *linked_baseline; // May be NULL.
  wr_sandbox *sandbox;
  shared_state *shared;
};

static void take_counters(void *context) {
  shared_state *shared = ((wr_comparer *)context)->shared;
  if (shared->running == PATCHED) wr_counters_take(&shared->counters);
}

static uint64_t hash_of(const wr_tool_result *result) {
  if (result->status == WR_ENDING(DECLINED)) return wr_hash_string(result->log);
  return result->status == WR_ENDING(SUCCEEDED) ? wr_hash_bytes(wr_words_as_bytes(result->module))
                                                : 0;
}

static void count_instructions(shared_state *shared, wr_words module, int sign) {
  for (size_t at = WR_HEADER_WORDS, length; at < module.count; at += length) {
    uint64_t opcode = module.items[at] & SpvOpCodeMask;
    length = WR_MAX(module.items[at] >> SpvWordCountShift, 1);
    if (opcode == SpvOpDecorate && at + 2 < module.count)
      opcode |= (uint64_t)module.items[at + 2] << SpvWordCountShift;
    int16_t *count = &shared->surplus[wr_hash_number(opcode) % WR_COUNT_OF(shared->surplus)];
    *count = (int16_t)(*count + sign);
  }
}

static bool sides_differ(const shared_state *shared) {
  return !shared->results[PATCHED] || shared->results[PATCHED] != shared->results[BASELINE];
}

static bool has_work(const shared_state *shared) {
  return shared->running < BASELINE_AGAIN ||
         (shared->running == BASELINE_AGAIN && sides_differ(shared));
}

// It goes on from the side that is marked as running.
static const void *run_sides(wr_arena *arena, wr_activity *activity, const void *test_case,
                             void *context) {
  wr_comparer *self = context;
  shared_state *shared = self->shared;
  wr_tool_request request = wr_case_tool_request(test_case, &wr_optimizer);
  request.passes = wr_case_passes(test_case);
  wr_counters_ignore_comparisons();
  for (; has_work(shared); shared->running++) {
    bool is_patched = shared->running == PATCHED;
    activity->call_count++;
    activity->namespaces = wr_optimizer.namespaces;
    wr_tool_result result =
        !is_patched && self->linked_baseline
            ? self->linked_baseline->call(arena, &request)
            : wr_toolchain_run(arena, is_patched ? &self->patched : &self->baseline, &request);
    activity->namespaces = NULL;
    shared->results[shared->running] = hash_of(&result);
    if (shared->running != BASELINE_AGAIN)
      count_instructions(shared, result.module, is_patched ? 1 : -1);
    take_counters(self);
  }
  return wr_message_create(arena, &wringer__step_run__descriptor);
}

wr_comparer *wr_comparer_create(wr_arena *arena, const wr_worker_settings *tested,
                                const char *baseline, wr_error *error) {
  void *shared =
      mmap(NULL, sizeof(shared_state), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return WR_FAIL_NULL(error, "cannot share memory with a worker");
  wr_process_limits limits = wr_worker_toolchain(tested).limits;
#if !__has_feature(address_sanitizer)
  // An old endless loop costs this twice. What only the patch makes slow is judged with patience.
  limits.processor_seconds = WR_MIN(limits.processor_seconds, 0.5);
#endif
  wr_comparer *self = WR_NEW(arena, wr_comparer);
  wr_sandbox_job job = {&wringer__case__descriptor, &wringer__step_run__descriptor, run_sides, self,
                        take_counters};
  *self = (wr_comparer){{baseline, .limits = limits},
                        {tested->toolchain_prefix, .limits = limits},
                        wr_linked_baseline_open(arena, baseline),
                        wr_sandbox_create(job, limits),
                        shared};
  return self;
}

// An assertion's own words tell it from another in the same function. Its line may have moved.
static uint64_t hash_of_death(const wr_sandbox_reply *reply) {
  enum { FRAMES = 4 };
  if (reply->ending == WR_ENDING(TIMED_OUT) || reply->ending == WR_ENDING(OUT_OF_MEMORY)) return 1;
  const wr_stack *stack = reply->death.stack;
  if (reply->ending != WR_ENDING(CRASHED) || !stack || !stack->count) return 0;
  if (stack->overflowed) return 2;
  const char *assertion = strstr(reply->log, "Assertion");
  uint64_t hash = wr_hash_string(assertion ? assertion : "");
  for (size_t i = 0; i < WR_MIN(stack->count, FRAMES); i++)
    hash = wr_hash_combine(hash, wr_hash_string(stack->frames[i].name));
  return hash;
}

wr_comparison wr_comparer_run(wr_comparer *comparer, const wr_case *test_case) {
  WR_SCOPED_ARENA(arena);
  shared_state *shared = comparer->shared;
  wr_comparison comparison = {.counters = &shared->counters};
  shared->counters.count = 0;
  memset(shared->surplus, 0, sizeof shared->surplus);
  for (shared->running = BASELINE; has_work(shared);) {
    wr_sandbox_send(comparer->sandbox, &test_case->base);
    wr_sandbox_reply reply = wr_sandbox_receive(&arena, comparer->sandbox);
    if (reply.answer || !has_work(shared)) break;
    comparison.died = true;
    comparison.ran_away |=
        reply.ending == WR_ENDING(TIMED_OUT) || reply.ending == WR_ENDING(OUT_OF_MEMORY);
    shared->results[shared->running++] = hash_of_death(&reply);
  }
  comparison.differs = sides_differ(shared);
  if (!comparison.differs) return comparison;
  comparison.wavers = shared->results[BASELINE_AGAIN] != shared->results[BASELINE];
  for (size_t i = 0; !comparison.died && i < WR_COUNT_OF(shared->surplus); i++) {
    if (shared->surplus[i]) comparison.kind = wr_hash_combine(comparison.kind, i);
  }
  return comparison;
}
