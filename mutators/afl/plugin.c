#include "mutators/afl/plugin.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/spirv/profile.h"
#include "core/tools/passes/flags.h"
#include "core/tools/passes/passes.h"
#include "mutators/afl/trim.h"
#include "mutators/mutate.h"

enum { PERCENT_GENERATED = 30, PERCENT_CROSSED = 15 };

typedef struct {
  wr_task task;
  wr_language language;
} case_kind;

struct wr_afl_plugin {
  wr_arena lasting, mutant, trimming; // AFL++ reads a result until it asks for the next.
  wr_random random;
  wr_mutation_settings settings;
  wr_strings fixed_passes;
  WR_VECTOR(case_kind) mix; // Each as often as its weight says.
  const wr_case *trimmed, *candidate;
  int32_t step;
};

static wr_strings flags_from(wr_arena *arena, const char *variable) {
  const char *text = getenv(variable);
  wr_strings flags = {0};
  wr_error error;
  if (!text || wr_pass_flags_parse(arena, text, &flags, &error)) return flags;
  fprintf(stderr, "%s: %s\n", variable, error.message);
  exit(WR_EXIT_BAD_INPUT);
}

static const wr_profile *read_profile(wr_arena *arena) {
  const char *text = getenv(WR_ENV_PROFILE);
  if (!text || !*text) return NULL;
  wr_profile *profile = WR_NEW(arena, wr_profile);
  wr_error error;
  if (wr_profile_parse(arena, text, profile, &error)) return profile;
  fprintf(stderr, WR_ENV_PROFILE ": %s\n", error.message);
  exit(WR_EXIT_BAD_INPUT);
}

static const uint8_t *map_pass_weights(void) {
  const char *path = getenv(WR_ENV_PASS_WEIGHTS);
  if (!path) return NULL;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  void *weights = file < 0 || lseek(file, 0, SEEK_END) < (off_t)wr_pass_count
                      ? MAP_FAILED
                      : mmap(NULL, wr_pass_count, PROT_READ, MAP_SHARED, file, 0);
  if (file >= 0) close(file);
  if (weights != MAP_FAILED) return weights;
  fprintf(stderr, WR_ENV_PASS_WEIGHTS ": %s: cannot read %zu weights\n", path, wr_pass_count);
  exit(WR_EXIT_BAD_INPUT);
}

static void read_mix(wr_arena *arena, wr_afl_plugin *plugin) {
  enum { TASK, LANGUAGE, WEIGHT, FIELDS };
  static const uint64_t limits[] = {WR_TASK(PARSE_FLAGS), WR_LANGUAGE(SPIRV_ASSEMBLY), 1000};
  const char *text = getenv(WR_ENV_MIX);
  wr_strings items = wr_string_split(arena, text ? text : "", " ");
  WR_FOREACH(item, &items) {
    wr_strings fields = wr_string_split(arena, *item, ":");
    uint64_t numbers[FIELDS];
    for (size_t i = 0; i < FIELDS; i++) {
      if (fields.count == FIELDS && wr_string_to_number(fields.items[i], &numbers[i]) &&
          numbers[i] <= limits[i])
        continue;
      fprintf(stderr, WR_ENV_MIX ": '%s' is not TASK:LANGUAGE:WEIGHT\n", *item);
      exit(WR_EXIT_BAD_INPUT);
    }
    while (numbers[WEIGHT]--)
      WR_PUSH(arena, &plugin->mix, (case_kind){numbers[TASK], numbers[LANGUAGE]});
  }
}

wr_afl_plugin *afl_custom_init(void *afl, unsigned seed) {
  (void)afl;
  wr_arena arena = {0};
  wr_afl_plugin *plugin = WR_NEW(&arena, wr_afl_plugin);
  plugin->random = wr_random_from_seed(seed);
  plugin->settings.aimed_passes = flags_from(&arena, WR_ENV_AIMED_PASSES);
  plugin->settings.known_passes = flags_from(&arena, WR_ENV_KNOWN_PASSES);
  plugin->settings.pass_weights = map_pass_weights();
  plugin->fixed_passes = flags_from(&arena, WR_ENV_FIXED_PASSES);
  plugin->settings.profile = read_profile(&arena);
  read_mix(&arena, plugin);
  const char *only = getenv(WR_ENV_ONLY);
  plugin->settings.compute_only = only && !strcmp(only, "compute");
  plugin->settings.kernel_only = only && !strcmp(only, "kernel");
  plugin->settings.opencl_only = only && !strcmp(only, "opencl");
  plugin->settings.hlsl_profile = getenv(WR_ENV_HLSL);
  plugin->lasting = arena;
  return plugin;
}

