// Runs a valid module on an input, keeping track of which bits are defined and of how far each
// float may be off. docs/interpreter.md has the rules.
#pragma once

#include "core/base/map.h"
#include "core/case/case.h"
#include "core/numeric/encodings.h"
#include "core/spirv/module.h"

enum {
  WR_DEFAULT_STEP_LIMIT = 1000000,
  WR_INTERPRETER_MEMORY_LIMIT = 256 << 20, // Bytes for one run.
  WR_INTERPRETER_SCALAR_LIMIT = 1 << 20,   // In the values and variables of one invocation.
  WR_INTERPRETER_NESTING_LIMIT = 64,       // Of types, and of calls.
  WR_INTERPRETER_WORKGROUP_LIMIT = 1024,   // Invocations.
  WR_INTERPRETER_EFFECT_LIMIT = 100000,
  WR_SUBGROUP_SIZE = 8, // Where the input gives none.
  WR_SUBGROUP_SIZE_LIMIT = 128,
  WR_ORDER_COUNT = 4, // The orders of the invocations in which a run with contended atomics goes.
  WR_MANY_ORDERS_STEPS = 2000000, // About what `tries_many_orders` may cost.
  // An input's `quad_scale` that puts the neighbours far to either side of the fragment, so that
  // the quad diverges at most branches, and the level of detail weighs heavily in a sample.
  WR_WIDE_QUAD_SCALE = 13,

  // What the input lacks is zeros: a buffer has this many elements in its runtime array, and an
  // image this many texels along each axis that it has. A specialisation constant has its default,
  // and a built-in that numbers invocations has its true value.
  WR_DEFAULT_RUNTIME_LENGTH = 64,
  WR_DEFAULT_IMAGE_EXTENT = 16,

  // BUFFER resources in these sets are no descriptors. The first holds the memory behind
  // wr_physical_address(binding), by default WR_DEFAULT_PHYSICAL_SIZE bytes.
  WR_PHYSICAL_SET = 0xfff0,
  WR_SHADER_RECORD_SET = 0xfff1,
  WR_PHYSICAL_BUFFER_COUNT = 64,
  WR_DEFAULT_PHYSICAL_SIZE = 4096,
};

static inline uint64_t wr_physical_address(uint32_t binding) {
  return (binding + UINT64_C(1)) << 32;
}

// What a program reads and writes ---------------------------------------------------------------

typedef enum {
  WR_FIELD_UNSIGNED,
  WR_FIELD_SIGNED,
  WR_FIELD_FLOAT,
  WR_FIELD_BOOL,    // 32 bits in a resource's data, where any but 0 is true; 1 bit in a value.
  WR_FIELD_ADDRESS, // A pointer, or an integer that becomes one: fill it with a
                    // wr_physical_address.
} wr_field_kind;

// A scalar in a resource's data.
typedef struct {
  uint32_t offset; // In bytes.
  wr_field_kind kind;
  uint32_t width; // In bits.
  // Of a port's field. There a bfloat16 is a FLOAT, for the bits of ordinary halves suit it too.
  // Elsewhere it is UNSIGNED, as an 8-bit float always is.
  wr_encoding encoding;
  uint32_t pointee; // Of a port's ADDRESS: one more than its index in `pointees`, or 0 if unknown.
} wr_field;
typedef WR_VECTOR(wr_field) wr_fields;

typedef struct {
  uint32_t dimension; // A SpvDim.
  uint32_t format;    // The declared ImageFormat; for Unknown, four 32-bit channels.
  bool has_declared_format, is_arrayed, is_multisampled;
  bool is_storage;     // Read and written, as opposed to sampled and fetched.
  bool is_combined;    // With a sampler.
  uint32_t axis_count; // How many numbers its `extent` has, layers included.
} wr_image_traits;

