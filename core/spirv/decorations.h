// A snapshot of a module's decorations, with decoration groups resolved.
#pragma once

#include "core/base/map.h"
#include "core/spirv/module.h"

typedef struct {
  wr_map by_target;
} wr_decorations;

// Stands for the id itself where a struct member's index is asked for.
#define WR_NO_MEMBER UINT32_MAX

wr_decorations wr_decorations_collect(wr_arena *arena, const wr_module *module);
bool wr_decorations_has(const wr_decorations *decorations, uint32_t id, uint32_t member,
                        uint32_t decoration);
// On the id itself, not on its members.
bool wr_decorations_has_any(const wr_decorations *decorations, uint32_t id);
// The decoration's first parameter, or `otherwise` when it is absent.
uint32_t wr_decorations_value(const wr_decorations *decorations, uint32_t id, uint32_t member,
                              uint32_t decoration, uint32_t otherwise);
