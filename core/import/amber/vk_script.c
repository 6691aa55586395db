// VkScript: sections in brackets, one pipeline, and buffers that the test's commands bring about.
#include "core/base/text.h"
#include "core/import/amber/reader.h"

typedef struct {
  wr_amber_reader *reader;
  wr_amber_pipeline *pipeline;
  wr_amber_pipeline all; // Every binding: they hold for the commands before them too.
  wr_amber_tolerance tolerance;
  wr_words element_counts; // By buffer, from `ssbo BINDING SIZE`.
  wr_map typed;            // The buffers that a command has given a type.
} vk_parser;

static bool is_section(const char *line) {
  // HLSL attributes and array indices may start a line too, but are not alone on it.
  size_t length = strspn(line + (*line == '['), "abcdefghijklmnopqrstuvwxyz ") + 1;
  if (*line != '[' || line[length] != ']') return false;
  line += length + 1;
  return strchr("\n#", line[strspn(line, " \t")]);
}

static wr_amber_buffer *buffer_at(vk_parser *parser, wr_amber_binding place) {
  WR_FOREACH(binding, &parser->all.bindings) {
    if (binding->kind == place.kind && binding->set == place.set &&
        binding->binding == place.binding)
      return parser->reader->script->buffers.items[binding->buffer->index];
  }
  wr_arena *arena = parser->reader->arena;
  wr_amber_buffer *buffer = wr_amber_add_buffer(
      parser->reader, place.kind == WR_RESOURCE(BUFFER)
                          ? wr_arena_format(arena, "%u:%u", place.set, place.binding)
                          : "push constants");
  place.buffer = buffer;
  wr_amber_bind(parser->reader, &parser->all, place);
  WR_PUSH(arena, &parser->element_counts, 0);
  return buffer;
}

// binding := [SET ':'] BINDING
static wr_amber_buffer *take_binding(vk_parser *parser) {
  wr_amber_reader *reader = parser->reader;
  wr_strings parts = wr_string_split(reader->arena, reader->token, ":");
  uint64_t set = 0, binding = 0;
  if (!parts.count || parts.count > 2 ||
      (parts.count == 2 && !wr_string_to_number(parts.items[0], &set)) ||
      !wr_string_to_number(parts.items[parts.count - 1], &binding) || (set | binding) > UINT32_MAX)
    wr_amber_fail_expected(reader, "a binding such as 0:1");
  wr_amber_skip(reader);
  return buffer_at(parser, (wr_amber_binding){.set = (uint32_t)set, .binding = (uint32_t)binding});
}

static wr_amber_type take_type(wr_amber_reader *reader) {
  wr_amber_type type;
  if (!wr_amber_type_parse_glsl(reader->token, &type))
    wr_amber_fail_expected(reader, "a type such as uint or vec4");
  wr_amber_skip(reader);
  return type;
}

static void give_type(vk_parser *parser, wr_amber_buffer *buffer, wr_amber_type type) {
  if (!wr_map_insert(parser->reader->arena, &parser->typed, buffer->index)->number++)
    buffer->type = type;
}

// write := TYPE OFFSET VALUE+
static void parse_write(vk_parser *parser, wr_amber_buffer *buffer, bool is_std140) {
  wr_amber_reader *reader = parser->reader;
  wr_amber_command command = {WR_AMBER_WRITE, reader->line, .buffer = buffer};
  command.type = take_type(reader);
  command.type.is_std140 = is_std140;
  command.offset = wr_amber_take_number(reader, "an offset");
  command.values = wr_amber_take_values(reader, &command.type);
  size_t scalars = wr_amber_type_scalar_count(&command.type);
  if (command.values.count % scalars)
    wr_amber_fail(reader, "%zu values are no multiple of the type's %zu", command.values.count,
                  scalars);
  give_type(parser, buffer, command.type);
  wr_amber_grow_buffer(reader, buffer,
                       command.offset + wr_amber_type_offset(&command.type, command.values.count),
                       1);
  wr_amber_add_command(reader, &command);
}

// 'ssbo' binding ('subdata' write | SIZE)
static void parse_ssbo(vk_parser *parser) {
  wr_amber_buffer *buffer = take_binding(parser);
  if (wr_amber_accept(parser->reader, "subdata")) {
    parse_write(parser, buffer, false);
    return;
  }
  uint32_t count = wr_amber_take_number(parser->reader, "subdata or a size");
  if (!parser->reader->failed) parser->element_counts.items[buffer->index] = count;
}

// 'uniform' ['ubo' binding] write
static void parse_uniform(vk_parser *parser) {
  if (wr_amber_accept(parser->reader, "ubo"))
    parse_write(parser, take_binding(parser), true);
  else
    parse_write(parser, buffer_at(parser, (wr_amber_binding){.kind = WR_RESOURCE(PUSH_CONSTANTS)}),
                false);
}

