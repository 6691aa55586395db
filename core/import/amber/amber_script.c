// AmberScript's shaders and commands.
#include "core/import/amber/amber_script.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/import/plain_text.h"
#include "core/tools/toolchain.h"

typedef struct {
  const char *keyword;
  void (*parse)(wr_amber_reader *reader);
} rule;

bool wr_amber_block_goes_on(wr_amber_reader *reader) {
  if (!wr_amber_next_line(reader)) wr_amber_fail_expected(reader, "END");
  return !reader->failed && !wr_amber_accept(reader, "END");
}

wr_bytes wr_amber_take_file(wr_amber_reader *reader, bool is_text) {
  wr_arena *arena = reader->arena;
  const char *path = wr_amber_take_word(reader, "a file's name");
  if (*path != '/') path = wr_path_join(arena, wr_path_folder(arena, reader->script->path), path);
  wr_bytes bytes = wr_string_as_bytes("");
  wr_error cause;
  if (reader->failed) return bytes;
  if (wr_file_read(arena, path, &bytes, &cause)) {
    reader->file_bytes += bytes.size;
    if (reader->file_bytes > WR_FILE_SIZE_LIMIT)
      wr_amber_fail(reader, "the files pass the limit of %d MiB", WR_FILE_SIZE_LIMIT >> 20);
    if (!is_text) return bytes;
    const char *text = wr_plain_text_decode(arena, bytes, &cause);
    if (text) return wr_string_as_bytes(text);
    wr_error_locate(&cause, "%s", path);
  }
  wr_amber_fail(reader, "%s", cause.message);
  return wr_string_as_bytes("");
}

static bool is_end(const char *line) {
  line += strspn(line, " \t");
  return wr_string_starts_with(line, "END") && strchr("\n#", line[3 + strspn(line + 3, " \t")]);
}

static const char *take_text_block(wr_amber_reader *reader) {
  const char *text = wr_amber_take_lines(reader, is_end);
  wr_amber_expect(reader, "END");
  return text;
}

// 'VIRTUAL_FILE' NAME TEXT 'END'
static void parse_virtual_file(wr_amber_reader *reader) {
  wr_amber_file file = {wr_amber_take_word(reader, "a file's name")};
  file.text = take_text_block(reader);
  if (wr_amber_has_room(reader, reader->script->virtual_files.count))
    WR_PUSH(reader->arena, &reader->script->virtual_files, file);
}

static const char *take_virtual_file(wr_amber_reader *reader) {
  const char *name = wr_amber_take_word(reader, "a file's name");
  WR_FOREACH(file, &reader->script->virtual_files) {
    if (!strcmp(file->name, name)) return file->text;
  }
  wr_amber_fail(reader, "no virtual file is named '%s'", name);
  return "";
}

static wr_format take_shader_format(wr_amber_reader *reader) {
  static const struct {
    const char *name;
    wr_format format;
  } formats[] = {{"GLSL", WR_FORMAT_GLSL},
                 {"HLSL", WR_FORMAT_HLSL},
                 {"SPIRV-ASM", WR_FORMAT_ASSEMBLY},
                 {"SPIRV-HEX", WR_FORMAT_HEX},
                 {"SPIRV-BIN", WR_FORMAT_BINARY}};
  for (size_t i = 0; i < WR_COUNT_OF(formats); i++) {
    if (wr_amber_accept(reader, formats[i].name)) return formats[i].format;
  }
  if (wr_amber_accept(reader, "OPENCL-C")) wr_amber_fail_unsupported(reader, "OpenCL C");
  wr_amber_fail_expected(reader, "GLSL, HLSL, SPIRV-ASM, SPIRV-HEX or SPIRV-BIN");
  return WR_FORMAT_UNKNOWN;
}

static const char *take_target_env(wr_amber_reader *reader) {
  const char *target_env = wr_amber_take_word(reader, "a target environment");
  if (!wr_target_env_is_known(target_env))
    wr_amber_fail_unsupported(
        reader, wr_arena_format(reader->arena, "the target environment '%s'", target_env));
  return target_env;
}