void afl_custom_deinit(wr_afl_plugin *plugin) {
  if (plugin->settings.pass_weights) munmap((void *)plugin->settings.pass_weights, wr_pass_count);
  wr_arena_release(&plugin->mutant);
  wr_arena_release(&plugin->trimming);
  wr_arena lasting = plugin->lasting;
  wr_arena_release(&lasting);
}

// AFL++ favours small quick entries, which would starve the optimiser where tasks are mixed.
unsigned afl_custom_fuzz_count(wr_afl_plugin *plugin, const uint8_t *data, size_t size) {
  (void)plugin;
  WR_SCOPED_ARENA(arena);
  const wr_case *entry = wr_case_decode(&arena, (wr_bytes){data, size}, NULL);
  return entry && entry->task != WR_TASK(OPTIMIZE) ? 32 : 128;
}

// Left to the queue alone, a task whose few seeds AFL++ seldom picks would never get going.
static wr_case *generate(wr_afl_plugin *plugin, const wr_case *entry) {
  case_kind kind = {WR_TASK(OPTIMIZE), WR_LANGUAGE(SPIRV)};
  if (plugin->mix.count)
    kind = plugin->mix.items[wr_random_below(&plugin->random, plugin->mix.count)];
  else if (entry)
    kind = (case_kind){entry->task, entry->language};
  return wr_generate_case(&plugin->mutant, &plugin->random, &plugin->settings, kind.task,
                          kind.language);
}

static wr_case *vary(wr_afl_plugin *plugin, const wr_case *entry, const wr_case *other) {
  wr_arena *arena = &plugin->mutant;
  wr_random *random = &plugin->random;
  if (!entry || wr_random_percent(random, PERCENT_GENERATED)) return generate(plugin, entry);
  if (other && other->language == entry->language && wr_random_percent(random, PERCENT_CROSSED))
    return wr_cross_cases(arena, random, &plugin->settings, entry, other);
  wr_case *mutant = wr_mutate_case(arena, random, &plugin->settings, entry);
  while (wr_random_percent(random, 40))
    mutant = wr_mutate_case(arena, random, &plugin->settings, mutant);
  return mutant;
}

size_t afl_custom_fuzz(wr_afl_plugin *plugin, const uint8_t *data, size_t size,
                       const uint8_t **result, const uint8_t *other, size_t other_size,
                       size_t size_limit) {
  wr_arena *arena = &plugin->mutant;
  wr_arena_release(arena);
  plugin->settings.size_limit = size_limit;
  wr_case *mutant = vary(plugin, wr_case_decode(arena, (wr_bytes){data, size}, NULL),
                         wr_case_decode(arena, (wr_bytes){other, other_size}, NULL));
  if (plugin->fixed_passes.count) wr_case_set_passes(mutant, plugin->fixed_passes);
  wr_bytes encoded = wr_case_encode(arena, mutant);
  *result = encoded.data;
  return encoded.size <= size_limit ? encoded.size : 0;
}

// Moves on to the first step that makes the case smaller.
static int32_t find_candidate(wr_afl_plugin *plugin) {
  for (; plugin->step < WR_TRIM_STEPS; plugin->step++) {
    plugin->candidate = wr_trim_case(&plugin->trimming, plugin->trimmed, plugin->step);
    if (plugin->candidate) break;
  }
  return plugin->step;
}

int32_t afl_custom_init_trim(wr_afl_plugin *plugin, const uint8_t *data, size_t size) {
  wr_arena_release(&plugin->trimming);
  plugin->trimmed = wr_case_decode(&plugin->trimming, (wr_bytes){data, size}, NULL);
  plugin->step = 0;
  return plugin->trimmed && find_candidate(plugin) < WR_TRIM_STEPS ? WR_TRIM_STEPS : 0;
}

size_t afl_custom_trim(wr_afl_plugin *plugin, const uint8_t **result) {
  wr_bytes encoded = wr_case_encode(&plugin->trimming, plugin->candidate);
  *result = encoded.data;
  return encoded.size;
}

int32_t afl_custom_post_trim(wr_afl_plugin *plugin, uint8_t succeeded) {
  if (succeeded) plugin->trimmed = plugin->candidate;
  plugin->step++;
  return find_candidate(plugin);
}
