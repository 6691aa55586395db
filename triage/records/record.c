#include "triage/records/record.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/export.h"
#include "core/judge/worker.h"
#include "triage/records/fields.h"

// The releases that scripts/findings tries. The checked one has assertions and sanitizers.
#define CHECKED_RELEASE "2025.1"
#define NEWEST_RELEASE "2026.4"
#define TRIED_RELEASES "2023.1", CHECKED_RELEASE, NEWEST_RELEASE, "12.0.0", "15.2.0", "16.6.0"

static bool is_assembly(const wr_case *test_case) {
  return test_case->language == WR_LANGUAGE(SPIRV) ||
         test_case->language == WR_LANGUAGE(SPIRV_ASSEMBLY);
}

static const char *comment_of(const wr_case *test_case) {
  return is_assembly(test_case) ? ";" : "//";
}

static void add_message(wr_arena *arena, wr_strings *lines, const char *name,
                        const ProtobufCMessage *message) {
  const char *fields = wr_strings_join(arena, wr_fields_print(arena, message, "="), " ");
  WR_PUSH(arena, lines, wr_arena_format(arena, "%s:%s%s", name, *fields ? " " : "", fields));
}

static wr_strings case_lines(wr_arena *arena, const wr_case *test_case) {
  wr_case settings = *test_case;
  settings.format_version = 0;
  settings.shader.len = 0;
  if (settings.n_inputs || settings.task != WR_TASK(OPTIMIZE)) settings.input_seed = 0;
  wr_strings lines = wr_fields_print(arena, &settings.base, ": ");
  for (size_t i = 0; i < test_case->n_inputs; i++) {
    const wr_input *input = test_case->inputs[i];
    add_message(arena, &lines, "input", &input->base);
    for (size_t j = 0; j < input->n_resources; j++)
      add_message(arena, &lines, "resource", &input->resources[j]->base);
  }
  return lines;
}

static const char *print_shader(wr_arena *arena, const wr_case *test_case, ProtobufCBinaryData data,
                                bool raw_ids) {
  wr_case part = {.language = test_case->language, .shader = data};
  wr_strings options = WR_STRINGS("--raw-id");
  if (raw_ids) wr_case_set_options(&part, options);
  return wr_export_shader_text(arena, &(wr_toolchain){0}, &part);
}

// The lines that are about the bug and not its case, in the order in which they are written.
static const char *const LABELS[] = {"cause", "kind",   "culprit",  "at_fault", "releases",
                                     "reach", "source", "upstream", "found_by"};

static const char **label_of(wr_record *record, const char *name) {
  const char **places[] = {&record->cause,    &record->kind,     &record->culprit,
                           &record->at_fault, &record->releases, &record->reach,
                           &record->source,   &record->upstream, &record->found_by};
  for (size_t i = 0; i < WR_COUNT_OF(LABELS); i++) {
    if (!strcmp(LABELS[i], name)) return places[i];
  }
  return NULL;
}

const char *wr_record_print_labels(wr_arena *arena, const wr_record *record) {
  wr_text text = {.arena = arena};
  for (size_t i = 0; i < WR_COUNT_OF(LABELS); i++) {
    const char *value = *label_of((wr_record *)record, LABELS[i]);
    if (value)
      wr_text_format(&text, "%s %s: %s\n", comment_of(record->test_case), LABELS[i], value);
  }
  return wr_text_string(&text);
}

const char *wr_record_print(wr_arena *arena, const wr_record *record, bool raw_ids) {
  const wr_case *test_case = record->test_case;
  const char *comment = comment_of(test_case);
  wr_text text = {.arena = arena};
  wr_text_append(&text, wr_record_print_labels(arena, record));
  wr_strings lines = case_lines(arena, test_case);
  WR_FOREACH(line, &lines) wr_text_format(&text, "%s %s\n", comment, *line);
  wr_text_format(&text, "\n%s", print_shader(arena, test_case, test_case->shader, raw_ids));
  for (size_t i = 0; i < test_case->n_attachments; i++) {
    const wr_attachment *attachment = test_case->attachments[i];
    wr_text_format(&text, "\n%s attachment: %s\n%s", comment, attachment->name,
                   print_shader(arena, test_case, attachment->data, raw_ids));
  }
  return wr_text_string(&text);
}

static bool set_fields(wr_arena *arena, ProtobufCMessage *message, const char *text) {
  wr_strings fields = wr_string_split(arena, text, " ");
  WR_FOREACH(field, &fields) {
    char *value = wr_arena_string(arena, *field), *name = strsep(&value, "=");
    if (!value || !wr_fields_set(arena, message, name, value)) return false;
  }
  return true;
}