// Something that a wr_resource with the same kind, set and binding supplies.
//
// A LOCATION port is one location: a matrix or array input has several. Its resource's
// `array_element` is the first component. The data of an input that has a value per vertex holds
// them one after the other. Samplers and acceleration structures are IMAGE ports with `is_opaque`:
// their data, if any, only seeds made-up results, as does that of a sampled image.
typedef struct {
  wr_resource_kind kind;
  uint32_t set, binding;
  uint32_t component;     // Of a LOCATION.
  uint32_t array_length;  // Descriptors: 1 for no array, 0 for a runtime array of them.
  uint32_t id;            // The variable, constant or parameter.
  uint32_t storage_class; // StorageBuffer for a BufferBlock too. SpvStorageClassMax for a value.
  bool is_used;           // Some function of the module names it.
  bool is_writable, is_aliased;
  bool is_automatic; // A built-in that follows from the dispatch. The input cannot set it.

  // The data is `fixed_size` bytes and then, where `stride` is not 0, any number of elements: those
  // of a runtime array, the texels of an image, or what a kernel argument points to.
  uint32_t fixed_size, stride;
  wr_fields fields;         // In the fixed part.
  wr_fields element_fields; // In one element, from its start.

  bool is_opaque;
  wr_image_traits image;
  uint64_t default_bits; // Of a SPECIALIZATION.
} wr_port;

// An instruction that can write to a buffer, an image or an output of the stage.
typedef struct {
  const wr_instruction *instruction;
  uint32_t block;           // Its index among the interface's blocks.
  uint32_t component_count; // The scalars that it writes; 1 where their number is not fixed.
} wr_write_site;

typedef struct {
  uint32_t stage; // A SpvExecutionModel.
  const char *entry_point;
  uint32_t workgroup_size[3];
  WR_VECTOR(wr_port) ports; // Several may have the same binding.
  uint32_t block_count;     // In the functions that the entry point can reach.
  // What the ADDRESS fields point to: one BUFFER in WR_PHYSICAL_SET for each type, with the
  // bindings 0, 1, ... That is only advice for filling them, and another module may number them
  // otherwise.
  WR_VECTOR(wr_port) pointees;
  WR_VECTOR(const wr_instruction *) labels; // The OpLabel of each of those blocks.
  WR_VECTOR(wr_write_site) write_sites;     // In those blocks.
  // The ways in which those blocks can decide: each target of a branch or switch; below, equal and
  // above for a comparison; and below and above for each limit of a minimum, maximum or clamp.
  uint32_t way_count;
  bool has_independent_invocations; // A workgroup has several, which share only its resources.
  bool sees_subgroup_size;          // Through a subgroup operation or a built-in.
  bool sees_workgroup; // It reads a built-in that tells workgroups apart, or counts them.
  // It is a fragment shader that takes derivatives, as sampling at an implicit level does, or that
  // has quad operations. To judge it, run some inputs with the `quad_scale` WR_WIDE_QUAD_SCALE:
  // they show a derivative that has moved into divergent control flow or behind a kill, as a result
  // that is newly undefined. Only a `quad_index` of 3 tells a fine derivative from a coarse one.
  // The defaults give the tightest results.
  bool runs_in_quads;
  // In a fragment shader with maximal reconvergence they must. In any other they may, and do not.
  bool helpers_join_groups;
} wr_interface;

typedef struct wr_program wr_program;

// Never fails: what is unsupported shows when it runs. "" is the first entry point. The module must
// stay as it is for as long as the program is used.
wr_program *wr_program_load(wr_arena *arena, const wr_module *module, const char *entry_point);
// Built on the first call, with the specialisation constants at their defaults.
const wr_interface *wr_program_interface(wr_program *program);
// The program whose interface has the array lengths and workgroup size that the input's
// specialisation constants give. wr_program_run does not need it.
wr_program *wr_program_specialize(wr_arena *arena, wr_program *program, const wr_input *input);

// What a run gives --------------------------------------------------------------------------------

