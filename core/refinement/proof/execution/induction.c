#include "core/refinement/proof/execution/induction.h"

#include "core/refinement/proof/execution/invocation.h"

// Each loop has epochs of its own. Entering it and going round are effects, so that both programs
// must do so under the same conditions, and must have written the same by then.
enum { EPOCH_BITS = 22, MOST_LOOPS = (1 << (32 - EPOCH_BITS)) - 1 };

// The bits or the mask of one leaf that the loop changes.
typedef struct wr_carried {
  uint32_t id, part;
  uint64_t history; // What has told it from others in earlier runs.
  // Of the latest run.
  wr_term *variable, *enters, *initial, *repeats, *next;
} wr_carried;

typedef struct wr_loop_summary {
  WR_VECTOR(wr_carried *) carried;
  wr_map is_carried;
  // Of the latest run.
  const wr_block *header;
  const wr_path_state *start;
  uint32_t outer_loop;
} wr_loop_summary;

static wr_term *part_of(const wr_datum *datum, uint32_t part) {
  return part % 2 ? datum->leaves[part / 2].undefined : datum->leaves[part / 2].bits;
}

static uint64_t summary_of_term(const wr_induction *induction, const wr_term *term) {
  return induction->goes_by_likeness ? term->likeness : term->hash;
}

static wr_loop_summary *find_summary(wr_symbolic_run *run, uint32_t label) {
  wr_induction *induction = run->execution->plan.induction;
  if (!induction) return NULL;
  bool is_taken = induction->takes_all_loops;
  WR_FOREACH(each, &induction->loops[run->side]) is_taken |= *each == label;
  if (!is_taken) return NULL;
  uint64_t visit = wr_map_insert(run->arena, &run->counts, label)->number++;
  wr_map_value *slot = wr_map_insert(induction->arena, &induction->summaries,
                                     visit << 33 | (uint64_t)run->side << 32 | label);
  if (!slot->pointer) slot->pointer = WR_NEW(induction->arena, wr_loop_summary);
  return slot->pointer;
}

static void free_value(wr_symbolic_run *run, wr_carried *carried, wr_datum *datum) {
  wr_induction *induction = run->execution->plan.induction;
  carried->enters = wr_guard(run);
  carried->next = carried->initial = wr_term_resolve(part_of(datum, carried->part));
  carried->repeats = wr_term_truth(run->terms, false);
  uint64_t name = wr_hash_combine(wr_hash_combine(run->current_loop, carried->history),
                                  summary_of_term(induction, carried->initial));
  carried->variable =
      wr_term_function(run->terms, carried->initial->width, name, (wr_term_list){0});
  wr_symbolic *leaf = &datum->leaves[carried->part / 2];
  *(carried->part % 2 ? &leaf->undefined : &leaf->bits) = carried->variable;
  WR_PUSH(induction->arena, &induction->carried, carried);
}

wr_loop_summary *wr_induction_enter(wr_symbolic_run *run, const wr_block *header) {
  wr_loop_summary *summary = find_summary(run, header->label->result);
  if (!summary) return NULL;
  if (run->loop_count == MOST_LOOPS) WR_REFUSE(run, "it has too many loops");
  summary->header = header;
  summary->outer_loop = run->current_loop;
  run->current_loop = ++run->loop_count;
  wr_log_effect(run, wr_hash_combine(SpvOpLoopMerge, run->current_loop), (wr_symbolics){0});
  run->state->epoch = wr_word_term(run, run->current_loop << EPOCH_BITS);
  wr_datum *datum = NULL;
  for (size_t i = 0; i < summary->carried.count; i++) {
    wr_carried *carried = summary->carried.items[i];
    const wr_datum *old = wr_slot(run->state, carried->id);
    carried->variable = NULL;
    if (!old) continue;
    if (old != datum) wr_set_slot(run, run->state, carried->id, datum = wr_datum_copy(run, old));
    free_value(run, carried, datum);
  }
  summary->start = wr_state_fork(run, run->state->path);
  return summary;
}

static void find_changes(wr_symbolic_run *run, wr_loop_summary *summary, uint32_t id) {
  wr_induction *induction = run->execution->plan.induction;
  const wr_datum *start = wr_slot(summary->start, id), *end = wr_slot(run->state, id);
  uint32_t opcode = wr_module_opcode_of(run->module, id);
  bool is_phi = opcode == SpvOpPhi && wr_cfg_block(&run->cfg, id) == summary->header;
  if (!start || start == end || !(is_phi || opcode == SpvOpVariable)) return;
  if (!end || start->pointer) WR_REFUSE(run, "a loop changes a pointer");
  for (uint32_t part = 0; part < 2 * start->count; part++) {
    uint64_t key = (uint64_t)id << 32 | part;
    if (wr_term_resolve(part_of(start, part)) == wr_term_resolve(part_of(end, part)) ||
        wr_map_find(&summary->is_carried, key))
      continue;
    wr_terms_charge(run->terms, 8);
    wr_map_insert(induction->arena, &summary->is_carried, key);
    WR_PUSH(induction->arena, &summary->carried,
            wr_arena_copy(induction->arena, &(wr_carried){id, part}, sizeof(wr_carried)));
    induction->has_found_more = true;
  }
}

void wr_induction_leave(wr_symbolic_run *run, wr_loop_summary *summary) {
  uint32_t loop = run->current_loop;
  run->current_loop = summary->outer_loop;
  if (!run->state) return;
  WR_FOREACH(each, &summary->carried) {
    const wr_datum *end = wr_slot(run->state, (*each)->id);
    if (!(*each)->variable || !end) continue;
    (*each)->repeats = wr_guard(run);
    (*each)->next = wr_term_resolve(part_of(end, (*each)->part));
  }
  wr_terms_charge(run->terms, run->module->definitions.count / 8);
  for (uint32_t id = 0; id < run->module->definitions.count; id++) find_changes(run, summary, id);
  wr_log_effect(run, wr_hash_combine(SpvOpBranch, loop), (wr_symbolics){0});
}

static void oblige(wr_arena *arena, wr_obligations *obligations, const wr_carried *one,
                   const wr_carried *other) {
  const char *subject = "a value that a loop carries";
  WR_PUSH(arena, obligations,
          {wr_term_and(one->enters, wr_term_differs(one->initial, other->initial)), subject});
  WR_PUSH(arena, obligations,
          {wr_term_and(one->repeats, wr_term_differs(one->next, other->next)), subject});
}

bool wr_induction_settle(wr_induction *induction, wr_execution *execution,
                         wr_obligations *obligations) {
  wr_arena *arena = execution->terms.arena;
  wr_map first_with_variable = {0};
  bool stands = !induction->has_found_more;
  WR_FOREACH(each, &induction->carried) {
    wr_carried *carried = *each;
    wr_map_value *slot = wr_map_insert(arena, &first_with_variable, (uintptr_t)carried->variable);
    const wr_carried *first = slot->pointer = slot->pointer ? slot->pointer : carried;
    uint64_t next = summary_of_term(induction, carried->next);
    stands &= next == summary_of_term(induction, first->next);
    oblige(arena, obligations, first, carried);
    // The two programs may find their values in different runs.
    carried->history = induction->has_found_more ? 0 : wr_hash_combine(carried->history, next);
  }
  induction->has_found_more = false;
  induction->carried.count = 0;
  return stands;
}
