// Loads and stores. The invocation's own variables are values in its state; all other memory is a
// log of stores, which a load searches.
#include "core/refinement/proof/execution/invocation.h"
#include "core/spirv/operands.h"

wr_term *wr_logged_meets(const wr_logged *first, const wr_logged *second) {
  wr_term *same = wr_term_equal(first->offset, second->offset);
  if (wr_term_is_zero(same)) return same;
  same = wr_term_and(same, wr_term_equal(first->element, second->element));
  return wr_term_and(same, wr_term_equal(first->epoch, second->epoch));
}

wr_symbolic wr_area_read(wr_execution *execution, wr_area *area, wr_side side, wr_logged place,
                         uint32_t width) {
  wr_symbolic value =
      area->starts_undefined
          ? wr_symbolic_undefined(&execution->terms, width)
          : wr_symbolic_defined(wr_input_term(execution, (wr_source){.area = area}, width,
                                              WR_TERMS(place.element, place.offset, place.epoch)));
  wr_terms_charge(&execution->terms, area->stores[side].count);
  WR_FOREACH(store, &area->stores[side]) {
    wr_term *meets = store->value.bits->width == width ? wr_logged_meets(store, &place) : NULL;
    if (meets && !wr_term_is_zero(meets))
      value = wr_symbolic_choose(wr_term_and(wr_term_resolve(store->guard), meets), store->value,
                                 value);
  }
  return value;
}

static const wr_datum *contents_of(wr_symbolic_run *run, const wr_reference *reference) {
  const wr_datum *contents = wr_slot(run->state, reference->variable);
  if (!contents) WR_REFUSE(run, "a variable is too large, or of a type that is not modelled");
  wr_terms_charge(run->terms, reference->alternatives.count * reference->pointee->leaf_count);
  return contents;
}

static void load_own(wr_symbolic_run *run, const wr_reference *source, wr_datum *result) {
  const wr_datum *contents = contents_of(run, source);
  WR_FOREACH(each, &source->alternatives) {
    for (uint32_t i = 0; i < result->count; i++) {
      wr_symbolic leaf = wr_symbolic_resolve(contents->leaves[each->leaf + i]);
      result->leaves[i] = each == source->alternatives.items
                              ? leaf
                              : wr_symbolic_choose(each->condition, leaf, result->leaves[i]);
    }
  }
}

static void store_own(wr_symbolic_run *run, const wr_reference *target, const wr_datum *value) {
  wr_datum *contents = wr_datum_copy(run, contents_of(run, target));
  WR_FOREACH(each, &target->alternatives) {
    wr_symbolic *leaves = contents->leaves + each->leaf;
    for (uint32_t i = 0; i < value->count; i++)
      leaves[i] = wr_symbolic_choose(each->condition, value->leaves[i], leaves[i]);
  }
  wr_set_slot(run, run->state, target->variable, contents);
}

// Decorations and memory operands are not modelled one by one: the output's must be the original's.
static uint64_t manner_of(const wr_reference *reference) {
  return wr_hash_combine(wr_hash_combine(reference->area->name, reference->marks.hash),
                         reference->marks.flags & ~WR_MARK_READ_ONLY);
}

static void check_access(wr_symbolic_run *run, const wr_reference *reference) {
  bool is_handle = reference->area->storage_class == SpvStorageClassUniformConstant;
  uint64_t key = wr_hash_combine(manner_of(reference),
                                 (is_handle ? reference->offset : reference->element)->likeness);
  if (!wr_terms_have_precedent(run->terms, key))
    wr_object(run, wr_arena_format(run->arena, "the output uses %s as the original does not",
                                   reference->area->title));
  if (reference->area->storage_class == SpvStorageClassPhysicalStorageBuffer)
    wr_fault_if(run,
                wr_term_function(run->terms, 1, wr_hash_combine(key, reference->pointee->width),
                                 WR_TERMS(reference->offset)),
                "an access through a bad address");
}

void wr_note_use(wr_symbolic_run *run, const wr_reference *reference) {
  wr_fault_if(run, reference->is_outside, "an access out of bounds");
  check_access(run, reference);
  reference->area->is_read[run->side] = true;
  reference->area->is_written_by_effect |= reference->area->storage_class != SpvStorageClassInput;
}

