#include "core/refinement/interface/slots.h"

#include "core/base/text.h"
#include "core/spirv/types.h"

static uint32_t without_arrays(const wr_module *module, uint32_t type) {
  while (wr_module_opcode_of(module, type) == SpvOpTypeArray ||
         wr_module_opcode_of(module, type) == SpvOpTypeRuntimeArray)
    type = wr_type_element(module, type, 0);
  return type;
}

static void add_slots(const wr_flow *flow, const wr_instruction *variable,
                      wr_interface_slots *slots) {
  const wr_module *module = flow->module;
  uint32_t id = variable->result, storage = wr_instruction_operand(variable, 0);
  uint32_t type = without_arrays(module, wr_type_pointee(module, variable->type));
  if (wr_module_opcode_of(module, type) != SpvOpTypeStruct) {
    WR_PUSH(flow->arena, slots,
            {flow, id, storage, 0, WR_NO_MEMBER, type, wr_flow_access(flow, id, WR_NO_MEMBER)});
    return;
  }
  for (uint32_t i = 0; i < wr_type_element_count(module, type); i++)
    WR_PUSH(flow->arena, slots,
            {flow, id, storage, type, i, without_arrays(module, wr_type_element(module, type, i)),
             wr_flow_access(flow, id, i)});
}

wr_interface_slots wr_interface_slots_of_stage(const wr_flow *flow) {
  wr_interface_slots slots = {0};
  const wr_instruction *entry = flow->entry;
  for (size_t i = 2 + wr_string_word_count(wr_instruction_string(entry, 2));
       i < entry->operand_count; i++) {
    const wr_instruction *variable = wr_module_definition(flow->module, entry->operands[i]);
    uint32_t storage = wr_instruction_operand(variable, 0);
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
      add_slots(flow, variable, &slots);
  }
  return slots;
}

wr_interface_slots wr_interface_slots_of_descriptors(const wr_flow *flow) {
  wr_interface_slots slots = {0};
  WR_FOREACH_INSTRUCTION(each, flow->module) {
    if (each->opcode == SpvOpFunction) break;
    if (each->opcode == SpvOpVariable && wr_flow_has(flow, each->result, SpvDecorationBinding))
      add_slots(flow, each, &slots);
  }
  return slots;
}

bool wr_interface_slots_write_built_in(const wr_flow *flow, uint32_t built_in) {
  wr_interface_slots slots = wr_interface_slots_of_stage(flow);
  WR_FOREACH(slot, &slots) {
    if (slot->access & WR_IS_WRITTEN &&
        wr_interface_slot_value(slot, SpvDecorationBuiltIn) == built_in)
      return true;
  }
  return false;
}

bool wr_interface_slot_has(const wr_interface_slot *slot, uint32_t decoration) {
  return wr_decorations_has(slot->flow->decorations, slot->block, slot->member, decoration) ||
         wr_flow_has(slot->flow, slot->variable, decoration);
}

uint32_t wr_interface_slot_value(const wr_interface_slot *slot, uint32_t decoration) {
  return wr_decorations_value(slot->flow->decorations, slot->block, slot->member, decoration,
                              wr_flow_value(slot->flow, slot->variable, decoration));
}

static const char *source_name(const wr_interface_slot *slot) {
  WR_FOREACH_INSTRUCTION(each, slot->flow->module) {
    if (wr_section_of(each->opcode) > WR_SECTION_NAMES) break;
    if (each->opcode == SpvOpName && wr_instruction_operand(each, 0) == slot->variable)
      return wr_string_printable_line(slot->flow->arena, wr_instruction_string(each, 1));
  }
  return "";
}

const char *wr_interface_slot_describe(const wr_interface_slot *slot) {
  wr_text text = {.arena = slot->flow->arena};
  const char *side = slot->storage == SpvStorageClassInput ? "input" : "output";
  uint32_t set = wr_interface_slot_value(slot, SpvDecorationDescriptorSet);
  if (wr_interface_slot_has(slot, SpvDecorationBuiltIn))
    return wr_arena_format(
        text.arena, "the built-in %s %s", side,
        wr_enumerant_name("BuiltIn", wr_interface_slot_value(slot, SpvDecorationBuiltIn)));
  if (wr_interface_slot_has(slot, SpvDecorationBinding))
    wr_text_format(&text, "binding %u:%u", set == UINT32_MAX ? 0 : set,
                   wr_interface_slot_value(slot, SpvDecorationBinding));
  else
    wr_text_format(&text, "the %s at location %u", side,
                   wr_interface_slot_value(slot, SpvDecorationLocation));
  const char *name = source_name(slot);
  if (*name) wr_text_format(&text, " (%s)", name);
  return wr_text_string(&text);
}
