// AmberScript's BUFFER and IMAGE.
#include "core/import/amber/amber_script.h"

wr_amber_type wr_amber_take_type(wr_amber_reader *reader) {
  wr_amber_type type;
  if (!wr_amber_type_parse(reader->token, &type)) {
    wr_amber_fail_expected(reader, "a type such as uint32, vec4<float> or R8G8B8A8_UNORM");
    type = (wr_amber_type){WR_FIELD_UNSIGNED, 8, 1, 1};
  }
  wr_amber_skip(reader);
  return type;
}

wr_amber_buffer *wr_amber_take_buffer(wr_amber_reader *reader) {
  wr_amber_buffer *buffer = NULL;
  const char *name = wr_amber_take_word(reader, "a buffer's name");
  WR_AMBER_FIND(buffer, &reader->script->buffers, name);
  if (buffer) return buffer;
  wr_amber_fail(reader, "no buffer is named '%s'", name);
  return wr_amber_add_buffer(reader, name);
}

void wr_amber_size_image(wr_amber_reader *reader, wr_amber_buffer *buffer) {
  size_t count = buffer->samples;
  for (size_t i = 0; i < WR_COUNT_OF(buffer->extent); i++)
    count = WR_MIN(count * WR_MAX(buffer->extent[i], 1), UINT32_MAX);
  wr_amber_grow_buffer(reader, buffer, count, wr_amber_type_stride(&buffer->type));
}

static size_t scalar_count(const wr_amber_buffer *buffer) {
  return buffer->size / wr_amber_type_stride(&buffer->type) *
         wr_amber_type_scalar_count(&buffer->type);
}

static void store(wr_amber_reader *reader, wr_amber_buffer *buffer, size_t index, uint64_t bits) {
  if (!buffer->data) buffer->data = WR_NEW_ARRAY(reader->arena, uint8_t, buffer->size);
  memcpy(buffer->data + wr_amber_type_offset(&buffer->type, index), &bits, buffer->type.width / 8);
}

static void store_list(wr_amber_reader *reader, wr_amber_buffer *buffer, wr_amber_values values) {
  size_t scalars = wr_amber_type_scalar_count(&buffer->type);
  if (buffer->extent[0] && values.count != scalar_count(buffer))
    wr_amber_fail(reader, "the image needs %zu values, not %zu", scalar_count(buffer),
                  values.count);
  wr_amber_grow_buffer(reader, buffer, (values.count + scalars - 1) / scalars,
                       wr_amber_type_stride(&buffer->type));
  for (size_t i = 0; !reader->failed && i < values.count; i++)
    store(reader, buffer, i, values.items[i].bits);
}

// 'DATA' VALUE* 'END'
static void parse_data(wr_amber_reader *reader, wr_amber_buffer *buffer) {
  wr_amber_values values = {0};
  while (wr_amber_block_goes_on(reader))
    WR_PUSH(reader->arena, &values, wr_amber_take_value(reader, &buffer->type));
  store_list(reader, buffer, values);
}

// 'FILL' VALUE
static void parse_fill(wr_amber_reader *reader, wr_amber_buffer *buffer) {
  uint64_t bits = wr_amber_take_value(reader, &buffer->type).bits;
  size_t count = bits ? scalar_count(buffer) : 0;
  for (size_t i = 0; i < count; i++) store(reader, buffer, i, bits);
}

// 'SERIES_FROM' VALUE 'INC_BY' VALUE
static void parse_series(wr_amber_reader *reader, wr_amber_buffer *buffer) {
  // The sum is kept at full width, as Amber keeps it.
  wr_amber_type wide = {buffer->type.kind, 64, 1, 1};
  wr_amber_value value = wr_amber_take_value(reader, &wide);
  wr_amber_expect(reader, "INC_BY");
  wr_amber_value step = wr_amber_take_value(reader, &wide);
  for (size_t i = 0, count = scalar_count(buffer); i < count; i++) {
    store(reader, buffer, i,
          wide.kind == WR_FIELD_FLOAT ? wr_amber_value_of_float(&buffer->type, value.number).bits
                                      : value.bits);
    value = (wr_amber_value){value.bits + step.bits, value.number + step.number};
  }
}

static void load_text(wr_amber_reader *reader, wr_amber_buffer *buffer) {
  wr_bytes text = wr_amber_take_file(reader, true);
  wr_error cause;
  wr_amber_reader file = {reader->arena, reader->script, &cause,
                          .value_count = reader->value_count};
  wr_amber_seek(&file, (const char *)text.data, 1);
  wr_amber_values values = {0};
  while (wr_amber_next_line(&file))
    WR_PUSH(reader->arena, &values, wr_amber_take_value(&file, &buffer->type));
  reader->value_count = file.value_count;
  if (file.failed) wr_amber_fail(reader, "in this file, at %s", cause.message);
  store_list(reader, buffer, values);
}

