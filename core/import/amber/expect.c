#include "core/import/amber/expect.h"

#include <math.h>

// Amber's own defaults.
static const double FLOAT_TOLERANCE = 1e-8, COLOUR_TOLERANCE = 0.002;

typedef struct {
  wr_amber_value value;
  uint64_t undefined;
  double slack;
} reading;

typedef struct {
  wr_arena *arena;
  const wr_amber_contents *all;
  const wr_amber_command *command;
  wr_amber_answer answer;
  const char *reason;
} checker;

static reading read_scalar(const checker *check, const wr_amber_buffer *buffer,
                           const wr_amber_type *type, size_t offset) {
  const wr_amber_contents *contents = &check->all[buffer->index];
  uint64_t bits = 0;
  reading found = {0};
  memcpy(&bits, contents->data + offset, type->width / 8);
  memcpy(&found.undefined, contents->undefined + offset, type->width / 8);
  found.value = wr_amber_value_of_bits(type, bits);
  for (size_t i = 0; contents->slack && i < type->width / 8; i++)
    found.slack = fmax(found.slack, contents->slack[offset + i]);
  if (found.slack > 0 && type->kind != WR_FIELD_FLOAT) found.slack = INFINITY;
  // No expectation tells the zeros apart by value.
  uint64_t sign = UINT64_C(1) << (type->width - 1);
  if (type->kind == WR_FIELD_FLOAT && found.undefined == sign && found.value.number == 0)
    found = (reading){found.value, 0, 0x1p-1074};
  return found;
}

static void note(checker *check, wr_amber_answer answer, size_t offset, const char *expected,
                 reading actual) {
  if (answer <= check->answer) return;
  const wr_amber_command *command = check->command;
  const char *text = wr_amber_value_text(check->arena, &command->type, actual.value);
  check->answer = answer;
  check->reason = wr_arena_format(
      check->arena, "%s, byte %zu: expected %s, but it is %s%s", command->buffer->name, offset,
      expected, actual.undefined ? "undefined" : text,
      answer == WR_AMBER_UNDECIDED && !actual.undefined ? " in one right evaluation of several"
                                                        : "");
}

static void fail(checker *check, const char *cause) {
  check->answer = WR_AMBER_UNMET;
  check->reason = wr_arena_format(check->arena, "%s: %s", check->command->buffer->name, cause);
}

static double allowance(const wr_amber_tolerance *tolerance, size_t component, double expected,
                        double otherwise) {
  if (tolerance->count == 1) component = 0;
  if (component >= tolerance->count) return otherwise;
  double amount = tolerance->components[component].amount;
  return tolerance->components[component].is_percent ? amount / 100 * fabs(expected) : amount;
}

static unsigned order_of_numbers(double actual, double expected, double allowed) {
  if (isnan(actual) || isnan(expected))
    return isnan(actual) && isnan(expected) ? WR_AMBER_EQUAL : WR_AMBER_UNORDERED;
  if (actual == expected || (isfinite(expected) && fabs(actual - expected) <= allowed))
    return WR_AMBER_EQUAL;
  return actual < expected ? WR_AMBER_LESS : WR_AMBER_GREATER;
}

// By their bits, because a double cannot tell all 64-bit integers apart.
static unsigned order_of_integers(const wr_amber_type *type, uint64_t actual, uint64_t expected) {
  uint64_t bias = (uint64_t)(type->kind == WR_FIELD_SIGNED) << (type->width - 1);
  if (actual == expected) return WR_AMBER_EQUAL;
  return (actual ^ bias) < (expected ^ bias) ? WR_AMBER_LESS : WR_AMBER_GREATER;
}

static wr_amber_answer answer_for(bool holds, reading actual, double expected, double allowed) {
  if (actual.undefined) return WR_AMBER_UNDECIDED;
  if (holds) return WR_AMBER_MET;
  bool within_slack =
      isinf(actual.slack) ||
      (actual.slack > 0 && fabs(actual.value.number - expected) <= actual.slack + allowed);
  return within_slack ? WR_AMBER_UNDECIDED : WR_AMBER_UNMET;
}

static void check_value(checker *check, size_t index, size_t offset) {
  const wr_amber_command *command = check->command;
  const wr_amber_type *type = &command->type;
  wr_amber_value expected = command->values.items[index];
  reading actual = read_scalar(check, command->buffer, type, offset);
  unsigned wanted = command->comparison->orders;
  bool is_float = type->kind == WR_FIELD_FLOAT;
  bool is_equality = wanted == WR_AMBER_EQUAL || wanted & WR_AMBER_UNORDERED;
  double allowed = allowance(&command->tolerance, index % type->rows, expected.number,
                             is_float && is_equality ? FLOAT_TOLERANCE * fabs(expected.number) : 0);
  unsigned order = is_float || allowed > 0
                       ? order_of_numbers(actual.value.number, expected.number, allowed)
                       : order_of_integers(type, actual.value.bits, expected.bits);
  wr_amber_answer answer = answer_for(order & wanted, actual, expected.number, allowed);
  if (answer <= check->answer) return;
  const char *text = wr_amber_value_text(check->arena, type, expected);
  if (wanted != WR_AMBER_EQUAL)
    text = wr_arena_format(check->arena, "%s %s", command->comparison->vk_name, text);
  note(check, answer, offset, text, actual);
}

