// Small changes to a valid module that leave it valid.
#pragma once

#include "core/base/random.h"
#include "core/spirv/module.h"

struct wr_mutator;
struct wr_site;

typedef struct {
  const char *name;
  uint32_t weight;
  bool keeps_meaning;
  // Where it does not apply it returns false, and leaves the code as it was.
  bool (*apply)(struct wr_mutator *mutator, const struct wr_site *site);
} wr_mutation;

extern const wr_mutation wr_mutations[];
extern const size_t wr_mutation_count;

// Whether a mutation can rely on the module's ids, operands and blocks.
bool wr_module_is_well_formed(const wr_module *module);

// These return false when they found nothing to change, as in a module that is plainly invalid.
bool wr_mutation_apply(const wr_mutation *mutation, wr_module *module, wr_random *random);
// Applies one mutation, drawn by weight.
bool wr_mutate_module(wr_module *module, wr_random *random);
// Copies one of the donor's functions into the module, and makes a value depend on it.
bool wr_splice_modules(wr_module *module, wr_random *random, const wr_module *donor);
