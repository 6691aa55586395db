// The generator's state, and the builder that keeps types, scopes and dominance right.
//
// Code is made from the top down. A statement asks for a value of some type, and gets one that is
// in scope, or a new one whose producer asks for its own operands in turn. Only statements start
// blocks. What nothing has used when its scope ends is written to an output.
#pragma once

#include "core/base/random.h"
#include "core/case/case.h"
#include "core/spirv/builder.h"
#include "core/spirv/profile.h"
#include "core/spirv/types.h"
#include "mutators/pipeline/features.h"

// A float's span bounds the bits that its exact value needs. A rough float may be inexact, huge or
// no number: it may be computed with and stored, but never decides a branch or an integer.
enum { WR_SPAN_SMALL = 5, WR_SPAN_ROUGH = 255 };

// No instruction runs more often than this.
enum { WR_REPEAT_LIMIT = 200 };

typedef struct {
  uint8_t span;
  bool used;
} wr_gen_facts;

typedef enum {
  WR_BUFFER_INPUT,
  WR_BUFFER_OUTPUT,
  WR_BUFFER_UNIFORM,
  WR_BUFFER_PUSH_CONSTANTS,
  WR_BUFFER_COUNT
} wr_gen_buffer_role;

// A block that gains a member whenever code needs one, and is declared last.
typedef struct {
  uint32_t variable, alias; // 0 until they are used.
  wr_words members;
  uint32_t runtime_array; // Its last member's type, or 0.
} wr_gen_buffer;

// Initialised memory: a variable, a pointer parameter or a member of a buffer.
typedef struct {
  uint32_t root, type, storage;
  wr_gen_buffer *buffer; // Then `member` is the first index.
  uint32_t member;
  // Before legalisation, a variable may hold the pointer to a buffer. These then replace `root`.
  uint32_t holder;
  wr_words indices;
  bool writable;
  bool dirty; // It was written, and must reach an output.
} wr_gen_place;

// One value or place, and through `outer` all else that dominates a point.
typedef struct wr_gen_scope {
  const struct wr_gen_scope *outer;
  uint32_t depth, value;
  wr_gen_place *place;
} wr_gen_scope;

// A block with its phis, which may be branched to before it is opened.
typedef struct {
  uint32_t label;
  wr_words types, phis;
  wr_words edges; // For each: the predecessor, then a value of each type.
  const wr_gen_scope *scope;
} wr_gen_join;

// A loop, as its body sees it.
typedef struct wr_gen_counter {
  const struct wr_gen_counter *outer;
  uint32_t type, value;
  uint32_t variable; // It holds the counter where `value` is 0.
  int64_t lowest, highest;
  uint32_t uniform, uniform_condition; // Computed before the loop; 0 for none.
  uint32_t shift;                      // Likewise, and of the counter's type: it is 0 or 1.
} wr_gen_counter;

typedef struct {
  uint32_t id, return_type;
  wr_words parameter_types;
  wr_instruction *definition, *entry;
  // With LOOSE_ARGUMENTS, what the first call passed for a Function pointer; NULL before that.
  wr_gen_place *first_argument;
  uint32_t repeats; // The most often that a part of it runs in one call.
} wr_gen_function;

// What surrounds a statement.
typedef struct {
  wr_gen_function *function;
  const wr_gen_counter *counter;
  wr_gen_join *switch_merge, *loop_merge, *loop_continue; // NULL where it may not be branched to.
  bool may_return;
  wr_words busy_variables; // If there are any, statements only branch, and load and store these.
  uint32_t busy_input;     // The word that their branches then depend on.
  bool is_ignored;         // What it leaves unused goes to no output.
  bool dead;               // It never runs, so it may do what is undefined.
  uint32_t repeats, nesting, call_depth;
} wr_gen_site;

// What surrounds a value.
typedef struct {
  uint32_t depth;
  uint32_t family; // Prefer an operation of this family; 0 for none.
  bool constant, exact;
  bool neutral; // Most constants are 0, 1, -1 or a power of two.
  bool edges;   // Any constant will do, for the result goes straight to an output.
} wr_gen_mode;

// Something for which a case's inputs need data.
typedef struct {
  wr_resource_kind kind;
  uint32_t set, binding, array_element, type;
  bool std140;
  uint32_t axis_count; // Of an image, whose `type` is that of a texel.
} wr_gen_port;

typedef struct {
  wr_arena *arena;
  wr_random *random;
  wr_module *module;
  wr_builder builder;
  wr_features features;
  wr_features emphasis;     // What the case is for.
  uint64_t salt;            // Gives each table row a weight of its own in this module.
  unsigned precise_percent; // With PRECISE, how much of the float arithmetic has NoContraction.
  size_t budget;            // In instructions.
  uint32_t stage, invocations;
  bool is_guest;         // In someone else's module: no inputs, outputs or global variables.
  bool has_recent_tools; // They know what SPIR-V gained in 2024.
  bool has_latest_tools; // And in 2025.
  bool is_portable;      // Only what older drivers can run.
  bool uses_buffer_blocks;
  bool in_unused_function;
  bool is_for_vulkan;
  const wr_profile *profile; // May be NULL.

  uint32_t uint_type, bool_type;
  wr_words integer_types, float_types, aggregate_types;
  uint32_t vector_size;
  uint32_t last_constant, spec_constant_count, binding_count;
  WR_VECTOR(wr_gen_facts) facts;

  wr_gen_buffer buffers[WR_BUFFER_COUNT];
  WR_VECTOR(wr_gen_place *) places; // Those that every function sees.
  WR_VECTOR(wr_gen_port) ports;
  WR_VECTOR(struct wr_gen_image *) images;
  WR_VECTOR(wr_gen_function *) functions; // The finished ones, so that none recurses.
  wr_gen_function *main;
  wr_gen_function *other_main; // With ENTRY_POINTS, the one that was written first.
  uint32_t input_locations, output_locations;
  wr_gen_place
      *per_vertex[2]; // The blocks of built-in inputs and outputs; NULL until they are used.
  uint32_t scene, task_payload; // Variables; 0 until they are used.
  uint32_t physical_buffer_count;
  bool has_interlock;
  wr_words modes; // The execution modes without operands that the code needs.

  uint32_t block;
  const wr_gen_scope *scope;
  wr_gen_site site;
  wr_gen_mode mode;
} wr_gen;