// 'SHADER' STAGE NAME FORMAT ['TARGET_ENV' NAME] ('FILE' NAME | 'VIRTUAL_FILE' NAME | TEXT 'END')
static void parse_shader(wr_amber_reader *reader) {
  const char *stage = wr_amber_take_word(reader, "a stage");
  if (strcmp(stage, "compute") && strcmp(stage, "multi"))
    wr_amber_fail_unsupported(reader, wr_arena_format(reader->arena, "a %s shader", stage));
  wr_amber_shader *shader = NULL;
  const char *name = wr_amber_take_word(reader, "a name");
  WR_AMBER_FIND(shader, &reader->script->shaders, name);
  if (shader) wr_amber_fail(reader, "there is already a shader named '%s'", name);
  shader = WR_NEW(reader->arena, wr_amber_shader);
  *shader = (wr_amber_shader){name, reader->line};
  shader->format = take_shader_format(reader);
  if (wr_amber_accept(reader, "TARGET_ENV")) shader->target_env = take_target_env(reader);
  if (wr_amber_accept(reader, "FILE")) {
    shader->source = wr_amber_take_file(reader, shader->format != WR_FORMAT_BINARY);
  } else if (wr_amber_accept(reader, "VIRTUAL_FILE")) {
    shader->source = wr_string_as_bytes(take_virtual_file(reader));
  } else {
    shader->source = wr_string_as_bytes(take_text_block(reader));
  }
  if (wr_amber_has_room(reader, reader->script->shaders.count))
    WR_PUSH(reader->arena, &reader->script->shaders, shader);
}

// 'RUN' ['TIMED_EXECUTION'] NAME X Y Z
static void parse_run(wr_amber_reader *reader) {
  wr_amber_command command = {.line = reader->line};
  wr_amber_accept(reader, "TIMED_EXECUTION");
  command.pipeline = wr_amber_take_pipeline(reader);
  wr_amber_take_workgroups(reader, &command);
  wr_amber_add_command(reader, &command);
}

// 'COPY' NAME 'TO' NAME
static void parse_copy(wr_amber_reader *reader) {
  wr_amber_command command = {WR_AMBER_COPY, reader->line};
  command.other = wr_amber_take_buffer(reader);
  wr_amber_expect(reader, "TO");
  wr_amber_buffer *target = wr_amber_take_buffer(reader);
  if (!target->size) {
    wr_amber_grow_buffer(reader, target, command.other->size, 1);
    memcpy(target->extent, command.other->extent, sizeof target->extent);
  }
  if (target->size != command.other->size) wr_amber_fail(reader, "the buffers differ in size");
  command.buffer = target;
  wr_amber_add_command(reader, &command);
}

// Y 'SIZE' WIDTH HEIGHT ('EQ_RGB' R G B | 'EQ_RGBA' R G B A) ['TOLERANCE' tolerance]
static void parse_pixels(wr_amber_reader *reader, wr_amber_command *command) {
  command->action = WR_AMBER_EXPECT_PIXELS;
  command->rectangle[0] = command->offset;
  command->rectangle[1] = wr_amber_take_number(reader, "a row");
  wr_amber_expect(reader, "SIZE");
  command->rectangle[2] = wr_amber_take_number(reader, "a width");
  command->rectangle[3] = wr_amber_take_number(reader, "a height");
  size_t count = wr_amber_accept(reader, "EQ_RGB") ? 3 : 4;
  if (count == 4) wr_amber_expect(reader, "EQ_RGBA");
  if (command->type.is_swizzled) wr_amber_fail_unsupported(reader, "colours in this format");
  for (size_t i = 0; i < count; i++) {
    uint32_t level = wr_amber_take_number(reader, "a number from 0 to 255");
    WR_PUSH(reader->arena, &command->values, (wr_amber_value){level, level / (double)UINT8_MAX});
  }
  if (wr_amber_accept(reader, "TOLERANCE")) command->tolerance = wr_amber_take_tolerance(reader);
}

// OFFSET (['TOLERANCE' tolerance] COMPARISON VALUE+ | pixels)
static void parse_indexed(wr_amber_reader *reader, wr_amber_command *command) {
  command->offset = wr_amber_take_number(reader, "an offset");
  if (wr_amber_at_number(reader)) {
    parse_pixels(reader, command);
    return;
  }
  if (wr_amber_accept(reader, "TOLERANCE")) command->tolerance = wr_amber_take_tolerance(reader);
  command->comparison = wr_amber_take_comparison(reader);
  command->values = wr_amber_take_values(reader, &command->type);
}

