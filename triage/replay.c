#include "triage/replay.h"

#include "core/base/text.h"
#include "core/device/device.h"
#include "triage/json.h"
#include "triage/store.h"

wr_verdict *wr_replay(wr_arena *arena, const wr_worker_settings *tested, const char *prefix,
                      const wr_case *test_case) {
  wr_worker_settings settings = *tested;
  settings.toolchain_prefix = prefix;
  return wr_judge_safely(arena, &settings, test_case);
}

static bool is_runaway(wr_kind kind) {
  return kind == WR_KIND(HANG) || kind == WR_KIND(OUT_OF_MEMORY);
}

bool wr_replay_is_same_bug(const wr_verdict *verdict, const wr_verdict *replayed) {
  // Which limit an endless loop meets first depends on the build's speed.
  bool same_kind =
      replayed->kind == verdict->kind || (is_runaway(replayed->kind) && is_runaway(verdict->kind));
  return wr_verdict_is_finding(replayed) && same_kind &&
         !strcmp(replayed->culprit, verdict->culprit);
}

static const char *describe(wr_arena *arena, const wr_verdict *verdict) {
  if (verdict->outcome == WR_OUTCOME(OK)) return "no bug";
  if (!wr_verdict_is_finding(verdict)) return verdict->reason;
  return wr_arena_format(arena, "%s in %s", wr_kind_name(arena, verdict->kind), verdict->culprit);
}

static const char *version_at(wr_arena *arena, const char *prefix) {
  wr_toolchain toolchain = {.prefix = prefix, .timeout_seconds = WR_DEFAULT_TIMEOUT_SECONDS};
  return wr_toolchain_version(arena, &toolchain);
}

// That the stock optimiser's output is wrong is still only our interpreter's word.
static void ask_device(wr_arena *arena, const char *name, const wr_finding *finding,
                       wr_second_opinion *opinion) {
  wr_device *device = wr_device_create(name, 0);
  wr_confirmation confirmation =
      wr_device_confirm(arena, device, finding->reduced, finding->verdict);
  wr_device_destroy(device);
  wr_strings words = wr_string_split(arena, confirmation.device_name, "(");
  if (confirmation.status == WR_DEVICE_CONFIRMED) {
    const char *short_name = words.count ? words.items[0] : "a device";
    opinion->confirmed_by = wr_strings_join(arena, wr_string_split(arena, short_name, " "), " ");
    opinion->reason = confirmation.summary;
  } else {
    opinion->confirmed_by = "";
    opinion->reason = wr_arena_format(
        arena, "only wringer's interpreter finds the stock tools' output wrong; device: %s",
        confirmation.summary);
  }
}

wr_second_opinion wr_replay_confirm(wr_arena *arena, const wr_worker_settings *tested,
                                    const char *device, const wr_finding *finding) {
  const char *prefix = wr_toolchain_prefix(&(wr_toolchain){.prefix = tested->toolchain_prefix});
  wr_second_opinion opinion = {.confirmed_by = "", .stock_toolchain = version_at(arena, prefix)};
  const wr_verdict *replayed = wr_replay(arena, tested, prefix, finding->reduced);
  opinion.stock_fails = wr_replay_is_same_bug(finding->verdict, replayed);
  if (!opinion.stock_fails) {
    opinion.reason = wr_arena_format(arena, "the stock binaries do not repeat it (%s)",
                                     describe(arena, replayed));
  } else if (finding->verdict->kind == WR_KIND(MISCOMPILE)) {
    ask_device(arena, device, finding, &opinion);
  } else {
    opinion.confirmed_by = "stock tools";
    opinion.reason = finding->verdict->kind == WR_KIND(INTRODUCED_UB)
                         ? "the stock binaries emit the operation too; only the specification "
                           "can confirm that it is undefined"
                         : "the stock binaries fail in the same way";
  }
  return opinion;
}

static const char *status_of(const wr_verdict *verdict, const wr_verdict *replayed) {
  if (wr_replay_is_same_bug(verdict, replayed)) return "fails";
  if (wr_verdict_is_finding(replayed)) return "fails differently";
  return replayed->outcome == WR_OUTCOME(OK) ? "passes" : "inconclusive";
}

bool wr_replay_on_releases(const char *folder, const wr_finding *finding,
                           const wr_worker_settings *tested, wr_strings prefixes, wr_error *error) {
  WR_FOREACH(prefix, &prefixes) {
    WR_SCOPED_ARENA(arena);
    const wr_verdict *replayed = wr_replay(&arena, tested, *prefix, finding->reduced);
    cJSON *release = cJSON_CreateObject();
    wr_json_add_text(release, "prefix", *prefix);
    wr_json_add_text(release, "toolchain", version_at(&arena, *prefix));
    wr_json_add_text(release, "status", status_of(finding->verdict, replayed));
    wr_json_add_text(release, "detail", describe(&arena, replayed));
    if (!wr_store_add_release(folder, finding, release, error)) return false;
  }
  return true;
}
