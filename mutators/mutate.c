#include "mutators/mutate.h"

#include "core/base/text.h"
#include "core/tools/passes/passes.h"
#include "mutators/hlsl/hlsl.h"
#include "mutators/opencl/opencl.h"
#include "mutators/pipeline/pipeline.h"
#include "mutators/spirv/generator/fitting.h"
#include "mutators/spirv/generator/generator.h"
#include "mutators/spirv/mutations/mutations.h"
#include "mutators/tasks/tasks.h"

enum { MOST_ATTEMPTS = 6, LONGEST_CROSSED_PIPELINE = 8, ILL_FORMED_PERCENT = 5 };

static wr_module *module_of(const wr_task_context *context, const wr_case *test_case) {
  if (test_case->language != WR_LANGUAGE(SPIRV)) return NULL;
  return wr_module_parse(context->arena, wr_case_words(test_case), NULL);
}

static bool mutate_shader(const wr_task_context *context, wr_case *test_case, wr_module *module) {
  enum { GROWTH_PERCENT = 15, AGAIN_PERCENT = 60 };
  wr_random *random = context->random;
  if (!module || !wr_module_is_well_formed(module)) return false;
  bool changed = false;
  do {
    changed |= (wr_random_percent(random, GROWTH_PERCENT) &&
                wr_generate_into_module(module, random, context->settings)) ||
               wr_mutate_module(module, random);
  } while (wr_random_percent(random, AGAIN_PERCENT));
  wr_case_set_words(test_case, wr_module_write(context->arena, module));
  return changed;
}

static bool mutate_source(const wr_task_context *context, wr_case *test_case) {
  enum { KEPT_PERCENT = 10, AGAIN_PERCENT = 30 };
  wr_random *random = context->random;
  if (test_case->language != WR_LANGUAGE(HLSL) || wr_random_percent(random, KEPT_PERCENT))
    return false;
  bool changed = false;
  do changed |= wr_mutate_hlsl_source(context->arena, random, context->settings, test_case);
  while (wr_random_percent(random, AGAIN_PERCENT));
  return changed;
}

// The optimiser promises nothing on such a module until the first pass has run.
static bool needs_first_pass(const wr_case *test_case) {
  return test_case->n_passes && wr_pass_has(test_case->passes[0], WR_PASS_LEGALIZES) &&
         wr_strings_contain(wr_case_options(test_case), "--before-hlsl-legalization");
}

static void mutate_passes(const wr_task_context *context, wr_case *test_case,
                          const wr_module *module) {
  wr_strings old = wr_case_passes(test_case);
  wr_strings passes =
      wr_pipeline_mutate(context->arena, context->random, context->settings, module, old);
  if (needs_first_pass(test_case) && !wr_pass_has(passes.items[0], WR_PASS_LEGALIZES))
    WR_INSERT_AT(context->arena, &passes, 0, old.items[0]);
  wr_case_set_passes(test_case, passes);
}

// A run costs the same however much has changed, and other inputs alone show nothing new.
static void mutate_optimization(const wr_task_context *context, wr_case *test_case) {
  enum { INPUTS_PERCENT = 10, SHADER_PERCENT = 85, PASSES_TOO_PERCENT = 45 };
  wr_random *random = context->random;
  if (wr_random_percent(random, INPUTS_PERCENT))
    wr_pipeline_mutate_inputs(context->arena, random, test_case);
  if (mutate_source(context, test_case)) return;
  wr_module *module = module_of(context, test_case);
  if (wr_random_percent(random, SHADER_PERCENT) && mutate_shader(context, test_case, module) &&
      !wr_random_percent(random, PASSES_TOO_PERCENT))
    return;
  mutate_passes(context, test_case, module);
}

static const struct {
  wr_task_step *generate, *mutate;
} TASKS[] = {
    [WR_TASK(OPTIMIZE)] = {NULL, mutate_optimization},
    [WR_TASK(VALIDATE)] = {wr_generate_nearly_valid, wr_mutate_nearly_valid},
    [WR_TASK(PARSE)] = {wr_generate_malformed, wr_mutate_malformed},
    [WR_TASK(ASSEMBLE)] = {wr_generate_assembly, wr_mutate_assembly},
    [WR_TASK(DISASSEMBLE)] = {wr_generate_nearly_valid, wr_mutate_nearly_valid},
    [WR_TASK(LINK)] = {wr_generate_link, wr_mutate_link},
    [WR_TASK(PARSE_FLAGS)] = {wr_generate_flags, wr_mutate_flags},
};

