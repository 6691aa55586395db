// A module decoded for running. Shaders have no recursion, so every value and every Function or
// Private variable has a fixed place in one flat file of scalar registers.
#pragma once

#include "core/interpreter/interpreter.h"
#include "core/numeric/vectors.h"
#include "core/spirv/decorations.h"
#include "core/spirv/newer_names.h"

// Registers before the first value and after the last. Operands that are no values read them.
enum { WR_REGISTER_MARGIN = 32, WR_VECTOR_LIMIT = 16 };
// Copying this many scalars counts as a step, so that the step limit bounds the time.
enum { WR_SCALARS_IN_A_STEP = 32 };

typedef enum {
  WR_LAYOUT_CELLS,    // One register a scalar.
  WR_LAYOUT_NATURAL,  // Bytes, as C would have them.
  WR_LAYOUT_EXPLICIT, // Bytes, by the Offset and stride decorations.
  WR_LAYOUT_COUNT,
} wr_layout;

typedef struct {
  const struct wr_type *type;
  uint64_t offset[WR_LAYOUT_COUNT];
  uint32_t matrix; // See wr_pointer_matrix.
  bool is_volatile;
} wr_member;

typedef struct wr_type {
  const wr_instruction *instruction;
  uint32_t opcode, id, depth;
  uint32_t scalar_count; // It saturates just above WR_INTERPRETER_SCALAR_LIMIT.
  // Of the scalar in a vector or matrix too. Pointers and handles are 64-bit addresses.
  wr_field_kind kind;
  uint32_t width;
  wr_encoding encoding;
  const struct wr_type *element; // Or the pointee, a texel's channel, or a sampled image's image.
  uint32_t length;               // Elements or members; 0 for a runtime array.
  wr_member *members;
  uint64_t size[WR_LAYOUT_COUNT], stride[WR_LAYOUT_COUNT]; // They saturate at 2^32.
  uint32_t alignment;
  uint32_t descriptor_count; // Not 0 for a block or an array of blocks.
  uint32_t storage_class;    // Of a pointer,
  wr_layout layout;          // and how what it points to is laid out.
  bool is_untyped;           // A pointer that leaves it to each instruction what it points to.
  bool is_cooperative;       // A cooperative matrix. Its elements are one invocation's share.
  bool is_unsupported;
  bool has_volatile_member;      // At any depth.
  const struct wr_type **leaves; // See wr_type_leaves.
} wr_type;

typedef struct {
  const wr_type *type; // Of a value; or the type that the id names.
  uint32_t slot;       // A value's first register.
  // A label's or function's first op, an import's wr_import, a phi's block, or the first register
  // of what a variable holds.
  uint32_t index;
  bool is_queued;
} wr_id;

typedef enum {
  WR_IMPORT_UNKNOWN,
  WR_IMPORT_NON_SEMANTIC,
  WR_IMPORT_GLSL,
  WR_IMPORT_OPENCL,
  WR_IMPORT_AMD_MIN_MAX,
  WR_IMPORT_AMD_GCN,
  WR_IMPORT_AMD_BALLOT,
  WR_IMPORT_AMD_VERTEX,
} wr_import;

typedef enum {
  WR_HOME_NOWHERE,
  WR_HOME_REGISTERS,
  WR_HOME_OUTPUTS, // Cells that the invocations of a workgroup share.
  WR_HOME_RESOURCE,
  WR_HOME_HANDLES, // Images, samplers and the like.
  WR_HOME_WORKGROUP,
  WR_HOME_PROGRAM, // A kernel's global or constant.
} wr_home;

// A global variable or a kernel's parameter.
typedef struct {
  uint32_t id, storage_class, initializer;
  const wr_type *type; // Of what it holds.
  wr_layout layout;
  wr_home home;
  uint32_t region, cell;
  wr_resource_kind kind;
  uint32_t set, binding;
} wr_variable;

// A location or built-in of one vertex, or a payload.
typedef struct {
  wr_output_kind kind;
  uint32_t location, component, element;
  uint32_t vertex, vertex_count;
  uint32_t variable, cell;
  const wr_type *type;
  bool is_flat; // A fragment's input that is not interpolated.
} wr_stage_slot;
typedef WR_VECTOR(wr_stage_slot) wr_stage_slots;

