// Looks for accesses that have lost NonUniform. Where the resource differs between invocations,
// Vulkan wants it on the very operand that an instruction accesses memory through.
#include "core/refinement/interface/interface.h"
#include "core/spirv/types.h"

// The places that are accessed through an array of descriptors at an index that is no constant.
typedef struct {
  wr_places marked, unmarked;
  wr_places unmarked_varying;
  wr_places hinted, unhinted_varying; // A hint is the decoration anywhere on the way.
} accesses;

typedef struct {
  bool is_indexed, varies, is_hinted;
} path;

static bool is_descriptor_array(const wr_flow *flow, uint32_t pointer) {
  const wr_module *module = flow->module;
  uint32_t pointee =
      wr_module_opcode_of(module, wr_type_pointee(module, wr_type_of(module, pointer)));
  return wr_flow_has(flow, pointer, SpvDecorationBinding) &&
         (pointee == SpvOpTypeArray || pointee == SpvOpTypeRuntimeArray);
}

static bool is_constant(const wr_flow *flow, uint32_t id) {
  const wr_instruction *value = wr_module_definition(flow->module, id);
  while (value && value->opcode == SpvOpCopyObject)
    value = wr_module_definition(flow->module, wr_instruction_operand(value, 0));
  return !value || wr_opcode_is_constant(value->opcode) || value->opcode == SpvOpUndef;
}

static void follow_one(const wr_flow *flow, uint32_t id, path *found, uint32_t *sampler) {
  for (const wr_instruction *each = wr_module_definition(flow->module, id); each;
       each = wr_module_definition(flow->module, wr_flow_base(each))) {
    uint32_t second = wr_instruction_operand(each, 1);
    found->is_hinted |= wr_flow_has(flow, each->result, SpvDecorationNonUniform);
    if (each->opcode == SpvOpImage) sampler = NULL;
    if (each->opcode == SpvOpSampledImage && sampler) *sampler = second;
    bool is_chain = each->opcode == SpvOpAccessChain || each->opcode == SpvOpInBoundsAccessChain;
    if (is_chain && is_descriptor_array(flow, wr_flow_base(each)) && !is_constant(flow, second)) {
      found->is_indexed = true;
      found->varies |= wr_flow_varies(flow, second);
      found->is_hinted |= wr_flow_has(flow, second, SpvDecorationNonUniform);
    }
    // The resource is chosen somewhere that this walk does not see.
    if (!wr_flow_base(each) && (each->opcode != SpvOpVariable)) found->is_indexed = true;
  }
}

static path follow(const wr_flow *flow, uint32_t id) {
  path found = {0};
  uint32_t sampler = 0;
  follow_one(flow, id, &found, &sampler);
  follow_one(flow, sampler, &found, NULL);
  return found;
}

// The pointer or image through which the instruction accesses a resource, or 0.
static uint32_t resource_operand(const wr_flow *flow, const wr_instruction *instruction) {
  uint32_t first = wr_instruction_operand(instruction, 0);
  wr_opcode_class sort = wr_opcode_class_of(instruction->opcode);
  if (wr_flow_base(instruction) ||
      (instruction->result && !wr_flow_reach(flow, instruction->result)))
    return 0;
  if (sort == WR_CLASS_IMAGE)
    return instruction->opcode == SpvOpImageSparseTexelsResident ? 0 : first;
  if (instruction->opcode != SpvOpLoad && instruction->opcode != SpvOpStore &&
      sort != WR_CLASS_ATOMIC)
    return 0;
  uint32_t storage = wr_type_storage_class(flow->module, wr_type_of(flow->module, first));
  return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
                 storage == SpvStorageClassImage
             ? first
             : 0;
}

static accesses collect(const wr_flow *flow) {
  accesses found = {0};
  WR_FOREACH(each, &flow->code) {
    uint32_t operand = resource_operand(flow, *each);
    path way = follow(flow, operand);
    if (!way.is_indexed) continue;
    wr_places place = wr_flow_place(flow, operand);
    bool is_marked = wr_flow_has(flow, operand, SpvDecorationNonUniform);
    *(is_marked ? &found.marked : &found.unmarked) |= place;
    if (way.is_hinted) found.hinted |= place;
    if (way.varies && !is_marked) found.unmarked_varying |= place;
    if (way.varies && !way.is_hinted) found.unhinted_varying |= place;
  }
  return found;
}

void wr_compare_non_uniform(wr_interfaces *pair) {
  static const char complaint[] = "NonUniform is lost";
  accesses old = collect(&pair->before);
  if (!old.hinted) return;
  accesses new = collect(&pair->after);
  wr_places always_marked = old.marked & ~old.unmarked;
  if (new.unmarked_varying & always_marked)
    wr_interfaces_report(pair, WR_CERTAIN, complaint,
                         "a resource is chosen by an index that differs between invocations");
  else if (new.unhinted_varying & old.hinted & ~(old.unhinted_varying & new.hinted) ||
           (pair->after.has_divergence && new.unmarked &always_marked))
    wr_interfaces_report(pair, WR_SUSPECT, complaint,
                         "a resource is chosen by an index that may differ between invocations");
}
