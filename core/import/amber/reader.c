#include "core/import/amber/reader.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/import/import.h"

static const wr_amber_comparison COMPARISONS[] = {
    {"EQ", "==", WR_AMBER_EQUAL},
    {"EQ", "~=", WR_AMBER_EQUAL},
    {"NE", "!=", WR_AMBER_LESS | WR_AMBER_GREATER | WR_AMBER_UNORDERED},
    {"LT", "<", WR_AMBER_LESS},
    {"LE", "<=", WR_AMBER_LESS | WR_AMBER_EQUAL},
    {"GT", ">", WR_AMBER_GREATER},
    {"GE", ">=", WR_AMBER_GREATER | WR_AMBER_EQUAL},
};

void wr_amber_fail(wr_amber_reader *reader, const char *format, ...) {
  if (reader->failed) return;
  va_list arguments;
  va_start(arguments, format);
  wr_error_set(reader->error, "%u:%u: %s", reader->last_line, reader->last_column,
               wr_arena_format_list(reader->arena, format, arguments));
  va_end(arguments);
  reader->failed = true;
  reader->start = reader->end = reader->line_start = "";
  reader->token[0] = 0;
}

static void mark_token(wr_amber_reader *reader) {
  reader->last_line = reader->line;
  reader->last_column = (uint32_t)(reader->start - reader->line_start) + 1;
}

void wr_amber_fail_expected(wr_amber_reader *reader, const char *what) {
  mark_token(reader);
  if (*reader->token)
    wr_amber_fail(reader, "expected %s, not '%s'", what, reader->token);
  else
    wr_amber_fail(reader, "expected %s before the end of the %s", what,
                  *reader->start ? "line" : "file");
}

void wr_amber_fail_unsupported(wr_amber_reader *reader, const char *what) {
  wr_amber_fail(reader, WR_IMPORT_UNSUPPORTED "%s", what);
}

static void scan(wr_amber_reader *reader, const char *place) {
  static const char SPACE[] = " \t,";
  for (place += strspn(place, SPACE); *place == '\\'; place += strspn(place, SPACE)) {
    const char *line_end = place + 1 + strspn(place + 1, " \t");
    if (*line_end != '\n') break;
    reader->line_start = place = line_end + 1;
    reader->line++;
  }
  if (*place == '#') place += strcspn(place, "\n");
  size_t length = strcspn(place, " \t,\n#");
  if (length > 1 && place[length - 1] == '\\') length--;
  reader->start = place;
  reader->end = place + length;
  if (length >= sizeof reader->token) {
    mark_token(reader);
    wr_amber_fail(reader, "a word is longer than %zu characters", sizeof reader->token - 1);
    return;
  }
  memcpy(reader->token, place, length);
  reader->token[length] = 0;
}

void wr_amber_seek(wr_amber_reader *reader, const char *place, uint32_t line) {
  if (reader->failed) return;
  reader->line_start = place;
  reader->line = line;
  scan(reader, place);
}

void wr_amber_skip(wr_amber_reader *reader) {
  mark_token(reader);
  scan(reader, reader->end);
}

void wr_amber_skip_line(wr_amber_reader *reader) {
  while (*reader->token) wr_amber_skip(reader);
}

bool wr_amber_next_line(wr_amber_reader *reader) {
  while (*reader->start == '\n') wr_amber_seek(reader, reader->start + 1, reader->line + 1);
  return *reader->token;
}

void wr_amber_end_line(wr_amber_reader *reader) {
  if (*reader->token) wr_amber_fail_expected(reader, "the end of the line");
}

const char *wr_amber_take_lines(wr_amber_reader *reader, bool (*is_end)(const char *line)) {
  wr_amber_end_line(reader);
  const char *first = reader->start + (*reader->start == '\n'), *place = first;
  uint32_t line = reader->line + 1;
  for (; *place && !is_end(place); line++) {
    place += strcspn(place, "\n");
    place += *place == '\n';
  }
  wr_amber_seek(reader, place, line);
  return wr_arena_substring(reader->arena, first, (size_t)(place - first));
}

