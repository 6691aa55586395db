// A whole case: first the pass that it is for, then features to match, then the module.
#include "mutators/spirv/generator/generator.h"

#include "core/base/text.h"
#include "mutators/pipeline/pipeline.h"
#include "mutators/spirv/generator/fitting.h"
#include "mutators/spirv/generator/memory.h"
#include "mutators/spirv/generator/statements.h"
#include "mutators/spirv/generator/swarm.h"
#include "mutators/spirv/generator/values.h"

// In instructions, before the outputs and the declarations of the buffers.
enum { SMALLEST_BUDGET = 12, LOWEST_USUAL_BUDGET = 52, HIGHEST_USUAL_BUDGET = 120 };
enum { MOST_MISFITS = 100 };

typedef struct {
  const char *name;
  uint32_t minor_version, weight;
} environment;

static const environment SHADER_ENVIRONMENTS[] = {
    {"vulkan1.1", 3, 1}, {"vulkan1.0", 0, 3}, {"vulkan1.1spv1.4", 4, 3}, {"vulkan1.2", 5, 4},
    {"vulkan1.3", 6, 4}, {"spv1.0", 0, 1},    {"spv1.1", 1, 1},          {"spv1.2", 2, 1},
    {"spv1.3", 3, 1},    {"spv1.4", 4, 1},    {"spv1.5", 5, 1},          {"spv1.6", 6, 4},
    {"opengl4.5", 0, 1},
};
static const environment KERNEL_ENVIRONMENTS[] = {
    {"opencl1.2", 0, 2}, {"opencl2.0", 0, 1}, {"opencl2.1", 0, 1},
    {"opencl2.2", 2, 2}, {"spv1.3", 3, 1},    {"spv1.4", 4, 1},
};

static uint32_t lowest_minor_version(wr_features features) {
  if (features & (WR_FEATURE(RAY_TRACING) | WR_FEATURE(RAY_QUERIES) | WR_FEATURE(MESH))) return 4;
  wr_features recent = WR_FEATURE(SUBGROUPS) | WR_FEATURE(VARIABLE_POINTERS) | WR_FEATURE(AMD) |
                       WR_FEATURE(ADDRESSES);
  return features & recent ? 3 : 0;
}

static bool is_universal(const environment *target) {
  return wr_string_starts_with(target->name, "spv");
}

static const environment *choose_environment(wr_random *random, wr_features features,
                                             const wr_mutation_settings *settings) {
  bool is_kernel = features & WR_FEATURE(KERNEL);
  uint32_t lowest = lowest_minor_version(features);
  const environment *all = is_kernel ? KERNEL_ENVIRONMENTS : SHADER_ENVIRONMENTS;
  size_t count = is_kernel ? WR_COUNT_OF(KERNEL_ENVIRONMENTS) : WR_COUNT_OF(SHADER_ENVIRONMENTS);
  for (size_t i = 0; settings->target_env && i < count; i++) {
    if (!strcmp(all[i].name, settings->target_env) && all[i].minor_version >= lowest)
      return &all[i];
  }
  bool wants_universal = features & WR_FEATURE(UNIVERSAL);
  if (!is_kernel && !wants_universal && !(features & WR_FEATURE(OTHER_ENVIRONMENTS)) && lowest <= 3)
    return &SHADER_ENVIRONMENTS[0];
  uint32_t weights[WR_COUNT_OF(SHADER_ENVIRONMENTS)];
  for (size_t i = 0; i < count; i++) {
    bool runs = is_kernel || !settings->compute_only || all[i].name[0] == 'v';
    if (wants_universal) runs = is_universal(&all[i]);
    runs &= wr_profile_takes_version(settings->profile, WR_SPIRV_VERSION(1, all[i].minor_version));
    weights[i] = runs && all[i].minor_version >= lowest ? all[i].weight : 0;
  }
  return &all[wr_random_weighted(random, weights, count) % count];
}

// A device states its stages and all else that it takes. Without that, little can be counted on.
static bool is_portable(const wr_mutation_settings *settings) {
  return settings->compute_only && !(settings->profile && settings->profile->stages.count > 1);
}

