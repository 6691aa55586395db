// Chooses and mutates what a case has besides its shader: the pass list and the inputs.
#pragma once

#include "core/base/random.h"
#include "core/case/case.h"
#include "core/spirv/module.h"
#include "core/tools/passes/passes.h"
#include "mutators/pipeline/features.h"
#include "mutators/settings.h"

// For a module that is yet to be made: the passes to test, and what it should contain for them.
typedef struct {
  wr_strings passes;
  wr_features wanted;
  wr_features needed; // Those of the wanted that the passes cannot do without.
} wr_pipeline_aim;

wr_pipeline_aim wr_pipeline_choose_aim(wr_arena *arena, wr_random *random,
                                       const wr_mutation_settings *settings);
// The passes, with what they need before them and sometimes with others after them.
wr_strings wr_pipeline_around(wr_arena *arena, wr_random *random,
                              const wr_mutation_settings *settings, const wr_module *module,
                              wr_strings passes);

// The pass with an argument if it takes one, and only what it cannot run without.
wr_strings wr_pipeline_for_pass(wr_arena *arena, wr_random *random,
                                const wr_mutation_settings *settings, const wr_module *module,
                                const wr_pass *pass);

// Mostly one pass that has work to do in the module, alone or after the preparation that makes it
// fire; sometimes a few, or a recipe. `module` is NULL for a shader that is still source.
wr_strings wr_pipeline_choose(wr_arena *arena, wr_random *random,
                              const wr_mutation_settings *settings, const wr_module *module);

struct wr_pass_chooser;

typedef struct {
  const char *name;
  uint32_t weight;
  bool (*apply)(struct wr_pass_chooser *chooser, wr_strings *passes);
} wr_pipeline_mutation;

extern const wr_pipeline_mutation wr_pipeline_mutations[];
extern const size_t wr_pipeline_mutation_count;

// Replaces the list with a changed copy. False where the list is too short or long for the change.
bool wr_pipeline_mutation_apply(wr_arena *arena, wr_random *random,
                                const wr_mutation_settings *settings, const wr_module *module,
                                const wr_pipeline_mutation *mutation, wr_strings *passes);
// The same for one that is drawn by weight. The aimed passes stay in it.
wr_strings wr_pipeline_mutate(wr_arena *arena, wr_random *random,
                              const wr_mutation_settings *settings, const wr_module *module,
                              wr_strings passes);
// Changes a few words of the case's inputs in place, or its input seed when it has no inputs.
void wr_pipeline_mutate_inputs(wr_arena *arena, wr_random *random, wr_case *test_case);
