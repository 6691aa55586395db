// Cases for the tools other than the optimiser.
#pragma once

#include "core/base/random.h"
#include "core/case/case.h"
#include "core/spirv/module.h"
#include "mutators/settings.h"

typedef struct {
  wr_arena *arena;
  wr_random *random;
  const wr_mutation_settings *settings;
} wr_task_context;

// Each task has a function that fills a fresh case, and one that changes a case in place.
typedef void wr_task_step(const wr_task_context *context, wr_case *test_case);
wr_task_step wr_generate_nearly_valid, wr_mutate_nearly_valid;
wr_task_step wr_generate_malformed, wr_mutate_malformed;
wr_task_step wr_generate_assembly, wr_mutate_assembly;
wr_task_step wr_generate_link, wr_mutate_link;
wr_task_step wr_generate_flags, wr_mutate_flags;

// Replaces a run of the receiver's units, of `unit` bytes each, with a run of the donor's.
wr_bytes wr_splice_bytes(const wr_task_context *context, wr_bytes receiver, wr_bytes donor,
                         size_t unit);
// Inserts, removes or changes a few bytes.
wr_bytes wr_damage_bytes(const wr_task_context *context, wr_bytes bytes);
// A number as text, at or beyond the edges of what parsers take.
const char *wr_tricky_number(const wr_task_context *context);
// A short string with quotes, escapes, line breaks or UTF-8 in it.
const char *wr_tricky_string(wr_random *random);
// The module as assembly, with ids as numbers.
const char *wr_print_assembly(wr_arena *arena, const wr_module *module);