bool wr_amber_at_number(const wr_amber_reader *reader) {
  return isdigit((unsigned char)reader->token[strspn(reader->token, "+-.")]);
}

bool wr_amber_accept(wr_amber_reader *reader, const char *keyword) {
  if (!wr_amber_at(reader, keyword)) return false;
  wr_amber_skip(reader);
  return true;
}

void wr_amber_expect(wr_amber_reader *reader, const char *keyword) {
  if (!wr_amber_accept(reader, keyword)) wr_amber_fail_expected(reader, keyword);
}

const char *wr_amber_take_word(wr_amber_reader *reader, const char *what) {
  if (!*reader->token) wr_amber_fail_expected(reader, what);
  const char *word = reader->token;
  size_t length = strlen(word);
  bool quoted = length >= 2 && word[0] == '"' && word[length - 1] == '"';
  word = wr_arena_substring(reader->arena, word + quoted, quoted ? length - 2 : length);
  wr_amber_skip(reader);
  return word;
}

uint32_t wr_amber_take_number(wr_amber_reader *reader, const char *what) {
  uint64_t number = 0;
  if (!wr_string_to_number(reader->token, &number) || number > UINT32_MAX) {
    wr_amber_fail_expected(reader, what);
    return 0;
  }
  wr_amber_skip(reader);
  return (uint32_t)number;
}

wr_amber_value wr_amber_take_value(wr_amber_reader *reader, const wr_amber_type *type) {
  wr_amber_value value = {0};
  if (++reader->value_count > WR_AMBER_VALUE_LIMIT)
    wr_amber_fail(reader, "more than %d values", WR_AMBER_VALUE_LIMIT);
  if (reader->failed) return value;
  if (!wr_amber_value_parse(type, reader->token, &value))
    wr_amber_fail_expected(reader, type->kind == WR_FIELD_FLOAT ? "a number" : "an integer");
  wr_amber_skip(reader);
  return value;
}

wr_amber_values wr_amber_take_values(wr_amber_reader *reader, const wr_amber_type *type) {
  wr_amber_values values = {0};
  do WR_PUSH(reader->arena, &values, wr_amber_take_value(reader, type));
  while (*reader->token);
  return values;
}

wr_amber_tolerance wr_amber_take_tolerance(wr_amber_reader *reader) {
  wr_amber_tolerance tolerance = {0};
  do {
    char *end = NULL;
    double amount = strtod(reader->token, &end);
    bool is_percent = *end == '%';
    if (end == reader->token || end[is_percent] || !(amount >= 0))
      wr_amber_fail_expected(reader, "a tolerance");
    wr_amber_skip(reader);
    tolerance.components[tolerance.count].amount = amount;
    tolerance.components[tolerance.count++].is_percent = is_percent || wr_amber_accept(reader, "%");
  } while (tolerance.count < WR_COUNT_OF(tolerance.components) && wr_amber_at_number(reader));
  return tolerance;
}

const wr_amber_comparison *wr_amber_take_comparison(wr_amber_reader *reader) {
  for (size_t i = 0; i < WR_COUNT_OF(COMPARISONS); i++) {
    if (wr_amber_accept(reader, COMPARISONS[i].amber_name) ||
        wr_amber_accept(reader, COMPARISONS[i].vk_name))
      return &COMPARISONS[i];
  }
  wr_amber_fail_expected(reader, "a comparison");
  return COMPARISONS;
}

void wr_amber_take_workgroups(wr_amber_reader *reader, wr_amber_command *command) {
  command->action = WR_AMBER_DISPATCH;
  for (size_t i = 0; i < WR_COUNT_OF(command->workgroups); i++)
    command->workgroups[i] = wr_amber_take_number(reader, "a number of workgroups");
}

