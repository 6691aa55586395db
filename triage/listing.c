#include "triage/listing.h"

#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "triage/json.h"
#include "triage/store.h"

static const char *describe_releases(wr_arena *arena, const cJSON *json) {
  wr_strings parts = {0};
  const cJSON *release;
  cJSON_ArrayForEach(release, cJSON_GetObjectItem(json, "releases")) {
    WR_PUSH(arena, &parts,
            wr_arena_format(arena, "%s with %s", wr_json_text(release, "status"),
                            wr_json_text(release, "prefix")));
  }
  return wr_strings_join(arena, parts, "; ");
}

static double number_in(const cJSON *json, const char *name) {
  const cJSON *member = cJSON_GetObjectItem(json, name);
  return cJSON_IsNumber(member) && member->valuedouble > 0 ? member->valuedouble : 0;
}

static wr_store_entry entry_of(wr_arena *arena, const char *path, const cJSON *json) {
  const cJSON *confirmation = cJSON_GetObjectItem(json, "confirmation"), *recipe;
#define TEXT(name) .name = wr_arena_string(arena, wr_json_text(json, #name))
  wr_store_entry entry = {
      .id = wr_path_name(path),
      .folder = path,
      TEXT(signature),
      TEXT(key),
      TEXT(kind),
      TEXT(culprit),
      TEXT(cause),
      TEXT(title),
      TEXT(status),
      TEXT(known_as),
      TEXT(url),
      TEXT(duplicate_of),
      TEXT(excuse),
      TEXT(first_seen),
      TEXT(last_seen),
      TEXT(fixed),
      TEXT(came_back),
      TEXT(size_unit),
      .confirmed_by = wr_arena_string(arena, wr_json_text(confirmation, "confirmed_by")),
      .unconfirmed_reason = wr_arena_string(arena, wr_json_text(confirmation, "reason")),
      .releases = describe_releases(arena, json),
      .added = number_in(json, "added"),
      .rank = number_in(json, "rank"),
      .size = (size_t)WR_MIN(number_in(json, "size"), WR_FILE_SIZE_LIMIT),
      .case_count = wr_store_counted(arena, path).count};
#undef TEXT
  if (!*entry.status) entry.status = "new";
  if (!*entry.title) entry.title = entry.signature;
  cJSON_ArrayForEach(recipe, cJSON_GetObjectItem(json, "reach")) {
    if (cJSON_IsString(recipe))
      WR_PUSH(arena, &entry.reach, wr_arena_string(arena, recipe->valuestring));
  }
  return entry;
}

static int compare_entries(const void *first, const void *second) {
  const wr_store_entry *one = first, *other = second;
  int order = (one->rank > other->rank) - (one->rank < other->rank);
  return order ? order : strcmp(one->id, other->id);
}

wr_store_entries wr_store_list(wr_arena *arena, const char *folder) {
  wr_store_entries entries = {0};
  wr_strings paths = {0};
  wr_folder_list(arena, wr_path_join(arena, folder, WR_FINDINGS_FOLDER), &paths, NULL);
  WR_FOREACH(path, &paths) {
    cJSON *json = wr_json_read(wr_path_join(arena, *path, "finding.json"));
    if (*wr_json_text(json, "signature")) WR_PUSH(arena, &entries, entry_of(arena, *path, json));
    cJSON_Delete(json);
  }
  if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
  return entries;
}

bool wr_entry_is_open(const wr_store_entry *entry) {
  return !*entry->fixed && !*entry->excuse && !*entry->duplicate_of;
}

bool wr_entry_is_new(const wr_store_entry *entry) {
  return wr_entry_is_open(entry) && !strcmp(entry->status, "new");
}

bool wr_entry_fails_run(const wr_store_entry *entry, bool only_new, double started) {
  return only_new ? wr_entry_is_new(entry) && entry->added >= started : wr_entry_is_open(entry);
}