#define WR_GLSL_SET "GLSL.std.450"
#define WR_OPENCL_SET "OpenCL.std"

#define WR_HAS(gen, name) (((gen)->features & WR_FEATURE(name)) != 0)
#define WR_IS_FOR(gen, name) (((gen)->emphasis & WR_FEATURE(name)) != 0)
#define WR_PICK_ITEM(gen, vector) ((vector).items[wr_gen_below((gen), (vector).count)])
#define WR_PICK_WORD(gen, ...) wr_gen_pick_word((gen), WR_WORDS(__VA_ARGS__))

// `features` must be consistent: see swarm.h.
wr_gen *wr_gen_create(wr_module *module, wr_random *random, wr_features features);

static inline bool wr_gen_chance(wr_gen *gen, unsigned percent) {
  return wr_random_percent(gen->random, percent);
}
static inline uint32_t wr_gen_below(wr_gen *gen, size_t limit) {
  return wr_random_below(gen->random, limit);
}
static inline int32_t wr_gen_between(wr_gen *gen, int32_t lowest, int32_t highest) {
  return wr_random_between(gen->random, lowest, highest);
}
static inline uint32_t wr_gen_pick_word(wr_gen *gen, wr_words words) {
  return WR_PICK_ITEM(gen, words);
}
static inline uint32_t wr_gen_type_of(const wr_gen *gen, uint32_t value) {
  return wr_type_of(gen->module, value);
}
static inline bool wr_gen_has_room(const wr_gen *gen) {
  return gen->module->instruction_count < gen->budget;
}
// Leaves only a part of the remaining room, and returns the budget to put back afterwards.
static inline size_t wr_gen_share_budget(wr_gen *gen, unsigned percent) {
  size_t whole = gen->budget, used = gen->module->instruction_count;
  if (used < whole) gen->budget = used + (whole - used) * percent / 100;
  return whole;
}
static inline bool wr_gen_version_from(const wr_gen *gen, uint32_t minor) {
  return gen->module->version >= WR_SPIRV_VERSION(1, minor);
}
// A row's weight in this module: 0 without its features, else scaled up or down by the salt.
uint32_t wr_gen_weight(const wr_gen *gen, size_t row, uint32_t weight, wr_features needs);
// Declares a capability, and below the version that has it in the core, its extension.
void wr_gen_require(wr_gen *gen, uint32_t capability);
// Whether the module's version and environment are sure to allow that.
bool wr_gen_may_require(const wr_gen *gen, uint32_t capability);
void wr_gen_require_extension(wr_gen *gen, const wr_requirements *needs);
// Adds a global instruction that may be newer than the build's grammar. `type` is 0 for none.
uint32_t wr_gen_add_recent(wr_gen *gen, uint32_t opcode, uint32_t type, uint32_t result,
                           wr_words operands);

// Valid until the next id is looked up.
wr_gen_facts *wr_gen_facts_of(wr_gen *gen, uint32_t id);
// A span too wide for the value's type makes it rough. Returns the value.
uint32_t wr_gen_set_span(wr_gen *gen, uint32_t value, unsigned span);
// Emits code, marks its operands as used, and gives a float result the widest of their spans.
uint32_t wr_gen_emit(wr_gen *gen, uint32_t opcode, uint32_t type, wr_words operands);
#define WR_EMIT(gen, name, type, ...) wr_gen_emit((gen), SpvOp##name, (type), WR_WORDS(__VA_ARGS__))
uint32_t wr_gen_emit_extended(wr_gen *gen, const char *set, uint32_t instruction, uint32_t type,
                              wr_words operands);
static inline uint32_t wr_gen_u32(wr_gen *gen, uint32_t value) {
  return wr_builder_constant(&gen->builder, gen->uint_type, value);
}
static inline void wr_gen_decorate(wr_gen *gen, uint32_t target, uint32_t decoration) {
  wr_builder_decorate(&gen->builder, target, WR_WORDS(decoration));
}

// By an OpDecorate of its own, in a module that has a function.
bool wr_gen_is_decorated(const wr_gen *gen, uint32_t id, uint32_t decoration);

// Puts a value in scope, and returns it.
uint32_t wr_gen_offer(wr_gen *gen, uint32_t value);
void wr_gen_offer_place(wr_gen *gen, wr_gen_place *place);
// A value of the type that is in scope and fits the mode, by preference a recent one; or 0.
uint32_t wr_gen_find(wr_gen *gen, uint32_t type, bool only_unused);

void wr_gen_start_block(wr_gen *gen, uint32_t label);
wr_gen_join *wr_gen_join_create(wr_gen *gen, wr_words types);
// Records an edge from the current block, and returns the label. The caller emits the branch.
uint32_t wr_gen_join_edge(wr_gen *gen, wr_gen_join *join, wr_words values);
// Starts the block. In scope are its phis, and what dominates every edge so far.
void wr_gen_join_open(wr_gen *gen, wr_gen_join *join);
