#include "cli/fuzz_patch.h"

#include <inttypes.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/tools/passes/flags.h"
#include "triage/campaign/engine.h"
#include "triage/campaign/patch_seeds.h"

enum { MOST_NAMES = 12 };

static const char *list_names(wr_arena *arena, wr_strings names) {
  const char *first =
      wr_strings_join(arena, (wr_strings){names.items, WR_MIN(names.count, MOST_NAMES)}, ", ");
  return wr_string_printable_line(
      arena, names.count > MOST_NAMES
                 ? wr_arena_format(arena, "%s and %zu more", first, names.count - MOST_NAMES)
                 : first);
}

static wr_strings function_names(wr_arena *arena, const wr_patch *patch) {
  wr_strings names = {0};
  WR_FOREACH(function, &patch->code.functions) wr_strings_add_once(arena, &names, function->name);
  return names;
}

static wr_strings routes_taken(wr_arena *arena, const wr_patch *patch) {
  wr_strings names = {0};
  WR_FOREACH(route, &patch->routes) {
    if (*wr_patch_route_mark(patch, route))
      WR_PUSH(arena, &names,
              route->passes.count ? wr_pass_flags_print(arena, route->passes)
                                  : route->target->name);
  }
  return names;
}

static void check_flags(const wr_invocation *invocation, const wr_campaign_settings *settings) {
  const char *complaint = NULL;
  if (!settings->triage.known.baseline)
    complaint = "it needs --baseline, the tools without the patch";
  else if (*settings->compiler)
    complaint = "it is for SPIRV-Tools, and does not go with --compiler";
  else if (settings->engine != wr_engines[0])
    complaint = "only the default engine can be steered";
  if (complaint) wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--patch: %s", complaint);
}

const wr_patch *wr_cli_patch_start(const wr_invocation *invocation,
                                   wr_campaign_settings *settings) {
  wr_arena *arena = invocation->arena;
  const char *path = wr_flag_text(invocation, "--patch", NULL);
  if (!path && wr_flag_given(invocation, "--checkout"))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "--checkout goes only with --patch");
  if (!path) return NULL;
  check_flags(invocation, settings);
  wr_patch_settings wanted = {path,
                              wr_flag_text(invocation, "--checkout", "."),
                              settings->triage.folder,
                              wr_worker_toolchain(&settings->triage.worker),
                              settings->target,
                              settings->aimed_passes};
  // A child process for each of the many questions about flags would be slow.
  wanted.toolchain.isolated = false;
  wr_error error;
  const wr_patch *patch =
      wr_folder_create(wanted.folder, &error) ? wr_patch_open(arena, &wanted, true, &error) : NULL;
  if (!patch) wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  settings->patch = wr_path_absolute(arena, path);
  settings->checkout = wr_path_absolute(arena, wanted.checkout);
  settings->patch_hash = patch->hash;
  if (patch->code.functions.count)
    fprintf(stderr, "The patch changes %s.\n", list_names(arena, function_names(arena, patch)));
  wr_patch_seed_counts seeds = wr_patch_seeds_add(settings, patch);
  if (seeds.changed || seeds.related)
    fprintf(stderr, "The seeds are %zu changed and %zu related tests.\n", seeds.changed,
            seeds.related);
  return patch;
}

// "12, 20-24": lines without code do not break a range.
static const char *unreached_ranges(wr_arena *arena, const wr_patch *patch,
                                    const wr_changed_function *function) {
  wr_strings ranges = {0};
  const wr_changed_line *lines = function->lines.items;
  for (size_t i = 0; i < function->lines.count; i++) {
    if (*wr_patch_line_mark(patch, &lines[i])) continue;
    const wr_changed_line *first = &lines[i];
    while (i + 1 < function->lines.count && !*wr_patch_line_mark(patch, &lines[i + 1]) &&
           lines[i + 1].slot - lines[i].slot == lines[i + 1].number - lines[i].number)
      i++;
    WR_PUSH(arena, &ranges,
            first == &lines[i]
                ? wr_arena_format(arena, "%" PRIu32 "%s", first->number,
                                  first->is_neighbour ? " (next to a change)" : "")
                : wr_arena_format(arena, "%" PRIu32 "-%" PRIu32, first->number, lines[i].number));
  }
  return wr_strings_join(arena, ranges, ", ");
}

typedef struct {
  size_t all, reached;
} line_count;

static line_count count_lines(const wr_patch *patch) {
  line_count count = {0};
  WR_FOREACH(function, &patch->code.functions) {
    count.all += function->lines.count;
    WR_FOREACH(line, &function->lines) count.reached += *wr_patch_line_mark(patch, line);
  }
  return count;
}

static void print_lines(wr_arena *arena, const wr_patch *patch) {
  line_count count = count_lines(patch);
  if (count.all)
    printf("%zu of %zu changed lines were reached%s\n", count.reached, count.all,
           count.reached < count.all ? ". No case ran these:" : ".");
  WR_FOREACH(function, &patch->code.functions) {
    const char *ranges = unreached_ranges(arena, patch, function);
    if (*ranges)
      printf("  %s:%s in %s\n", wr_string_printable_line(arena, function->path), ranges,
             wr_string_printable_line(arena, function->name));
  }
  if (!patch->code.block_count)
    puts("The tools have no coverage, so it is not known which lines were reached.");
  else if (patch->code.unmapped_files.count)
    printf("No linked code stands for the changes in %s.\n",
           list_names(arena, patch->code.unmapped_files));
}

void wr_cli_patch_print(const wr_patch *patch, uint64_t runs) {
  WR_SCOPED_ARENA(arena);
  printf("Of %" PRIu64 " cases, ", runs);
  if (patch->code.functions.count)
    printf("%" PRIu64 " ran a changed line and ", patch->tally->reaching);
  printf("%" PRIu64 " came out differently.\n", patch->tally->differing);
  wr_strings routes = routes_taken(&arena, patch);
  if (routes.count) printf("The patch is reached through %s.\n", list_names(&arena, routes));
  print_lines(&arena, patch);
}

void wr_cli_patch_add_json(cJSON *root, const wr_patch *patch) {
  WR_SCOPED_ARENA(arena);
  cJSON *json = cJSON_AddObjectToObject(root, "patch");
  cJSON_AddNumberToObject(json, "reaching_cases", (double)patch->tally->reaching);
  cJSON_AddNumberToObject(json, "differing_cases", (double)patch->tally->differing);
  wr_json_add_texts(json, "reached_through", routes_taken(&arena, patch));
  wr_json_add_texts(json, "unmapped_files", patch->code.unmapped_files);
  cJSON *lines = cJSON_AddArrayToObject(json, "lines");
  WR_FOREACH(function, &patch->code.functions) {
    WR_FOREACH(line, &function->lines) {
      cJSON *item = wr_json_append_object(lines);
      wr_json_add_text(item, "file", function->path);
      cJSON_AddNumberToObject(item, "line", line->number);
      wr_json_add_text(item, "function", function->name);
      cJSON_AddBoolToObject(item, "reached", *wr_patch_line_mark(patch, line));
    }
  }
}

bool wr_cli_patch_was_reached(const wr_patch *patch) {
  bool changes_code = patch->code.functions.count || patch->code.unmapped_files.count;
  return !changes_code || patch->tally->reaching ||
         (patch->tally->differing && !wr_patch_is_mapped(patch));
}
