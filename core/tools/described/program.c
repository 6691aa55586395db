#include "core/tools/described/program.h"

#include <stdlib.h>

#include "core/base/encoding.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/tools/described/compiler.h"
#include "core/tools/installation.h"
#include "core/tools/toolchain.h"

enum { OLDEST_LLVM = 14, NEWEST_LLVM = 30, SECONDS_TO_TELL_VERSION = 20 };

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static const char *cache_folder(wr_arena *arena) {
  const char *own = variable("WRINGER_CACHE"), *all = variable("XDG_CACHE_HOME");
  const char *home = variable("HOME");
  return own    ? own
         : all  ? wr_path_join(arena, all, "wringer")
         : home ? wr_path_join(arena, home, ".cache/wringer")
                : NULL;
}

static const char *find(wr_arena *arena, const char *name, bool prefers_linked) {
  if (strchr(name, '/')) return wr_file_exists(name) ? name : NULL;
  const char *own = strcmp(name, "wringer") ? NULL : wr_installation_program(arena);
  if (own) return own;
  const char *found = wr_process_find_program(arena, name);
  const char *linked =
      wr_arena_format(arena, "%s/bin/%s", wr_toolchain_prefix(&(wr_toolchain){0}), name);
  if (wr_file_exists(linked) && (!found || prefers_linked)) return linked;
  const char *cache = found ? NULL : cache_folder(arena);
  const char *cached = cache ? wr_arena_format(arena, "%s/compilers/bin/%s", cache, name) : NULL;
  if (cached && wr_file_exists(cached)) return cached;
  for (int release = NEWEST_LLVM; !found && release >= OLDEST_LLVM; release--)
    found = wr_process_find_program(arena, wr_arena_format(arena, "%s-%d", name, release));
  return found;
}

const char *wr_compiler_program(wr_arena *arena, const char *name, bool prefers_linked) {
  const char *path = find(arena, name, prefers_linked);
  return path ? wr_path_absolute(arena, path) : NULL;
}

const char *wr_compiler_version(wr_arena *arena, const wr_compiler *compiler) {
  wr_command command = {.timeout_seconds = SECONDS_TO_TELL_VERSION};
  if (!compiler->version_command.count) return "";
  WR_FOREACH(word, &compiler->version_command) WR_PUSH(arena, &command.arguments, *word);
  const char **program = &command.arguments.items[0];
  wr_process_result run;
  if (!(*program = wr_compiler_program(arena, *program, false))) return "";
  // The installer notes the package's version, because not every program tells its own.
  const char *text = wr_file_read_text(arena, wr_arena_format(arena, "%s.version", *program), NULL);
  if (!text && wr_process_run(arena, &command, &run, NULL) && !run.exit_status)
    text = *run.output ? run.output : run.errors;
  wr_strings lines = wr_string_split(arena, text ? text : "", "\r\n");
  WR_FOREACH(line, &lines) {
    if (strpbrk(*line, "0123456789"))
      return wr_string_printable_line(arena, *line + strspn(*line, " \t"));
  }
  return "";
}