static wr_features choose_features(wr_random *random, const wr_mutation_settings *settings,
                                   wr_features wanted) {
  wr_features illegal =
      WR_FEATURE(ILLEGAL_HLSL) | WR_FEATURE(RESOURCE_COPIES) | WR_FEATURE(LOOSE_ARGUMENTS);
  wr_features stages = WR_GRAPHICS_STAGES | illegal;
  wr_features untaken = wr_features_beyond(settings->profile);
  if (settings->kernel_only)
    return wr_swarm_choose(random, wanted | WR_FEATURE(KERNEL), stages | untaken);
  wr_features unportable = stages | WR_FEATURE(KERNEL) | WR_FEATURE(AMD) | WR_FEATURE(IMAGES) |
                           WR_FEATURE(SUBGROUPS) | WR_FEATURE(NEGATIVE_REMAINDERS) |
                           WR_FEATURE(ADDRESSES) | WR_FEATURE(RAY_QUERIES) | WR_FEATURE(UNIVERSAL) |
                           WR_FEATURE(RARE) | WR_FEATURE(NEWER_FORMS) | WR_FEATURE(DETOURS) |
                           WR_FEATURE(DECORATED_VALUES);
  wr_features beyond_vulkan = WR_FEATURE(UNIVERSAL) | illegal | WR_FEATURE(NEGATIVE_REMAINDERS);
  wr_features forbidden = is_portable(settings)    ? unportable
                          : settings->compute_only ? beyond_vulkan
                                                   : 0;
  if (settings->compute_only || settings->profile) forbidden |= WR_FEATURE(ENTRY_POINTS);
  if (settings->stage) {
    wr_features stage = wr_gen_stage_feature(settings->stage);
    wanted |= stage;
    forbidden |= (WR_GRAPHICS_STAGES | WR_FEATURE(KERNEL)) & ~stage;
  }
  return wr_swarm_choose(random, wanted, forbidden | untaken);
}

// A library keeps what it exports.
static void generate_uncalled(wr_gen *gen) {
  const wr_gen_function *function = wr_gen_helper(gen, wr_gen_numeric_type(gen));
  if (!WR_HAS(gen, UNIVERSAL) || wr_gen_chance(gen, 25)) return;
  wr_gen_decorate_linkage(gen, function->id,
                          WR_PICK_WORD(gen, SpvLinkageTypeExport, SpvLinkageTypeLinkOnceODR));
}

static void generate_main(wr_gen *gen) {
  gen->main = wr_gen_open_function(gen, 0, WR_NO_WORDS);
  const wr_gen_scope *start = gen->scope;
  wr_gen_begin_stage(gen);
  wr_gen_offer(gen, wr_gen_input(gen, gen->uint_type));
  if (WR_HAS(gen, IDENTITIES)) wr_gen_identities(gen);
  // Only where it never runs may an operation on constants be undefined.
  if (WR_HAS(gen, IDENTITIES) && wr_gen_chance(gen, 20)) wr_gen_dead_constants(gen);
  for (int count = WR_HAS(gen, RARE) ? 2 : 0; count; count--) wr_gen_rare_instruction(gen);
  do wr_gen_statement(gen);
  while (wr_gen_has_room(gen));
  // All the rest may have been in branches that are not taken.
  wr_gen_facts_of(gen, wr_gen_fresh_value(gen, wr_gen_numeric_type(gen)))->used = false;
  wr_gen_flush_globals(gen);
  wr_gen_flush(gen, start);
  wr_gen_return(gen, start);
  wr_gen_declare_function_type(gen, gen->main);
}

// Two entry points share their helpers and global variables.
static void generate_functions(wr_gen *gen) {
  if (WR_HAS(gen, ENTRY_POINTS)) {
    size_t budget = wr_gen_share_budget(gen, 55);
    generate_main(gen);
    gen->other_main = gen->main;
    gen->budget = WR_MAX(budget, gen->module->instruction_count + SMALLEST_BUDGET);
  }
  generate_main(gen);
  gen->in_unused_function = (WR_HAS(gen, UNUSED) || WR_HAS(gen, UNIVERSAL)) &&
                            wr_gen_chance(gen, WR_IS_FOR(gen, UNUSED) ? 90 : 50);
  gen->budget = gen->module->instruction_count + SMALLEST_BUDGET;
  if (gen->in_unused_function) generate_uncalled(gen);
}

static void generate_module(wr_gen *gen, const char *stage) {
  wr_gen_choose_stage(gen, stage);
  generate_functions(gen);
  if (WR_HAS(gen, SPILLS)) wr_gen_spill_to_variables(gen);
  wr_gen_rearrange_blocks(gen);
  if (WR_HAS(gen, UNUSED)) wr_gen_add_unused_declarations(gen);
  if (WR_HAS(gen, UNIVERSAL) && wr_gen_chance(gen, 70)) wr_gen_add_rare_types(gen);
  if (WR_HAS(gen, UNIVERSAL) && wr_gen_chance(gen, 60)) wr_gen_add_unused_imports(gen);
  wr_gen_declare_buffers(gen);
  wr_gen_declare_entry_point(gen);
  if (WR_HAS(gen, DESCRIPTOR_ARRAYS) && wr_gen_may_require(gen, SpvCapabilityShaderNonUniform) &&
      wr_gen_chance(gen, 50))
    wr_gen_mark_non_uniform(gen);
  if (WR_HAS(gen, RELAXED)) wr_gen_relax_variables(gen);
  if (WR_HAS(gen, DECORATED_VALUES)) wr_gen_decorate_values(gen);
  if (WR_HAS(gen, RARE)) wr_gen_add_qualifiers(gen);
  if (WR_HAS(gen, DEBUG_INFO)) wr_gen_add_debug_info(gen);
  if (WR_HAS(gen, NEWER_FORMS)) wr_gen_use_newer_forms(gen);
  if (WR_HAS(gen, TWINS) && !gen->is_portable && wr_gen_chance(gen, 35))
    wr_gen_use_twin_pointers(gen);
  if (WR_HAS(gen, TWINS) && !gen->is_portable && wr_gen_chance(gen, 35)) wr_gen_add_idle_twins(gen);
  if ((WR_HAS(gen, TWINS) || WR_HAS(gen, DEBUG_INFO)) && !gen->is_portable &&
      !WR_HAS(gen, NEWER_FORMS) && wr_gen_chance(gen, 30))
    wr_gen_unshare_constants(gen);
  if (WR_HAS(gen, NAMES)) wr_gen_add_names(gen);
  if (WR_HAS(gen, DECORATIONS)) wr_gen_add_decorations(gen);
}

