// The values on one path, and how paths part and meet. States share the pages that neither changes.
#include "core/refinement/proof/execution/invocation.h"

enum { PAIRING_WINDOW = 8 };

wr_datum *wr_datum_create(wr_symbolic_run *run, uint32_t count) {
  wr_terms_charge(run->terms, 1 + count);
  wr_datum *datum = wr_arena_allocate(run->arena, 1, sizeof *datum + count * sizeof(wr_symbolic));
  datum->count = count;
  return datum;
}

wr_datum *wr_datum_copy(wr_symbolic_run *run, const wr_datum *original) {
  wr_datum *copy = wr_datum_create(run, original->count);
  memcpy(copy, original, sizeof *copy + original->count * sizeof(wr_symbolic));
  return copy;
}

static size_t page_count(const wr_symbolic_run *run) {
  return run->module->definitions.count / WR_SLOTS_IN_A_PAGE + 1;
}

wr_path_state *wr_state_create(wr_symbolic_run *run) {
  wr_path *path = WR_NEW(run->arena, wr_path);
  path->last = path->condition = wr_term_truth(run->terms, true);
  wr_path_state state = {path, wr_word_term(run, 0),
                         WR_NEW_ARRAY(run->arena, wr_page *, page_count(run))};
  return wr_arena_copy(run->arena, &state, sizeof state);
}

wr_path_state *wr_state_fork(wr_symbolic_run *run, const wr_path *path) {
  size_t count = page_count(run);
  wr_terms_charge(run->terms, 4 + count / 2);
  wr_page **pages = wr_arena_copy(run->arena, run->state->pages, count * sizeof(wr_page *));
  for (size_t i = 0; i < count; i++)
    if (pages[i]) pages[i]->owner = NULL;
  return wr_arena_copy(run->arena, &(wr_path_state){path, run->state->epoch, pages},
                       sizeof(wr_path_state));
}

const wr_path *wr_path_extend(wr_symbolic_run *run, const wr_path *path, wr_term *condition) {
  if (wr_term_is_ones(condition)) return path;
  wr_path longer = {path, condition, wr_term_and(path->condition, condition), path->depth + 1};
  return wr_arena_copy(run->arena, &longer, sizeof longer);
}

void wr_state_enter(wr_symbolic_run *run, wr_path_state *state) {
  run->state = state;
  if (!state) return;
  wr_terms_assume(state->path->condition);
  state->epoch = wr_term_resolve(state->epoch);
}

const wr_datum *wr_slot(const wr_path_state *state, uint32_t id) {
  const wr_page *page = state->pages[id / WR_SLOTS_IN_A_PAGE];
  return page ? page->slots[id % WR_SLOTS_IN_A_PAGE] : NULL;
}

void wr_set_slot(wr_symbolic_run *run, wr_path_state *state, uint32_t id, const wr_datum *datum) {
  wr_page **page = &state->pages[id / WR_SLOTS_IN_A_PAGE];
  if (!*page || (*page)->owner != state) {
    wr_terms_charge(run->terms, WR_SLOTS_IN_A_PAGE / 2);
    *page = *page ? wr_arena_copy(run->arena, *page, sizeof(wr_page)) : WR_NEW(run->arena, wr_page);
    (*page)->owner = state;
  }
  (*page)->slots[id % WR_SLOTS_IN_A_PAGE] = datum;
}

const wr_datum *wr_datum_of(wr_symbolic_run *run, uint32_t id) {
  const wr_instruction *definition = wr_module_definition(run->module, id);
  if (!definition) WR_REFUSE(run, "%%%u is not defined", id);
  const wr_datum *datum = run->constants[id] ? run->constants[id] : wr_slot(run->state, id);
  if (!datum)
    WR_REFUSE(run, "the prover does not model this result of %s",
              wr_opcode_name(definition->opcode));
  wr_terms_charge(run->terms, datum->count / 8);
  wr_datum *simpler = NULL;
  for (uint32_t i = 0; i < datum->count; i++) {
    wr_symbolic leaf = wr_symbolic_resolve(datum->leaves[i]);
    if (!simpler && !wr_symbolic_same(leaf, datum->leaves[i])) simpler = wr_datum_copy(run, datum);
    if (simpler) simpler->leaves[i] = leaf;
  }
  return simpler ? simpler : datum;
}

wr_symbolic wr_scalar_of(wr_symbolic_run *run, uint32_t id) {
  const wr_datum *datum = wr_datum_of(run, id);
  if (datum->count != 1) WR_REFUSE(run, "%%%u is no scalar", id);
  return datum->leaves[0];
}

