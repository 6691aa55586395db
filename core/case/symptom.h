// Comparing symptoms, and spelling them for people. The spelling is never parsed back.
#pragma once

#include "core/case/case.h"

#define WR_KEY_SEPARATOR " | "
#define WR_FRAME_SEPARATOR " < "
#define WR_RECURSION_PREFIX "endless recursion in "
#define WR_INTERFACE_PREFIX "interface: "
#define WR_EFFECTS_DETAIL "effects"

const char *wr_kind_name(wr_arena *arena, wr_kind kind);
// The pass, or else the tool.
static inline const char *wr_symptom_culprit(const wr_symptom *symptom) {
  return *symptom->pass ? symptom->pass : symptom->tool;
}
// Whether a tool died, or was stopped at a limit.
static inline bool wr_kind_is_runaway(wr_kind kind) {
  return kind == WR_KIND(HANG) || kind == WR_KIND(OUT_OF_MEMORY);
}

static inline bool wr_kind_is_death(wr_kind kind) {
  return kind == WR_KIND(CRASH) || wr_kind_is_runaway(kind);
}

// Only a comparison of two shaders shows these.
static inline bool wr_kind_is_about_meaning(wr_kind kind) {
  return kind == WR_KIND(MISCOMPILE) || kind == WR_KIND(INTRODUCED_UB);
}
// What it has beyond its kind and culprit. It may be empty.
const char *wr_symptom_detail(wr_arena *arena, const wr_symptom *symptom);
// "KIND | CULPRIT | DETAIL".
const char *wr_symptom_key(wr_arena *arena, const wr_symptom *symptom);
bool wr_symptom_equal(const wr_symptom *first, const wr_symptom *second);
