// Rules of the specifications that the validator does not check: see docs/rules.md. Reduction drops
// whatever it can, so without them it would end on modules about which no tool promises anything.
#pragma once

#include "core/spirv/module.h"

struct wr_rule_walk;

typedef enum {
  WR_RULE_BINDING,   // An input that breaks it proves nothing.
  WR_RULE_TOLERATED, // Front ends break it and drivers take that, so only a new breach counts.
  WR_RULE_OF_LEGAL,  // It is binding, except in a module that is still to be legalised.
} wr_rule_force;

typedef struct {
  const char *breach;         // One clause, without ids.
  const char *source, *words; // The section, and a quotation from it.
  wr_rule_force force;
  bool (*is_broken_by)(const struct wr_rule_walk *walk, const wr_instruction *instruction);
} wr_rule;

extern const wr_rule wr_rules[];
extern const size_t wr_rule_count;

// A bit for each row of wr_rules.
typedef uint32_t wr_rule_set;

wr_rule_set wr_rules_broken(const wr_module *module);
wr_rule_set wr_rules_of_force(wr_rule_force force);
// NULL for the empty set.
const wr_rule *wr_rules_first(wr_rule_set set);

// What the debug information of an optimiser's output says of the source that its input's did not
// say, or NULL. To say less is allowed.
const char *wr_debug_information_change(const wr_module *input, const wr_module *output,
                                        bool keeps_offsets);