// 'compute' ('entrypoint' NAME | X Y Z)
static void parse_compute(vk_parser *parser) {
  wr_amber_reader *reader = parser->reader;
  if (wr_amber_accept(reader, "entrypoint")) {
    parser->pipeline = wr_amber_add_pipeline(reader, "compute", NULL);
    parser->pipeline->entry_point = wr_amber_take_word(reader, "an entry point");
    return;
  }
  wr_amber_command command = {.line = reader->line, .pipeline = parser->pipeline};
  wr_amber_take_workgroups(reader, &command);
  wr_amber_add_command(reader, &command);
}

// 'probe' 'ssbo' TYPE binding OFFSET COMPARISON VALUE+
static void parse_probe(vk_parser *parser) {
  wr_amber_reader *reader = parser->reader;
  if (!wr_amber_accept(reader, "ssbo")) wr_amber_fail_unsupported(reader, "a probe of the window");
  wr_amber_command command = {WR_AMBER_EXPECT_VALUES, reader->line, .type = take_type(reader)};
  wr_amber_buffer *buffer = take_binding(parser);
  give_type(parser, buffer, command.type);
  command.buffer = buffer;
  command.offset = wr_amber_take_number(reader, "an offset");
  if (wr_amber_at(reader, "~=")) command.tolerance = parser->tolerance;
  command.comparison = wr_amber_take_comparison(reader);
  command.values = wr_amber_take_values(reader, &command.type);
  wr_amber_add_command(reader, &command);
}

static void parse_tolerance(vk_parser *parser) {
  parser->tolerance = wr_amber_take_tolerance(parser->reader);
}

static void refuse_drawing(vk_parser *parser) {
  wr_amber_fail_unsupported(parser->reader, "a graphics command");
}

static void parse_test_command(vk_parser *parser) {
  static const struct {
    const char *keyword;
    void (*parse)(vk_parser *parser);
  } commands[] = {
      {"ssbo", parse_ssbo},      {"uniform", parse_uniform},     {"compute", parse_compute},
      {"probe", parse_probe},    {"tolerance", parse_tolerance}, {"draw", refuse_drawing},
      {"clear", refuse_drawing}, {"relative", refuse_drawing},   {"patch", refuse_drawing},
  };
  for (size_t i = 0; i < WR_COUNT_OF(commands); i++) {
    if (!wr_amber_accept(parser->reader, commands[i].keyword)) continue;
    commands[i].parse(parser);
    wr_amber_end_line(parser->reader);
    return;
  }
  wr_amber_fail_expected(parser->reader, "ssbo, uniform, compute, tolerance or probe");
}

static void parse_shader(wr_amber_reader *reader, wr_format format) {
  if (reader->script->shaders.count) wr_amber_fail(reader, "a second compute shader");
  wr_amber_shader *shader = WR_NEW(reader->arena, wr_amber_shader);
  *shader = (wr_amber_shader){"compute", reader->line + 1, format};
  shader->source = wr_string_as_bytes(wr_amber_take_lines(reader, is_section));
  WR_PUSH(reader->arena, &reader->script->shaders, shader);
}

static void parse_section(vk_parser *parser) {
  wr_amber_reader *reader = parser->reader;
  if (!is_section(reader->start)) wr_amber_fail_expected(reader, "a section such as [test]");
  const char *name = wr_arena_substring(reader->arena, reader->start, strcspn(reader->start, "]"));
  name += *name == '[';
  wr_amber_skip_line(reader);
  if (!strcmp(name, "compute shader")) {
    parse_shader(reader, WR_FORMAT_GLSL);
  } else if (!strcmp(name, "compute shader spirv")) {
    parse_shader(reader, WR_FORMAT_ASSEMBLY);
  } else if (!strcmp(name, "compute shader spirv hex")) {
    parse_shader(reader, WR_FORMAT_HEX);
  } else if (!strcmp(name, "test")) {
    while (wr_amber_next_line(reader) && *reader->token != '[') parse_test_command(parser);
  } else if (!strcmp(name, "require") || !strcmp(name, "comment")) {
    wr_amber_take_lines(reader, is_section);
  } else if (strstr(name, "shader") || !strcmp(name, "vertex data") || !strcmp(name, "indices")) {
    wr_amber_fail_unsupported(reader, "a graphics pipeline");
  } else {
    wr_amber_fail(reader, "there is no section [%s]", name);
  }
}

void wr_amber_parse_vk_script(wr_amber_reader *reader) {
  wr_amber_script *script = reader->script;
  vk_parser parser = {reader, wr_amber_add_pipeline(reader, "compute", NULL)};
  while (wr_amber_next_line(reader)) parse_section(&parser);
  if (!script->shaders.count) wr_amber_fail(reader, "the script has no [compute shader]");
  if (reader->failed) return;
  WR_FOREACH(buffer, &script->buffers)
    wr_amber_grow_buffer(reader, *buffer, parser.element_counts.items[(*buffer)->index],
                         wr_amber_type_stride(&(*buffer)->type));
  WR_FOREACH(pipeline, &script->pipelines) {
    (*pipeline)->shader = script->shaders.items[0];
    (*pipeline)->bindings = parser.all.bindings;
  }
}
