#include "core/import/format.h"

#include <strings.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/hex.h"
#include "core/import/import.h"
#include "core/import/plain_text.h"
#include "core/import/stage.h"
#include "core/spirv/grammar.h"

static const struct {
  const char *name;
  wr_format format;
} NAMES[] = {
    {"case", WR_FORMAT_STORED}, {"spirv", WR_FORMAT_BINARY},   {"spv", WR_FORMAT_BINARY},
    {"raw", WR_FORMAT_RAW},     {"hex", WR_FORMAT_HEX},        {"spvasm", WR_FORMAT_ASSEMBLY},
    {"hlsl", WR_FORMAT_HLSL},   {"hlsli", WR_FORMAT_HLSL},     {"fx", WR_FORMAT_HLSL},
    {"glsl", WR_FORMAT_GLSL},   {"opencl", WR_FORMAT_OPENCL},  {"cl", WR_FORMAT_OPENCL},
    {"amber", WR_FORMAT_AMBER}, {"vkscript", WR_FORMAT_AMBER}, {"shader_test", WR_FORMAT_AMBER},
};

wr_format wr_format_find(const char *name) {
  for (size_t i = 0; i < WR_COUNT_OF(NAMES); i++) {
    if (!strcasecmp(name, NAMES[i].name)) return NAMES[i].format;
  }
  return WR_FORMAT_UNKNOWN;
}

void wr_format_locate(wr_error *error, const char *path) {
  if (!error) return;
  wr_error cause = *error;
  size_t digits = strspn(cause.message, "0123456789");
  wr_error_set(error, digits && cause.message[digits] == ':' ? "%s:%s" : "%s: %s", path,
               cause.message);
}

wr_format wr_format_by_magic(wr_bytes bytes) {
  if (wr_case_has_magic(bytes) || wr_finding_has_magic(bytes)) return WR_FORMAT_STORED;
  uint32_t word = 0;
  if (bytes.size >= sizeof word) memcpy(&word, bytes.data, sizeof word);
  return wr_word_is_magic_number(word) ? WR_FORMAT_BINARY : WR_FORMAT_UNKNOWN;
}

// The first line that is neither empty nor starts with the comment character.
static const char *first_statement(const char *text, char comment) {
  text = wr_plain_text_skip_space(text);
  while (*text == comment) text = wr_plain_text_skip_space(text + strcspn(text, "\n"));
  return text;
}

static bool is_amber(const char *text) {
  static const char *const starts[] = {"[require]", "[compute shader", "[vertex ", "[fragment ",
                                       "[test]",    "SHADER ",         "BUFFER ",  "DEVICE_"};
  const char *statement = first_statement(text, '#');
  for (size_t i = 0; i < WR_COUNT_OF(starts); i++) {
    if (wr_string_starts_with(statement, starts[i])) return true;
  }
  return wr_string_starts_with(wr_plain_text_skip_space(text), "#!amber");
}

static bool is_assembly(const char *text) {
  const char *statement = first_statement(text, ';');
  if (*statement == '%') return true;
  size_t length = strcspn(statement, " \t\n");
  for (size_t i = 0; i < wr_core_set.opcode_count; i++) {
    const char *name = wr_core_set.opcodes[i].name;
    if (strlen(name) == length && !strncmp(name, statement, length)) return true;
  }
  return false;
}

static wr_format spirv_format_of_text(wr_arena *arena, const char *text) {
  if (is_assembly(text)) return WR_FORMAT_ASSEMBLY;
  return wr_hex_is_module(arena, text) ? WR_FORMAT_HEX : WR_FORMAT_UNKNOWN;
}

wr_format wr_format_by_first_statement(wr_arena *arena, const char *text) {
  if (is_amber(text)) return WR_FORMAT_AMBER;
  if (wr_plain_text_version(wr_plain_text_without_comments(arena, text))) return WR_FORMAT_GLSL;
  return spirv_format_of_text(arena, text);
}

static wr_format format_of_text(wr_arena *arena, const char *path, const char *text) {
  wr_format named = wr_format_find(wr_path_extension(path));
  if (named >= WR_FORMAT_HLSL) return named;
  wr_format stated = wr_format_by_first_statement(arena, text);
  if (stated) return stated;
  if (named && named != WR_FORMAT_RAW) return named;
  const char *code = wr_plain_text_without_comments(arena, text);
  bool has_function = strchr(code, '(') && strchr(code, '{');
  return has_function || wr_stage_of_path(arena, path) ? WR_FORMAT_HLSL : WR_FORMAT_UNKNOWN;
}

static bool identify(wr_arena *arena, const char *path, wr_format asked, wr_user_file *file,
                     wr_error *error) {
  bool asked_for_words = asked == WR_FORMAT_BINARY || asked == WR_FORMAT_RAW;
  file->format = wr_format_by_magic(file->bytes);
  if (file->format == WR_FORMAT_STORED || (file->format && (!asked || asked_for_words)))
    return true;
  file->text = wr_plain_text_decode(arena, file->bytes, error);
  if (file->text && !*wr_plain_text_skip_space(file->text) && asked != WR_FORMAT_RAW)
    return WR_FAIL(error, "the file is empty");
  if (asked_for_words) {
    file->format = file->text ? spirv_format_of_text(arena, file->text) : WR_FORMAT_UNKNOWN;
    if (!file->format) file->format = WR_FORMAT_BINARY;
  } else if (file->text) {
    file->format = asked ? asked : format_of_text(arena, path, file->text);
  } else {
    file->format = asked ? WR_FORMAT_UNKNOWN : wr_format_find(wr_path_extension(path));
    if (file->format == WR_FORMAT_STORED || file->format == WR_FORMAT_BINARY) return true;
    if (!asked && file->format <= WR_FORMAT_RAW)
      wr_error_locate(error, "not a SPIR-V binary or a case (--lang names its format), nor text");
    return false;
  }
  return file->format ||
         WR_FAIL(error, "not SPIR-V, HLSL, GLSL, Amber or a case; --lang names its format");
}

bool wr_format_read_file(wr_arena *arena, const char *path, const char *language,
                         wr_user_file *file, wr_error *error) {
  const char *reduced = wr_path_join(arena, path, "reduced.case");
  if (wr_file_exists(reduced)) path = reduced;
  *file = (wr_user_file){path};
  wr_format asked = language ? wr_format_find(language) : WR_FORMAT_UNKNOWN;
  if (language && !asked)
    return WR_FAIL(error, "--lang: '%s' is not one of " WR_IMPORT_LANGUAGES, language);
  if (!wr_file_read(arena, path, &file->bytes, error)) return false;
  if (identify(arena, path, asked, file, error)) return true;
  wr_format_locate(error, path);
  return false;
}
