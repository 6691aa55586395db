#include "core/import/survey.h"

#include <unistd.h>

#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/import/entry_points.h"
#include "core/import/includes.h"
#include "core/import/plain_text.h"
#include "core/import/stage.h"

#define NO_SHADER "no shader"
#define HEADER "a header"

static const char HEADER_EXTENSIONS[] = "hlsli glsli glslh glslinc hlslinc fxh ush cginc clh";
// C#, F#, PostScript, models and build scripts have these endings too.
static const char SHARED_EXTENSIONS[] = "cs fs ps vs gs ds hs ms as mesh task raw hex";
static const char HLSL_EXTENSIONS[] = "compute usf vsh psh fsh";
static const char DUMP_EXTENSIONS[] = "hex txt h hpp c inc inl dump";
static const char SHADER_WORDS[] = "numthreads SV_* gl_* float4 vec4";

static bool is_among(const char *extension, const char *extensions) {
  return *extension && !strchr(extension, '*') && wr_plain_text_find_word(extensions, extension);
}

static bool has_any_word(wr_arena *arena, const char *code, const char *words) {
  wr_strings list = wr_string_split(arena, words, " ");
  WR_FOREACH(word, &list) {
    if (wr_plain_text_find_word(code, *word)) return true;
  }
  return false;
}

bool wr_path_names_shader(const char *path) {
  const char *extension = wr_path_extension(path);
  return !is_among(extension, SHARED_EXTENSIONS) &&
         (wr_format_find(extension) || wr_stage_find(extension) ||
          is_among(extension, HEADER_EXTENSIONS));
}

static uint64_t name_hash(const char *path) {
  const char *name = wr_path_name(path), *backslash = strrchr(name, '\\');
  return wr_hash_string(backslash ? backslash + 1 : name);
}

// A pipe can be read only once.
static bool read_plain_file(wr_arena *arena, const char *path, wr_bytes *bytes) {
  return wr_file_is_plain(path) && wr_file_read(arena, path, bytes, NULL);
}

void wr_survey_add(wr_arena *arena, wr_survey *survey, const char *path) {
  WR_SCOPED_ARENA(scratch);
  const char *extension = wr_path_extension(path);
  wr_format named = wr_format_find(extension);
  wr_bytes bytes;
  if ((named && named < WR_FORMAT_HLSL) ||
      !(wr_path_names_shader(path) || wr_stage_find(extension)) ||
      !read_plain_file(&scratch, path, &bytes))
    return;
  const char *text = wr_plain_text_decode(&scratch, bytes, NULL);
  wr_strings names =
      wr_included_names(&scratch, wr_plain_text_without_comments(&scratch, text ? text : ""));
  WR_FOREACH(name, &names) wr_map_insert(arena, &survey->included, name_hash(*name));
}

// One that is found without a word from the user.
static bool has_default_entry_point(wr_arena *arena, const char *path, const char *code,
                                    const wr_import_options *options) {
  bool is_opencl = wr_format_find(wr_path_extension(path)) == WR_FORMAT_OPENCL;
  return wr_plain_text_has_function(code, "main") ||
         (options->entry_point && wr_plain_text_has_function(code, options->entry_point)) ||
         (is_opencl ? has_any_word(arena, code, "kernel __kernel")
                    : wr_plain_text_has_function(code, "numthreads"));
}

static bool has_entry_point(wr_arena *arena, const char *path, const char *code,
                            const wr_import_options *options) {
  return has_default_entry_point(arena, path, code, options) ||
         wr_hlsl_entry_points(arena, code).count;
}

// Text that was cut short, or is no source at all, rarely ends as a declaration does.
static bool is_list_of_declarations(wr_arena *arena, const char *code) {
  char last = strchr(code, '#') ? ';' : ' ';
  int depth = 0;
  for (const char *next = wr_plain_text_without_directives(arena, code); *next; next++) {
    depth += !!strchr("({", *next) - !!strchr(")}", *next);
    if (!strchr(" \t\n", *next)) last = *next;
  }
  return !depth && strchr(";})", last);
}

