// Compares the descriptors that a shader still uses: their types, and what is promised of them.
#include "core/base/hash.h"
#include "core/refinement/interface/interface.h"
#include "core/refinement/interface/slots.h"
#include "core/spirv/types.h"

enum { SAMPLED_TYPE, DIMENSION, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT };

static const char COMBINED[] = "a combined image sampler", IMAGE[] = "a sampled image",
                  SAMPLER[] = "a sampler";

typedef struct {
  wr_certainty certainty;
  const char *complaint, *detail; // NULL where there is no difference.
} difference;

static const wr_instruction *image_of(const wr_interface_slot *slot) {
  const wr_instruction *type = wr_module_definition(slot->flow->module, slot->type);
  if (type && type->opcode == SpvOpTypeSampledImage)
    type = wr_module_definition(slot->flow->module, wr_instruction_operand(type, 0));
  return type && type->opcode == SpvOpTypeImage ? type : NULL;
}

static const char *descriptor_type(const wr_interface_slot *slot) {
  if (slot->storage == SpvStorageClassStorageBuffer ||
      (slot->block && wr_flow_has(slot->flow, slot->block, SpvDecorationBufferBlock)))
    return "a storage buffer";
  if (slot->storage == SpvStorageClassUniform) return "a uniform buffer";
  uint32_t opcode = wr_module_opcode_of(slot->flow->module, slot->type);
  const wr_instruction *image = image_of(slot);
  if (!image) return opcode == SpvOpTypeSampler ? SAMPLER : "another kind of resource";
  bool is_storage = wr_instruction_operand(image, SAMPLED) == 2;
  if (wr_instruction_operand(image, DIMENSION) == SpvDimSubpassData) return "an input attachment";
  if (wr_instruction_operand(image, DIMENSION) == SpvDimBuffer)
    return is_storage ? "a storage texel buffer" : "a uniform texel buffer";
  return is_storage ? "a storage image" : opcode == SpvOpTypeSampledImage ? COMBINED : IMAGE;
}

static bool is_for_sampling(const char *type) {
  return type == COMBINED || type == IMAGE || type == SAMPLER;
}

static const char *describe_shape(const wr_interface_slot *slot) {
  const wr_instruction *image = image_of(slot);
  uint32_t texel = wr_instruction_operand(image, SAMPLED_TYPE);
  return wr_arena_format(slot->flow->arena, "%s%s%s of %u-bit %s",
                         wr_enumerant_name("Dim", wr_instruction_operand(image, DIMENSION)),
                         wr_instruction_operand(image, ARRAYED) ? " array" : "",
                         wr_instruction_operand(image, MULTISAMPLED) ? " multisampled" : "",
                         wr_type_width(image->module, texel),
                         wr_type_is_float(image->module, texel) ? "floats" : "integers");
}

static difference was(const wr_interface_slot *slot, wr_certainty certainty, const char *complaint,
                      const char *old, const char *new) {
  return (difference){certainty, complaint,
                      wr_arena_format(slot->flow->arena, "was %s and is %s", old, new)};
}

static difference compare_images(const wr_interface_slot *old, const wr_interface_slot *new) {
  if (strcmp(describe_shape(old), describe_shape(new)))
    return was(new, WR_CERTAIN, "an image's type differs", describe_shape(old),
               describe_shape(new));
  uint32_t had = wr_instruction_operand(image_of(old), FORMAT);
  uint32_t has = wr_instruction_operand(image_of(new), FORMAT);
  // An unknown format fits any image, but needs a feature.
  if (had != has)
    return was(new, has == SpvImageFormatUnknown ? WR_SUSPECT : WR_CERTAIN,
               "an image's format differs", wr_enumerant_name("ImageFormat", had),
               wr_enumerant_name("ImageFormat", has));
  if (wr_interface_slot_value(old, SpvDecorationInputAttachmentIndex) !=
      wr_interface_slot_value(new, SpvDecorationInputAttachmentIndex))
    return (difference){WR_CERTAIN, "an input attachment differs", "has another index"};
  return (difference){0};
}

static bool loses(const wr_interface_slot *old, const wr_interface_slot *new, uint32_t decoration) {
  return wr_interface_slot_has(old, decoration) && !wr_interface_slot_has(new, decoration);
}