typedef struct wr_machine wr_machine;
typedef struct wr_op wr_op;
typedef void wr_handler(wr_machine *machine, const wr_op *op);
typedef void wr_preparer(wr_program *program, wr_op *op);

typedef enum {
  WR_ALONE,
  WR_WITH_SUBGROUP,
  WR_WITH_SCOPE,         // The first operand is the execution scope.
  WR_WITH_QUAD,          // As WR_WITH_SUBGROUP, and helper invocations take part.
  WR_WITH_QUAD_IN_SCOPE, // The same, after an execution scope.
} wr_company;

// How to run an opcode.
typedef struct {
  wr_handler *run;
  uint32_t variant;     // What it means is up to `run`.
  wr_preparer *prepare; // Optional. It runs once all ids have their registers.
  wr_company company;
} wr_row;
// For the switch of a function that gives an opcode's row.
#define WR_ROW(opcode, ...) \
  case opcode: return (wr_row) { __VA_ARGS__ \
    }

struct wr_op {
  wr_handler *run;
  uint32_t result, slots[4]; // The registers of the result and of the first operands.
  uint32_t count;            // Scalars in the result.
  uint32_t variant, cost, block;
  uint32_t site; // As in wr_writer.
  uint32_t way;  // One more than the index of its first way; 0 if it decides nothing.
  uint16_t opcode, mode;
  uint8_t width;     // Of the first operand.
  uint8_t skipped;   // Words of the instruction before the operands proper.
  uint8_t broadcast; // A bit for each operand that is one scalar for all components.
  bool is_silent;    // Not for the trace: another op finishes the instruction.
  bool is_volatile;
  wr_company company;
  const wr_type *type;
  const wr_instruction *instruction;
  const void *detail;
  wr_preparer *prepare;
  wr_handler *together; // What each member of a group runs once all have arrived.
};

typedef struct {
  uint32_t rank; // In structured order.
  // It lies in a loop and leads only out of it, so invocations come here in different iterations.
  bool leaves_loop;
  const wr_op *within_switch; // The innermost OpSwitch in one of whose cases it lies, or NULL.
} wr_block_place;

struct wr_program {
  wr_arena *arena;
  const wr_module *module;
  const wr_instruction *entry;
  wr_decorations decorations;
  const wr_input *specialization;
  wr_run_options options;
  const char *unsupported; // Why it cannot run at all.

  wr_id *ids;
  uint32_t id_count;
  wr_type no_type;
  WR_VECTOR(wr_scalar) globals; // The first registers, as every invocation starts with them.
  uint32_t register_count, output_cell_count;
  WR_VECTOR(wr_variable) variables;
  uint32_t first_argument; // The variables from here on are the kernel's parameters.
  wr_stage_slots inputs, outputs;
  wr_words specialization_constants;
  WR_VECTOR(const wr_type *) pointee_types; // Of the interface's `pointees`.
  WR_VECTOR(wr_op) ops;
  wr_block_place *block_places; // By block. Only where subgroups or quads work together.

  wr_interface interface;
  bool has_interface, is_kernel, has_groups, has_explicit_workgroups, has_loose_pointers;
  bool has_empty_array; // With these specialisation constants. Others may suit it.
  bool reconverges_maximally, has_cooperative_matrices;
  uint32_t matrix_sharers;   // How many invocations share a cooperative matrix.
  uint32_t derivative_group; // The execution mode that gives a compute shader quads, or 0.
  bool has_fast_math_default;
  uint32_t fast_math_flags[3]; // From those defaults, as in `float_modes`.
  uint16_t float_modes[3];     // For 16, 32 and 64 bits.
  uint32_t smallest_access, geometry_invocations;
};

// A pointer is one scalar: from the top, 12 bits of matrix layout, a bit each for "out of bounds"
// and "volatile", 18 bits of region, and 32 of offset. A handle is a region, with the sampler's
// region above it.
enum {
  WR_REGION_REGISTERS = WR_PHYSICAL_BUFFER_COUNT + 1,
  WR_REGION_OUTPUTS,
  WR_REGION_VARIABLES,
  WR_REGION_LIMIT = 1 << 18,
  WR_MATRIX_LIMIT = 1 << 12,
};
#define WR_POINTER_OUT_OF_BOUNDS (UINT64_C(1) << 51)
#define WR_POINTER_VOLATILE (UINT64_C(1) << 50)