typedef struct {
  wr_field_kind kind;
  uint32_t width;
  wr_scalar scalar;
} wr_typed_scalar;
typedef WR_VECTOR(wr_typed_scalar) wr_typed_scalars;

enum {
  WR_BYTE_WRITTEN = 1,
  WR_BYTE_INEXACT = 2, // Part of a scalar that has an error bound or is uncertain.
};

// The final contents of a resource.
typedef struct {
  wr_resource_kind kind;
  uint32_t set, binding, array_element;
  uint32_t format, extent[3]; // Of an image.
  size_t size;
  uint8_t *data, *defined; // `defined` has a mask of bits for each byte.
  uint8_t *flags;          // WR_BYTE_ flags for each byte, among others.
  // Private: the inexact scalars, by their offset in the memory that `origin` bytes precede.
  wr_map *inexact;
  uint32_t origin;
} wr_memory;

// What a shader would load from there. Out of bounds it is undefined.
wr_scalar wr_memory_read(const wr_memory *memory, size_t offset, wr_field_kind kind,
                         uint32_t width);
// The inexact scalar that starts at the offset, as it was stored, or NULL.
const wr_typed_scalar *wr_memory_inexact(const wr_memory *memory, size_t offset);
// For runs that are made elsewhere: defined zeros, and a store that must lie in bounds.
wr_memory wr_memory_create(wr_arena *arena, size_t size);
void wr_memory_store(wr_arena *arena, wr_memory *memory, size_t offset, wr_field_kind kind,
                     uint32_t width, wr_scalar value);

typedef enum {
  WR_OUTPUT_LOCATION,
  WR_OUTPUT_BUILT_IN,
  WR_OUTPUT_PAYLOAD, // Ray payloads, callable data and hit attributes that came from the caller.
} wr_output_kind;

// The instruction that last wrote a scalar. It is all zeros without the option `track_writers`.
typedef struct {
  uint32_t site;      // One more than its index in the interface's `write_sites`; 0 for none.
  uint32_t component; // Below that site's `component_count`.
} wr_writer;

// A scalar that the run left in a resource. wr_memory_read gives its final value.
typedef struct {
  const wr_memory *memory; // One of the run's `memories`.
  wr_field field;          // Its width is 1 for a boolean.
  wr_writer writer;
} wr_written_scalar;

typedef struct {
  const wr_resource *resource; // One of the input's.
  wr_field field;
} wr_read_scalar;

// One scalar of the stage's output. All before `value` is its key. Those that the shader did not
// write are there, and undefined.
typedef struct {
  wr_output_kind kind;
  uint32_t location;  // Or the BuiltIn; for a payload, its storage class.
  uint32_t component; // In 32-bit units for a location, else the scalar's position.
  // The vertex or primitive where there are several, or else the blend index. From bit 16 on: the
  // workgroup or geometry invocation.
  uint32_t element;
  wr_typed_scalar value;
  // No part of the key. A payload that the entry point does not name is left out, so one that it
  // has left as it came need have no counterpart.
  wr_writer writer;
  bool is_unchanged;
} wr_output;
typedef WR_VECTOR(wr_output) wr_outputs;

