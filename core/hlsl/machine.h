// What the evaluator's files share. A run that cannot go on leaves by a long jump; everything that
// it holds lives in the arena or on the machine's stack, so nothing needs unwinding.
#pragma once

#include <setjmp.h>

#include "core/base/map.h"
#include "core/hlsl/evaluator.h"
#include "core/hlsl/intrinsics.h"

// Somewhere that a value can be read and written.
typedef struct {
  const wr_hlsl_type *type;
  wr_scalar *slots; // If it is in no memory.
  wr_hlsl_memory *memory;
  size_t base; // In bytes.
  const uint32_t
      *offsets;      // For each slot: bytes from `base`, or slots from `slots`. NULL: in a row.
  uint8_t bit_width; // Of a bit field.
} wr_hlsl_place;

// An invocation that waits at a barrier or for its wave is run again from its start, with what it
// read before.
typedef struct {
  uint32_t number; // Among all invocations, from 1.
  uint32_t local_id[3], group_id[3], local_index;
  WR_VECTOR(wr_scalar) reads;
  size_t reads_replayed;
  uint32_t pauses_passed, pauses_to_replay;
  const wr_hlsl_node *waits_at;
  // The way that it has come: two that have the same are at one instruction together.
  WR_VECTOR(uint64_t) path;
  uint32_t open_switches;
  wr_scalar offered[16], asked_lane; // The arguments of the wave intrinsic at which it waits.
} wr_hlsl_invocation;

// Barriers divide a run into epochs, for groupshared memory and for the rest.
typedef struct {
  uint32_t now, at_group_start;
} wr_hlsl_clock;

typedef enum { WR_HLSL_NEXT, WR_HLSL_BREAK, WR_HLSL_CONTINUE, WR_HLSL_RETURN } wr_hlsl_flow;
enum { WR_HLSL_RUN_ENDS = 1, WR_HLSL_INVOCATION_PAUSES };

typedef struct {
  wr_arena *arena;
  const wr_hlsl_program *program;
  const wr_input *input;
  wr_hlsl_options options;
  wr_hlsl_run *run;
  jmp_buf exit;
  uint64_t steps;
  uint32_t depth;
  const wr_hlsl_node *node; // The last that was started, for messages.

  wr_scalar *stack, *top, *statics, *frame, *result;
  const wr_hlsl_node *function;

  wr_map memories; // By handle.
  wr_map offsets;  // Among bytes, by type.
  size_t memory_size;
  uint32_t group_size[3], wave_size;
  uint32_t skippable_depth; // Operands around here that only some compilers evaluate.
  wr_hlsl_invocation *invocation;
  bool keeps_reads;
  wr_hlsl_clock shared_clock, device_clock;
} wr_hlsl_machine;

// machine.c
enum { WR_HLSL_STACK_SLOTS = 1 << 20 };
_Noreturn void wr_hlsl_stop(wr_hlsl_machine *machine, wr_hlsl_status status, const char *format,
                            ...) __attribute__((format(printf, 3, 4)));
#define WR_HLSL_UNSUPPORTED(machine, ...) \
  wr_hlsl_stop(machine, WR_HLSL_RUN_UNSUPPORTED, __VA_ARGS__)
// Ends the run if the node has a problem, and counts a step.
void wr_hlsl_start(wr_hlsl_machine *machine, const wr_hlsl_node *node);
// Slots that last until the statement ends.
wr_scalar *wr_hlsl_push(wr_hlsl_machine *machine, size_t count);
wr_scalar *wr_hlsl_push_undefined(wr_hlsl_machine *machine, const wr_hlsl_type *type);
void wr_hlsl_make_undefined(wr_scalar *slots, const wr_hlsl_type *type);
// The bits of a value that a branch or an address depends on.
uint64_t wr_hlsl_decide(wr_hlsl_machine *machine, wr_scalar value, const char *use);
void wr_hlsl_check_fault(wr_hlsl_machine *machine, const wr_arithmetic *arithmetic);
wr_scalar wr_hlsl_convert_scalar(wr_hlsl_machine *machine, wr_scalar value, wr_hlsl_scalar from,
                                 wr_hlsl_scalar to);
// The result may be the value itself.
wr_scalar *wr_hlsl_convert(wr_hlsl_machine *machine, wr_scalar *value, const wr_hlsl_type *from,
                           const wr_hlsl_type *to);

// evaluate_expression.c. Values are fresh copies on the stack.
wr_scalar *wr_hlsl_value(wr_hlsl_machine *machine, const wr_hlsl_node *node);
wr_scalar *wr_hlsl_value_as(wr_hlsl_machine *machine, const wr_hlsl_node *node,
                            const wr_hlsl_type *type);