static bool is_volatile(const wr_reference *reference) {
  uint32_t storage = reference->area->storage_class;
  return reference->marks.flags & WR_MARK_VOLATILE && storage != SpvStorageClassInput &&
         storage != SpvStorageClassUniformConstant;
}

// A store that may show under another name is an effect, so that every later load is unknown.
static bool may_alias(const wr_symbolic_run *run, const wr_reference *reference) {
  return reference->area->has_layout &&
         (reference->marks.flags & WR_MARK_ALIASED || run->has_physical_pointers);
}

static void log_access(wr_symbolic_run *run, const wr_reference *reference, uint32_t opcode,
                       const wr_symbolic *value) {
  wr_symbolic values[] = {wr_symbolic_defined(reference->element),
                          wr_symbolic_defined(reference->offset),
                          value ? *value : (wr_symbolic){0}};
  uint64_t name = wr_hash_combine(manner_of(reference), opcode << 8 | reference->pointee->width);
  wr_log_effect(run, name, (wr_symbolics){values, value ? 3 : 2});
}

static uint32_t unit_of(wr_symbolic_run *run, const wr_reference *reference) {
  uint32_t width = reference->pointee->width;
  if (reference->area->has_layout && width < run->execution->unit)
    WR_REFUSE(run, "a buffer holds a Boolean");
  return reference->area->has_layout ? run->execution->unit : width;
}

static wr_logged place_of(wr_symbolic_run *run, const wr_reference *reference, uint32_t bit) {
  wr_terms_charge(run->terms, 4);
  return (wr_logged){wr_guard(run), run->state->epoch, reference->element,
                     wr_term_add(reference->offset, wr_term_like(reference->offset, bit / 8))};
}

static bool never_changes(const wr_symbolic_run *run, const wr_reference *source) {
  enum { OPEN_TO_OTHERS = WR_MARK_VOLATILE | WR_MARK_COHERENT };
  if (source->area->storage_class == SpvStorageClassUniformConstant) return true;
  return source->marks.flags & WR_MARK_READ_ONLY && !(source->marks.flags & OPEN_TO_OTHERS) &&
         !may_alias(run, source) && !source->area->is_written_by_effect &&
         !source->area->stores[run->side].count;
}

static wr_symbolic load_leaf(wr_symbolic_run *run, const wr_reference *source) {
  wr_area *area = source->area;
  if (is_volatile(source)) log_access(run, source, SpvOpLoad, NULL);
  area->is_read[run->side] = true;
  wr_symbolic leaf = {0};
  for (uint32_t bit = 0, unit = unit_of(run, source); bit < source->pointee->width; bit += unit) {
    wr_logged place = place_of(run, source, bit);
    WR_PUSH(run->arena, &area->loads[run->side], place);
    if (never_changes(run, source)) place.epoch = wr_word_term(run, 0);
    wr_symbolic part = wr_area_read(run->execution, area, run->side, place, unit);
    leaf = bit ? wr_symbolic_concatenate(part, leaf) : part;
  }
  return source->marks.flags & WR_MARK_RELAXED ? wr_symbolic_relax(leaf) : leaf;
}

static void store_leaf(wr_symbolic_run *run, const wr_reference *target, wr_symbolic leaf) {
  if (target->marks.flags & WR_MARK_RELAXED) leaf = wr_symbolic_relax(leaf);
  if (is_volatile(target) || may_alias(run, target)) {
    target->area->is_written_by_effect = true;
    log_access(run, target, SpvOpStore, &leaf);
    return;
  }
  for (uint32_t bit = 0, unit = unit_of(run, target); bit < leaf.bits->width; bit += unit) {
    wr_logged store = place_of(run, target, bit);
    store.value = wr_symbolic_extract(leaf, bit, unit);
    WR_PUSH(run->arena, &target->area->stores[run->side], store);
  }
}

