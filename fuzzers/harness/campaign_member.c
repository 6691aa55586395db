#include "fuzzers/harness/campaign_member.h"

#include "core/base/clock.h"
#include "core/base/hash.h"
#include "fuzzers/harness/common_deaths.h"
#include "fuzzers/harness/feedback_worker.h"
#include "fuzzers/harness/risky_words.h"
#include "fuzzers/harness/seeds.h"
#include "fuzzers/harness/sequel.h"
#include "fuzzers/harness/switching_off.h"
#include "fuzzers/patch/origin.h"

enum { YIELD_OF_NEW_KEY = 100, REMEMBERED_CASES = 4096 };

struct wr_campaign_member {
  wr_sampler sampler;
  wr_feedback_worker feedback;
  wr_toolchain baseline;
  bool has_counters;
  wr_guide *guide;
  wr_common_deaths deaths;
  wr_sequels sequels;
  uint64_t recent[REMEMBERED_CASES]; // Hashes of the cases that another compiler has had.
};

wr_campaign_member *wr_campaign_member_create(wr_arena *arena, wr_sampler sampler,
                                              const wr_worker_settings *tested, wr_error *error) {
  wr_campaign_member *member = WR_NEW(arena, wr_campaign_member);
  *member = (wr_campaign_member){
      sampler, .baseline = {sampler.baseline, .limits = wr_worker_toolchain(tested).limits},
      .deaths = {arena}, .sequels = {{tested->toolchain_prefix}}};
  if (!wr_feedback_worker_start(&member->feedback, *tested, error)) return NULL;
  member->feedback.memory = wr_common_deaths_memory(&member->deaths);
  return member;
}

void wr_campaign_member_follow(wr_campaign_member *member, wr_guide *guide) {
  member->guide = guide;
}

const wr_counter_list *wr_campaign_member_counters(const wr_campaign_member *member) {
  return member->has_counters ? &member->feedback.report->counters : NULL;
}

wr_bytes wr_campaign_member_take_sequel(wr_arena *arena, wr_campaign_member *member) {
  return wr_sequels_take(arena, &member->sequels);
}

static bool is_for_optimizer(const wr_case *test_case) {
  return test_case->task == WR_TASK(OPTIMIZE) && test_case->language == WR_LANGUAGE(SPIRV) &&
         !*test_case->compiler;
}

// Triage sees only a few cases of each key, so a new bug would be lost among an old one's. Returns
// whether the key is new.
static bool sample_unless_old(wr_campaign_member *member, const wr_case *test_case,
                              const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const wr_sampler *sampler = &member->sampler;
  if (!member->baseline.prefix || member->guide || !is_for_optimizer(test_case) ||
      !*verdict->symptom->pass || wr_seeds_path_of(&arena, sampler->folder, test_case))
    return wr_sample_finding(sampler, test_case, verdict);
  if (member->deaths.explained) return false;
  wr_origin origin =
      wr_origin_by_output(&member->baseline, member->feedback.worker, test_case, verdict);
  sampler->board->in_baseline += origin == WR_ORIGIN_BASELINE;
  if (origin == WR_ORIGIN_UNSURE) wr_sample_doubtful_finding(sampler, test_case, verdict);
  return origin == WR_ORIGIN_PATCH && wr_sample_finding(sampler, test_case, verdict);
}