static inline uint64_t wr_pointer(uint32_t region, uint32_t offset) {
  return (uint64_t)region << 32 | offset;
}
static inline uint32_t wr_pointer_region(uint64_t pointer) {
  return (uint32_t)(pointer >> 32) % WR_REGION_LIMIT;
}
// The MatrixStride, with bit 0 set for RowMajor; or 0.
static inline uint32_t wr_pointer_matrix(uint64_t pointer) { return (uint32_t)(pointer >> 52); }

// Id 0 stands for all that are not defined.
static inline wr_id *wr_program_id(const wr_program *program, uint32_t id) {
  return &program->ids[id < program->id_count ? id : 0];
}
static inline const wr_type *wr_program_type(const wr_program *program, uint32_t id) {
  const wr_type *type = wr_program_id(program, id)->type;
  return type ? type : &program->no_type;
}
static inline bool wr_program_decorates(const wr_program *program, uint32_t id,
                                        uint32_t decoration) {
  return wr_decorations_has(&program->decorations, id, WR_NO_MEMBER, decoration);
}
static inline uint32_t wr_program_decoration(const wr_program *program, uint32_t id,
                                             uint32_t decoration, uint32_t otherwise) {
  return wr_decorations_value(&program->decorations, id, WR_NO_MEMBER, decoration, otherwise);
}
static inline uint32_t wr_op_operand_count(const wr_op *op) {
  return op->instruction->operand_count - WR_MIN(op->skipped, op->instruction->operand_count);
}
static inline uint32_t wr_op_word(const wr_op *op, uint32_t index) {
  return wr_instruction_operand(op->instruction, op->skipped + index);
}
static inline const wr_type *wr_op_operand_type(const wr_program *program, const wr_op *op,
                                                uint32_t index) {
  return wr_program_type(program, wr_op_word(op, index));
}
// What a pointer operand points to. Only OpCopyMemory can tell for an untyped one, from its other.
static inline const wr_type *wr_operand_pointee(const wr_program *program, const wr_op *op,
                                                uint32_t index) {
  const wr_type *pointer = wr_op_operand_type(program, op, index);
  bool takes_other = pointer->is_untyped && op->opcode == SpvOpCopyMemory;
  return (takes_other ? wr_op_operand_type(program, op, !index) : pointer)->element;
}
// Every undefined value comes from here, so that a run can fill them.
static inline wr_scalar wr_program_undefined(const wr_program *program, uint32_t width) {
  return program->options.fill_undefined ? wr_scalar_of_bits(program->options.fill_pattern, width)
                                         : wr_scalar_undefined(width);
}
static inline wr_scalar wr_program_uninitialized(const wr_program *program, uint32_t width) {
  return program->options.fill_variables ? wr_scalar_of_bits(program->options.fill_pattern, width)
                                         : wr_program_undefined(program, width);
}

// load.c
wr_program *wr_program_decode(wr_arena *arena, const wr_module *module, const char *entry_point,
                              const wr_input *specialization, const wr_run_options *options);