// Gives the leaf after the last one that it took or set.
static wr_symbolic *access_leaves(wr_symbolic_run *run, const wr_reference *reference,
                                  wr_symbolic *next, bool stores) {
  for (uint32_t i = 0; reference->pointee->leaf_count && i < reference->pointee->length; i++) {
    wr_reference part = *reference;
    wr_reference_step(run, &part, wr_word_term(run, i));
    next = access_leaves(run, &part, next, stores);
  }
  if (!reference->pointee->width) return next;
  check_access(run, reference);
  if (stores)
    store_leaf(run, reference, *next);
  else
    *next = load_leaf(run, reference);
  return next + 1;
}

static const wr_datum *load(wr_symbolic_run *run, wr_reference source) {
  wr_datum *result = wr_undefined_datum(run, source.pointee);
  wr_fault_if(run, source.is_outside, "a load out of bounds");
  if (source.area)
    access_leaves(run, &source, result->leaves, false);
  else
    load_own(run, &source, result);
  return source.marks.flags & WR_MARK_RELAXED ? wr_datum_relax(run, result) : result;
}

void wr_store_through(wr_symbolic_run *run, wr_reference target, const wr_datum *value) {
  wr_require_whole(run, target.pointee);
  if (value->count != target.pointee->leaf_count) WR_REFUSE(run, "a store does not fit its type");
  wr_fault_if(run, target.is_outside, "a store out of bounds");
  if (target.area)
    access_leaves(run, &target, wr_datum_copy(run, value)->leaves, true);
  else
    store_own(run, &target, value);
}

// With the instruction's memory operands. Any that order accesses make it an effect.
static wr_reference accessed(wr_symbolic_run *run, const wr_instruction *access, uint32_t index) {
  enum { HINTS = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask };
  wr_reference reference = wr_reference_of(run, access->operands[index]);
  uint32_t first = access->opcode == SpvOpLoad ? 1 : 2;
  WR_FOREACH_OPERAND(operand, run->module, access) {
    if (operand->index < first || !*operand->words) continue;
    bool is_id = operand->category == WR_OPERAND_ID;
    reference.marks.hash =
        wr_hash_combine(reference.marks.hash,
                        is_id ? wr_scalar_of(run, *operand->words).bits->hash : *operand->words);
    if (operand->category == WR_OPERAND_MASK && *operand->words & ~HINTS)
      reference.marks.flags |= WR_MARK_VOLATILE;
  }
  return reference;
}

static const wr_datum *follow_chain(wr_symbolic_run *run, const wr_instruction *chain) {
  wr_reference reference = wr_reference_of(run, chain->operands[0]);
  reference.marks.flags &= ~WR_MARK_NON_UNIFORM;
  for (uint32_t i = 1; i < chain->operand_count; i++)
    wr_reference_step(run, &reference, wr_index_of(run, chain->operands[i]));
  return wr_reference_datum(run, reference);
}

static const wr_datum *array_length(wr_symbolic_run *run, const wr_instruction *instruction) {
  wr_reference array = wr_reference_of(run, instruction->operands[0]);
  wr_fault_if(run, array.is_outside, "an access out of bounds");
  wr_reference_step(run, &array, wr_word_term(run, instruction->operands[1]));
  wr_datum *result = wr_undefined_datum(run, wr_shape_of(run, instruction->type));
  result->leaves[0] = wr_symbolic_defined(
      wr_term_resize(wr_runtime_length(run, &array), result->leaves[0].bits->width, false));
  check_access(run, &array);
  return result;
}

bool wr_execute_access(wr_symbolic_run *run, const wr_instruction *instruction,
                       const wr_datum **result) {
  switch (instruction->opcode) {
  case SpvOpVariable: wr_declare_symbolic_variable(run, instruction); break;
  case SpvOpLoad: *result = load(run, accessed(run, instruction, 0)); break;
  case SpvOpStore:
    wr_store_through(run, accessed(run, instruction, 0),
                     wr_datum_of(run, instruction->operands[1]));
    break;
  case SpvOpCopyMemory:
    wr_store_through(run, accessed(run, instruction, 0), load(run, accessed(run, instruction, 1)));
    break;
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain: *result = follow_chain(run, instruction); break;
  case SpvOpArrayLength: *result = array_length(run, instruction); break;
  default: return false;
  }
  return true;
}