wr_hlsl_place wr_hlsl_locate(wr_hlsl_machine *machine, const wr_hlsl_node *node);

// open_types.c. Contests the run if compilers differ on the type in which the node's operands meet.
void wr_hlsl_note_open_types(wr_hlsl_machine *machine, const wr_hlsl_node *node,
                             const wr_hlsl_type *type);

// evaluate_call.c
wr_scalar *wr_hlsl_call(wr_hlsl_machine *machine, const wr_hlsl_node *node);
// evaluate_statement.c. Runs a function whose parameters are in `frame`, and returns its result.
wr_scalar *wr_hlsl_enter(wr_hlsl_machine *machine, const wr_hlsl_node *function, wr_scalar *frame);
wr_scalar *wr_hlsl_push_frame(wr_hlsl_machine *machine, const wr_hlsl_node *function);
// Gives a variable its initial value. Without one, a static stays zero.
void wr_hlsl_initialize(wr_hlsl_machine *machine, const wr_hlsl_node *variable, wr_scalar *slots);
_Noreturn void wr_hlsl_discard(wr_hlsl_machine *machine);
// Waits at a barrier or a wave intrinsic, unless that has already happened before this replay.
void wr_hlsl_pause(wr_hlsl_machine *machine, const wr_hlsl_node *node);

// waves.c. A region is code that some lanes may leave early, or run without the others: a call, a
// loop, its body, or an arm of a choice.
void wr_hlsl_enter_region(wr_hlsl_machine *machine, uint64_t arm);
void wr_hlsl_leave_region(wr_hlsl_machine *machine);
void wr_hlsl_call_wave(wr_hlsl_machine *machine, const wr_hlsl_node *node,
                       wr_hlsl_intrinsic_call *call);
// Of a wave's lanes, all of which wait or have ended, gives results to those that are furthest
// behind at a wave intrinsic, and marks them as `active`. False if none waits at one.
bool wr_hlsl_serve_wave(wr_hlsl_machine *machine, wr_hlsl_invocation *lanes, uint32_t count,
                        bool *active);
enum { WR_HLSL_WAVE_LIMIT = 128 };

// stage.c. Calls the entry point with the stage's inputs, and collects its outputs.
void wr_hlsl_run_entry_point(wr_hlsl_machine *machine, const wr_hlsl_node *function);

// resources.c
static inline wr_scalar wr_hlsl_handle(size_t global_index, uint32_t array_element) {
  return (wr_scalar){.bits = (uint64_t)global_index << 32 | array_element};
}
wr_hlsl_memory *wr_hlsl_memory_of(wr_hlsl_machine *machine, wr_scalar handle);
// An element or texel; with no coordinates, all of a constant buffer or groupshared variable.
wr_hlsl_place wr_hlsl_element(wr_hlsl_machine *machine, wr_hlsl_memory *memory,
                              const wr_scalar *coordinates, uint32_t axes);
// Where the slots of a value lie in a byte-address buffer, from its start.
const uint32_t *wr_hlsl_offsets_among_bytes(wr_hlsl_machine *machine, const wr_hlsl_memory *memory,
                                            const wr_hlsl_type *type);
// Makes groupshared variables undefined again.
void wr_hlsl_forget_shared(wr_hlsl_machine *machine);
// An attribute's argument, which must be a constant that is not negative.
uint32_t wr_hlsl_attribute_number(wr_hlsl_machine *machine, const wr_hlsl_node *attribute,
                                  size_t index, uint32_t otherwise);

// memory.c. `data` is NULL for memory that starts undefined.
void wr_hlsl_memory_fill(wr_hlsl_machine *machine, wr_hlsl_memory *memory, const wr_bytes *data);
// What a bit field of that width keeps of a value; for 0, all.
wr_scalar wr_hlsl_fit_bits(wr_scalar value, wr_hlsl_scalar scalar, unsigned bit_width);
wr_scalar *wr_hlsl_read(wr_hlsl_machine *machine, wr_hlsl_place place);
void wr_hlsl_write(wr_hlsl_machine *machine, wr_hlsl_place place, const wr_scalar *value);
// Reads a scalar for an atomic update. Only updates by the same operation may meet, and those by
// WR_OP_NONE never. The update's own write must follow with wr_hlsl_finish_atomic.
wr_scalar wr_hlsl_begin_atomic(wr_hlsl_machine *machine, wr_hlsl_place place,
                               wr_operation operation);
void wr_hlsl_finish_atomic(wr_hlsl_machine *machine, wr_hlsl_place place, wr_scalar value);
