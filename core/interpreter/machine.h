// The state of one run, and what instructions use to act on it.
#pragma once

#include <setjmp.h>

#include "core/interpreter/program.h"

enum { WR_QUAD_SIZE = 4 };

typedef enum {
  WR_READY,
  WR_WAITING,
  WR_FINISHED,
  WR_ABANDONED, // A helper invocation that failed, so that nothing is known of what it would do.
} wr_invocation_state;

typedef struct {
  wr_scalar *registers;
  const wr_op *next; // While it waits, the op that it waits at.
  wr_invocation_state state;
  uint32_t local_index, index; // Subgroups and quads are runs of local indices.
  uint32_t previous_block;
  uint32_t returned;       // The register of the value that a function has just returned.
  uint32_t subgroup_clock; // When its subgroup last passed a barrier.
  uint32_t first_writes;   // See wr_effect's `released`.
  uint32_t launches;       // Of rays, queries and callable shaders. Each has its own results.
  bool has_given_way;      // At the atomic that it runs next.
  uint32_t depth;
  const wr_op *calls[WR_INTERPRETER_NESTING_LIMIT];
} wr_invocation;

// Memory that is made of bytes.
typedef struct wr_region {
  wr_memory memory;
  struct wr_region *base; // Whose bytes it is a view of; usually itself.
  struct wr_access_history *history;
  uint32_t granule; // Bytes for each history; 0 where nothing can race.
  bool is_resource;
  bool has_volatile_texels;
  uint64_t seed; // For made-up results. It is 0 until wr_region_seed.
  const wr_resource *source;
} wr_region;

typedef enum { WR_ACCESS_READ, WR_ACCESS_WRITE, WR_ACCESS_ATOMIC } wr_access;

struct wr_machine {
  wr_scalar *registers;
  const wr_op *op, *next; // A handler sets `next` to jump, or to NULL to give up its turn.
  wr_invocation *invocation;
  uint64_t steps, step_limit;
  wr_arithmetic arithmetic;
  wr_program *program;
  const wr_input *input;
  const wr_run_options *options;
  wr_run *run;
  wr_arena *arena;  // For the results.
  wr_arena scratch; // For the rest.
  uint64_t memory_used;

  WR_VECTOR(wr_region *) regions;
  wr_map descriptors; // The region of a variable's element.
  wr_scalar *outputs;
  uint8_t *reached;
  wr_invocation *quad; // The four invocations of a fragment shader that runs in quads.
  bool is_helper;      // The current invocation is a helper, which leaves no trace.
  wr_effect unseen_effect;
  wr_writer *output_writers; // For each cell of `outputs`, with `track_writers`.
  wr_map read;               // The addresses of the scalars in the run's `read`.
  wr_map written; // By a scalar's address, one more than its index in the run's `written`.
  wr_overrun_cause bad_index; // Why the latest pointer that went out of bounds did.

  uint32_t order;   // Counted from 0: see orders.c.
  bool interleaves; // Invocations may give way to one another at atomics.
  uint64_t atomics_met;
  uint32_t workgroup_count[3], workgroup, workgroup_size, subgroup_size;
  bool is_concurrent; // There is more than one invocation.
  struct {
    wr_invocation **members; // By rising index.
    uint32_t count;
    bool may_differ; // In another execution that is just as right.
  } group;
  uint32_t clock, workgroup_clock;
  bool has_fenced;
  jmp_buf *stop;
};

static inline const wr_scalar *wr_value(const wr_machine *machine, const wr_op *op,
                                        uint32_t index) {
  return machine->registers + wr_program_id(machine->program, wr_op_word(op, index))->slot;
}
static inline const wr_type *wr_value_type(const wr_machine *machine, const wr_op *op,
                                           uint32_t index) {
  return wr_op_operand_type(machine->program, op, index);
}
static inline wr_scalar *wr_result(const wr_machine *machine, const wr_op *op) {
  return machine->registers + op->result;
}
// For calls into core/numeric. A fault that they note ends the run after the op.
static inline wr_arithmetic *wr_arithmetic_for(wr_machine *machine, const wr_op *op) {
  machine->arithmetic.width = op->width;
  machine->arithmetic.result_width = (uint8_t)op->type->width;
  machine->arithmetic.mode = op->mode;
  return &machine->arithmetic;
}
static inline void wr_copy_scalars(wr_scalar *to, const wr_scalar *from, uint32_t count) {
  if (count == 1)
    *to = *from;
  else
    memmove(to, from, count * sizeof *to);
}