static bool parse_setting(wr_arena *arena, wr_case *test_case, const char *name,
                          const char *value) {
  bool is_input = !strcmp(name, "input");
  if (!is_input && strcmp(name, "resource") != 0)
    return wr_fields_set(arena, &test_case->base, name, value);
  if (is_input) wr_case_add_input(arena, test_case, wr_input_create(arena));
  if (!test_case->n_inputs) return false;
  wr_input *input = test_case->inputs[test_case->n_inputs - 1];
  if (is_input) return set_fields(arena, &input->base, value);
  wr_resource *resource = wr_message_create(arena, &wringer__resource__descriptor);
  WR_FIELD_APPEND(arena, input, resources, resource);
  return set_fields(arena, &resource->base, value);
}

static bool parse_line(wr_arena *arena, wr_record *record, const char *line) {
  char *value = wr_arena_string(arena, line + strspn(line, ";/ ")), *name = strsep(&value, ":");
  if (!value) return false;
  value += *value == ' ';
  const char **label = label_of(record, name);
  if (label) *label = value;
  return label || parse_setting(arena, record->test_case, name, value);
}

// Its data is NULL if the text does not assemble.
static wr_bytes parse_shader(wr_arena *arena, const wr_case *test_case, const char *text) {
  if (test_case->language != WR_LANGUAGE(SPIRV)) return wr_string_as_bytes(text);
  wr_user_file file = {"",
                       wr_string_starts_with(text, "; SPIR-V") ? WR_FORMAT_ASSEMBLY : WR_FORMAT_HEX,
                       wr_string_as_bytes(text), text};
  // Importing asks the validator, which some records crash.
  wr_import_options options = {
      .target_env = "spv1.6", .toolchain = {.isolated = true}, .keep_malformed = true};
  wr_error ignored;
  const wr_case *imported = wr_import_user_file(arena, &file, &options, NULL, &ignored);
  return imported ? wr_case_shader(imported) : (wr_bytes){0};
}

// The text up to the separator, or all of it. `*rest` is NULL after the last piece.
static char *cut(char **rest, const char *separator) {
  char *piece = *rest, *end = strstr(piece, separator);
  *rest = end ? end + strlen(separator) : NULL;
  if (end) *end = '\0';
  return piece;
}

static bool parse_shaders(wr_arena *arena, wr_case *test_case, char *rest) {
  const char *separator = wr_arena_format(arena, "\n%s attachment: ", comment_of(test_case));
  wr_bytes shader = parse_shader(arena, test_case, cut(&rest, separator));
  wr_case_set_shader(test_case, shader);
  while (rest && shader.data) {
    const char *name = cut(&rest, "\n");
    shader = rest ? parse_shader(arena, test_case, cut(&rest, separator)) : (wr_bytes){0};
    wr_case_attach(arena, test_case, name, shader);
  }
  return shader.data;
}

bool wr_record_parse(wr_arena *arena, const char *text, wr_record *record, wr_error *error) {
  *record = (wr_record){.test_case = wr_case_create(arena)};
  char *rest = wr_arena_string(arena, text);
  wr_strings lines = wr_string_split(arena, cut(&rest, "\n\n"), "\n");
  WR_FOREACH(line, &lines) {
    if (!parse_line(arena, record, *line)) return WR_FAIL(error, "cannot read '%s'", *line);
  }
  if (!record->kind || !record->culprit || !record->releases || !rest)
    return WR_FAIL(error, "it needs a kind, a culprit, releases, an empty line and a shader");
  record->shaders = rest;
  return true;
}

wr_case *wr_record_case(wr_arena *arena, const wr_record *record) {
  wr_case *test_case = wr_case_clone(arena, record->test_case);
  return !record->shaders ||
                 parse_shaders(arena, test_case, wr_arena_string(arena, record->shaders))
             ? test_case
             : NULL;
}

// A further case that is read alone has no cause to take.
static const char *cause_of(const wr_records *records, const char *name) {
  WR_FOREACH(record, records) {
    if (!record->is_further && !strcmp(record->name, name)) return record->cause;
  }
  return "";
}