// Whether aliasing matters depends on what else is bound, and the instructions may say Volatile.
static difference compare_promises(const wr_interfaces *pair, const wr_interface_slot *old,
                                   const wr_interface_slot *new) {
  bool has_same_model =
      !wr_interfaces_allow(pair, WR_CLAUSE_CHANGES_MEMORY_MODEL) &&
      !wr_module_has_capability(pair->after.module, SpvCapabilityVulkanMemoryModel);
  if (has_same_model && loses(old, new, SpvDecorationCoherent) &&
      !wr_interface_slot_has(new, SpvDecorationVolatile))
    return (difference){WR_CERTAIN, "Coherent is lost", "had it"};
  if (has_same_model && loses(old, new, SpvDecorationVolatile))
    return (difference){WR_SUSPECT, "Volatile is lost", "had it"};
  if (loses(old, new, SpvDecorationAliased))
    return (difference){WR_SUSPECT, "Aliased is lost", "had it"};
  if (!wr_interface_slot_has(old, SpvDecorationRestrict) &&
      wr_interface_slot_has(new, SpvDecorationRestrict))
    return (difference){WR_SUSPECT, "Restrict is gained", "did not have it"};
  return (difference){0};
}

static difference compare_slot(const wr_interfaces *pair, const wr_interface_slot *old,
                               const wr_interface_slot *new) {
  const char *had = descriptor_type(old), *has = descriptor_type(new);
  // A combined descriptor may also be declared as an image and a sampler.
  if (strcmp(had, has) && !(had == COMBINED && is_for_sampling(has)))
    return was(new, is_for_sampling(had) && has == COMBINED ? WR_SUSPECT : WR_CERTAIN,
               "a descriptor's type differs", had, has);
  difference found = image_of(old) && image_of(new) ? compare_images(old, new) : (difference){0};
  return found.complaint ? found : compare_promises(pair, old, new);
}

static uint64_t binding_of(const wr_interface_slot *slot) {
  uint32_t set = wr_interface_slot_value(slot, SpvDecorationDescriptorSet);
  return (uint64_t)(set == UINT32_MAX ? 0 : set) << 32 |
         wr_interface_slot_value(slot, SpvDecorationBinding);
}

static uint64_t member_key(const wr_interface_slot *slot) {
  return wr_hash_combine(binding_of(slot), wr_interface_slot_value(slot, SpvDecorationOffset));
}

typedef struct candidate {
  const wr_interface_slot *slot;
  const struct candidate *next;
} candidate;

static void add_candidate(wr_arena *arena, wr_map *map, uint64_t key,
                          const wr_interface_slot *slot) {
  wr_map_value *first = wr_map_insert(arena, map, key);
  first->pointer = wr_arena_copy(arena, &(candidate){slot, first->pointer}, sizeof(candidate));
}

// Several variables may share a binding, so the one that fits best counts.
static difference least_difference(const wr_interfaces *pair, const candidate *list,
                                   const wr_interface_slot *new) {
  difference least = {0};
  for (; list; list = list->next) {
    difference found = compare_slot(pair, list->slot, new);
    if (!found.complaint) return found;
    if (!least.complaint || found.certainty < least.certainty) least = found;
  }
  return least;
}

void wr_compare_descriptors(wr_interfaces *pair) {
  if (wr_interfaces_allow(pair, WR_CLAUSE_CHANGES_DESCRIPTORS)) return;
  wr_interface_slots old_slots = wr_interface_slots_of_descriptors(&pair->before);
  wr_interface_slots new_slots = wr_interface_slots_of_descriptors(&pair->after);
  wr_map by_member = {0}, by_binding = {0};
  WR_FOREACH(old, &old_slots) {
    add_candidate(pair->after.arena, &by_member, member_key(old), old);
    add_candidate(pair->after.arena, &by_binding, binding_of(old), old);
  }
  bool keeps_offsets = !wr_interfaces_allow(pair, WR_CLAUSE_CHANGES_LAYOUT);
  WR_FOREACH(new, &new_slots) {
    if (!new->access) continue;
    const wr_map_value *list = keeps_offsets ? wr_map_find(&by_member, member_key(new)) : NULL;
    if (!list) list = wr_map_find(&by_binding, binding_of(new));
    difference found = list ? least_difference(pair, list->pointer, new)
                            : (difference){WR_SUSPECT, "a descriptor is new", "was not declared"};
    if (found.complaint)
      wr_interfaces_report(pair, found.certainty, found.complaint, "%s %s",
                           wr_interface_slot_describe(new), found.detail);
  }
}