// Something that happened and that a compiler must neither drop, repeat nor reorder. What no
// execution can tell apart has one form, so two traces can be compared item by item:
// - volatile loads that follow one another are sorted by place;
// - barriers with no other effect between them are one, with the widest scopes and all semantics,
//   and a memory barrier that orders nothing is left out;
// - relaxed atomics that follow one another are combined where they do the same to one
//   place. Their loads are left out, and all that add or subtract are OpAtomicIAdd.
typedef struct {
  // OpLoad and OpStore for volatile accesses; OpControlBarrier, OpMemoryBarrier, an atomic,
  // OpEmitVertex, OpTraceRayKHR, ..., or an instruction that the interpreter does not know.
  uint32_t opcode;
  uint32_t invocation;
  uint64_t place;          // For an access to a buffer or image, its byte offset. Otherwise 0.
  wr_typed_scalars values; // What it was given. Nothing in them depends on ids.
  wr_outputs outputs;      // Of an emitted vertex.
  // Of a barrier or an atomic, in a form that outlasts a change of memory model: QueueFamily is
  // Device, the ordering is Acquire, Release or both of those bits, and the bits for availability,
  // visibility and Volatile are gone. Semantics that order nothing are 0. A compiler may widen a
  // scope and add semantics: see wr_effect_orders_all_of. OpControlBarrier's value is its execution
  // scope.
  uint32_t memory_scope, semantics;
  // Where the semantics release buffers or images: how many scalars of buffers the invocation has
  // by then been the first to store.
  uint32_t released;
  // Private: what an atomic acts on, and whether it is neither volatile nor ordered.
  uintptr_t target;
  bool is_relaxed;
} wr_effect;

typedef enum {
  WR_RUN_OK,
  WR_RUN_UNDEFINED_BEHAVIOR,
  WR_RUN_STEP_LIMIT,
  WR_RUN_UNSUPPORTED,
  WR_RUN_UNCERTAIN, // Control flow or an index depended on where in its bound a float lies.
} wr_run_status;

typedef enum {
  WR_OVERRUN_END,         // Past the end of a resource: see `needed_size` and `needed_extent`.
  WR_OVERRUN_NEGATIVE,    // A negative index or coordinate, or an offset that no resource can have.
  WR_OVERRUN_FIXED_ARRAY, // Past the end of an array, vector or matrix whose length is fixed.
  WR_OVERRUN_ADDRESS,     // Through a null pointer, or an address that is no wr_physical_address.
} wr_overrun_cause;

// The accesses out of bounds that have one cause and one resource.
typedef struct {
  wr_overrun_cause cause;
  const wr_memory *memory; // One of the run's `memories`, or NULL where it is not in a resource.
  const wr_instruction *instruction;         // The first of them.
  uint64_t needed_size;                      // In bytes, for a buffer.
  uint32_t needed_extent[3], needed_samples; // For an image.
} wr_overrun;

typedef struct {
  wr_run_status status;
  // Where it is not ok: why, and at which instruction, if at any.
  const char *reason;
  uint32_t opcode;
  const wr_instruction *instruction;
  // The undefined behaviour is a branch, index or the like on an undefined value, so a run with
  // `fill_undefined` gets further.
  bool used_undefined_value;
  bool out_of_bounds; // The undefined behaviour is an access out of bounds.
  bool raced;         // The undefined behaviour is a data race.

  // Every BUFFER, PUSH_CONSTANTS and IMAGE of the input, and the other resources that the run
  // touched, kernel arguments that are pointers included. One that is absent was not written.
  WR_VECTOR(wr_memory *) memories;
  wr_outputs outputs; // None after a discard, and none in the geometry stage: see `effects`.
  bool discarded;
  WR_VECTOR(wr_effect) effects; // By invocation, and within one in order.
  // `effects` is empty, for they depend on the order of the invocations or pass the limit.
  bool effects_omitted, passed_effect_limit;
  // It sampled, looked at the rest of its quad, traced a ray or the like, so a device would give
  // other results.
  bool used_made_up_values;
  bool raced_harmlessly;   // A store that raced was let through, for it changed nothing.
  bool has_contended;      // Atomics of different invocations met with nothing to order them,
  bool varies_by_order;    // and some result or effect was not the same in all orders.
  bool followed_uncertain; // So the results are those of only one of the right executions.

  uint64_t steps;
  uint32_t block_count;
  uint8_t *reached; // 0 or 1 for each of the interface's blocks. Helper invocations do not count.

  // With `measure_branches`, for each block: 0 if it was reached, infinity if no branch or switch
  // to it ran, and otherwise the least by which one missed it. That is how far the operands of the
  // comparisons behind the condition must move, summed where all must and the least where one is
  // enough; 1 for a condition of any other origin.
  double *distances;
  // With `measure_branches`: the same for each of the interface's ways, and the first scalars that
  // the run took from its input's buffers and images, each once and in order.
  uint32_t way_count;
  double *way_distances;
  WR_VECTOR(wr_read_scalar) read;
  // With `track_writers`: each scalar written to a resource, once, with its last writer. Outputs
  // name their own writers. A site that ran may have no scalar left, or may never have had one,
  // like a write outside an image.
  WR_VECTOR(wr_written_scalar) written;
  uint8_t *sites_run; // With `track_writers`: 0 or 1 for each of the interface's `write_sites`.
  // Those outside an image are here too, although the run goes on after them.
  WR_VECTOR(wr_overrun) overruns;
} wr_run;