// 'FILE' ('TEXT' | 'BINARY' | 'PNG') NAME
static void parse_file(wr_amber_reader *reader, wr_amber_buffer *buffer) {
  if (wr_amber_accept(reader, "TEXT")) {
    load_text(reader, buffer);
  } else if (wr_amber_accept(reader, "BINARY")) {
    wr_bytes bytes = wr_amber_take_file(reader, false);
    wr_amber_grow_buffer(reader, buffer, bytes.size, 1);
    if (reader->failed) return;
    buffer->data = WR_NEW_ARRAY(reader->arena, uint8_t, buffer->size);
    memcpy(buffer->data, bytes.data, bytes.size);
  } else {
    wr_amber_fail_unsupported(reader, "a PNG file");
  }
}

static void parse_initializer(wr_amber_reader *reader, wr_amber_buffer *buffer) {
  if (wr_amber_accept(reader, "DATA"))
    parse_data(reader, buffer);
  else if (wr_amber_accept(reader, "FILE"))
    parse_file(reader, buffer);
  else if (buffer->size && wr_amber_accept(reader, "FILL"))
    parse_fill(reader, buffer);
  else if (buffer->size && wr_amber_accept(reader, "SERIES_FROM"))
    parse_series(reader, buffer);
  else if (*reader->token)
    wr_amber_fail_expected(reader, buffer->size ? "DATA, FILL, SERIES_FROM or FILE"
                                                : "DATA, FILE or a size");
}

static bool parse_attribute(wr_amber_reader *reader, wr_amber_buffer *buffer, uint32_t *size) {
  uint32_t levels = 1;
  const struct {
    const char *keyword;
    uint32_t *number;
  } numbers[] = {{"WIDTH", &buffer->extent[0]}, {"HEIGHT", &buffer->extent[1]},
                 {"DEPTH", &buffer->extent[2]}, {"SIZE", size},
                 {"SAMPLES", &buffer->samples}, {"MIP_LEVELS", &levels}};
  for (size_t i = 0; i < WR_COUNT_OF(numbers); i++) {
    if (!wr_amber_accept(reader, numbers[i].keyword)) continue;
    *numbers[i].number = wr_amber_take_number(reader, "a number");
    if (!*numbers[i].number) wr_amber_fail(reader, "%s must not be 0", numbers[i].keyword);
    if (levels > 1) wr_amber_fail_unsupported(reader, "an image with several levels");
    return true;
  }
  if (wr_amber_accept(reader, "STD140")) return buffer->type.is_std140 = true;
  return wr_amber_accept(reader, "STD430") || wr_amber_accept(reader, "DIM_1D") ||
         wr_amber_accept(reader, "DIM_2D") || wr_amber_accept(reader, "DIM_3D");
}

// NAME ('DATA_TYPE' | 'FORMAT') TYPE attribute* [initializer]
static const wr_amber_buffer *parse_declaration(wr_amber_reader *reader) {
  wr_amber_buffer *buffer = NULL;
  const char *name = wr_amber_take_word(reader, "a name");
  WR_AMBER_FIND(buffer, &reader->script->buffers, name);
  if (buffer) wr_amber_fail(reader, "there is already a buffer named '%s'", name);
  buffer = wr_amber_add_buffer(reader, name);
  if (!wr_amber_accept(reader, "FORMAT")) wr_amber_expect(reader, "DATA_TYPE");
  if (*reader->token == 'D' && strstr(reader->token, "_S8_"))
    wr_amber_fail_unsupported(reader, "a depth and stencil buffer");
  buffer->type = wr_amber_take_type(reader);
  uint32_t size = 0;
  while (parse_attribute(reader, buffer, &size)) continue;
  if (buffer->extent[0]) wr_amber_size_image(reader, buffer);
  wr_amber_grow_buffer(reader, buffer, size, wr_amber_type_stride(&buffer->type));
  parse_initializer(reader, buffer);
  return buffer;
}

void wr_amber_parse_buffer(wr_amber_reader *reader) { parse_declaration(reader); }

void wr_amber_parse_image(wr_amber_reader *reader) {
  if (!parse_declaration(reader)->extent[0]) wr_amber_fail(reader, "the image has no WIDTH");
}