// Its entry point, or the semantics of that, may be in what it includes.
static bool has_entry_point_with_includes(wr_arena *arena, const char *path, const char *text,
                                          const wr_import_options *options) {
  wr_case *source = wr_case_create(arena);
  wr_case_set_shader(source, wr_string_as_bytes(text));
  return !wr_attach_includes(arena, source, path, options->include_folders, NULL) ||
         has_entry_point(arena, path, wr_source_code(arena, source), options);
}

// What others include is a header unless it can stand alone. What none includes is one only if
// nothing in its name or its text says that it was meant to stand alone.
static bool is_header(wr_arena *arena, const wr_survey *survey, const char *path, const char *text,
                      const wr_import_options *options) {
  const char *code = wr_plain_text_without_comments(arena, text);
  bool has_version = wr_format_by_first_statement(arena, text) == WR_FORMAT_GLSL;
  wr_format named = wr_format_find(wr_path_extension(path));
  if (wr_map_find(&survey->included, name_hash(path))) {
    bool is_whole_program = has_version || named == WR_FORMAT_HLSL || named == WR_FORMAT_OPENCL ||
                            has_any_word(arena, code, "numthreads SV_*");
    return !is_whole_program || !has_default_entry_point(arena, path, code, options);
  }
  return !has_version && !wr_stage_of_path(arena, path) && is_list_of_declarations(arena, code) &&
         !has_entry_point_with_includes(arena, path, text, options);
}

// For a file whose name proves nothing. Markdown, TeX and scripts may start like any of these.
static bool reads_like_shader(wr_arena *arena, const char *path, const char *text,
                              const wr_import_options *options) {
  const char *extension = wr_path_extension(path);
  switch (wr_format_by_first_statement(arena, text)) {
  case WR_FORMAT_GLSL: return has_any_word(arena, text, "main layout void");
  case WR_FORMAT_AMBER: return has_any_word(arena, text, "amber shader");
  case WR_FORMAT_ASSEMBLY: return has_any_word(arena, text, "OpCapability OpMemoryModel");
  case WR_FORMAT_HEX: return !*extension || is_among(extension, DUMP_EXTENSIONS);
  default: break;
  }
  const char *code = wr_plain_text_without_comments(arena, text);
  bool may_be_source = !*extension || wr_stage_find(extension) || options->language ||
                       is_among(extension, HLSL_EXTENSIONS);
  return may_be_source && has_any_word(arena, code, SHADER_WORDS) &&
         has_entry_point(arena, path, code, options);
}

const char *wr_survey_objection(const wr_survey *survey, const char *path,
                                const wr_import_options *options) {
  WR_SCOPED_ARENA(arena);
  const char *extension = wr_path_extension(path);
  if (is_among(extension, HEADER_EXTENSIONS)) return HEADER;
  bool is_named = wr_path_names_shader(path);
  wr_bytes bytes;
  // Nobody knows what a file that cannot be opened is, but one past the limit is rarely a shader.
  if (!read_plain_file(&arena, path, &bytes))
    return is_named || !wr_file_is_plain(path) || access(path, R_OK) ? NULL : NO_SHADER;
  if (wr_format_by_magic(bytes)) return NULL;
  const char *text = wr_plain_text_decode(&arena, bytes, NULL);
  if (!text) text = wr_string_printable(&arena, (const char *)bytes.data);
  if (!is_named && !reads_like_shader(&arena, path, text, options))
    return wr_map_find(&survey->included, name_hash(path)) ? HEADER : NO_SHADER;
  wr_format format = wr_format_find(extension);
  if (!format) format = wr_format_by_first_statement(&arena, text);
  bool is_source = !format || (format >= WR_FORMAT_HLSL && format <= WR_FORMAT_OPENCL);
  // Text that ends early, or at once, is damaged.
  bool is_whole = *text && !(strlen((const char *)bytes.data) < bytes.size &&
                             !wr_plain_text_decode(&arena, bytes, NULL));
  return is_source && is_whole && is_header(&arena, survey, path, text, options) ? HEADER : NULL;
}
