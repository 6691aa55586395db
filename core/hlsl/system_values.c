#include "core/hlsl/system_values.h"

#include <spirv/unified1/spirv.h>
#include <strings.h>

static const wr_hlsl_system_value system_values[] = {
    {"SV_DispatchThreadID", "comp", false, SpvBuiltInGlobalInvocationId, WR_HLSL_UINT, 3},
    {"SV_GroupID", "comp", false, SpvBuiltInWorkgroupId, WR_HLSL_UINT, 3},
    {"SV_GroupThreadID", "comp", false, SpvBuiltInLocalInvocationId, WR_HLSL_UINT, 3},
    {"SV_GroupIndex", "comp", false, SpvBuiltInLocalInvocationIndex, WR_HLSL_UINT, 1},
    {"SV_VertexID", "vert", false, SpvBuiltInVertexIndex, WR_HLSL_UINT, 1},
    {"SV_InstanceID", "vert", false, SpvBuiltInInstanceIndex, WR_HLSL_UINT, 1},
    {"SV_Position", "vert", true, SpvBuiltInPosition, WR_HLSL_FLOAT, 4},
    {"SV_Position", "frag", false, SpvBuiltInFragCoord, WR_HLSL_FLOAT, 4},
    {"SV_IsFrontFace", "frag", false, SpvBuiltInFrontFacing, WR_HLSL_BOOL, 1},
    {"SV_Depth", "frag", true, SpvBuiltInFragDepth, WR_HLSL_FLOAT, 1},
};

const char *wr_hlsl_semantic(const wr_hlsl_node *declared) {
  const wr_hlsl_node *annotations = wr_hlsl_annotations(declared);
  return annotations->children.count ? wr_hlsl_child(annotations, 0)->text : "";
}

const wr_hlsl_system_value *wr_hlsl_system_value_find(const char *semantic, const char *stage,
                                                      bool is_output) {
  for (size_t i = 0; i < WR_COUNT_OF(system_values); i++) {
    const wr_hlsl_system_value *row = &system_values[i];
    if (!strcasecmp(semantic, row->semantic) && !strcmp(row->stage, stage) &&
        row->is_output == is_output)
      return row;
  }
  return NULL;
}

bool wr_hlsl_system_value_takes(const wr_hlsl_system_value *value, const wr_hlsl_type *type) {
  return type->shape <= WR_HLSL_SHAPE_VECTOR && type->slot_count <= value->count &&
         (type->scalar == WR_HLSL_INT ? WR_HLSL_UINT : type->scalar) == value->scalar;
}

bool wr_hlsl_has_location(const char *semantic, const char *stage, bool is_output) {
  if (!*semantic || !strcmp(stage, "comp")) return false;
  if (is_output && !strcmp(stage, "frag")) return !strncasecmp(semantic, "SV_Target", 9);
  return strncasecmp(semantic, "SV_", 3) ||
         (!is_output && !strcmp(stage, "vert") && !strcasecmp(semantic, "SV_Position"));
}