// A failing case gives the engine no coverage: kept in the corpus, it would breed the same failure.
static double learn(wr_campaign_member *member, const wr_case *test_case, const wr_verdict *verdict,
                    size_t target) {
  wr_feedback_report *report = member->feedback.report;
  wr_board *board = member->sampler.board;
  if (wr_verdict_is_finding(verdict)) {
    wr_board_count_pass(board, wr_verdict_culprit(verdict), true, wr_verdict_kind(verdict));
    if (!member->deaths.explained) wr_common_deaths_add(&member->deaths, verdict);
    return sample_unless_old(member, test_case, verdict) * YIELD_OF_NEW_KEY;
  }
  if (verdict->outcome == WR_OUTCOME(INTERNAL_ERROR)) {
    wr_sample_own_error(&member->sampler, test_case, verdict->reason);
    return 0;
  }
  if (verdict->outcome == WR_OUTCOME(BAD_INPUT) && test_case->language == WR_LANGUAGE(SPIRV))
    return 0;
  // Its mutants would be refused too, and make its harmless traits look guilty.
  if (*test_case->compiler && verdict->outcome != WR_OUTCOME(OK)) return 0;
  const char *last = test_case->n_passes ? test_case->passes[test_case->n_passes - 1] : "";
  if (report->last_pass.is_seen)
    wr_board_count_pass(board, last, report->last_pass.changed, WR_KIND(NONE));
  else if (test_case->task == WR_TASK(OPTIMIZE))
    wr_board_count_unseen_pass(board, last);
  size_t fresh = wr_board_count_coverage(board, &report->counters);
  board->targets[target].coverage += fresh;
  // The tools hash addresses, so their edges differ a little from run to run.
  if (member->sampler.repeatable) wr_counters_drop_edges(&report->counters);
  wr_counters_restore(&report->counters);
  member->has_counters = true;
  return member->sampler.repeatable && wr_counters_edge_count() ? 0 : (double)fresh;
}

// Many mutations change only the passes, which another compiler does not get.
static bool is_repetition(wr_arena *arena, wr_campaign_member *member, const wr_case *test_case) {
  if (!*test_case->compiler) return false;
  uint64_t hash = wr_hash_bytes(wr_case_encode(arena, test_case));
  uint64_t *slot = &member->recent[hash % REMEMBERED_CASES];
  bool is_known = *slot == hash;
  *slot = hash;
  return is_known;
}

double wr_campaign_member_run(wr_campaign_member *member, const wr_case *test_case, bool is_fresh) {
  WR_SCOPED_ARENA(arena);
  double start = wr_clock_seconds();
  member->has_counters = member->deaths.explained = false;
  wr_board *board = member->sampler.board;
  if (member->guide && !wr_guide_admits(member->guide, test_case, is_fresh)) return 0;
  wr_strings traits = wr_case_traits(&arena, test_case);
  if (wr_is_switched_off(board, test_case, traits) || is_repetition(&arena, member, test_case))
    return 0;
  // A patch may be to the validator.
  member->feedback.trusts_input = is_fresh && !member->guide && is_for_optimizer(test_case);
  const wr_verdict *verdict = wr_feedback_worker_judge(&arena, &member->feedback, test_case);
  wr_count_traits(board, test_case, traits, verdict);
  if (test_case->language != WR_LANGUAGE(SPIRV))
    wr_count_risky_words(board, test_case->compiler, traits, verdict);
  size_t target = wr_fuzz_target_of(test_case);
  board->runs++;
  board->tested += verdict->outcome != WR_OUTCOME(BAD_INPUT) &&
                   verdict->outcome != WR_OUTCOME(INTERNAL_ERROR) &&
                   verdict->doubt != WR_DOUBT(DECLINED) && verdict->doubt != WR_DOUBT(KILLED);
  board->outcomes[WR_MIN((size_t)verdict->outcome, WR_COUNT_OF(board->outcomes) - 1)]++;
  board->targets[target].runs++;
  board->targets[target].microseconds += (uint64_t)((wr_clock_seconds() - start) * 1e6);
  if (test_case->task == WR_TASK(OPTIMIZE) && test_case->language == WR_LANGUAGE(SPIRV))
    wr_board_count_module(board, test_case->shader.len / sizeof(uint32_t));
  if (member->guide &&
      !wr_guide_review(member->guide, test_case, verdict, &member->feedback.report->counters))
    return 0;
  if (!member->guide && is_for_optimizer(test_case))
    wr_sequels_follow(&member->sequels, test_case, verdict->symptom);
  return learn(member, test_case, verdict, target);
}
