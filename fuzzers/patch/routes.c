#include "fuzzers/patch/routes.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/tools/passes/passes.h"
#include "core/tools/spirv_tools/optimizer.h"

#define OPTIMIZER_FOLDER "source/opt/"
#define FILE_OF_FLAGS OPTIMIZER_FOLDER "optimizer.cpp"

typedef struct {
  wr_arena *arena;
  const wr_patch_settings *settings;
  wr_patch *patch;
  const wr_fuzz_target *target;
} finder;

static void add_flag(finder *self, const char *flag, bool is_named) {
  wr_strings passes = {0};
  WR_PUSH(self->arena, &passes, flag);
  WR_PUSH(self->arena, &self->patch->routes, {self->target, passes, is_named});
}

static bool defines(wr_arena *arena, wr_strings sources, const wr_pass *pass) {
  WR_FOREACH(source, &sources) {
    if (pass->class_name &&
        (strstr(*source, wr_arena_format(arena, " %s::Process(", pass->class_name)) ||
         strstr(*source, wr_arena_format(arena, "class %s :", pass->class_name))))
      return true;
  }
  return false;
}

static void add_passes_of_table(finder *self) {
  wr_arena *arena = self->arena;
  wr_strings sources = {0}, known = wr_pass_flags_known(arena, &self->settings->toolchain);
  WR_FOREACH(file, &self->patch->library)
    WR_PUSH(arena, &sources, wr_patch_source(self->arena, self->patch, file->path));
  unsigned named_recipes = 0;
  WR_FOREACH(flag, &known) {
    const wr_pass *pass = wr_pass_find(*flag);
    if (pass->traits & (WR_PASS_RECIPE | WR_PASS_SETTING)) continue;
    bool is_named = defines(arena, sources, pass);
    if (is_named) named_recipes |= pass->recipes;
    if (!pass->arguments || *pass->arguments == '|') add_flag(self, *flag, is_named);
    wr_strings arguments = wr_string_split(arena, pass->arguments ? pass->arguments : "", "|");
    WR_FOREACH(argument, &arguments)
      add_flag(self, wr_arena_format(arena, "%s=%s", *flag, *argument), is_named);
  }
  WR_FOREACH(flag, &known) {
    const wr_pass *pass = wr_pass_find(*flag);
    if (pass->traits & WR_PASS_RECIPE) add_flag(self, *flag, pass->recipes & named_recipes);
  }
}

// With a number, if it cannot stand alone. Returns NULL for what is no flag.
static const char *as_accepted(const finder *self, const char *flag) {
  wr_strings forms = WR_STRINGS(flag, wr_arena_format(self->arena, "%s=2", flag));
  WR_FOREACH(form, &forms) {
    if (wr_pass_flags_check(&self->settings->toolchain, WR_STRINGS(*form), NULL)) return *form;
  }
  return NULL;
}

// No list of flags can be had from the library, so the optimiser is asked about every word that
// stands in quotes where it parses them.
static void add_passes_of_source(finder *self) {
  const wr_changed_file *changed = wr_diff_find(self->patch->library, FILE_OF_FLAGS);
  wr_strings asked = {0};
  uint32_t line = 1;
  for (const char *at = wr_patch_source(self->arena, self->patch, FILE_OF_FLAGS); *at;
       line += *at++ == '\n') {
    size_t length = *at == '"' ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz0123456789-_") : 0;
    if (length < 2 || at[1] == '-' || at[length + 1] != '"') continue;
    const char *flag = wr_arena_format(self->arena, "--%.*s", (int)length, at + 1);
    if (wr_pass_find(flag) || wr_strings_contain(asked, flag)) continue;
    WR_PUSH(self->arena, &asked, flag);
    flag = as_accepted(self, flag);
    if (flag) add_flag(self, flag, changed && wr_changed_file_touches(changed, line, line));
  }
}

static void add_target(finder *self) {
  const wr_fuzz_target *target = self->target;
  wr_strings aimed = self->settings->aimed_passes;
  if (target->task != WR_TASK(OPTIMIZE)) {
    WR_PUSH(self->arena, &self->patch->routes, {target});
  } else if (target->recipe) {
    add_flag(self, target->recipe, false);
  } else if (aimed.count) {
    WR_PUSH(self->arena, &self->patch->routes, {target, aimed});
  } else {
    add_passes_of_table(self);
    add_passes_of_source(self);
  }
}

void wr_routes_add(wr_arena *arena, const wr_patch_settings *settings, wr_patch *patch) {
  bool is_wider = false;
  WR_FOREACH(file, &patch->library) {
    is_wider |= !wr_string_starts_with(file->path, OPTIMIZER_FOLDER) &&
                strcmp(wr_path_name(file->path), "optimizer.hpp");
  }
  bool takes_any = !strcmp(settings->target, WR_ALL_TARGETS);
  for (size_t i = 0; i < wr_fuzz_target_count; i++) {
    finder self = {arena, settings, patch, wr_fuzz_targets[i]};
    // The first target has all the passes and recipes.
    if (takes_any ? !i || (is_wider && self.target->task != WR_TASK(OPTIMIZE))
                  : !strcmp(settings->target, self.target->name))
      add_target(&self);
  }
}
