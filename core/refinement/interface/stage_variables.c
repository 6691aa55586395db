// Compares the inputs that a stage still reads, and the outputs that it writes.
#include "core/base/hash.h"
#include "core/refinement/interface/interface.h"
#include "core/refinement/interface/slots.h"
#include "core/spirv/types.h"

// These must stay as they are, with their values.
static const uint32_t OF_ANY[] = {SpvDecorationPatch, SpvDecorationPerPrimitiveNV,
                                  SpvDecorationPerViewNV, SpvDecorationPerVertexKHR};
static const uint32_t OF_INTERPOLATED[] = {SpvDecorationNoPerspective, SpvDecorationCentroid,
                                           SpvDecorationSample, SpvDecorationExplicitInterpAMD};
static const uint32_t OF_CAPTURED[] = {SpvDecorationOffset, SpvDecorationXfbBuffer,
                                       SpvDecorationXfbStride};

// The pipeline has a value of its own for these outputs while a shader does not write them.
static const uint32_t HAVE_DEFAULTS[] = {
    SpvBuiltInFragDepth,     SpvBuiltInSampleMask,    SpvBuiltInFragStencilRefEXT,
    SpvBuiltInLayer,         SpvBuiltInViewportIndex, SpvBuiltInPrimitiveShadingRateKHR,
    SpvBuiltInClipDistance,  SpvBuiltInCullDistance,  SpvBuiltInCullPrimitiveEXT,
    SpvBuiltInViewportMaskNV};

static uint32_t value_or_zero(const wr_interface_slot *slot, uint32_t decoration) {
  return wr_interface_slot_has(slot, decoration) ? wr_interface_slot_value(slot, decoration) : 0;
}

// 0 for a slot that the pipeline cannot name.
static uint64_t key_of(const wr_interface_slot *slot) {
  uint32_t built_in = wr_interface_slot_value(slot, SpvDecorationBuiltIn);
  if (built_in != UINT32_MAX) return wr_hash_combine(slot->storage, built_in);
  if (!wr_interface_slot_has(slot, SpvDecorationLocation)) return 0;
  bool counts_on = slot->block && !wr_decorations_has(slot->flow->decorations, slot->block,
                                                      slot->member, SpvDecorationLocation);
  uint32_t parts[] = {slot->storage, wr_interface_slot_value(slot, SpvDecorationLocation),
                      value_or_zero(slot, SpvDecorationComponent),
                      value_or_zero(slot, SpvDecorationIndex), counts_on ? slot->member : 0};
  return wr_hash_bytes((wr_bytes){(const uint8_t *)parts, sizeof parts});
}

static void compare_decorations(wr_interfaces *pair, const wr_interface_slot *old,
                                const wr_interface_slot *new, const char *complaint,
                                const uint32_t *list, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (wr_interface_slot_value(old, list[i]) == wr_interface_slot_value(new, list[i])) continue;
    wr_interfaces_report(pair, WR_CERTAIN, complaint, "%s has %s %s",
                         wr_interface_slot_describe(new),
                         !wr_interface_slot_has(new, list[i])  ? "lost"
                         : wr_interface_slot_has(old, list[i]) ? "another"
                                                               : "gained",
                         wr_enumerant_name("Decoration", list[i]));
  }
}

static const char *scalar_name(const wr_interface_slot *slot) {
  const wr_module *module = slot->flow->module;
  return wr_arena_format(slot->flow->arena, "%u-bit %s", wr_type_width(module, slot->type),
                         wr_type_is_float(module, slot->type)    ? "floats"
                         : wr_type_is_signed(module, slot->type) ? "signed integers"
                                                                 : "unsigned integers");
}

static void compare_types(wr_interfaces *pair, const wr_interface_slot *old,
                          const wr_interface_slot *new) {
  static const char complaint[] = "the type of an input or output differs";
  const wr_module *before = pair->before.module, *after = pair->after.module;
  if (!wr_type_width(before, old->type) || !wr_type_width(after, new->type)) return;
  uint32_t had = wr_type_element_count(before, old->type);
  uint32_t has = wr_type_element_count(after, new->type);
  if (strcmp(scalar_name(old), scalar_name(new)))
    wr_interfaces_report(pair, WR_CERTAIN, complaint, "%s held %s and holds %s",
                         wr_interface_slot_describe(new), scalar_name(old), scalar_name(new));
  // Whether this matters depends on the neighbouring stage, and on maintenance4.
  else if (had != has)
    wr_interfaces_report(pair, WR_SUSPECT, complaint, "%s had %u components and has %u",
                         wr_interface_slot_describe(new), WR_MAX(had, 1U), WR_MAX(has, 1U));
}

static void compare_interpolation(wr_interfaces *pair, const wr_interface_slot *old,
                                  const wr_interface_slot *new) {
  static const char complaint[] = "interpolation differs";
  compare_decorations(pair, old, new, complaint, (uint32_t[]){SpvDecorationFlat}, 1);
  if (!wr_interface_slot_has(new, SpvDecorationFlat))
    compare_decorations(pair, old, new, complaint, OF_INTERPOLATED, WR_COUNT_OF(OF_INTERPOLATED));
}

