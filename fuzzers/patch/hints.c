#include "fuzzers/patch/hints.h"

#include <ctype.h>

#include "core/base/text.h"

enum { LINES_AROUND = 60 };

#define F(name) WR_FEATURE(name)
// Only features that few modules have by chance. Case does not matter.
static const struct {
  const char *words;
  wr_features features;
} TOPICS[] = {
    {"width", F(INT8) | F(INT16) | F(INT64) | F(HALF) | F(DOUBLE)},
    {"half float16", F(HALF)},
    {"double float64", F(DOUBLE)},
    {"int64 getu64 gets64", F(INT64)},
    {"signed", F(MIXED_SIGNS)},
    {"matrix", F(MATRICES)},
    {"constantnull nullconstant", F(NULLS)},
    {"undef", F(UNDEFINED)},
    {"isnan isinf denorm subnormal", F(EDGE_FLOATS)},
    {"decorat", F(DECORATIONS) | F(RELAXED) | F(PRECISE)},
    {"relaxed", F(RELAXED)},
    {"nocontraction floatingpointfolding", F(PRECISE)},
    {"extinst glslstd450", F(EXTENDED)},
    {"specconst", F(SPEC_CONSTANTS)},
    {"composite shuffle", F(COMPOSITE_CHAINS)},
    {"copymemory copylogical copyobject", F(COPIES) | F(TWINS)},
    {"private", F(PRIVATES)},
    {"workgroup barrier", F(WORKGROUP)},
    {"alias", F(ALIASING)},
    {"variablepointer ptraccesschain", F(VARIABLE_POINTERS)},
    {"physicalstorage forwardpointer", F(ADDRESSES)},
    {"volatile", F(VOLATILE)},
    {"atomic", F(ATOMICS)},
    {"opswitch", F(SWITCHES)},
    {"reachable", F(UNREACHABLE_BLOCKS)},
    {"opname membername", F(NAMES)},
    {"debug dbg nonsemantic", F(DEBUG_INFO)},
    {"image sampler", F(IMAGES)},
    {"descriptor", F(DESCRIPTOR_ARRAYS)},
    {"nonuniform reconverge", F(SUBGROUPS)},
    {"opkill terminateinvocation demote interpolate", F(FRAGMENT)},
    {"rayquery", F(RAY_QUERIES)},
    {"kernel opencl", F(KERNEL)},
    {"entrypoint entry_point", F(ENTRY_POINTS)},
    {"linkage isdeclaration", F(UNIVERSAL) | F(RARE)},
    {"executionmode", F(RARE)},
    {"untyped replicate", F(NEWER_FORMS)},
};

static void read_line(wr_arena *arena, const char *line, wr_hints *hints) {
  for (size_t i = 0; i < WR_COUNT_OF(TOPICS); i++) {
    WR_SCOPED_ARENA(scratch);
    wr_strings words = wr_string_split(&scratch, TOPICS[i].words, " ");
    WR_FOREACH(word, &words) {
      if (strcasestr(line, *word)) hints->features |= TOPICS[i].features;
    }
  }
  wr_strings prefixes = WR_STRINGS("Op::", "GLSLstd450", "Decoration::", "DebugInfo100");
  WR_FOREACH(prefix, &prefixes) {
    for (const char *at = line; (at = strstr(at, *prefix));) {
      const char *name = at += strlen(*prefix);
      while (isalnum((unsigned char)*at)) at++;
      if (at > name)
        wr_strings_add_once(arena, &hints->operations,
                            wr_arena_format(arena, "%.*s ", (int)(at - name), name));
    }
  }
}

// A definition starts behind the last brace that stood first on its line, and ends with the next.
static void read_changed_definitions(wr_arena *arena, const wr_changed_file *file, const char *text,
                                     wr_hints *hints) {
  wr_strings lines = {0};
  for (uint32_t first = 1; *text;) {
    size_t length = strcspn(text, "\n");
    WR_PUSH(arena, &lines, wr_arena_substring(arena, text, length));
    bool is_end = *text == '}';
    text += length + (text[length] == '\n');
    if (!is_end && *text) continue;
    uint32_t last = first + (uint32_t)lines.count - 1;
    for (uint32_t line = first; line <= last; line++) {
      if (wr_changed_file_touches(file, WR_MAX(first, line - WR_MIN(line, LINES_AROUND)),
                                  WR_MIN(last, line + LINES_AROUND)))
        read_line(arena, lines.items[line - first], hints);
    }
    first = last + 1;
    lines.count = 0;
  }
}

wr_hints wr_hints_of_patch(wr_arena *arena, const wr_patch *patch) {
  wr_hints hints = {0};
  WR_FOREACH(file, &patch->library) {
    WR_FOREACH(line, &file->removed) read_line(arena, *line, &hints);
    read_changed_definitions(arena, file, wr_patch_source(arena, patch, file->path), &hints);
  }
  return hints;
}
