#include "core/spirv/profile.h"

#include "core/base/text.h"
#include "core/spirv/stages.h"
#include "core/spirv/traits.h"

bool wr_profile_has_key(const char *key) {
  return wr_strings_contain(
      WR_STRINGS("capabilities", "extensions", "stages", "spirv-version", "lacks"), key);
}

// A number stands for a capability that is newer than the build's grammar.
static bool add_capability(wr_arena *arena, wr_profile *profile, const char *word,
                           wr_error *error) {
  const wr_operand_kind *kind = wr_operand_kind_find("Capability");
  uint64_t number = UINT64_MAX;
  for (size_t i = 0; i < kind->enumerant_count && number == UINT64_MAX; i++) {
    if (!strcmp(kind->enumerants[i].name, word)) number = kind->enumerants[i].value;
  }
  if (number == UINT64_MAX && !(wr_string_to_number(word, &number) && number <= UINT32_MAX))
    return WR_FAIL(error, "'%s' is no capability of SPIR-V", word);
  WR_PUSH(arena, &profile->capabilities, (uint32_t)number);
  return true;
}

static bool add_stage(wr_arena *arena, wr_profile *profile, const char *word, wr_error *error) {
  wr_strings names = {0};
  for (size_t i = 0; i < wr_execution_model_count; i++)
    WR_PUSH(arena, &names, wr_execution_models[i].name);
  WR_PUSH(arena, &profile->stages, word);
  return wr_strings_contain(names, word) ||
         WR_FAIL(error, "'%s' is none of the stages %s", word, wr_strings_join(arena, names, ", "));
}

static bool add_word(wr_arena *arena, wr_profile *profile, const char *key, const char *word,
                     wr_error *error) {
  if (!strcmp(key, "capabilities")) return add_capability(arena, profile, word, error);
  if (!strcmp(key, "stages")) return add_stage(arena, profile, word, error);
  if (!strcmp(key, "extensions")) {
    WR_PUSH(arena, &profile->extensions, word);
    return wr_string_starts_with(word, "SPV_") || !strcmp(word, "none") ||
           WR_FAIL(error, "'%s' is no extension of SPIR-V", word);
  }
  if (!strcmp(key, "lacks")) {
    WR_PUSH(arena, &profile->lacks, word);
    return wr_is_trait(word) ||
           WR_FAIL(error, "'%s' is no opcode, extended instruction or KIND.ENUMERANT", word);
  }
  if (strlen(word) != 3 || !wr_string_starts_with(word, "1.") || word[2] < '0' || word[2] > '9')
    return WR_FAIL(error, "'%s' is no version of SPIR-V, such as 1.3", word);
  profile->newest_version = WR_SPIRV_VERSION(1, word[2] - '0');
  return true;
}

bool wr_profile_add(wr_arena *arena, wr_profile *profile, const char *key, wr_strings values,
                    wr_error *error) {
  if (!wr_profile_has_key(key)) return WR_FAIL(error, "unknown key '%s'", key);
  WR_FOREACH(word, &values) {
    if (!add_word(arena, profile, key, *word, error)) return false;
  }
  return true;
}

static const char *spell_version(wr_arena *arena, uint32_t version) {
  return wr_arena_format(arena, "%u.%u", version >> 16, version >> 8 & 0xff);
}

static const char *spell_capability(wr_arena *arena, uint32_t capability) {
  const wr_enumerant *known = wr_enumerant_find(wr_operand_kind_find("Capability"), capability);
  return known ? known->name : wr_arena_format(arena, "%u", capability);
}

static void print_line(wr_text *text, const char *key, wr_strings values) {
  if (values.count)
    wr_text_format(text, "%s: %s\n", key, wr_strings_join(text->arena, values, " "));
}

const char *wr_profile_print(wr_arena *arena, const wr_profile *profile) {
  if (!profile) return "";
  wr_text text = {.arena = arena};
  wr_strings capabilities = {0};
  WR_FOREACH(each, &profile->capabilities)
    WR_PUSH(arena, &capabilities, spell_capability(arena, *each));
  print_line(&text, "capabilities", capabilities);
  print_line(&text, "extensions", profile->extensions);
  print_line(&text, "stages", profile->stages);
  if (profile->newest_version)
    print_line(&text, "spirv-version", WR_STRINGS(spell_version(arena, profile->newest_version)));
  print_line(&text, "lacks", profile->lacks);
  return wr_text_string(&text);
}

bool wr_profile_parse(wr_arena *arena, const char *text, wr_profile *profile, wr_error *error) {
  *profile = (wr_profile){0};
  wr_strings lines = wr_string_split(arena, text, "\n");
  WR_FOREACH(line, &lines) {
    wr_strings words = wr_string_split(arena, *line, ": \t\r");
    if (words.count && !wr_profile_add(arena, profile, words.items[0],
                                       (wr_strings){words.items + 1, words.count - 1, 0}, error))
      return false;
  }
  return true;
}

bool wr_profile_takes_capability(const wr_profile *profile, uint32_t capability) {
  if (!profile || !profile->capabilities.count) return true;
  WR_FOREACH(each, &profile->capabilities) {
    if (*each == capability) return true;
  }
  return false;
}

bool wr_profile_takes_stage(const wr_profile *profile, const char *stage) {
  return !profile || !profile->stages.count || wr_strings_contain(profile->stages, stage);
}

bool wr_profile_takes_version(const wr_profile *profile, uint32_t version) {
  return !profile || !profile->newest_version || version <= profile->newest_version;
}

bool wr_profile_lacks(const wr_profile *profile, const char *trait) {
  return profile && wr_strings_contain(profile->lacks, trait);
}

static const char *stage_of(uint32_t model) {
  return *wr_model_name(model) ? wr_model_name(model) : wr_enumerant_name("ExecutionModel", model);
}

static const char *declared_misfit(wr_arena *arena, const wr_profile *profile,
                                   const wr_instruction *each) {
  uint32_t first = wr_instruction_operand(each, 0);
  if (each->opcode == SpvOpCapability && !wr_profile_takes_capability(profile, first))
    return wr_arena_format(arena, "the capability %s", spell_capability(arena, first));
  if (each->opcode == SpvOpEntryPoint && !wr_profile_takes_stage(profile, stage_of(first)))
    return wr_arena_format(arena, "the stage %s", stage_of(first));
  if (each->opcode != SpvOpExtension || !profile->extensions.count) return NULL;
  const char *name = wr_instruction_string(each, 0);
  return wr_strings_contain(profile->extensions, name)
             ? NULL
             : wr_arena_format(arena, "the extension %s", wr_string_printable_line(arena, name));
}

const char *wr_profile_misfit(wr_arena *arena, const wr_profile *profile, const wr_module *module) {
  if (!profile) return NULL;
  if (!wr_profile_takes_version(profile, module->version))
    return wr_arena_format(arena, "SPIR-V %s", spell_version(arena, module->version));
  WR_FOREACH_INSTRUCTION(each, module) {
    if (wr_section_of(each->opcode) > WR_SECTION_ENTRY_POINTS) break;
    const char *misfit = declared_misfit(arena, profile, each);
    if (misfit) return misfit;
  }
  wr_strings traits = profile->lacks.count ? wr_module_traits(arena, module) : (wr_strings){0};
  WR_FOREACH(trait, &traits) {
    if (wr_profile_lacks(profile, *trait)) return *trait;
  }
  return NULL;
}