// A module may be older than its environment, which then allows what the module's version does not.
static const char *perhaps_later(wr_gen *gen, const environment *target,
                                 const wr_mutation_settings *settings) {
  bool is_free = !settings->target_env && !settings->compute_only && !settings->profile &&
                 !WR_HAS(gen, KERNEL);
  if (!is_free || target->minor_version > 3 || wr_gen_chance(gen, 98)) return target->name;
  return gen->is_for_vulkan ? "vulkan1.3" : is_universal(target) ? "spv1.6" : target->name;
}

static wr_case *generate_case(wr_arena *arena, wr_random *random,
                              const wr_mutation_settings *settings, size_t budget) {
  wr_pipeline_aim aim = wr_pipeline_choose_aim(arena, random, settings);
  wr_features theme = wr_swarm_theme(random);
  wr_features features = choose_features(random, settings, aim.wanted | theme);
  const environment *target = choose_environment(random, features, settings);
  features =
      (features & ~WR_FEATURE(UNIVERSAL)) | (is_universal(target) ? WR_FEATURE(UNIVERSAL) : 0);
  wr_module *module = wr_module_create(arena, WR_SPIRV_VERSION(1, target->minor_version));
  wr_gen *gen = wr_gen_create(module, random, features);
  // Loads and stores will take the rest.
  gen->budget = WR_HAS(gen, SPILLS) ? budget * 3 / 4 : budget;
  gen->is_for_vulkan = wr_string_starts_with(target->name, "vulkan");
  gen->is_portable = is_portable(settings);
  gen->profile = settings->profile;
  // The passes are all that is known of the tools, and 2024.4 and 2026 added these.
  gen->has_recent_tools = wr_strings_contain(settings->known_passes, "--struct-packing");
  gen->has_latest_tools = wr_strings_contain(settings->known_passes, "--legalize-multidim-array");
  // These are rarely on, so they get their turn when they are.
  gen->emphasis = aim.needed | theme | WR_FEATURE(IMAGES) | WR_FEATURE(SUBGROUPS) |
                  WR_FEATURE(ATOMICS) | WR_FEATURE(AMD) | WR_FEATURE(FRAGMENT) |
                  WR_FEATURE(RAY_TRACING) | WR_FEATURE(RAY_QUERIES) | WR_FEATURE(RESOURCE_COPIES);
  generate_module(gen, settings->stage);

  wr_case *test_case = wr_case_create(arena);
  test_case->target_env = wr_arena_string(arena, perhaps_later(gen, target, settings));
  wr_case_set_words(test_case, wr_module_write(arena, module));
  wr_case_set_passes(test_case, wr_pipeline_around(arena, random, settings, module, aim.passes));
  wr_strings options = {0};
  if (WR_HAS(gen, ILLEGAL_HLSL)) WR_PUSH(arena, &options, "--before-hlsl-legalization");
  if (WR_HAS(gen, UNUSED) && wr_gen_chance(gen, 15))
    WR_PUSH(arena, &options, "--preserve-bindings");
  if (WR_HAS(gen, SPEC_CONSTANTS) && wr_gen_chance(gen, 15))
    WR_PUSH(arena, &options, "--preserve-spec-constants");
  wr_case_set_options(test_case, options);
  for (int count = wr_random_between(random, 2, 3); count; count--)
    wr_case_add_input(arena, test_case, wr_gen_case_input(gen));
  return test_case;
}

// Features and operations are steered. What else a compiler lacks is rare, and is drawn again.
static wr_case *generate_fitting_case(wr_arena *arena, wr_random *random,
                                      const wr_mutation_settings *settings, size_t budget) {
  for (int attempts = MOST_MISFITS;; attempts--) {
    wr_case *test_case = generate_case(arena, random, settings, budget);
    if (!attempts || wr_case_fits(settings->profile, test_case)) return test_case;
  }
}

wr_case *wr_generate_spirv_case(wr_arena *arena, wr_random *random,
                                const wr_mutation_settings *settings) {
  size_t budget = (size_t)wr_random_between(random, LOWEST_USUAL_BUDGET, HIGHEST_USUAL_BUDGET);
  for (int attempts = 16;; budget = WR_MAX(budget / 2, SMALLEST_BUDGET)) {
    wr_case *test_case = generate_fitting_case(arena, random, settings, budget);
    if (!settings->size_limit || !--attempts ||
        wr_case_encode(arena, test_case).size <= settings->size_limit)
      return test_case;
  }
}
