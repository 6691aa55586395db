// Gives one form to the traces of effects that no execution can tell apart.
#include <stdlib.h>

#include "core/interpreter/machine.h"

enum {
  BOTH_WAYS = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask,
  ORDERS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask,
  STORAGE_CLASSES = 2 * SpvMemorySemanticsOutputMemoryMask - SpvMemorySemanticsUniformMemoryMask,
  IGNORED = SpvMemorySemanticsSubgroupMemoryMask | SpvMemorySemanticsAtomicCounterMemoryMask,
  RESOURCES = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask |
              SpvMemorySemanticsCrossWorkgroupMemoryMask,
};

void wr_effect_set_ordering(const wr_machine *machine, wr_effect *effect, uint64_t memory_scope,
                            uint64_t semantics) {
  uint32_t orders = semantics & BOTH_WAYS ? ORDERS : semantics & ORDERS;
  effect->memory_scope =
      memory_scope == SpvScopeQueueFamily ? SpvScopeDevice : (uint32_t)memory_scope;
  effect->semantics =
      orders && semantics & STORAGE_CLASSES ? orders | (semantics & STORAGE_CLASSES) : 0;
  if (!effect->semantics && wr_opcode_class_of(effect->opcode) == WR_CLASS_BARRIER)
    effect->memory_scope = SpvScopeInvocation;
  if (effect->semantics & SpvMemorySemanticsReleaseMask && effect->semantics & RESOURCES)
    effect->released = machine->invocation->first_writes;
}

// Scopes are numbered from the widest to the narrowest, but for ShaderCall.
static uint32_t narrowness(uint64_t scope) {
  return scope == SpvScopeShaderCallKHR ? 2 * SpvScopeDevice + 1 : 2 * (uint32_t)scope;
}

bool wr_effect_orders_all_of(const wr_effect *after, const wr_effect *before) {
  uint32_t needed = narrowness(before->memory_scope);
  // No other workgroup sees a workgroup's memory.
  if ((before->semantics & STORAGE_CLASSES) == SpvMemorySemanticsWorkgroupMemoryMask)
    needed = WR_MAX(needed, narrowness(SpvScopeWorkgroup));
  return !(before->semantics & ~after->semantics & ~(uint32_t)IGNORED) &&
         narrowness(after->memory_scope) <= needed && after->released >= before->released;
}

typedef enum { FIXED, VOLATILE_LOAD, BARRIER, RELAXED_ATOMIC } effect_kind;

static effect_kind kind_of(const wr_effect *effect) {
  switch (effect->opcode) {
  case SpvOpLoad:
  case SpvOpImageRead:
  case SpvOpImageSparseRead: return VOLATILE_LOAD;
  case SpvOpControlBarrier:
  case SpvOpMemoryBarrier: return BARRIER;
  default: return effect->is_relaxed ? RELAXED_ATOMIC : FIXED;
  }
}

static size_t merge_barriers(wr_effect *barriers, size_t count) {
  wr_effect *all = barriers;
  for (const wr_effect *each = barriers + 1; each < barriers + count; each++) {
    all->semantics |= each->semantics;
    all->released = WR_MAX(all->released, each->released);
    if (narrowness(each->memory_scope) < narrowness(all->memory_scope))
      all->memory_scope = each->memory_scope;
    if (each->values.count &&
        (!all->values.count || narrowness(each->values.items[0].scalar.bits) <
                                   narrowness(all->values.items[0].scalar.bits))) {
      all->opcode = each->opcode;
      all->values = each->values;
    }
  }
  return 1;
}

// How the operands of two atomics with this opcode make that of one.
static wr_operation combination_of(uint32_t opcode) {
  switch (opcode) {
  case SpvOpAtomicIAdd: return WR_OP_IAdd;
  case SpvOpAtomicSMin: return WR_OP_SMin;
  case SpvOpAtomicUMin: return WR_OP_UMin;
  case SpvOpAtomicSMax: return WR_OP_SMax;
  case SpvOpAtomicUMax: return WR_OP_UMax;
  case SpvOpAtomicAnd: return WR_OP_BitwiseAnd;
  case SpvOpAtomicOr: return WR_OP_BitwiseOr;
  case SpvOpAtomicXor: return WR_OP_BitwiseXor;
  case SpvOpAtomicFAddEXT: return WR_OP_FAdd;
  case SpvOpAtomicFMinEXT: return WR_OP_NMin;
  case SpvOpAtomicFMaxEXT: return WR_OP_NMax;
  default: return WR_OP_NONE;
  }
}

static bool absorb(wr_effect *earlier, const wr_effect *later) {
  bool overwrites = later->opcode == SpvOpAtomicStore || later->opcode == SpvOpAtomicExchange;
  wr_operation operation = combination_of(later->opcode);
  if (earlier->opcode != later->opcode || (!overwrites && !operation) ||
      earlier->values.count != 1 || later->values.count != 1 ||
      earlier->values.items->width != later->values.items->width)
    return false;
  wr_typed_scalar *value = earlier->values.items;
  wr_scalar next = later->values.items->scalar;
  value->scalar = overwrites ? next
                             : wr_operate2(&(wr_arithmetic){.width = (uint8_t)value->width},
                                           operation, value->scalar, next);
  if (narrowness(later->memory_scope) < narrowness(earlier->memory_scope))
    earlier->memory_scope = later->memory_scope;
  return true;
}

static size_t merge_atomics(wr_effect *atomics, size_t count) {
  WR_SCOPED_ARENA(arena);
  wr_map latest = {0};
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    wr_map_value *earlier = wr_map_insert(&arena, &latest, atomics[i].target);
    if (earlier->pointer && absorb(earlier->pointer, &atomics[i])) continue;
    atomics[kept] = atomics[i];
    earlier->pointer = &atomics[kept++];
  }
  return kept;
}

static int compare_numbers(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

static int compare_loads(const void *first, const void *second) {
  const wr_effect *a = first, *b = second;
  return a->place != b->place ? compare_numbers(a->place, b->place)
                              : compare_numbers(a->opcode, b->opcode);
}

// Returns how many are left of effects of one kind that follow one another.
static size_t normalize_series(wr_effect *effects, size_t count) {
  effect_kind kind = kind_of(effects);
  if (kind == FIXED || count == 1) return count;
  if (kind == BARRIER) return merge_barriers(effects, count);
  if (kind == RELAXED_ATOMIC) return merge_atomics(effects, count);
  qsort(effects, count, sizeof *effects, compare_loads);
  return count;
}

void wr_effects_normalize(wr_run *run) {
  wr_effect *effects = run->effects.items;
  size_t kept = 0;
  for (size_t first = 0, end = 0; first < run->effects.count; first = end) {
    while (end < run->effects.count && effects[end].invocation == effects[first].invocation &&
           kind_of(&effects[end]) == kind_of(&effects[first]))
      end++;
    size_t count = normalize_series(effects + first, end - first);
    memmove(effects + kept, effects + first, count * sizeof *effects);
    kept += count;
  }
  run->effects.count = kept;
}
