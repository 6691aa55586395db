// What the parts of a symbolic run share.
#pragma once

#include "core/base/hash.h"
#include "core/refinement/proof/execution/execution.h"
#include "core/spirv/cfg.h"
#include "core/spirv/decorations.h"
#include "core/spirv/newer_names.h"

enum { WR_DEEPEST_NESTING = 64, WR_MOST_LEAVES = 1 << 16, WR_SLOTS_IN_A_PAGE = 64 };

// declarations.c --------------------------------------------------------------------------------

enum {
  WR_MARK_VOLATILE = 1 << 0,
  WR_MARK_ALIASED = 1 << 1,
  WR_MARK_RELAXED = 1 << 2,
  WR_MARK_NON_UNIFORM = 1 << 3,
  WR_MARK_READ_ONLY = 1 << 4,
  WR_MARK_NO_CONTRACTION = 1 << 5,
  WR_MARK_NO_SIGNED_WRAP = 1 << 6,
  WR_MARK_NO_UNSIGNED_WRAP = 1 << 7,
  WR_MARK_FLOAT_CONTROL = 1 << 8,
  WR_MARK_COHERENT = 1 << 9,
  WR_MARK_OTHER = 1 << 10,
};

// The decorations of an id or a member, but for those of layout and binding.
typedef struct {
  unsigned flags;
  uint64_t hash;
} wr_marks;

// A type. Its leaves are its scalars, handles and physical pointers, in order.
typedef struct wr_shape {
  uint32_t id, opcode;
  uint32_t width;  // Of a leaf.
  uint32_t length; // 0 where no constant gives it.
  wr_term *open_length;
  uint32_t leaf_count, depth;
  bool is_whole; // It can be a value: it is understood, and its leaves are few enough to list.
  const struct wr_shape *element, **members;
  uint64_t hash;
} wr_shape;

typedef struct {
  wr_term *condition;
  uint32_t leaf;
} wr_alternative;

typedef struct {
  const wr_shape *pointee;
  wr_term *is_outside;
  wr_marks marks; // Of the variable and of the members on the way.
  // In the invocation's own memory: a variable, and the leaves at which it may start.
  uint32_t variable;
  WR_VECTOR(wr_alternative) alternatives;
  // Elsewhere.
  wr_area *area;
  wr_term *element, *offset;
  bool picks_element; // The next index chooses a descriptor.
  uint32_t matrix_stride, component_stride;
  bool is_row_major;
} wr_reference;

// The value of an id, or the contents of a variable. It never changes once it is set.
typedef struct {
  const wr_reference *pointer;
  uint32_t count;
  wr_symbolic leaves[];
} wr_datum;

// A condition, as the branches that led to it.
typedef struct wr_path {
  const struct wr_path *parent;
  wr_term *last, *condition;
  uint32_t depth;
} wr_path;

typedef struct {
  const wr_datum *slots[WR_SLOTS_IN_A_PAGE];
  const void *owner; // The one state that may change it.
} wr_page;

typedef struct {
  const wr_path *path;
  wr_term *epoch;
  wr_page **pages; // The slots of all ids.
} wr_path_state;
typedef WR_VECTOR(wr_path_state *) wr_path_states;

typedef struct {
  wr_execution *execution;
  wr_terms *terms;
  wr_arena *arena;
  wr_side side;
  wr_trace_of_run *trace;
  const wr_module *module;
  uint32_t stage;
  wr_cfg cfg;
  wr_decorations decorations;
  wr_map marks, block_orders, counts;
  const wr_shape **shapes;
  const wr_datum **constants; // Pointers to variables too.
  WR_VECTOR(wr_reference) outputs;
  uint64_t float_controls;
  bool has_physical_pointers, has_volatile_images;
  uint32_t call_depth;
  uint32_t loop_count, current_loop; // Of those that are taken by induction.
  // A hash of the selectors of the switches around this place. Invocations that reach one case with
  // different values need not run it together.
  uint64_t selectors;
  wr_path_state *state; // NULL while no path is alive.
} wr_symbolic_run;

#define WR_REFUSE(run, ...) wr_terms_refuse((run)->terms, __VA_ARGS__)
_Noreturn void wr_refuse_instruction(wr_symbolic_run *run, const wr_instruction *instruction);
void wr_object(wr_symbolic_run *run, const char *objection);

void wr_collect_marks(wr_symbolic_run *run);
wr_marks wr_marks_of(const wr_symbolic_run *run, uint32_t id, uint32_t member);
static inline wr_marks wr_marks_join(wr_marks outer, wr_marks inner) {
  return (wr_marks){outer.flags | inner.flags, outer.hash + inner.hash};
}
void wr_declare_type(wr_symbolic_run *run, const wr_instruction *declaration);
// Of a type, or of a value's type.
const wr_shape *wr_shape_of(wr_symbolic_run *run, uint32_t id);
// A member or element, whose first leaf is added to `leaf`.
const wr_shape *wr_shape_part(wr_symbolic_run *run, const wr_shape *shape, uint32_t index,
                              uint32_t *leaf);
void wr_require_whole(wr_symbolic_run *run, const wr_shape *shape);
wr_datum *wr_undefined_datum(wr_symbolic_run *run, const wr_shape *shape);

