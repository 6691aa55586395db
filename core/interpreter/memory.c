// Scalars in memory that is made of bytes. What bytes cannot say about one is noted beside them.
#include "core/interpreter/machine.h"

// More flags of a byte: it starts a noted scalar, continues one, or its unknown bits are uncertain.
enum { NOTE_START = 4, NOTE_REST = 8, UNCERTAIN = 16 };

static uint64_t read_bytes(const uint8_t *bytes, size_t size) {
  uint32_t word = 0;
  uint64_t bits = 0;
  if (size == sizeof word) return memcpy(&word, bytes, sizeof word), word;
  memcpy(&bits, bytes, size);
  return bits;
}

static void write_bytes(uint8_t *bytes, uint64_t bits, size_t size) {
  if (size == sizeof(uint32_t))
    memcpy(bytes, &bits, sizeof(uint32_t));
  else
    memcpy(bytes, &bits, size);
}

static uint64_t in_every_byte(uint8_t flags) { return flags * UINT64_C(0x0101010101010101); }

// NULL where a later store has overwritten a part of it.
static const wr_typed_scalar *note_at(const wr_memory *memory, size_t offset) {
  if (offset >= memory->size || !(memory->flags[offset] & NOTE_START)) return NULL;
  const wr_typed_scalar *note = wr_map_find(memory->inexact, memory->origin + offset)->pointer;
  for (size_t i = 1; i < wr_scalar_size(note->kind, note->width); i++)
    if (offset + i >= memory->size || !(memory->flags[offset + i] & NOTE_REST)) return NULL;
  return note;
}

const wr_typed_scalar *wr_memory_inexact(const wr_memory *memory, size_t offset) {
  const wr_typed_scalar *note = note_at(memory, offset);
  return note && note->scalar.unknown ? note : NULL;
}

wr_scalar wr_memory_read(const wr_memory *memory, size_t offset, wr_field_kind kind,
                         uint32_t width) {
  size_t size = wr_scalar_size(kind, width);
  if (kind == WR_FIELD_BOOL) width = 1;
  if (offset > memory->size || size > memory->size - offset) return wr_scalar_undefined(width);
  const wr_typed_scalar *note = note_at(memory, offset);
  if (note && note->width == width) return note->scalar;
  wr_scalar value = {.bits = read_bytes(memory->data + offset, size),
                     .unknown = ~read_bytes(memory->defined + offset, size) &
                                wr_width_mask(8 * (unsigned)size)};
  if (value.unknown && read_bytes(memory->flags + offset, size) & in_every_byte(UNCERTAIN))
    value.flags = WR_SCALAR_UNCERTAIN;
  if (kind == WR_FIELD_BOOL) {
    value.bits = value.bits != 0;
    value.unknown = value.unknown != 0;
  }
  return value;
}

static void add_note(wr_arena *arena, wr_memory *memory, size_t offset, wr_typed_scalar note) {
  wr_map_value *slot = wr_map_insert(arena, memory->inexact, memory->origin + offset);
  if (!slot->pointer) slot->pointer = WR_NEW(arena, wr_typed_scalar);
  *(wr_typed_scalar *)slot->pointer = note;
  memory->flags[offset] ^= NOTE_REST | NOTE_START;
}

wr_memory wr_memory_create(wr_arena *arena, size_t size) {
  uint8_t *bytes = wr_arena_allocate(arena, size, 3);
  return (wr_memory){.size = size,
                     .data = bytes,
                     .defined = memset(bytes + size, 0xff, size),
                     .flags = bytes + 2 * size,
                     .inexact = WR_NEW(arena, wr_map)};
}

void wr_memory_store(wr_arena *arena, wr_memory *memory, size_t offset, wr_field_kind kind,
                     uint32_t width, wr_scalar value) {
  size_t size = wr_scalar_size(kind, width);
  uint8_t flags = WR_BYTE_WRITTEN | (value.flags ? NOTE_REST : 0);
  if (value.flags && value.unknown) flags |= WR_BYTE_INEXACT;
  if (wr_scalar_is_uncertain(value)) flags |= UNCERTAIN;
  write_bytes(memory->data + offset, value.bits, size);
  write_bytes(memory->defined + offset, ~value.unknown, size);
  write_bytes(memory->flags + offset, in_every_byte(flags), size);
  if (value.flags) add_note(arena, memory, offset, (wr_typed_scalar){kind, width, value});
}

void wr_memory_write(wr_machine *machine, wr_memory *memory, size_t offset, wr_field_kind kind,
                     uint32_t width, wr_scalar value) {
  // Drivers turn even a choice between constants into arithmetic, which may lose a zero's sign.
  uint64_t sign = UINT64_C(1) << (width - 1);
  if (machine->options->for_device && kind == WR_FIELD_FLOAT && !value.unknown &&
      !(value.bits & ~sign))
    value = (wr_scalar){.bits = value.bits, .unknown = sign, .flags = WR_SCALAR_UNCERTAIN};
  size_t note_count = memory->inexact->count;
  wr_memory_store(machine->arena, memory, offset, kind, width, value);
  if (memory->inexact->count > note_count) wr_charge_memory(machine, sizeof(wr_typed_scalar));
}

void wr_memory_forget(wr_memory *memory, size_t offset, size_t size, bool is_uncertain) {
  memset(memory->defined + offset, 0, size);
  memset(memory->flags + offset, WR_BYTE_WRITTEN | (is_uncertain ? UNCERTAIN : 0), size);
}
