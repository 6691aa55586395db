// The tests behind the table in rules.c. Each says whether one instruction breaks its rule.
#pragma once

#include "core/spirv/decorations.h"

// Where in a module the walk is.
typedef struct wr_rule_walk {
  const wr_module *module;
  wr_decorations decorations;
  bool has_logical_images; // It is a shader, and images are no plain handles.
  uint32_t function, block, first_block;
  uint32_t *block_of; // By id, for the instructions so far; 0 outside blocks.
} wr_rule_walk;

typedef bool wr_breach_test(const wr_rule_walk *walk, const wr_instruction *instruction);

// operand_rules.c
wr_breach_test wr_lacks_level_of_detail, wr_has_reserved_semantics, wr_follows_its_group,
    wr_makes_members_precise, wr_lacks_extension, wr_has_ill_typed_amd_operand,
    wr_casts_constant_to_its_type, wr_lacks_parameters, wr_decorates_missing_member,
    wr_derives_without_neighbors;
// resource_rules.c
wr_breach_test wr_stores_to_uniform, wr_lacks_offsets, wr_names_missing_payload,
    wr_uses_image_of_other_block, wr_treats_image_as_data;
// debug_rules.c
wr_breach_test wr_misplaces_function_definition, wr_gives_value_of_other_shape;
