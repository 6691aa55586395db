// Reads and writes, and the data races among them. Memory is cells of two bytes, each of which
// holds the whole scalar that it is part of, so that a float keeps its error bound.
#include "core/hlsl/machine.h"

enum { CELL_SIZE = 2, CELL_WIDTH = 16, MANY = UINT32_MAX >> 1 };

typedef struct {
  uint32_t invocation, epoch;
} stamp;

typedef struct wr_hlsl_cell {
  wr_scalar whole;
  uint8_t width, part, scalar;
  bool is_stored, is_atomic;
  uint16_t atomic_operation;
  stamp reader, writer;
} cell;

void wr_hlsl_memory_fill(wr_hlsl_machine *machine, wr_hlsl_memory *memory, const wr_bytes *data) {
  size_t count = memory->size / CELL_SIZE;
  if (!memory->cells) memory->cells = WR_NEW_ARRAY(machine->arena, cell, count + 1);
  machine->steps += count / CELL_WIDTH;
  for (size_t i = 0; i < count; i++) {
    uint16_t bits = 0;
    if (data && (i + 1) * CELL_SIZE <= data->size)
      memcpy(&bits, data->data + i * CELL_SIZE, CELL_SIZE);
    memory->cells[i] =
        (cell){data ? (wr_scalar){bits} : wr_scalar_undefined(CELL_WIDTH), CELL_WIDTH};
  }
}

static bool holds_whole(const cell *cells, unsigned width) {
  for (unsigned part = 0; part < width / CELL_WIDTH; part++)
    if (cells[part].width != width || cells[part].part != part) return false;
  return true;
}

wr_scalar wr_hlsl_memory_read(const wr_hlsl_memory *memory, size_t offset, unsigned width) {
  if (offset + width / 8 > memory->size) return wr_scalar_undefined(width);
  const cell *cells = &memory->cells[offset / CELL_SIZE];
  if (holds_whole(cells, width)) return cells->whole;
  wr_scalar value = {0};
  for (unsigned part = 0; part < width / CELL_WIDTH; part++) {
    wr_scalar piece =
        wr_scalar_extract(cells[part].whole, cells[part].part * CELL_WIDTH, CELL_WIDTH);
    value = wr_scalar_insert(value, piece, part * CELL_WIDTH, CELL_WIDTH);
  }
  return value;
}

bool wr_hlsl_memory_stored(const wr_hlsl_memory *memory, size_t offset, wr_hlsl_scalar *scalar) {
  const cell *first = &memory->cells[offset / CELL_SIZE];
  *scalar = first->scalar;
  return first->is_stored && holds_whole(first, first->width);
}

static const wr_hlsl_clock *clock_of(const wr_hlsl_machine *machine, const wr_hlsl_memory *memory) {
  return memory->variable->flags & WR_HLSL_IS_SHARED ? &machine->shared_clock
                                                     : &machine->device_clock;
}

static bool is_concurrent(const wr_hlsl_machine *machine, const wr_hlsl_clock *clock, stamp other) {
  return other.invocation && other.invocation != machine->invocation->number &&
         (other.epoch == clock->now || other.epoch < clock->at_group_start);
}

static void leave_stamp(const wr_hlsl_machine *machine, const wr_hlsl_clock *clock, stamp *mark) {
  if (is_concurrent(machine, clock, *mark))
    mark->invocation = MANY;
  else
    *mark = (stamp){machine->invocation->number, clock->now};
}

static size_t offset_of(wr_hlsl_machine *machine, wr_hlsl_place place, uint32_t slot,
                        unsigned size) {
  size_t offset = place.base + place.offsets[slot];
  if (offset + size > place.memory->size || offset % CELL_SIZE)
    wr_hlsl_stop(machine, WR_HLSL_RUN_UNDEFINED_BEHAVIOR, "an access beyond the end of %s",
                 place.memory->variable->text);
  return offset;
}

static bool holds_already(const cell *each, const wr_scalar *value, unsigned size) {
  return each->width == size * 8 && each->whole.bits == value->bits && !each->whole.unknown &&
         !value->unknown;
}

// `written` is NULL for a read. Real shaders race in two ways that devices forgive: they store one
// value from many invocations, and they watch a word that atomics change.
static void note_access(wr_hlsl_machine *machine, wr_hlsl_memory *memory, size_t offset,
                        unsigned size, const wr_scalar *written) {
  const wr_hlsl_clock *clock = clock_of(machine, memory);
  for (unsigned part = 0; part < size / CELL_SIZE; part++) {
    cell *each = &memory->cells[offset / CELL_SIZE + part];
    if (is_concurrent(machine, clock, each->writer) ||
        (written && is_concurrent(machine, clock, each->reader))) {
      if (!(written ? holds_already(each, written, size) : each->is_atomic))
        wr_hlsl_stop(machine,
                     each->is_atomic ? WR_HLSL_RUN_UNSUPPORTED : WR_HLSL_RUN_UNDEFINED_BEHAVIOR,
                     "invocations race on %s", memory->variable->text);
      machine->run->contest = "its invocations race";
    }
    leave_stamp(machine, clock, written ? &each->writer : &each->reader);
    each->is_atomic &= !written;
  }
}

