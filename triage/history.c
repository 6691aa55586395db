#include "triage/history.h"

#include <sys/stat.h>
#include <time.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "triage/json.h"

#define FILE_NAME "history.pb"
#define MAGIC "WRHIST1\n"
#define DATE_FORMAT "%Y-%m-%dT%H:%M:%SZ"

double wr_history_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

const char *wr_history_date(wr_arena *arena, double time) {
  char text[64];
  struct tm parts;
  if (!(time > 0 && time < 1e11) || !gmtime_r(&(time_t){(time_t)time}, &parts)) return "";
  return wr_arena_substring(arena, text, strftime(text, sizeof text, DATE_FORMAT, &parts));
}

bool wr_history_parse_date(const char *text, double *time) {
  struct tm parts = {0};
  const char *end = strptime(text, strchr(text, 'T') ? DATE_FORMAT : "%Y-%m-%d", &parts);
  *time = (double)timegm(&parts);
  return end && !*end;
}

wr_history *wr_history_create(wr_arena *arena) {
  wr_history *history = wr_message_create(arena, &wringer__history__descriptor);
  history->assessment = wr_message_create(arena, &wringer__assessment__descriptor);
  history->first_seen = history->last_seen = history->added = wr_history_now();
  return history;
}

static char *text_in(wr_arena *arena, const cJSON *json, const char *name) {
  return wr_arena_string(arena, wr_json_text(json, name));
}

static void recover_assessment(wr_arena *arena, wr_assessment *assessment, const cJSON *json) {
  const cJSON *confirmation = cJSON_GetObjectItem(json, "confirmation"), *each;
  assessment->confirmed_by = text_in(arena, confirmation, "confirmed_by");
  assessment->confirmation = text_in(arena, confirmation, "reason");
  cJSON_ArrayForEach(each, cJSON_GetObjectItem(json, "releases")) {
    wr_release *release = wr_message_create(arena, &wringer__release__descriptor);
    release->prefix = text_in(arena, each, "prefix");
    release->toolchain = text_in(arena, each, "toolchain");
    release->status = text_in(arena, each, "status");
    release->detail = text_in(arena, each, "detail");
    WR_FIELD_APPEND(arena, assessment, releases, release);
  }
}

static void recover_mark(wr_arena *arena, wr_history *history, const cJSON *json) {
  for (history->mark = WR_MARK(INVALID); history->mark; history->mark--) {
    if (!strcmp(wr_history_status(arena, history), wr_json_text(json, "status"))) break;
  }
  history->url = text_in(arena, json, "url");
  history->duplicate_of = text_in(arena, json, "duplicate_of");
}

// The first release kept no history, and only finding.json had the confirmation.
static wr_history *recover(wr_arena *arena, const char *path) {
  wr_history *history = wr_history_create(arena);
  cJSON *json = wr_json_read(wr_path_join(arena, path, "finding.json"));
  struct stat status;
  if (!wr_history_parse_date(wr_json_text(json, "first_seen"), &history->first_seen))
    history->first_seen =
        stat(wr_path_join(arena, path, "reduced.case"), &status) ? 0 : (double)status.st_mtime;
  history->last_seen = history->added = history->first_seen;
  recover_assessment(arena, history->assessment, json);
  recover_mark(arena, history, json);
  const cJSON *source;
  cJSON_ArrayForEach(source, cJSON_GetObjectItem(json, "sources")) {
    if (cJSON_IsString(source))
      WR_FIELD_APPEND(arena, history, sources, wr_arena_string(arena, source->valuestring));
  }
  cJSON_Delete(json);
  return history;
}

wr_history *wr_history_read(wr_arena *arena, const char *path) {
  wr_bytes bytes;
  wr_history *history = NULL;
  if (wr_file_read(arena, wr_path_join(arena, path, FILE_NAME), &bytes, NULL) &&
      wr_string_starts_with((const char *)bytes.data, MAGIC))
    history = wr_message_unpack(arena, &wringer__history__descriptor,
                                (wr_bytes){bytes.data + strlen(MAGIC), bytes.size - strlen(MAGIC)});
  return history && history->assessment ? history : recover(arena, path);
}

bool wr_history_write(const char *path, const wr_history *history, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  return wr_file_write(wr_path_join(&arena, path, FILE_NAME),
                       wr_message_pack(&arena, MAGIC, &history->base), error);
}

void wr_history_see(wr_history *history, double time) {
  history->last_seen = WR_MAX(history->last_seen, time);
  if (history->fixed <= 0 || time <= history->fixed) return;
  history->came_back = time;
  history->added = wr_history_now();
  history->fixed = 0;
  history->mark = WR_MARK(UNMARKED);
  history->duplicate_of = "";
}

