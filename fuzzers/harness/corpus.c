#include "fuzzers/harness/corpus.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"

enum { SECONDS_PER_LISTING = 10 };

typedef struct {
  const char *path;
  size_t size;
  uint64_t hash;
  size_t held; // The counters for which it is the smallest file.
  bool is_ranked;
} entry;

struct wr_corpus {
  wr_arena *arena;
  const char *folder, *own_prefix;
  bool follows_others;
  double last_listing;
  wr_map listed_paths, by_contents;
  WR_VECTOR(entry *) unread; // The next is the last.
  entry **holders;           // By counter.
};

static bool is_smaller(const entry *first, const entry *second) {
  return first->size != second->size ? first->size < second->size : first->hash < second->hash;
}

static int largest_first(const void *first, const void *second) {
  const entry *one = *(entry *const *)first, *other = *(entry *const *)second;
  return is_smaller(one, other) - is_smaller(other, one);
}

static entry *add_entry(wr_corpus *corpus, const char *path, wr_bytes bytes) {
  entry *added = WR_NEW(corpus->arena, entry);
  *added = (entry){wr_arena_string(corpus->arena, path), bytes.size, wr_hash_bytes(bytes)};
  wr_map_insert(corpus->arena, &corpus->listed_paths, wr_hash_string(path));
  wr_map_insert(corpus->arena, &corpus->by_contents, added->hash)->pointer = added;
  return added;
}

static void list_new_files(wr_corpus *corpus) {
  WR_SCOPED_ARENA(arena);
  wr_strings paths = {0};
  wr_folder_list(&arena, corpus->folder, &paths, NULL);
  WR_FOREACH(path, &paths) {
    WR_SCOPED_ARENA(scratch);
    wr_bytes bytes;
    if (wr_map_find(&corpus->listed_paths, wr_hash_string(*path)) ||
        !wr_file_read(&scratch, *path, &bytes, NULL) ||
        wr_map_find(&corpus->by_contents, wr_hash_bytes(bytes)))
      continue;
    entry *added = add_entry(corpus, *path, bytes);
    WR_PUSH(corpus->arena, &corpus->unread, added);
  }
  if (corpus->unread.count)
    qsort(corpus->unread.items, corpus->unread.count, sizeof(entry *), largest_first);
  corpus->last_listing = wr_clock_seconds();
}

wr_corpus *wr_corpus_open(wr_arena *arena, const char *folder, uint64_t setup,
                          bool follows_others) {
  wr_corpus *corpus = WR_NEW(arena, wr_corpus);
  *corpus = (wr_corpus){
      arena, folder, wr_arena_format(arena, "%08" PRIx32 "-", (uint32_t)setup), follows_others,
      .holders = WR_NEW_ARRAY(arena, entry *, wr_counters_edge_count() + WR_FEATURE_COUNTERS)};
  list_new_files(corpus);
  return corpus;
}

wr_bytes wr_corpus_next(wr_arena *arena, wr_corpus *corpus, size_t size_limit) {
  if (corpus->follows_others && !corpus->unread.count &&
      wr_clock_seconds() - corpus->last_listing > SECONDS_PER_LISTING)
    list_new_files(corpus);
  while (corpus->unread.count) {
    const entry *next = corpus->unread.items[--corpus->unread.count];
    wr_bytes bytes;
    if (!next->is_ranked && wr_file_read(arena, next->path, &bytes, NULL) && bytes.size &&
        bytes.size <= size_limit)
      return bytes;
  }
  return (wr_bytes){0};
}

static void remove_if_idle(const wr_corpus *corpus, const entry *file) {
  if (!file->held && wr_string_starts_with(wr_path_name(file->path), corpus->own_prefix))
    unlink(file->path);
}

static void rank(wr_corpus *corpus, entry *file, const wr_counter_list *counters) {
  file->is_ranked = true;
  for (size_t i = 0; i < counters->count; i++) {
    entry **holder = &corpus->holders[counters->items[i] >> 8], *former = *holder;
    if (former && !is_smaller(file, former)) continue;
    *holder = file;
    file->held++;
    if (!former) continue;
    former->held--;
    remove_if_idle(corpus, former);
  }
  remove_if_idle(corpus, file);
}

static bool sets_new_counter(const wr_corpus *corpus, const wr_counter_list *counters) {
  for (size_t i = 0; i < counters->count; i++) {
    if (!corpus->holders[counters->items[i] >> 8]) return true;
  }
  return false;
}

void wr_corpus_offer(wr_corpus *corpus, wr_bytes bytes, const wr_counter_list *counters) {
  uint64_t hash = wr_hash_bytes(bytes);
  const wr_map_value *known = wr_map_find(&corpus->by_contents, hash);
  entry *file = known ? known->pointer : NULL;
  if (!file && sets_new_counter(corpus, counters)) {
    WR_SCOPED_ARENA(arena);
    const char *path =
        wr_arena_format(&arena, "%s/%s%016" PRIx64, corpus->folder, corpus->own_prefix, hash);
    // On a full disk the counters stay new, and a later case is kept for them.
    if (wr_file_write(path, bytes, NULL)) file = add_entry(corpus, path, bytes);
  }
  if (file && !file->is_ranked) rank(corpus, file, counters);
}