static void check_values(checker *check) {
  const wr_amber_command *command = check->command;
  for (size_t i = 0; i < command->values.count; i++) {
    size_t offset = command->offset + wr_amber_type_offset(&command->type, i);
    if (offset + command->type.width / 8 > command->buffer->size) {
      fail(check, wr_arena_format(check->arena, "value %zu lies beyond its %zu bytes", i + 1,
                                  command->buffer->size));
      return;
    }
    check_value(check, i, offset);
  }
}

static void check_channel(checker *check, size_t texel, size_t channel) {
  const wr_amber_command *command = check->command;
  const wr_amber_type *type = &command->type;
  size_t offset = wr_amber_type_offset(type, texel * type->rows + channel);
  reading actual = read_scalar(check, command->buffer, type, offset);
  double scale = type->is_normalized
                     ? (double)wr_width_mask(type->width - (type->kind == WR_FIELD_SIGNED))
                     : 1;
  double colour = command->values.items[channel].number, expected = colour * scale;
  double allowed = allowance(&command->tolerance, channel, colour, COLOUR_TOLERANCE) * scale;
  bool holds = order_of_numbers(actual.value.number, expected, allowed) == WR_AMBER_EQUAL;
  wr_amber_answer answer = answer_for(holds, actual, expected, allowed);
  if (answer > check->answer)
    note(check, answer, offset, wr_arena_format(check->arena, "%g", expected), actual);
}

static void check_pixels(checker *check) {
  const wr_amber_command *command = check->command;
  const uint32_t *extent = command->buffer->extent, *rectangle = command->rectangle;
  size_t right = (size_t)rectangle[0] + rectangle[2], bottom = (size_t)rectangle[1] + rectangle[3];
  // A copy gives its target the extent of its source, whose texels may be smaller.
  size_t texels = command->buffer->size / wr_amber_type_stride(&command->type);
  if (right > extent[0] || bottom > WR_MAX(extent[1], 1) || bottom * extent[0] > texels) {
    fail(check, "the rectangle lies outside the image");
    return;
  }
  size_t channels = WR_MIN(command->values.count, command->type.rows);
  for (size_t y = rectangle[1]; y < bottom; y++) {
    for (size_t x = rectangle[0]; x < right; x++) {
      for (size_t i = 0; i < channels; i++) check_channel(check, y * extent[0] + x, i);
    }
  }
}

// The scalar at that index of both buffers. What is in doubt about either counts for the first.
static bool read_pair(const checker *check, size_t index, size_t *offset, reading *actual,
                      wr_amber_value *expected) {
  const wr_amber_command *command = check->command;
  *offset = wr_amber_type_offset(&command->type, index);
  if (*offset + command->type.width / 8 > command->buffer->size) return false;
  *actual = read_scalar(check, command->buffer, &command->type, *offset);
  reading other = read_scalar(check, command->other, &command->type, *offset);
  actual->undefined |= other.undefined;
  actual->slack += other.slack;
  *expected = other.value;
  return true;
}

static void check_same(checker *check) {
  size_t offset = 0;
  reading actual;
  wr_amber_value expected;
  for (size_t i = 0; read_pair(check, i, &offset, &actual, &expected); i++) {
    wr_amber_answer answer =
        answer_for(actual.value.bits == expected.bits, actual, expected.number, 0);
    if ((actual.value.bits ^ expected.bits) & ~actual.undefined && !(actual.slack > 0))
      answer = WR_AMBER_UNMET;
    if (answer > check->answer)
      note(check, answer, offset,
           wr_amber_value_text(check->arena, &check->command->type, expected), actual);
  }
}

static void check_close(checker *check) {
  size_t offset = 0, count = 0;
  reading actual;
  wr_amber_value expected;
  double squares = 0, least_squares = 0;
  for (; read_pair(check, count, &offset, &actual, &expected); count++) {
    if (actual.undefined) {
      note(check, WR_AMBER_UNDECIDED, offset, "a value", actual);
      return;
    }
    double difference = fabs(actual.value.number - expected.number);
    squares += difference * difference;
    least_squares += pow(fmax(difference - actual.slack, 0), 2);
  }
  double allowed = check->command->tolerance.components[0].amount;
  double error = sqrt(squares / (double)WR_MAX(count, 1));
  if (error <= allowed) return;
  fail(check,
       wr_arena_format(check->arena, "the root mean square error %g is above %g", error, allowed));
  if (!isnan(error) && sqrt(least_squares / (double)count) <= allowed)
    check->answer = WR_AMBER_UNDECIDED;
}

wr_amber_answer wr_amber_check(wr_arena *arena, const wr_amber_contents *all,
                               const wr_amber_command *command, const char **reason) {
  checker check = {arena, all, command};
  if (command->action == WR_AMBER_EXPECT_VALUES)
    check_values(&check);
  else if (command->action == WR_AMBER_EXPECT_PIXELS)
    check_pixels(&check);
  else if (command->buffer->size != command->other->size)
    fail(&check, wr_arena_format(arena, "it has %zu bytes, and %s has %zu", command->buffer->size,
                                 command->other->name, command->other->size));
  else if (command->action == WR_AMBER_EXPECT_SAME)
    check_same(&check);
  else
    check_close(&check);
  *reason = check.reason;
  return check.answer;
}
