// Runs one invocation of an entry point on symbolic inputs, along all paths at once.
//
// Effects divide a run into epochs. What other invocations or the pipeline do shows only from one
// epoch to the next, so each starts with unknown memory. Two runs that have the same effects, and
// that write the same in each epoch, can then be told apart by nobody.
#pragma once

#include "core/case/case.h"
#include "core/refinement/proof/terms/solver.h"
#include "core/refinement/proof/values/value.h"
#include "core/spirv/module.h"

enum { WR_HANDY_LENGTH = 1024 }; // For a runtime array, where any will do.

typedef struct {
  wr_term *guard; // Whether it happens.
  wr_term *epoch, *element, *offset;
  wr_symbolic value;
} wr_logged;
typedef WR_VECTOR(wr_logged) wr_log;

// Memory that outlasts the invocation or that others see, or the list of effects. Buffers have
// offsets in bytes, and all else in scalars.
typedef struct {
  uint64_t name;
  const char *title;
  uint32_t storage_class, set, binding;
  uint32_t variables[WR_SIDE_COUNT];  // An id that it has in each module.
  uint64_t least_size[WR_SIDE_COUNT]; // Of a buffer, by what each module declares.
  bool has_layout, numbers_invocations;
  bool starts_undefined; // Otherwise it starts unknown.
  bool is_read[WR_SIDE_COUNT], is_written_by_effect;
  wr_log stores[WR_SIDE_COUNT], loads[WR_SIDE_COUNT];
} wr_area;

// What a WR_TERM_INPUT stands for. The operands of contents are the element, offset and epoch; that
// of a length is the element.
typedef struct {
  enum { WR_SOURCE_CONTENTS, WR_SOURCE_LENGTH, WR_SOURCE_SPECIALIZATION } kind;
  const wr_area *area;
  uint32_t offset, stride; // Of a runtime array.
  uint32_t spec_id;
} wr_source;

typedef struct {
  wr_term *condition; // It must be impossible.
  const char *subject;
} wr_obligation;
typedef WR_VECTOR(wr_obligation) wr_obligations;

// What one run did besides its logs.
typedef struct {
  const wr_instruction *entry;
  wr_obligations faults; // Of undefined behaviour.
  wr_term *is_cut;       // A loop went on beyond the depth to which it was unrolled.
  wr_term *returns, *ends;
  wr_map reach; // By label: the condition that the block runs.
  wr_words cut_loops;
  bool has_loops;
  uint64_t modes; // A hash of the execution modes and the memory model.
} wr_trace_of_run;

typedef struct {
  uint32_t depth;                 // For a loop whose count is not known.
  uint32_t known_depth;           // For one that also has a known count.
  struct wr_induction *induction; // May be NULL. It says which loops are not unrolled at all.
  bool fixes_spec_constants;      // Of the original.
} wr_execution_plan;

// The runs of both programs.
typedef struct {
  wr_terms terms;
  wr_solver *solver;
  wr_execution_plan plan;
  wr_trace_of_run runs[WR_SIDE_COUNT];
  WR_VECTOR(wr_area *) areas;
  wr_area *effects;
  wr_map sources;        // By the `value` of a WR_TERM_INPUT.
  wr_term_list lengths;  // Of runtime arrays.
  wr_term *workgroup[3]; // Its WorkgroupId, where the shader can see that.
  wr_term *facts;        // What holds of every input.
  const char *objection; // Why there can be no proof, although there may be a witness.
  WR_VECTOR(struct wr_meeting *) meetings;
  uint32_t unit;  // The narrowest access to a buffer, in bits.
  bool keeps_ids; // Variables without a binding or location have the same ids in both.
} wr_execution;

// Runs the entry point of one side, which `runs` names. The original goes first. It may refuse.
void wr_execute_side(wr_execution *execution, wr_side side);
// What a load gives after the stores of one side.
wr_symbolic wr_area_read(wr_execution *execution, wr_area *area, wr_side side, wr_logged place,
                         uint32_t width);
wr_term *wr_logged_meets(const wr_logged *first, const wr_logged *second);