void wr_history_merge(wr_arena *arena, wr_history *history, const wr_history *other) {
  if (history->first_seen <= 0 ||
      (other->first_seen > 0 && other->first_seen < history->first_seen))
    history->first_seen = other->first_seen;
  if (other->fixed <= 0) wr_history_see(history, other->last_seen);
  if (other->fixed > 0 && history->fixed <= 0 && other->fixed > history->last_seen) {
    history->fixed = other->fixed;
    history->fixed_in = other->fixed_in;
  }
  for (size_t i = 0; i < other->n_sources; i++) {
    if (!wr_strings_contain(WR_FIELD_STRINGS(history, sources), other->sources[i]))
      WR_FIELD_APPEND(arena, history, sources, other->sources[i]);
  }
  for (size_t i = 0; i < other->n_signatures; i++) {
    if (!wr_strings_contain(WR_FIELD_STRINGS(history, signatures), other->signatures[i]))
      WR_FIELD_APPEND(arena, history, signatures, other->signatures[i]);
  }
  history->excuse = other->excuse;
  if (history->mark || history->came_back > other->came_back) return;
  history->mark = other->mark;
  if (*other->url) history->url = other->url;
}

const char *wr_history_status(wr_arena *arena, const wr_history *history) {
  if (history->fixed > 0) return "fixed";
  if (history->mark)
    return wr_message_enum_name(arena, &wringer__history__mark__descriptor, (int)history->mark);
  return *history->duplicate_of || (*history->known_as && history->came_back <= 0) ? "known"
                                                                                   : "new";
}

static void describe_assessment(cJSON *json, const wr_history *history) {
  WR_SCOPED_ARENA(arena);
  const wr_assessment *assessment = history->assessment;
  bool is_fixed = history->fixed > 0;
  cJSON *confirmation = cJSON_AddObjectToObject(json, "confirmation");
  cJSON_AddBoolToObject(confirmation, "confirmed", !is_fixed && *assessment->confirmed_by);
  wr_json_add_text(confirmation, "confirmed_by", is_fixed ? "" : assessment->confirmed_by);
  wr_json_add_text(confirmation, "reason",
                   is_fixed
                       ? wr_arena_format(&arena, "it no longer shows with %s", history->fixed_in)
                       : assessment->confirmation);
  cJSON *releases = cJSON_AddArrayToObject(json, "releases");
  for (size_t i = 0; i < assessment->n_releases; i++) {
    cJSON *item = wr_json_append_object(releases);
    wr_json_add_text(item, "prefix", assessment->releases[i]->prefix);
    wr_json_add_text(item, "toolchain", assessment->releases[i]->toolchain);
    wr_json_add_text(item, "status", assessment->releases[i]->status);
    wr_json_add_text(item, "detail", assessment->releases[i]->detail);
  }
  wr_json_add_texts(json, "reach", WR_FIELD_STRINGS(assessment, reach));
  wr_json_add_text(json, "suspects_from", assessment->suspects_from);
  cJSON *suspects = cJSON_AddArrayToObject(json, "suspects");
  for (size_t i = 0; i < assessment->n_suspects; i++) {
    const wr_suspect *suspect = assessment->suspects[i];
    cJSON *item = wr_json_append_object(suspects);
    wr_json_add_text(item, "function", suspect->function);
    if (*suspect->file) wr_json_add_text(item, "file", suspect->file);
    if (suspect->line) cJSON_AddNumberToObject(item, "line", suspect->line);
  }
}

void wr_history_describe(cJSON *json, const wr_history *history) {
  WR_SCOPED_ARENA(arena);
  cJSON *members = cJSON_CreateObject();
  const char *const texts[][2] = {
      {"status", wr_history_status(&arena, history)},
      {"known_as", history->known_as},
      {"known_cause", history->known_cause},
      {"url", history->url},
      {"duplicate_of", history->duplicate_of},
      {"excuse", history->excuse},
      {"first_seen", wr_history_date(&arena, history->first_seen)},
      {"last_seen", wr_history_date(&arena, history->last_seen)},
      {"fixed", wr_history_date(&arena, history->fixed)},
      {"came_back", wr_history_date(&arena, history->came_back)},
  };
  for (size_t i = 0; i < WR_COUNT_OF(texts); i++)
    wr_json_add_text(members, texts[i][0], texts[i][1]);
  cJSON_AddNumberToObject(members, "added", history->added);
  wr_json_add_texts(members, "sources", WR_FIELD_STRINGS(history, sources));
  wr_json_add_texts(members, "signatures", WR_FIELD_STRINGS(history, signatures));
  describe_assessment(members, history);
  for (const cJSON *each = members->child; each; each = each->next)
    wr_json_replace(json, each->string, cJSON_Duplicate(each, true));
  cJSON_Delete(members);
}