// A case that was over the limit already may still change, as long as it does not grow.
static bool fits(const wr_task_context *context, const wr_case *candidate,
                 const wr_case *original) {
  const wr_profile *profile = context->settings->profile;
  if (!wr_case_fits(profile, candidate) && original && wr_case_fits(profile, original))
    return false;
  // Another compiler costs too much to be given much source that is not even HLSL.
  if (profile && original && candidate->may_be_ill_formed &&
      !wr_random_percent(context->random, ILL_FORMED_PERCENT))
    return false;
  size_t limit = context->settings->size_limit;
  if (!limit) return true;
  size_t size = wr_case_encode(context->arena, candidate).size;
  return size <= limit || (original && size <= wr_case_encode(context->arena, original).size);
}

wr_case *wr_generate_case(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                          wr_task task, wr_language language) {
  if (task == WR_TASK(OPTIMIZE) && settings->opencl_only)
    return wr_generate_opencl_case(arena, random, settings);
  if (task == WR_TASK(OPTIMIZE))
    return (language == WR_LANGUAGE(HLSL) ? wr_generate_hlsl_case
                                          : wr_generate_spirv_case)(arena, random, settings);
  wr_task_context context = {arena, random, settings};
  for (int attempt = 1;; attempt++) {
    wr_case *test_case = wr_case_create(arena);
    test_case->task = task;
    TASKS[task].generate(&context, test_case);
    if (attempt == MOST_ATTEMPTS || fits(&context, test_case, NULL)) return test_case;
  }
}

wr_case *wr_mutate_case(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                        const wr_case *original) {
  // Nothing here can tell whether a changed kernel is still defined.
  if (settings->opencl_only) return wr_generate_opencl_case(arena, random, settings);
  wr_task_context context = {arena, random, settings};
  for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    wr_case *mutant = wr_case_clone(arena, original);
    TASKS[original->task].mutate(&context, mutant);
    if (fits(&context, mutant, original)) return mutant;
  }
  return wr_case_clone(arena, original);
}

// The donor's passes, and then the receiver's, which hold any that are aimed at.
static bool cross_passes(const wr_task_context *context, wr_case *child, const wr_case *donor) {
  wr_strings passes = {0}, own = wr_case_passes(child), other = wr_case_passes(donor);
  if (needs_first_pass(child)) return false;
  if (!other.count || own.count + other.count > LONGEST_CROSSED_PIPELINE) return false;
  WR_APPEND(context->arena, &passes, other.items, other.count);
  WR_APPEND(context->arena, &passes, own.items, own.count);
  wr_case_set_passes(child, passes);
  return true;
}

static bool cross_modules(const wr_task_context *context, wr_case *child, const wr_case *donor) {
  wr_module *module = module_of(context, child);
  const wr_module *other = module_of(context, donor);
  if (!module || !other || !wr_splice_modules(module, context->random, other)) return false;
  wr_case_set_words(child, wr_module_write(context->arena, module));
  return true;
}

static bool cross(const wr_task_context *context, wr_case *child, const wr_case *donor) {
  switch (child->task) {
  case WR_TASK(OPTIMIZE):
    if (child->language == WR_LANGUAGE(HLSL) && donor->language == WR_LANGUAGE(HLSL))
      return wr_splice_hlsl_sources(context->arena, context->random, context->settings, child,
                                    donor);
    return (wr_random_percent(context->random, 75) && cross_modules(context, child, donor)) ||
           cross_passes(context, child, donor);
  case WR_TASK(PARSE_FLAGS): return cross_passes(context, child, donor);
  case WR_TASK(LINK): return cross_modules(context, child, donor);
  default:
    wr_case_set_shader(
        child, wr_splice_bytes(context, wr_case_shader(child), wr_case_shader(donor),
                               child->language == WR_LANGUAGE(SPIRV) ? sizeof(uint32_t) : 1));
    return true;
  }
}

wr_case *wr_cross_cases(wr_arena *arena, wr_random *random, const wr_mutation_settings *settings,
                        const wr_case *receiver, const wr_case *donor) {
  wr_task_context context = {arena, random, settings};
  wr_case *child = wr_case_clone(arena, receiver);
  if (cross(&context, child, wr_case_clone(arena, donor)) && fits(&context, child, receiver))
    return child;
  return wr_mutate_case(arena, random, settings, receiver);
}
