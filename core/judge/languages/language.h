// What the judge asks of a language. Its runner is in core/refinement, its generator in mutators/,
// and its reduction passes in reducer/, since each of those is linked without the others.
#pragma once

#include "core/judge/trace.h"

typedef struct {
  const char *file;            // The artifact's name in commands.
  const wr_artifact *previous; // What the step made it of; NULL for a case's own shader.
  unsigned clauses;            // Of that step's contract.
  bool may_be_illegal;         // Legalisation is still to come, and nothing has been legal yet.
  bool must_be_legal;          // The step was legalisation.
  bool is_optimized;           // The step ran passes on `previous`.
} wr_validation;

typedef struct {
  // May be NULL. Returns NULL for a valid artifact, which gains the options that it needs and may
  // have. A complaint is an invalid-output finding that blames nobody yet.
  wr_verdict *(*validate)(wr_trace *trace, wr_artifact *artifact, wr_validation validation);
  // May be NULL. Holds an artifact that has been validated to the rules that this leaves out.
  wr_verdict *(*check_rules)(wr_trace *trace, const wr_artifact *artifact,
                             wr_validation validation);
  // May be NULL. For a language without a validator: why the artifact may not be in it, or NULL.
  // Of one that `is_trusted`, only what is certain counts.
  const char *(*doubt)(wr_arena *arena, const wr_artifact *artifact, bool is_trusted);
  const char *name;
} wr_language_rules;

extern const wr_language_rules wr_spirv_rules;

static inline bool wr_is_complaint(const wr_verdict *verdict) {
  return verdict && wr_verdict_kind(verdict) == WR_KIND(INVALID_OUTPUT);
}

const wr_language_rules *wr_rules_of(const wr_artifact *artifact);
