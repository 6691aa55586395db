#include "triage/campaign/patch_seeds.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/tools/spirv_tools/optimizer.h"
#include "fuzzers/patch/hints.h"
#include "triage/campaign/test_seeds.h"

enum { MOST_CHANGED = 1000, MOST_RELATED = 150, SECONDS_FOR_ALL = 60 };

typedef struct {
  const char *path;
  wr_test_module module;
  bool is_changed;
  double score;
  size_t order;
} candidate;
typedef WR_VECTOR(candidate) candidates;

// fold_test.cpp is about const_folding_rules.cpp.
static bool has_like_name(wr_arena *arena, const wr_patch *patch, const char *test) {
  const char *subject = wr_arena_substring(arena, test, strcspn(test, "."));
  if (!wr_string_ends_with(subject, "_test")) return false;
  subject = wr_arena_substring(arena, subject, strlen(subject) - strlen("_test"));
  WR_FOREACH(file, &patch->library) {
    if (strstr(wr_path_name(file->path), subject)) return true;
  }
  return false;
}

static bool names_changed_pass(const wr_patch *patch, const char *source) {
  WR_FOREACH(route, &patch->routes) {
    const wr_pass *pass = route->is_named ? wr_pass_find(route->passes.items[0]) : NULL;
    if (pass && pass->class_name && strstr(source, pass->class_name)) return true;
  }
  return false;
}

static void add_tests_of_file(wr_arena *arena, const wr_patch *patch, const char *path,
                              candidates *all) {
  const wr_changed_file *changed = wr_diff_find(patch->tests, path);
  if (strcmp(wr_path_extension(path), "cpp") ||
      (!changed && !wr_string_starts_with(path, "test/opt/")))
    return;
  const char *source = wr_patch_source(arena, patch, path);
  if (!changed && !has_like_name(arena, patch, wr_path_name(path)) &&
      !names_changed_pass(patch, source))
    return;
  wr_test_modules modules = wr_test_source_modules(arena, source);
  WR_FOREACH(module, &modules) {
    bool is_changed = changed && wr_changed_file_touches(changed, (uint32_t)module->first_line,
                                                         (uint32_t)module->last_line);
    WR_PUSH(arena, all, {path, *module, is_changed, .order = all->count});
  }
}

static int best_first(const void *first, const void *second) {
  const candidate *one = first, *other = second;
  if (one->is_changed != other->is_changed) return other->is_changed - one->is_changed;
  if (one->score != other->score) return one->score > other->score ? -1 : 1;
  return (one->order > other->order) - (one->order < other->order);
}

// An operation says the more about a test, the fewer tests have it.
static void rank(wr_arena *arena, candidates all, wr_strings operations) {
  WR_FOREACH(operation, &operations) {
    WR_VECTOR(candidate *) users = {0};
    WR_FOREACH(each, &all) {
      if (strstr(each->module.assembly, *operation)) WR_PUSH(arena, &users, each);
    }
    WR_FOREACH(user, &users) (*user)->score += 1 / (double)users.count;
  }
  if (all.count) qsort(all.items, all.count, sizeof *all.items, best_first);
}

static candidates choose_tests(wr_arena *arena, const wr_patch *patch) {
  wr_strings paths = {0};
  const char *folder = wr_path_join(arena, patch->checkout, "test");
  wr_folder_collect_files(arena, folder, &paths, NULL);
  candidates all = {0};
  WR_FOREACH(path, &paths)
    add_tests_of_file(arena, patch, *path + strlen(folder) - strlen("test"), &all);
  rank(arena, all, wr_hints_of_patch(arena, patch).operations);
  size_t changed = 0;
  WR_FOREACH(each, &all) changed += each->is_changed;
  all.count = WR_MIN(all.count, WR_MIN(changed, MOST_CHANGED) + MOST_RELATED);
  return all;
}

// The tests of a new pass name a class that the table of passes lacks.
static wr_strings new_pass(const wr_patch *patch) {
  WR_FOREACH(route, &patch->routes) {
    if (route->is_named && !wr_pass_find(route->passes.items[0])) return route->passes;
  }
  return (wr_strings){0};
}

typedef struct {
  size_t next;
  wr_patch_seed_counts counts;
} progress;

static void make_seeds(const wr_campaign_settings *settings, const wr_patch *patch,
                       candidates tests, progress *so_far) {
  WR_SCOPED_ARENA(arena);
  wr_toolchain tools = wr_worker_toolchain(&settings->triage.worker);
  tools.isolated = false;
  wr_strings known = wr_pass_flags_known(&arena, &tools);
  while (so_far->next < tests.count) {
    WR_SCOPED_ARENA(scratch);
    const candidate *test = &tests.items[so_far->next++];
    wr_mutation_settings mutation = {known, settings->aimed_passes};
    if (!mutation.aimed_passes.count && !test->module.pass) mutation.aimed_passes = new_pass(patch);
    const wr_case *seed = wr_test_seed(&scratch, &(wr_seed_maker){&mutation, tools, settings->seed},
                                       test->path, &test->module);
    if (seed && wr_campaign_add_seed(settings->triage.folder, seed, NULL))
      ++*(test->is_changed ? &so_far->counts.changed : &so_far->counts.related);
  }
}

// Tests are there to provoke the tools, so a child makes the seeds, and another if that one dies.
wr_patch_seed_counts wr_patch_seeds_add(const wr_campaign_settings *settings,
                                        const wr_patch *patch) {
  WR_SCOPED_ARENA(arena);
  candidates tests = choose_tests(&arena, patch);
  progress *so_far =
      mmap(NULL, sizeof *so_far, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (so_far == MAP_FAILED) return (wr_patch_seed_counts){0};
  for (size_t start = SIZE_MAX; so_far->next < tests.count && so_far->next != start;) {
    start = so_far->next;
    pid_t process = wr_process_fork();
    if (process == 0) {
      make_seeds(settings, patch, tests, so_far);
      _exit(WR_EXIT_OK);
    }
    if (process > 0) wr_process_await(process, (wr_process_limits){SECONDS_FOR_ALL});
  }
  wr_patch_seed_counts counts = so_far->counts;
  munmap(so_far, sizeof *so_far);
  return counts;
}
