#include "core/refinement/proof/obligations.h"

typedef struct {
  wr_execution *execution;
  wr_arena *arena;
  wr_obligations *list;
} listing;

static void add(const listing *state, wr_term *condition, const char *subject) {
  if (!wr_term_is_zero(condition)) WR_PUSH(state->arena, state->list, {condition, subject});
}

static bool has_same_place(const wr_logged *first, const wr_logged *second) {
  return first->guard == second->guard && first->epoch == second->epoch &&
         first->element == second->element && first->offset == second->offset;
}

static bool are_in_step(const wr_log *before, const wr_log *after) {
  bool same = before->count == after->count;
  for (size_t i = 0; same && i < before->count; i++)
    same = has_same_place(&before->items[i], &after->items[i]) &&
           before->items[i].value.bits->width == after->items[i].value.bits->width;
  return same;
}

// `width` may be 0 for any.
static wr_term *has_entry_at(const listing *state, const wr_log *log, const wr_logged *place,
                             uint32_t width) {
  wr_term *found = wr_term_like(place->guard, 0);
  wr_terms_charge(&state->execution->terms, log->count / 16);
  WR_FOREACH(entry, log) {
    if (has_same_place(entry, place) && (!width || entry->value.bits->width == width))
      return place->guard;
  }
  wr_terms_charge(&state->execution->terms, log->count);
  WR_FOREACH(entry, log) {
    if (!width || entry->value.bits->width == width)
      found = wr_term_or(found,
                         wr_term_and(wr_term_resolve(entry->guard), wr_logged_meets(entry, place)));
  }
  return found;
}

static void compare_at(const listing *state, wr_area *area, const wr_logged *place) {
  uint32_t width = place->value.bits->width;
  wr_terms_assume(place->guard);
  wr_symbolic before = wr_area_read(state->execution, area, WR_BEFORE, *place, width);
  wr_symbolic after = wr_area_read(state->execution, area, WR_AFTER, *place, width);
  if (wr_symbolic_same(before, after)) return;
  add(state, wr_term_and(place->guard, wr_symbolic_loses(before, after)), area->title);
}

static bool have_same_values(const wr_log *before, const wr_log *after) {
  for (size_t i = 0; i < before->count; i++)
    if (!wr_symbolic_same(before->items[i].value, after->items[i].value)) return false;
  return true;
}

// A store that the original lacks may race with another invocation, even if it changes nothing.
static void compare_stores(const listing *state, wr_area *area) {
  const wr_log *before = &area->stores[WR_BEFORE], *after = &area->stores[WR_AFTER];
  bool in_step = are_in_step(before, after);
  if (in_step && have_same_values(before, after)) return;
  bool is_seen = area->storage_class != SpvStorageClassWorkgroup || area->is_read[WR_AFTER];
  for (size_t i = 0; is_seen && i < before->count; i++) compare_at(state, area, &before->items[i]);
  for (size_t i = 0; !in_step && i < after->count; i++) {
    const wr_logged *store = &after->items[i];
    wr_terms_assume(store->guard);
    wr_term *has_precedent = has_entry_at(state, before, store, store->value.bits->width);
    add(state, wr_term_and_not(store->guard, has_precedent), area->title);
  }
}

// So may a load, where the memory is written at all. And it may leave a buffer that is only as
// large as the original declares.
static void compare_loads(const listing *state, const wr_area *area) {
  bool has_grown = area->least_size[WR_AFTER] > area->least_size[WR_BEFORE];
  if (!area->stores[WR_BEFORE].count && !area->is_written_by_effect && !has_grown) return;
  WR_FOREACH(load, &area->loads[WR_AFTER]) {
    wr_terms_assume(load->guard);
    wr_term *is_new =
        wr_term_and_not(load->guard, has_entry_at(state, &area->loads[WR_BEFORE], load, 0));
    if (!wr_term_is_zero(is_new))
      add(state, wr_term_and_not(is_new, has_entry_at(state, &area->stores[WR_BEFORE], load, 0)),
          wr_arena_format(state->arena, "a load from %s", area->title));
  }
}

static void compare_faults(const listing *state) {
  const wr_trace_of_run *runs = state->execution->runs;
  wr_map known = {0};
  WR_FOREACH(fault, &runs[WR_BEFORE].faults)
    wr_map_insert(state->arena, &known, (uintptr_t)fault->condition);
  WR_FOREACH(fault, &runs[WR_AFTER].faults) {
    if (!wr_map_find(&known, (uintptr_t)fault->condition))
      add(state, fault->condition, fault->subject);
  }
}

void wr_add_obligations(wr_execution *execution, wr_obligations *obligations) {
  listing state = {execution, execution->terms.arena, obligations};
  const wr_trace_of_run *before = &execution->runs[WR_BEFORE], *after = &execution->runs[WR_AFTER];
  if (before->modes != after->modes)
    execution->objection = "the execution modes or the memory models differ";
  WR_FOREACH(area, &execution->areas) compare_stores(&state, *area);
  add(&state, wr_term_and_not(before->returns, after->returns), "whether the invocation returns");
  add(&state, wr_term_and_not(after->is_cut, before->is_cut), "the number of a loop's iterations");
  compare_faults(&state);
  WR_FOREACH(area, &execution->areas) compare_loads(&state, *area);
  wr_terms_assume(wr_term_truth(&execution->terms, true));
}

wr_term *wr_inputs_that_count(wr_execution *execution) {
  const wr_trace_of_run *before = &execution->runs[WR_BEFORE];
  wr_term *counts = wr_term_and_not(execution->facts, before->is_cut);
  WR_FOREACH(fault, &before->faults) counts = wr_term_and_not(counts, fault->condition);
  return counts;
}