// machine.c
// Runs `body` for a helper invocation, which a failure only abandons.
void wr_run_as_helper(wr_machine *machine, void (*body)(wr_machine *));
_Noreturn void wr_stop(wr_machine *machine, wr_run_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Stops the run, because of "`use` an undefined value" or an uncertain one.
_Noreturn void wr_stop_at_unknown(wr_machine *machine, wr_scalar value, const char *use);
// Whether the run goes on with the likeliest bits of a value that is not known.
bool wr_follows(wr_machine *machine, const wr_scalar *value);
static inline uint64_t wr_known(wr_machine *machine, const wr_scalar *value, const char *use) {
  if (value->unknown && !wr_follows(machine, value)) wr_stop_at_unknown(machine, *value, use);
  return value->bits;
}
// Zeroed memory that counts towards the limit.
void *wr_allocate(wr_machine *machine, wr_arena *arena, uint64_t count, size_t item_size);
void wr_charge_memory(wr_machine *machine, uint64_t size);
void wr_charge_steps(wr_machine *machine, uint64_t steps);
void wr_switch_to(wr_machine *machine, wr_invocation *invocation);
// Runs the current invocation until it waits or finishes.
void wr_execute(wr_machine *machine);
void wr_trace(wr_machine *machine, const wr_op *op);

// schedule.c
void wr_dispatch(wr_machine *machine);
void wr_begin_invocation(wr_machine *machine, wr_invocation *invocation, uint32_t local_index);
// Makes `group` those of the lanes that wait for their subgroup and are furthest behind.
void wr_gather_group(wr_machine *machine, wr_invocation *lanes, uint32_t count);
// Runs the op at which the current invocation waits, as a member of `group`.
void wr_run_in_group(wr_machine *machine);
// The handler of every op that runs in company.
wr_handler wr_run_wait;

// quads.c
void wr_run_quad(wr_machine *machine, wr_invocation *quad);
// Turns the value of a fragment's input into that of the current helper invocation.
void wr_move_input_across_quad(wr_machine *machine, const wr_stage_slot *slot);

// stage.c
void wr_start_workgroup(wr_machine *machine);
void wr_start_invocation(wr_machine *machine);
void wr_collect_outputs(wr_machine *machine, wr_outputs *outputs);
void wr_undefine_outputs(wr_machine *machine);
bool wr_built_in_is_automatic(uint32_t built_in);

// distances.c
// After an op has run: notes how near its boolean came to the other value, or its branch to the
// other targets.
void wr_measure_distances(wr_machine *machine, const wr_op *op);
// Notes that the run takes a scalar from there. It is for runs with `measure_branches`.
void wr_note_read(wr_machine *machine, wr_region *region, wr_field field);

// writers.c
// These note that the current op wrote there. They are for runs with `track_writers`.
void wr_note_written(wr_machine *machine, wr_region *region, wr_field field, uint32_t component);
void wr_note_written_outputs(wr_machine *machine, uint32_t cell, uint32_t count);

// regions.c
void wr_bind_resources(wr_machine *machine);
// The region of a pointer or handle. It stops the run where there is none.
wr_region *wr_region_at(wr_machine *machine, uint32_t index);
// The index of the region of one descriptor in the array that has the region `table`.
uint32_t wr_descriptor_region(wr_machine *machine, uint32_t table, uint32_t element);
// The index of a new region that only one invocation sees.
uint32_t wr_private_region(wr_machine *machine, uint64_t size);
void wr_region_undefine(wr_machine *machine, wr_region *region);
uint64_t wr_region_seed(wr_region *region);
// The variable that has the region, or NULL.
const wr_variable *wr_region_variable(const wr_program *program, uint32_t index);

// memory.c
void wr_memory_write(wr_machine *machine, wr_memory *memory, size_t offset, wr_field_kind kind,
                     uint32_t width, wr_scalar value);
void wr_memory_forget(wr_memory *memory, size_t offset, size_t size, bool is_uncertain);

// access.c
// These take the whole `type`, through a pointer whose target has that layout.
void wr_load(wr_machine *machine, const wr_scalar *pointer, wr_layout layout, const wr_type *type,
             wr_scalar *value, wr_access access);
void wr_store(wr_machine *machine, const wr_scalar *pointer, wr_layout layout, const wr_type *type,
              const wr_scalar *value, wr_access access);
// The same for the pointer that is an op's operand.
void wr_load_operand(wr_machine *machine, const wr_op *op, uint32_t index, wr_scalar *value);
void wr_store_operand(wr_machine *machine, const wr_op *op, uint32_t index, const wr_scalar *value);
// The same, and an effect if the memory is volatile, or the mask at `mask_index` if there is one.
void wr_store_with_effect(wr_machine *machine, const wr_op *op, uint32_t index, uint32_t mask_index,
                          const wr_scalar *value);
// The run's record for that cause and region, which may be NULL. It is good until the next call.
wr_overrun *wr_note_overrun(wr_machine *machine, wr_overrun_cause cause, const wr_region *region);
// For a pointer that is marked as out of bounds.
_Noreturn void wr_stop_at_bad_pointer(wr_machine *machine, uint64_t pointer);
bool wr_pointer_is_volatile(wr_machine *machine, uint64_t pointer);
// A number that is the same for all pointers to one byte, and for no others.
uintptr_t wr_pointer_target(wr_machine *machine, uint64_t pointer);
// The `place` of an effect.
uint64_t wr_pointer_place(wr_machine *machine, uint64_t pointer);

// races.c
// `changes` is false for a write of what is there already.
void wr_check_race(wr_machine *machine, wr_region *region, size_t offset, size_t size,
                   wr_access access, bool changes);
void wr_forget_accesses(wr_region *region);

// effects.c
// The result is good until the next effect.
wr_effect *wr_effect_begin(wr_machine *machine, uint32_t opcode);
// Adds the scalars of a value. Pointers are left out, and handles stand as their seeds.
void wr_effect_add(wr_machine *machine, wr_effect *effect, const wr_type *type,
                   const wr_scalar *value);
void wr_effects_finish(wr_machine *machine);

// effect_forms.c
void wr_effect_set_ordering(const wr_machine *machine, wr_effect *effect, uint64_t memory_scope,
                            uint64_t semantics);
// Gives a trace that is sorted by invocation the form that wr_effect describes.
void wr_effects_normalize(wr_run *run);

// orders.c
// Which of `count` invocations or workgroups has the turn at that position, in the machine's order.
uint32_t wr_order_turn(const wr_machine *machine, uint32_t position, uint32_t count);
bool wr_order_interleaves(uint32_t order);
// Whether the current invocation ends its turn before this atomic, to run it in its next.
bool wr_gives_way(wr_machine *machine, const wr_op *op);
// Makes undefined, or else uncertain, whatever differs in an ok run that took its turns in another
// order.
void wr_run_intersect(wr_run *run, const wr_run *other, bool is_uncertain);

// made_up.c
// The seed, mixed with the input's own.
uint64_t wr_made_up_seed(const wr_machine *machine, uint64_t seed);
// Spreads the numbers from 0 to 1 over a range that the input's seed chooses.
double wr_made_up_float(const wr_machine *machine, double fraction);
// Small values that depend on nothing but the two seeds.
void wr_make_up(wr_machine *machine, uint64_t seed, const wr_type *type, wr_scalar *value);
// A hash of the op's operands from `first` on, unknown if one of them is.
wr_scalar wr_hash_operands(wr_machine *machine, const wr_op *op, uint32_t first, bool with_floats);
// The same values as wr_make_up, or unknown ones for an unknown hash.
void wr_make_up_result(wr_machine *machine, const wr_op *op, wr_scalar hash);

// texel_formats.c
wr_image_traits wr_image_traits_of(const wr_type *type);
// A texel's channels as fields, where they are whole bytes.
wr_fields wr_texel_fields(wr_arena *arena, uint32_t format);
// Four channels, of the type `channel`.
void wr_texel_read(wr_machine *machine, wr_region *image, size_t offset, const wr_type *channel,
                   wr_scalar *texel);
void wr_texel_write(wr_machine *machine, wr_region *image, size_t offset, const wr_type *channel,
                    const wr_scalar *texel);