const wr_datum *wr_datum_relax(wr_symbolic_run *run, const wr_datum *datum) {
  wr_datum *relaxed = wr_datum_copy(run, datum);
  for (uint32_t i = 0; i < datum->count; i++)
    relaxed->leaves[i] = wr_symbolic_relax(datum->leaves[i]);
  return relaxed;
}

void wr_fault_if(wr_symbolic_run *run, wr_term *condition, const char *subject) {
  condition = wr_term_and(wr_guard(run), wr_term_resolve(condition));
  if (!wr_term_is_zero(condition)) WR_PUSH(run->arena, &run->trace->faults, {condition, subject});
}

static bool has_row_major_column(const wr_datum *datum) {
  return datum->pointer && datum->pointer->component_stride;
}

// A logical pointer that depends on the path has no value, so its first use is refused.
static const wr_datum *merge_data(wr_symbolic_run *run, wr_term *is_first, const wr_datum *first,
                                  const wr_datum *second) {
  if (!first || !second || first->count != second->count || has_row_major_column(first) ||
      has_row_major_column(second) || (!first->count && (first->pointer || second->pointer)))
    return NULL;
  wr_datum *merged = wr_datum_create(run, first->count);
  for (uint32_t i = 0; i < merged->count; i++)
    merged->leaves[i] = wr_symbolic_choose(is_first, first->leaves[i], second->leaves[i]);
  return merged;
}

// `block` is NULL at a return, where only variables and the value returned live on.
static bool is_alive(const wr_symbolic_run *run, uint32_t id, const wr_block *block) {
  uint32_t opcode = wr_module_opcode_of(run->module, id);
  const wr_block *home = wr_cfg_block(&run->cfg, id);
  if (opcode == SpvOpVariable || opcode == SpvOpFunction) return true;
  return block && home && home->function == block->function && wr_block_dominates(home, block);
}

static void merge_slots(wr_symbolic_run *run, wr_term *is_first, wr_path_state *first,
                        const wr_path_state *second, const wr_block *block) {
  for (uint32_t page = 0; page < page_count(run); page++) {
    if (first->pages[page] == second->pages[page]) continue;
    wr_terms_charge(run->terms, 4);
    for (uint32_t id = page * WR_SLOTS_IN_A_PAGE; id < (page + 1) * WR_SLOTS_IN_A_PAGE; id++) {
      const wr_datum *one = wr_slot(first, id), *other = wr_slot(second, id);
      if (one && one != other)
        wr_set_slot(run, first, id,
                    is_alive(run, id, block) ? merge_data(run, is_first, one, other) : NULL);
    }
  }
}

static const wr_path *common_start(wr_symbolic_run *run, const wr_path *a, const wr_path *b) {
  uint32_t depths = a->depth + b->depth;
  while (a != b) {
    if (a->depth > b->depth)
      a = a->parent;
    else
      b = b->parent;
  }
  wr_terms_charge(run->terms, (depths - 2 * a->depth) / 16);
  return a;
}

// The condition of a path from `start` on, and the first branch of it.
static wr_term *rest_of(const wr_path *path, const wr_path *start, wr_term **first_branch) {
  wr_term *rest = *first_branch = wr_term_truth(path->last->owner, true);
  for (; path != start; path = path->parent) rest = wr_term_and(*first_branch = path->last, rest);
  return rest;
}

static void merge_pair(wr_symbolic_run *run, wr_path_state *first, const wr_path_state *second,
                       const wr_block *block) {
  const wr_path *start = common_start(run, first->path, second->path);
  wr_term *branches[2];
  wr_term *one = rest_of(first->path, start, &branches[0]);
  wr_term *other = rest_of(second->path, start, &branches[1]);
  wr_term *is_first = branches[0] == wr_term_not(branches[1]) ? branches[0] : one;
  merge_slots(run, is_first, first, second, block);
  first->epoch = wr_term_choose(is_first, first->epoch, second->epoch);
  first->path = wr_path_extend(run, start, wr_term_or(one, other));
}

// The paths that parted last meet first, so that a value's choices follow the decisions that were
// taken and not the shape of the graph.
wr_path_state *wr_states_merge(wr_symbolic_run *run, wr_path_states *states,
                               const wr_block *block) {
  while (states->count > 1) {
    size_t first = states->count - 2, second = first + 1;
    uint32_t deepest = 0;
    for (size_t i = states->count - WR_MIN(states->count, PAIRING_WINDOW); i < states->count; i++) {
      for (size_t k = i + 1; k < states->count; k++) {
        uint32_t depth = common_start(run, states->items[i]->path, states->items[k]->path)->depth;
        if (depth >= deepest) deepest = depth, first = i, second = k;
      }
    }
    merge_pair(run, states->items[first], states->items[second], block);
    WR_REMOVE_AT(states, second);
  }
  return states->count ? states->items[--states->count] : NULL;
}