// How many invocations share a cooperative matrix on that input, which may be NULL.
uint32_t wr_matrix_sharers(const wr_program *program, const wr_input *input);
bool wr_input_specializes(const wr_program *program, const wr_input *input);
// Keeps the first reason.
void wr_program_refuse(wr_program *program, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Once the program is refused, the registers are not to be touched.
uint32_t wr_program_allocate(wr_program *program, uint32_t count);
// The same, before the first function: these registers are in `globals`.
uint32_t wr_program_allocate_global(wr_program *program, uint32_t count);
// 0 for what is no constant.
uint64_t wr_program_constant(const wr_program *program, uint32_t id);

// types.c
void wr_decode_type(wr_program *program, const wr_instruction *instruction);
// The type of each scalar in a type that is within the limit.
const wr_type *const *wr_type_leaves(const wr_program *program, const wr_type *type);
void wr_type_undefine(const wr_program *program, const wr_type *type, wr_scalar *value);
// What an instruction that accesses an `accessed` finds behind the pointer.
static inline const wr_type *wr_pointee(const wr_type *pointer, const wr_type *accessed) {
  return pointer->is_untyped ? accessed : pointer->element;
}
// The pointer itself, or for an untyped one its like that points to `pointee`.
const wr_type *wr_type_pointing_to(wr_program *program, const wr_type *pointer,
                                   const wr_type *pointee);
// What is left under any arrays.
const wr_type *wr_type_innermost(const wr_type *type);
// The member that is a runtime array, or NULL.
const wr_member *wr_type_runtime_member(const wr_type *type);
// In bytes.
static inline uint32_t wr_scalar_size(wr_field_kind kind, uint32_t width) {
  return kind == WR_FIELD_BOOL ? 4 : width / 8;
}
static inline uint32_t wr_leaf_size(const wr_type *leaf) {
  return wr_scalar_size(leaf->kind, leaf->width);
}
// Where the scalars of a type lie in bytes.
typedef struct wr_walk {
  wr_layout layout;
  void (*visit)(struct wr_walk *walk, const wr_type *leaf, uint64_t offset);
} wr_walk;
void wr_type_walk(wr_walk *walk, const wr_type *type, uint64_t offset, uint32_t matrix);
// From one element of a vector, matrix or array to the next. Updates `matrix` for the element.
uint64_t wr_type_step(const wr_type *type, wr_layout layout, uint32_t *matrix);

typedef struct {
  uint32_t rows, columns;
} wr_matrix_shape;
static inline wr_matrix_shape wr_matrix_shape_of(const wr_program *program,
                                                 const wr_type *cooperative) {
  const wr_instruction *instruction = cooperative->instruction;
  return (wr_matrix_shape){
      (uint32_t)wr_program_constant(program, wr_instruction_operand(instruction, 2)),
      (uint32_t)wr_program_constant(program, wr_instruction_operand(instruction, 3))};
}

// addresses.c
// Finds the integers in the interface's buffers that the program turns into pointers.
void wr_mark_addresses(wr_program *program);

// interface.c
// The `pointee` of a field that holds such a pointer.
uint32_t wr_pointee_number(wr_program *program, const wr_type *pointer);

// constants.c
void wr_decode_constant(wr_program *program, const wr_instruction *instruction);

// variables.c
void wr_decode_variable(wr_program *program, const wr_instruction *instruction);
void wr_decode_argument(wr_program *program, const wr_instruction *parameter);

// stage_slots.c
void wr_decode_stage_slots(wr_program *program, uint32_t index);

// functions.c
// Whether an instruction that the entry point can reach has the id as an operand.
bool wr_program_names(const wr_program *program, uint32_t id);
void wr_decode_functions(wr_program *program);
// loose_pointers.c: a callee is decoded after its first call, which settles its parameters' types.
void wr_type_parameters(wr_program *program, const wr_instruction *call);
const wr_type *wr_type_of_result(wr_program *program, const wr_instruction *instruction);
// Refuses the program if the instruction would carry such a pointer to where its layout is lost.
void wr_check_loose_pointers(wr_program *program, const wr_instruction *instruction);
// `skipped` as in wr_op. The op needs wr_op_link before it runs.
wr_op wr_op_create(wr_program *program, const wr_instruction *instruction, uint32_t opcode,
                   uint8_t skipped);
void wr_op_link(wr_program *program, wr_op *op);

// modes.c
void wr_decode_float_mode(wr_program *program, const wr_instruction *execution_mode);
bool wr_op_is_relaxed(const wr_program *program, const wr_op *op);
// The WR_MODE_ flags that its decorations, the execution modes and the options give it.
uint16_t wr_op_mode(const wr_program *program, const wr_op *op);

// writers.c
// Adds the op to the interface's write sites if it is one.
void wr_note_write_site(wr_program *program, wr_op *op);

// distances.c
// Adds the op's ways to the interface.
void wr_note_ways(wr_program *program, wr_op *op);

// block_order.c
// Fills `block_places`, and drops the rendezvous of each loop that has no need of one.
void wr_place_blocks(wr_program *program);