// 'EXPECT' NAME ('IDX' indexed | 'EQ_BUFFER' NAME | 'RMSE_BUFFER' NAME 'TOLERANCE' tolerance)
static void parse_expect(wr_amber_reader *reader) {
  wr_amber_command command = {WR_AMBER_EXPECT_VALUES, reader->line};
  command.buffer = wr_amber_take_buffer(reader);
  command.type = command.buffer->type;
  if (wr_amber_accept(reader, "IDX")) {
    parse_indexed(reader, &command);
  } else if (wr_amber_accept(reader, "EQ_BUFFER")) {
    command.action = WR_AMBER_EXPECT_SAME;
    command.other = wr_amber_take_buffer(reader);
  } else if (wr_amber_accept(reader, "RMSE_BUFFER")) {
    command.action = WR_AMBER_EXPECT_CLOSE;
    command.other = wr_amber_take_buffer(reader);
    wr_amber_expect(reader, "TOLERANCE");
    command.tolerance = wr_amber_take_tolerance(reader);
  } else if (wr_amber_accept(reader, "EQ_HISTOGRAM_EMD_BUFFER")) {
    wr_amber_fail_unsupported(reader, "a comparison of histograms");
  } else {
    wr_amber_fail_expected(reader, "IDX, EQ_BUFFER or RMSE_BUFFER");
  }
  wr_amber_add_command(reader, &command);
}

static const rule COMMANDS[] = {{"RUN", parse_run}, {"COPY", parse_copy}, {"EXPECT", parse_expect}};

static bool parse_one_of(wr_amber_reader *reader, const rule *rules, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!wr_amber_accept(reader, rules[i].keyword)) continue;
    rules[i].parse(reader);
    wr_amber_end_line(reader);
    return true;
  }
  return false;
}

// 'REPEAT' COUNT command* 'END'
static void parse_repeat(wr_amber_reader *reader) {
  wr_amber_script *script = reader->script;
  wr_amber_command command = {WR_AMBER_REPEAT, reader->line};
  command.repetitions = wr_amber_take_number(reader, "a count");
  size_t place = script->commands.count;
  wr_amber_add_command(reader, &command);
  while (wr_amber_block_goes_on(reader)) {
    if (!parse_one_of(reader, COMMANDS, WR_COUNT_OF(COMMANDS)))
      wr_amber_fail_expected(reader, "RUN, COPY, EXPECT or END");
  }
  script->commands.items[place].body_length = (uint32_t)(script->commands.count - place - 1);
}

static void refuse_ray_tracing(wr_amber_reader *reader) {
  wr_amber_fail_unsupported(reader, "an acceleration structure");
}

static void refuse_struct(wr_amber_reader *reader) {
  wr_amber_fail_unsupported(reader, "a STRUCT type");
}

static const rule DECLARATIONS[] = {
    {"SHADER", parse_shader},
    {"BUFFER", wr_amber_parse_buffer},
    {"IMAGE", wr_amber_parse_image},
    {"PIPELINE", wr_amber_parse_pipeline},
    {"DERIVE_PIPELINE", wr_amber_parse_derived_pipeline},
    {"REPEAT", parse_repeat},
    {"VIRTUAL_FILE", parse_virtual_file},
    {"ACCELERATION_STRUCTURE", refuse_ray_tracing},
    {"STRUCT", refuse_struct},
    // The module's own capabilities tell what it needs.
    {"DEVICE_FEATURE", wr_amber_skip_line},
    {"DEVICE_PROPERTY", wr_amber_skip_line},
    {"DEVICE_EXTENSION", wr_amber_skip_line},
    {"INSTANCE_EXTENSION", wr_amber_skip_line},
    {"SET", wr_amber_skip_line},
    {"SAMPLER", wr_amber_skip_line},
};

void wr_amber_parse_amber_script(wr_amber_reader *reader) {
  while (wr_amber_next_line(reader)) {
    if (!parse_one_of(reader, DECLARATIONS, WR_COUNT_OF(DECLARATIONS)) &&
        !parse_one_of(reader, COMMANDS, WR_COUNT_OF(COMMANDS)))
      wr_amber_fail_expected(reader, "a command such as SHADER, BUFFER, PIPELINE, RUN or EXPECT");
  }
}