// An instruction that has just run, and the scalars of its result.
typedef void wr_trace_callback(void *context, uint32_t invocation,
                               const wr_instruction *instruction, wr_typed_scalars result);

// All zeros are the defaults.
typedef struct {
  uint64_t step_limit; // For all invocations together.
  wr_trace_callback *trace;
  void *trace_context;
  // Every undefined bit of a variable or result is that bit of `fill_pattern`, and counts as
  // defined.
  bool fill_undefined;
  bool fill_variables; // The same for no more than OpUndef and what was never initialised.
  uint64_t fill_pattern;
  // What depends on the order of the invocations is uncertain, and has the bits of the first order.
  // Otherwise it is undefined.
  bool keeps_first_order;
  // Before a finding rests on what does not depend on the order, far more orders are worth trying.
  bool tries_many_orders;
  uint32_t only_order; // If not 0, it runs in just this one, counted from 1.
  bool relax_floats;   // As if every 32-bit float operation were RelaxedPrecision.
  bool for_device;     // A device is the judge: see WR_MODE_DEVICE.
  // A branch or index on an uncertain value goes as plain IEEE arithmetic has it, and the run goes
  // on. The `bits` of every bounded or uncertain result are then those of one right execution,
  // which evaluates in the written order and rounds to nearest. If two programs agree in those,
  // they agree however wide the bound, as it is for the hash fract(sin(x) * 43758.5); if not,
  // nothing follows.
  bool follow_uncertain;
  // A division by zero, or a conversion out of range, only gives an undefined value, and an
  // overflow under NoSignedWrap or NoUnsignedWrap the wrapped one.
  bool survives_arithmetic;
  bool measure_branches, track_writers; // See wr_run's `distances` and `written`.
} wr_run_options;

// `input` and `options` may be NULL. The result lives in `arena`.
wr_run *wr_program_run(wr_arena *arena, wr_program *program, const wr_input *input,
                       const wr_run_options *options);

// NULL when the run has no such thing.
const wr_memory *wr_run_memory(const wr_run *run, wr_resource_kind kind, uint32_t set,
                               uint32_t binding, uint32_t array_element);
const wr_output *wr_outputs_find(const wr_outputs *outputs, const wr_output *key);
// Whether `after` has at least the memory scope and the semantics of `before`, and releases as
// much.
bool wr_effect_orders_all_of(const wr_effect *after, const wr_effect *before);
// "ok", "undefined-behavior", "step-limit", "unsupported" or "uncertain".
const char *wr_run_status_name(wr_run_status status);

static inline uint32_t wr_input_subgroup_size(const wr_input *input) {
  return input->subgroup_size ? input->subgroup_size : WR_SUBGROUP_SIZE;
}
static inline uint32_t wr_input_base_workgroup(const wr_input *input, size_t axis) {
  return axis < input->n_base_workgroup ? input->base_workgroup[axis] : 0;
}

// The bytes in a texel of a SPIR-V ImageFormat; 0 for Unknown.
uint32_t wr_image_format_size(uint32_t format);