static void compare_slot(wr_interfaces *pair, const wr_interface_slot *old,
                         const wr_interface_slot *new) {
  static const char complaint[] = "a decoration of an input or output differs";
  bool is_fragment = wr_instruction_operand(pair->after.entry, 0) == SpvExecutionModelFragment;
  if (!wr_interface_slot_has(new, SpvDecorationBuiltIn)) {
    compare_types(pair, old, new);
    compare_decorations(pair, old, new, complaint, OF_ANY, WR_COUNT_OF(OF_ANY));
    if (is_fragment && new->storage == SpvStorageClassInput) compare_interpolation(pair, old, new);
  }
  if (is_fragment || new->storage != SpvStorageClassOutput) return;
  if (wr_interface_slot_has(old, SpvDecorationInvariant) &&
      !wr_interface_slot_has(new, SpvDecorationInvariant))
    wr_interfaces_report(pair, WR_CERTAIN, "Invariant is lost", "%s",
                         wr_interface_slot_describe(new));
  if (value_or_zero(old, SpvDecorationStream) != value_or_zero(new, SpvDecorationStream))
    compare_decorations(pair, old, new, complaint, (uint32_t[]){SpvDecorationStream}, 1);
  if (wr_interface_slot_has(old, SpvDecorationXfbBuffer) &&
      (wr_interface_slot_has(old, SpvDecorationOffset) ||
       wr_interface_slot_has(new, SpvDecorationOffset)))
    compare_decorations(pair, old, new, complaint, OF_CAPTURED, WR_COUNT_OF(OF_CAPTURED));
}

static bool has_default(const wr_interface_slot *slot) {
  for (size_t i = 0; i < WR_COUNT_OF(HAVE_DEFAULTS); i++) {
    if (wr_interface_slot_value(slot, SpvDecorationBuiltIn) == HAVE_DEFAULTS[i]) return true;
  }
  return false;
}

// An output that was declared and never written was undefined, so any value may do. One that was
// not declared may have been part of another, unless all the others are still there.
static void report_new_output(wr_interfaces *pair, const wr_interface_slot *new, bool is_addition) {
  wr_interfaces_report(pair, has_default(new) || is_addition ? WR_CERTAIN : WR_SUSPECT,
                       "an output is newly written", "%s", wr_interface_slot_describe(new));
}

static void report_new_input(wr_interfaces *pair, const wr_interface_slot *new) {
  uint32_t built_in = wr_interface_slot_value(new, SpvDecorationBuiltIn);
  if (built_in == SpvBuiltInSampleId || built_in == SpvBuiltInSamplePosition)
    wr_interfaces_report(pair, WR_SUSPECT, "the shader now runs for each sample", "it reads %s",
                         wr_interface_slot_describe(new));
  else if (built_in == UINT32_MAX)
    wr_interfaces_report(pair, WR_SUSPECT, "an input is new", "%s",
                         wr_interface_slot_describe(new));
}

// A key that several variables share, as only a lax validator lets them, has no slot.
static wr_map index_slots(wr_arena *arena, wr_interface_slots slots) {
  wr_map by_key = {0};
  WR_FOREACH(slot, &slots) {
    const wr_map_value *found = wr_map_find(&by_key, key_of(slot));
    const wr_interface_slot *first = found ? found->pointer : slot;
    wr_map_insert(arena, &by_key, key_of(slot))->pointer =
        first && first->variable == slot->variable ? slot : NULL;
  }
  return by_key;
}

static uint32_t whole_type(const wr_interface_slot *slot) {
  const wr_module *module = slot->flow->module;
  return wr_type_pointee(module, wr_type_of(module, slot->variable));
}

static bool keeps_outputs(wr_interface_slots old_slots, const wr_map *new_by_key) {
  WR_FOREACH(old, &old_slots) {
    if (old->storage != SpvStorageClassOutput) continue;
    const wr_map_value *found = wr_map_find(new_by_key, key_of(old));
    const wr_interface_slot *new = found ? found->pointer : NULL;
    if (!new || wr_type_element_count(old->flow->module, whole_type(old)) !=
                    wr_type_element_count(new->flow->module, whole_type(new)))
      return false;
  }
  return true;
}

void wr_compare_stage_variables(wr_interfaces *pair) {
  wr_interface_slots old_slots = wr_interface_slots_of_stage(&pair->before);
  wr_interface_slots new_slots = wr_interface_slots_of_stage(&pair->after);
  wr_map old_by_key = index_slots(pair->after.arena, old_slots);
  wr_map new_by_key = index_slots(pair->after.arena, new_slots);
  WR_FOREACH(new, &new_slots) {
    bool is_output = new->storage == SpvStorageClassOutput;
    if (!key_of(new) || !(new->access &(is_output ? WR_IS_WRITTEN : WR_IS_READ))) continue;
    const wr_map_value *found = wr_map_find(&old_by_key, key_of(new));
    const wr_interface_slot *old = found ? found->pointer : NULL;
    if (found && !old) continue;
    if (is_output && !(old && old->access & WR_IS_WRITTEN))
      report_new_output(pair, new,
                        !old && !wr_interface_slot_has(new, SpvDecorationBuiltIn) &&
                            keeps_outputs(old_slots, &new_by_key));
    else if (old)
      compare_slot(pair, old, new);
    else
      report_new_input(pair, new);
  }
}