bool wr_records_read_all_cases(wr_arena *arena, const char *path, wr_records *records,
                               wr_error *error) {
  wr_strings paths = {0};
  if (!wr_file_exists(path) && !wr_folder_exists(path)) return true;
  if (!wr_folder_collect_files(arena, path, &paths, error)) return false;
  WR_FOREACH(each, &paths) {
    wr_bytes contents;
    if (!wr_format_find(wr_path_extension(*each))) continue;
    wr_record record;
    if (!wr_file_read(arena, *each, &contents, error)) return false;
    if (!wr_record_parse(arena, (const char *)contents.data, &record, error)) {
      wr_error_locate(error, "%s", *each);
      return false;
    }
    record.path = *each;
    record.name = wr_arena_substring(arena, wr_path_name(*each), strcspn(wr_path_name(*each), "."));
    record.is_further = strchr(wr_path_name(*each), '.') != strrchr(*each, '.');
    if (!record.cause && !record.is_further) return WR_FAIL(error, "%s: it needs a cause", *each);
    WR_PUSH(arena, records, record);
  }
  WR_FOREACH(record, records) {
    if (record->is_further) record->cause = cause_of(records, record->name);
  }
  return true;
}

bool wr_records_read(wr_arena *arena, const char *path, wr_records *records, wr_error *error) {
  wr_records all = {0};
  if (!wr_records_read_all_cases(arena, path, &all, error)) return false;
  WR_FOREACH(record, &all) {
    if (!record->is_further) WR_PUSH(arena, records, *record);
  }
  return true;
}

wr_verdict *wr_record_replay(wr_arena *arena, const wr_record *record, const char *prefix) {
  const wr_case *test_case = wr_record_case(arena, record);
  if (!test_case)
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "the shader does not assemble");
  // A reduced case takes milliseconds, unless it hangs.
  wr_worker_settings settings = {prefix, .timeout_seconds = strcmp(record->kind, "hang") ? 0 : 1};
  return wr_judge_safely(arena, &settings, test_case);
}

bool wr_record_matches(wr_arena *arena, const wr_record *record, const wr_verdict *verdict) {
  return wr_verdict_is_finding(verdict) && !strcmp(wr_verdict_culprit(verdict), record->culprit) &&
         !strcmp(wr_kind_name(arena, wr_verdict_kind(verdict)), record->kind);
}

const char *wr_record_release(wr_arena *arena, const wr_record *record, const char *version) {
  const char *glslang = strstr(version, "glslang");
  if (glslang && !strcmp(record->culprit, "glslang")) version = glslang;
  char *release = wr_arena_string(arena, version + strcspn(version, "0123456789"));
  release[strspn(release, "0123456789.")] = '\0';
  return release;
}

const char *wr_record_kind_in(wr_arena *arena, const wr_record *record, const char *release) {
  // The toolchain's release says nothing of another compiler.
  if (*record->test_case->compiler) return record->kind;
  wr_strings entries = wr_string_split(arena, record->releases, ",");
  WR_FOREACH(entry, &entries) {
    wr_strings words = wr_string_split(arena, *entry, " ()");
    if (words.count && !strcmp(words.items[0], release))
      return words.count > 1 ? words.items[1] : record->kind;
  }
  return NULL;
}

static bool is_fixed_in(wr_arena *arena, const wr_record *record, const char *release) {
  return !strcmp(wr_path_name(wr_path_folder(arena, record->path)), "fixed") &&
         strcmp(release, NEWEST_RELEASE) >= 0;
}

bool wr_record_accounts_for(wr_arena *arena, const wr_record *record, const char *version,
                            const wr_verdict *verdict) {
  const char *release = wr_record_release(arena, record, version);
  if (!wr_verdict_is_finding(verdict) || is_fixed_in(arena, record, release)) return false;
  const char *kind = wr_kind_name(arena, wr_verdict_kind(verdict));
  if (*record->test_case->compiler) return !strcmp(kind, record->kind);
  // The other releases were tried without assertions, which catch what those builds let through.
  bool may_be_caught = strstr(verdict->reason, "Assertion `") && strcmp(release, CHECKED_RELEASE);
  if (!may_be_caught && wr_strings_contain(WR_STRINGS(TRIED_RELEASES), release) &&
      !wr_record_kind_in(arena, record, release))
    return false;
  const char *when_checked = wr_record_kind_in(arena, record, CHECKED_RELEASE);
  bool got_past_checks = when_checked && !strcmp(when_checked, record->kind);
  // A tool that never ends may pass the limit on memory first.
  return !strcmp(kind, record->kind) || strstr(record->releases, kind) ||
         ((may_be_caught || verdict->memory_unsafe) && !got_past_checks) ||
         (wr_verdict_kind(verdict) == WR_KIND(OUT_OF_MEMORY) && !strcmp(record->kind, "hang"));
}