// state.c ---------------------------------------------------------------------------------------

wr_datum *wr_datum_create(wr_symbolic_run *run, uint32_t count);
wr_datum *wr_datum_copy(wr_symbolic_run *run, const wr_datum *original);
wr_path_state *wr_state_create(wr_symbolic_run *run);
// A copy of the current state on which the condition holds too.
wr_path_state *wr_state_fork(wr_symbolic_run *run, const wr_path *path);
const wr_path *wr_path_extend(wr_symbolic_run *run, const wr_path *path, wr_term *condition);
// Makes it the current one. It may be NULL.
void wr_state_enter(wr_symbolic_run *run, wr_path_state *state);
// One state for all, with the values that `block` can use; NULL for none. It empties the list.
wr_path_state *wr_states_merge(wr_symbolic_run *run, wr_path_states *states, const wr_block *block);
const wr_datum *wr_slot(const wr_path_state *state, uint32_t id);
void wr_set_slot(wr_symbolic_run *run, wr_path_state *state, uint32_t id, const wr_datum *datum);
// An id's value, as simple as the current path makes it.
const wr_datum *wr_datum_of(wr_symbolic_run *run, uint32_t id);
wr_symbolic wr_scalar_of(wr_symbolic_run *run, uint32_t id);
const wr_datum *wr_datum_relax(wr_symbolic_run *run, const wr_datum *datum);
// Notes undefined behaviour on the current path.
void wr_fault_if(wr_symbolic_run *run, wr_term *condition, const char *subject);
static inline wr_term *wr_guard(const wr_symbolic_run *run) { return run->state->path->condition; }
static inline wr_term *wr_word_term(wr_symbolic_run *run, uint64_t value) {
  return wr_term_constant(run->terms, 32, value);
}

// control.c and induction.c ---------------------------------------------------------------------

// Leaves the state after the call current, and gives the value returned, if any.
const wr_datum *wr_execute_function(wr_symbolic_run *run, const wr_function *function);
// NULL for a loop that is to be unrolled. Otherwise the current state is now that of any iteration.
struct wr_loop_summary *wr_induction_enter(wr_symbolic_run *run, const wr_block *header);
// The current state, if any, is the one that goes round again.
void wr_induction_leave(wr_symbolic_run *run, struct wr_loop_summary *summary);

// instructions.c --------------------------------------------------------------------------------

// Gives the result, or NULL. Each of these families refuses nothing that is another's.
typedef bool wr_instruction_family(wr_symbolic_run *run, const wr_instruction *instruction,
                                   const wr_datum **result);
wr_instruction_family wr_execute_arithmetic, wr_execute_composite, wr_execute_access,
    wr_execute_opaque;
// Anything but a phi or a terminator.
const wr_datum *wr_execute_instruction(wr_symbolic_run *run, const wr_instruction *instruction);
// Applies the decorations of a result or a parameter.
const wr_datum *wr_apply_marks(wr_symbolic_run *run, uint32_t id, const wr_datum *datum);
// "" and UINT32_MAX for any other instruction.
const char *wr_extended_set_of(const wr_symbolic_run *run, const wr_instruction *instruction);
uint32_t wr_glsl_opcode(const wr_symbolic_run *run, const wr_instruction *instruction);
// The value of an index, which is undefined behaviour if it is undefined.
wr_term *wr_index_of(wr_symbolic_run *run, uint32_t id);

// variables.c, references.c and memory.c --------------------------------------------------------

void wr_declare_symbolic_variable(wr_symbolic_run *run, const wr_instruction *variable);
wr_area *wr_area_named(wr_symbolic_run *run, uint64_t name, wr_area description);
wr_term *wr_input_term(wr_execution *execution, wr_source source, uint32_t width,
                       wr_term_list operands);
// Notes how the built-ins that number invocations depend on one another.
void wr_relate_built_ins(wr_symbolic_run *run, wr_term *const size[3]);
// Logs the outputs as they stand.
void wr_publish_outputs(wr_symbolic_run *run);

wr_reference wr_reference_of(wr_symbolic_run *run, uint32_t id);
void wr_reference_step(wr_symbolic_run *run, wr_reference *reference, wr_term *index);
wr_term *wr_runtime_length(wr_symbolic_run *run, const wr_reference *array);
const wr_datum *wr_reference_datum(wr_symbolic_run *run, wr_reference reference);
void wr_store_through(wr_symbolic_run *run, wr_reference target, const wr_datum *value);
// For an instruction that is given a pointer and uses it in its own way.
void wr_note_use(wr_symbolic_run *run, const wr_reference *reference);

// effects.c -------------------------------------------------------------------------------------

// Logs an effect, and starts the next epoch.
void wr_log_effect(wr_symbolic_run *run, uint64_t name, wr_symbolics values);
typedef struct {
  uint64_t name;
  wr_term *is_undefined;
} wr_joint_result;
// Names the result of an instruction that invocations run together. The output gets the name that
// the original has only if, for every input, it runs wherever that does and on the same
// operands; with `needs_same_company`, nowhere else either.
wr_joint_result wr_meet(wr_symbolic_run *run, uint64_t name, wr_term_list operands,
                        bool needs_same_company);
