#include "core/spirv/grammar.h"

#include <stdlib.h>
#include <string.h>

const wr_instruction_set *wr_extended_set_find(const char *import_name) {
  for (size_t i = 0; i < wr_extended_set_count; i++) {
    // Some sets carry their revision after a dot.
    const char *name = wr_extended_sets[i].name;
    size_t length = strlen(name);
    if (!strncmp(import_name, name, length) && (!import_name[length] || import_name[length] == '.'))
      return &wr_extended_sets[i];
  }
  return NULL;
}

bool wr_import_is_debug_info(const char *import_name) { return strstr(import_name, "DebugInfo"); }

const wr_operand_kind *wr_operand_kind_find(const char *name) {
  for (size_t i = 0; i < wr_operand_kind_count; i++) {
    if (!strcmp(wr_operand_kinds[i].name, name)) return &wr_operand_kinds[i];
  }
  return NULL;
}

static int compare_with_enumerant(const void *key, const void *element) {
  uint32_t wanted = *(const uint32_t *)key, value = ((const wr_enumerant *)element)->value;
  return (wanted > value) - (wanted < value);
}

const wr_enumerant *wr_enumerant_find(const wr_operand_kind *kind, uint32_t value) {
  if (!kind || !kind->enumerant_count) return NULL;
  return bsearch(&value, kind->enumerants, kind->enumerant_count, sizeof(wr_enumerant),
                 compare_with_enumerant);
}

const char *wr_opcode_name(uint32_t opcode) {
  const wr_opcode_info *info = wr_opcode_find(opcode);
  return info ? info->name : "OpUnknown";
}

const char *wr_enumerant_name(const char *kind_name, uint32_t value) {
  const wr_enumerant *enumerant = wr_enumerant_find(wr_operand_kind_find(kind_name), value);
  return enumerant ? enumerant->name : "Unknown";
}

wr_opcode_class wr_opcode_class_of(uint32_t opcode) {
  const wr_opcode_info *info = wr_opcode_find(opcode);
  return info ? info->opcode_class : WR_CLASS_OTHER;
}

bool wr_opcode_is_type(uint32_t opcode) {
  return wr_opcode_class_of(opcode) == WR_CLASS_TYPE_DECLARATION;
}

bool wr_opcode_is_constant(uint32_t opcode) {
  return wr_opcode_class_of(opcode) == WR_CLASS_CONSTANT_CREATION;
}

bool wr_opcode_is_terminator(uint32_t opcode) {
  switch (opcode) {
  case SpvOpBranch:
  case SpvOpBranchConditional:
  case SpvOpSwitch:
  case SpvOpReturn:
  case SpvOpReturnValue:
  case SpvOpKill:
  case SpvOpUnreachable:
  case SpvOpTerminateInvocation:
  case SpvOpIgnoreIntersectionKHR:
  case SpvOpTerminateRayKHR:
  case SpvOpEmitMeshTasksEXT: return true;
  default: return false;
  }
}

bool wr_opcode_describes_target(uint32_t opcode) {
  switch (opcode) {
  case SpvOpName:
  case SpvOpMemberName:
  case SpvOpDecorate:
  case SpvOpDecorateId:
  case SpvOpDecorateString:
  case SpvOpMemberDecorate:
  case SpvOpMemberDecorateString: return true;
  default: return false;
  }
}
