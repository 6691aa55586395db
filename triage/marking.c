#include "triage/marking.h"

#include "triage/filing.h"
#include "triage/replay.h"

static void note_mark(wr_arena *arena, wr_history *history, const void *context) {
  (void)arena;
  const wr_history *wanted = context;
  history->mark = wanted->mark;
  history->url = wanted->url;
  history->duplicate_of = wanted->duplicate_of;
}

bool wr_mark_set(const char *folder, const char *id, Wringer__History__Mark mark, const char *url,
                 wr_error *error) {
  wr_history wanted = {.mark = mark, .url = (char *)url, .duplicate_of = ""};
  return wr_store_update(folder, id, note_mark, &wanted, error);
}

// A chain of duplicates must end at a finding that is listed.
bool wr_mark_duplicate(const char *folder, const char *id, const char *original, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  wr_strings chain = {0};
  for (const char *next = original; *next && !wr_strings_contain(chain, next);
       next = wr_history_read(&arena, wr_store_path(&arena, folder, next))->duplicate_of)
    WR_PUSH(&arena, &chain, next);
  if (wr_strings_contain(chain, id)) return WR_FAIL(error, "%s would be a duplicate of itself", id);
  wr_history wanted = {.url = "", .duplicate_of = (char *)original};
  return wr_store_update(folder, id, note_mark, &wanted, error);
}

static bool store_apart(wr_arena *arena, const wr_triage_settings *settings, const char *id,
                        wr_finding *finding, const wr_history *parent, wr_error *error) {
  wr_history *history = wr_history_create(arena);
  history->first_seen = parent->first_seen;
  history->last_seen = parent->last_seen;
  wr_device *device = wr_device_create(settings->device, 0);
  wr_second_opinion opinion =
      wr_replay_confirm(arena, &settings->worker, device, finding->reduced, finding->verdict);
  wr_device_destroy(device);
  history->assessment->confirmed_by = (char *)opinion.confirmed_by;
  history->assessment->confirmation = (char *)opinion.reason;
  finding->confirmed = *opinion.confirmed_by != '\0';
  wr_filing_recognize(settings, finding, history);
  wr_filing_assess(arena, settings, finding, history->assessment);
  return wr_filing_add_lead(settings, (wr_store_addition){id, finding, history}, &(bool){false},
                            error);
}

bool wr_mark_apart(wr_arena *arena, const wr_triage_settings *settings, const char *id,
                   wr_strings *ids, wr_error *error) {
  const char *folder = settings->folder;
  const wr_history *history = wr_history_read(arena, wr_store_path(arena, folder, id));
  if (*history->duplicate_of) return wr_mark_set(folder, id, WR_MARK(UNMARKED), "", error);
  wr_findings others = wr_store_other_cases(arena, folder, id);
  WR_FOREACH(other, &others) {
    const char *own =
        wr_arena_format(arena, "%s-%s", id, wr_store_case_name(arena, (*other)->reduced));
    if (!store_apart(arena, settings, own, *other, history, error)) return false;
    wr_store_remove_other_case(folder, id, *other);
    WR_PUSH(arena, ids, own);
  }
  return true;
}