bool wr_amber_has_room(wr_amber_reader *reader, size_t count) {
  if (count >= WR_AMBER_DECLARATION_LIMIT)
    wr_amber_fail(reader, "more than %d declarations of one kind", WR_AMBER_DECLARATION_LIMIT);
  return !reader->failed;
}

void wr_amber_add_command(wr_amber_reader *reader, const wr_amber_command *command) {
  WR_PUSH(reader->arena, &reader->script->commands, *command);
  if (reader->script->commands.count > WR_AMBER_COMMAND_LIMIT)
    wr_amber_fail(reader, "more than %d commands", WR_AMBER_COMMAND_LIMIT);
}

wr_amber_buffer *wr_amber_add_buffer(wr_amber_reader *reader, const char *name) {
  wr_amber_buffer *buffer = WR_NEW(reader->arena, wr_amber_buffer);
  *buffer = (wr_amber_buffer){
      name, reader->script->buffers.count, {WR_FIELD_UNSIGNED, 8, 1, 1}, .samples = 1};
  if (wr_amber_has_room(reader, buffer->index))
    WR_PUSH(reader->arena, &reader->script->buffers, buffer);
  return buffer;
}

void wr_amber_grow_buffer(wr_amber_reader *reader, wr_amber_buffer *buffer, size_t count,
                          size_t stride) {
  if (reader->failed) return;
  size_t room = WR_AMBER_BUFFER_LIMIT - reader->buffer_bytes + buffer->size;
  if (count > room / stride) {
    wr_amber_fail(reader, "the buffers pass the limit of %d MiB", WR_AMBER_BUFFER_LIMIT >> 20);
  } else if (count * stride > buffer->size) {
    reader->buffer_bytes += count * stride - buffer->size;
    buffer->size = count * stride;
  }
}

wr_amber_pipeline *wr_amber_add_pipeline(wr_amber_reader *reader, const char *name,
                                         const wr_amber_pipeline *parent) {
  wr_arena *arena = reader->arena;
  wr_amber_pipeline *pipeline = WR_NEW(arena, wr_amber_pipeline);
  *pipeline = (wr_amber_pipeline){name, reader->script->pipelines.count, .entry_point = "main"};
  if (wr_amber_has_room(reader, pipeline->index))
    WR_PUSH(arena, &reader->script->pipelines, pipeline);
  if (!parent) return pipeline;
  pipeline->shader = parent->shader;
  pipeline->entry_point = parent->entry_point;
  pipeline->passes = parent->passes;
  pipeline->has_sampler = parent->has_sampler;
  WR_APPEND(arena, &pipeline->bindings, parent->bindings.items, parent->bindings.count);
  WR_APPEND(arena, &pipeline->specializations, parent->specializations.items,
            parent->specializations.count);
  return pipeline;
}

void wr_amber_bind(wr_amber_reader *reader, wr_amber_pipeline *pipeline, wr_amber_binding binding) {
  bool is_push = binding.kind == WR_RESOURCE(PUSH_CONSTANTS);
  WR_FOREACH(old, &pipeline->bindings) {
    if ((old->kind == WR_RESOURCE(PUSH_CONSTANTS)) != is_push || old->set != binding.set ||
        old->binding != binding.binding || old->array_element != binding.array_element)
      continue;
    *old = binding;
    return;
  }
  if (wr_amber_has_room(reader, pipeline->bindings.count))
    WR_PUSH(reader->arena, &pipeline->bindings, binding);
}

wr_amber_script *wr_amber_parse(wr_arena *arena, const char *path, const char *text,
                                wr_error *error) {
  wr_amber_reader reader = {arena, WR_NEW(arena, wr_amber_script), error};
  reader.script->path = path;
  wr_amber_seek(&reader, text, 1);
  wr_amber_next_line(&reader);
  if (*reader.token == '[')
    wr_amber_parse_vk_script(&reader);
  else
    wr_amber_parse_amber_script(&reader);
  return reader.failed ? NULL : reader.script;
}
