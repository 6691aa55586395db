#include "triage/replay.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "triage/citation.h"
#include "triage/store.h"

wr_verdict *wr_replay(wr_arena *arena, const wr_worker_settings *tested, const char *prefix,
                      const wr_case *test_case) {
  wr_worker_settings settings = *tested;
  settings.toolchain_prefix = prefix;
  return wr_judge_safely(arena, &settings, test_case);
}

static const char *describe(wr_arena *arena, const wr_verdict *verdict) {
  if (verdict->outcome == WR_OUTCOME(OK)) return "no bug";
  if (!wr_verdict_is_finding(verdict)) return verdict->reason;
  return wr_arena_format(arena, "%s in %s", wr_kind_name(arena, wr_verdict_kind(verdict)),
                         wr_verdict_culprit(verdict));
}

static const char *version_at(wr_arena *arena, const char *prefix) {
  wr_toolchain toolchain = wr_worker_toolchain(&(wr_worker_settings){.toolchain_prefix = prefix});
  return wr_toolchain_version(arena, &toolchain);
}

// That the stock optimiser's output is wrong is still only our interpreter's word.
static wr_second_opinion ask_device(wr_arena *arena, wr_device *device, const wr_case *test_case,
                                    const wr_verdict *verdict) {
  wr_confirmation answer = wr_device_confirm(arena, device, test_case, verdict);
  if (answer.status != WR_DEVICE_CONFIRMED)
    return (wr_second_opinion){
        "", wr_arena_format(arena, "only wringer's interpreter finds the output wrong (%s)",
                            answer.summary)};
  const char *details = strstr(answer.device_name, " (");
  const char *said = strstr(answer.summary, answer.device_name);
  return (wr_second_opinion){details ? wr_arena_substring(arena, answer.device_name,
                                                          (size_t)(details - answer.device_name))
                                     : answer.device_name,
                             said ? said : answer.summary};
}

wr_second_opinion wr_replay_confirm(wr_arena *arena, const wr_worker_settings *tested,
                                    wr_device *device, const wr_case *test_case,
                                    const wr_verdict *verdict) {
  const char *prefix = wr_toolchain_prefix(&(wr_toolchain){.prefix = tested->toolchain_prefix});
  const wr_verdict *replayed = wr_replay(arena, tested, prefix, test_case);
  if (!wr_replay_is_same_bug(verdict, replayed))
    return (wr_second_opinion){"",
                               wr_arena_format(arena, "the stock binaries do not repeat it (%s)",
                                               describe(arena, replayed))};
  const char *source = wr_citation_of(arena, verdict->symptom).source;
  if (!source && wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE))
    return ask_device(arena, device, test_case, verdict);
  if (!source) return (wr_second_opinion){"stock tools", "the stock binaries fail in the same way"};
  const char *reason = wr_arena_format(
      arena, "the stock binaries emit the same fault, which breaks a rule (%s)", source);
  if (verdict->symptom->difference != WR_DIFFERENCE(EFFECTS))
    return (wr_second_opinion){"stock tools", reason};
  wr_second_opinion opinion = ask_device(arena, device, test_case, verdict);
  if (!*opinion.confirmed_by)
    opinion.reason = wr_arena_format(arena, "%s; no value differs, so no device shows it", reason);
  return opinion;
}

wr_replay_status wr_replay_status_of(const wr_verdict *verdict, const wr_verdict *replayed) {
  if (wr_replay_is_same_bug(verdict, replayed)) return WR_REPLAY_FAILS;
  if (wr_verdict_is_finding(replayed)) return WR_REPLAY_FAILS_DIFFERENTLY;
  if (replayed->outcome == WR_OUTCOME(OK)) return WR_REPLAY_PASSES;
  if (replayed->outcome != WR_OUTCOME(INCONCLUSIVE) || replayed->doubt == WR_DOUBT(KILLED) ||
      (replayed->doubt == WR_DOUBT(DECLINED) && wr_verdict_kind(verdict) == WR_KIND(REJECTS_VALID)))
    return WR_REPLAY_INCONCLUSIVE;
  // A reduced crash seldom has a result left to compare, and needs none to count as fixed. Nor need
  // a witness reach all the code.
  bool is_about_meaning = wr_kind_is_about_meaning(wr_verdict_kind(verdict));
  return !is_about_meaning || replayed->doubt == WR_DOUBT(UNREACHED) ||
                 replayed->doubt == WR_DOUBT(NO_RESULT)
             ? WR_REPLAY_PASSES
             : WR_REPLAY_INCONCLUSIVE;
}

static void note_release(wr_arena *arena, wr_history *history, const void *context) {
  wr_release *release = (wr_release *)context;
  wr_assessment *assessment = history->assessment;
  for (size_t i = 0; i < assessment->n_releases; i++) {
    if (strcmp(assessment->releases[i]->prefix, release->prefix)) continue;
    assessment->releases[i] = release;
    return;
  }
  WR_FIELD_APPEND(arena, assessment, releases, release);
}

bool wr_replay_on_releases(const char *folder, const char *id, const wr_worker_settings *tested,
                           wr_strings prefixes, wr_error *error) {
  static const char *const statuses[] = {[WR_REPLAY_FAILS] = "fails",
                                         [WR_REPLAY_FAILS_DIFFERENTLY] = "fails differently",
                                         [WR_REPLAY_PASSES] = "passes",
                                         [WR_REPLAY_INCONCLUSIVE] = "inconclusive"};
  WR_SCOPED_ARENA(arena);
  const wr_finding *finding = prefixes.count ? wr_store_load(&arena, folder, id) : NULL;
  for (size_t i = 0; finding && i < prefixes.count; i++) {
    const wr_verdict *replayed = wr_replay(&arena, tested, prefixes.items[i], finding->reduced);
    wr_release release = WRINGER__RELEASE__INIT;
    release.prefix = (char *)prefixes.items[i];
    release.toolchain = (char *)version_at(&arena, release.prefix);
    release.status = (char *)statuses[wr_replay_status_of(finding->verdict, replayed)];
    release.detail = (char *)describe(&arena, replayed);
    if (!wr_store_update(folder, id, note_release, &release, error)) return false;
  }
  return true;
}
