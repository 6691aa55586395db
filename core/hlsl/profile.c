#include "core/hlsl/profile.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/hlsl/intrinsics.h"

static const struct {
  const char *name;
  uint8_t percent;
  bool is_classic;
} features[] = {
#define CLASSIC(name, percent) {#name, percent, true},
#define MODERN(name, percent) {#name, percent, false},
    WR_HLSL_CLASSIC_FEATURES(CLASSIC) WR_HLSL_MODERN_FEATURES(MODERN)};

static bool is_version(const char *word) { return wr_hlsl_word_in(word, "2016 2017 2018 2021"); }

static bool spells(const char *word, const char *name) {
  for (; *name; word++, name++)
    if (*word != (*name == '_' ? '-' : tolower((unsigned char)*name))) return false;
  return !*word;
}

// Whether the generator looks for the word among those that a compiler lacks.
static bool can_be_lacking(const char *word) {
  for (size_t i = 0; i < wr_hlsl_intrinsic_count; i++)
    if (!strcmp(wr_hlsl_intrinsics[i].name, word)) return true;
  wr_hlsl_type type;
  return (wr_hlsl_type_from_name(word, &type) && type.resource) ||
         wr_hlsl_word_in(
             word,
             "vert frag nointerpolation discard register vk::binding unroll loop fastopt branch "
             "flatten forcecase SV_VertexID SV_IsFrontFace SV_Depth");
}

static bool apply(wr_arena *arena, const char *word, wr_hlsl_profile *profile) {
  if (is_version(word)) {
    profile->version = (unsigned)strtoul(word, NULL, 10);
    return true;
  }
  bool is_denied = wr_string_starts_with(word, "no-");
  if (is_denied) word += strlen("no-");
  for (size_t i = 0; i < WR_COUNT_OF(features); i++) {
    if (!spells(word, features[i].name)) continue;
    profile->percents[i] = is_denied ? 0 : features[i].percent;
    return true;
  }
  WR_PUSH(arena, &profile->lacks, word);
  return is_denied && can_be_lacking(word);
}

bool wr_hlsl_profile_parse(wr_arena *arena, const char *words, wr_hlsl_profile *profile,
                           wr_error *error) {
  *profile = (wr_hlsl_profile){0};
  for (size_t i = 0; i < WR_COUNT_OF(features); i++)
    profile->percents[i] = features[i].is_classic ? features[i].percent : 0;
  wr_strings list = wr_string_split(arena, words ? words : "", " \t\n");
  WR_FOREACH(word, &list)
    if (!apply(arena, *word, profile))
      return WR_FAIL(error, "'%s' is no version or feature of HLSL", *word);
  for (size_t i = WR_HLSL_HAS_TEMPLATES; i < WR_HLSL_FEATURE_COUNT; i++)
    if (profile->percents[i] && profile->version < 2021)
      return WR_FAIL(error,
                     "templates, operator-overloads and bit-fields must follow the version 2021");
  return true;
}

unsigned wr_hlsl_version_of(const char *words) {
  WR_SCOPED_ARENA(arena);
  wr_hlsl_profile profile;
  wr_hlsl_profile_parse(&arena, words, &profile, NULL);
  return profile.version ? profile.version : 2018;
}

unsigned wr_hlsl_stated_version(wr_strings options) {
  unsigned version = 0;
  WR_FOREACH(option, &options) {
    if (!wr_string_starts_with(*option, WR_HLSL_VERSION_OPTION)) continue;
    const char *year = *option + strlen(WR_HLSL_VERSION_OPTION);
    if (is_version(year)) version = (unsigned)strtoul(year, NULL, 10);
  }
  return version;
}

void wr_hlsl_state_profile(wr_arena *arena, wr_case *source, const char *words) {
  if (source->language != WR_LANGUAGE(HLSL)) return;
  wr_hlsl_profile profile;
  wr_hlsl_profile_parse(arena, words, &profile, NULL);
  if (profile.version && !wr_hlsl_stated_version(wr_case_options(source)))
    wr_case_add_option(arena, source,
                       wr_arena_format(arena, WR_HLSL_VERSION_OPTION "%u", profile.version));
  if (profile.percents[WR_HLSL_HAS_16_BIT_TYPES])
    wr_case_add_option(arena, source, WR_HLSL_16_BIT_OPTION);
}