static bool is_replaying(const wr_hlsl_machine *machine) {
  return machine->invocation->pauses_passed < machine->invocation->pauses_to_replay;
}

static wr_scalar load(wr_hlsl_machine *machine, wr_hlsl_place place, uint32_t slot,
                      bool is_atomic) {
  wr_hlsl_invocation *invocation = machine->invocation;
  if (is_replaying(machine)) return invocation->reads.items[invocation->reads_replayed++];
  wr_hlsl_scalar scalar = wr_hlsl_type_scalar_at(place.type, slot);
  unsigned size = wr_hlsl_scalar_size(scalar);
  size_t offset = offset_of(machine, place, slot, size);
  if (!is_atomic) note_access(machine, place.memory, offset, size, NULL);
  wr_scalar value = wr_hlsl_memory_read(place.memory, offset, size * 8);
  // A copy of a word other than 0 and 1 may keep its bits or become 1.
  if (scalar == WR_HLSL_BOOL)
    value = value.bits > 1 ? wr_scalar_undefined(1)
                           : wr_hlsl_convert_scalar(machine, value, WR_HLSL_UINT, scalar);
  machine->steps++;
  if (machine->keeps_reads) WR_PUSH(machine->arena, &invocation->reads, value);
  return value;
}

static void store(wr_hlsl_machine *machine, wr_hlsl_place place, uint32_t slot, wr_scalar value,
                  bool is_atomic) {
  if (is_replaying(machine)) return;
  wr_hlsl_scalar scalar = wr_hlsl_type_scalar_at(place.type, slot);
  unsigned size = wr_hlsl_scalar_size(scalar);
  size_t offset = offset_of(machine, place, slot, size);
  if (scalar == WR_HLSL_BOOL) value = wr_hlsl_convert_scalar(machine, value, scalar, WR_HLSL_UINT);
  if (!is_atomic) note_access(machine, place.memory, offset, size, &value);
  place.memory->is_written = true;
  for (unsigned part = 0; part < size / CELL_SIZE; part++) {
    cell *each = &place.memory->cells[offset / CELL_SIZE + part];
    each->whole = value;
    each->width = (uint8_t)(size * 8);
    each->part = (uint8_t)part;
    each->scalar = (uint8_t)scalar;
    each->is_stored = true;
  }
}

wr_scalar *wr_hlsl_read(wr_hlsl_machine *machine, wr_hlsl_place place) {
  wr_scalar *value = wr_hlsl_push(machine, place.type->slot_count);
  for (uint32_t slot = 0; slot < place.type->slot_count; slot++)
    value[slot] = place.memory ? load(machine, place, slot, false)
                               : place.slots[place.offsets ? place.offsets[slot] : slot];
  return value;
}

wr_scalar wr_hlsl_fit_bits(wr_scalar value, wr_hlsl_scalar scalar, unsigned bit_width) {
  if (!bit_width) return value;
  wr_arithmetic words = {32};
  wr_scalar spare = {32 - bit_width};
  return wr_operate2(&words,
                     wr_hlsl_scalar_is_signed(scalar) ? WR_OP_ShiftRightArithmetic
                                                      : WR_OP_ShiftRightLogical,
                     wr_operate2(&words, WR_OP_ShiftLeftLogical, value, spare), spare);
}

void wr_hlsl_write(wr_hlsl_machine *machine, wr_hlsl_place place, const wr_scalar *value) {
  for (uint32_t slot = 0; slot < place.type->slot_count; slot++) {
    if (place.memory)
      store(machine, place, slot, value[slot], false);
    else
      place.slots[place.offsets ? place.offsets[slot] : slot] =
          wr_hlsl_fit_bits(value[slot], place.type->scalar, place.bit_width);
  }
}

wr_scalar wr_hlsl_begin_atomic(wr_hlsl_machine *machine, wr_hlsl_place place,
                               wr_operation operation) {
  if (!place.memory) WR_HLSL_UNSUPPORTED(machine, "an atomic on a private variable");
  if (is_replaying(machine)) return load(machine, place, 0, true);
  const wr_hlsl_clock *clock = clock_of(machine, place.memory);
  unsigned size = wr_hlsl_scalar_size(place.type->scalar);
  cell *each = &place.memory->cells[offset_of(machine, place, 0, size) / CELL_SIZE];
  for (; size; each++, size -= CELL_SIZE) {
    bool commutes = each->is_atomic && operation && each->atomic_operation == operation;
    bool meets_writer = !commutes && is_concurrent(machine, clock, each->writer);
    if (meets_writer && !each->is_atomic)
      WR_HLSL_UNSUPPORTED(machine, "%s depends on the order of invocations",
                          place.memory->variable->text);
    if (meets_writer || is_concurrent(machine, clock, each->reader))
      machine->run->contest = "its atomics depend on the order of invocations";
    bool follows_own_access = each->writer.epoch == clock->now && !commutes;
    each->atomic_operation = (uint16_t)(follows_own_access ? WR_OP_NONE : operation);
    each->is_atomic = true;
    leave_stamp(machine, clock, &each->writer);
  }
  return load(machine, place, 0, true);
}

void wr_hlsl_finish_atomic(wr_hlsl_machine *machine, wr_hlsl_place place, wr_scalar value) {
  store(machine, place, 0, value, true);
}
