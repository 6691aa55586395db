// AFL++'s custom-mutator interface. Unless it is given a mix, the plug-in makes cases of the same
// task and language as the queue entry, so the seeds decide what is tested.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Its settings, which `wringer fuzz` provides.
#define WR_ENV_AIMED_PASSES "WRINGER_PASSES"
#define WR_ENV_KNOWN_PASSES "WRINGER_KNOWN_PASSES" // The flags that the optimiser has.
#define WR_ENV_FIXED_PASSES "WRINGER_FIXED_PASSES" // The pass list of every case.
#define WR_ENV_HLSL "WRINGER_HLSL"       // The words for the HLSL that the compiler takes.
#define WR_ENV_ONLY "WRINGER_ONLY"       // All to generate: "compute", "kernel" or "opencl".
#define WR_ENV_PROFILE "WRINGER_PROFILE" // The SPIR-V to keep to, as lines of a description.
// What to generate, as numbers from wringer.proto: "TASK:LANGUAGE:WEIGHT ...".
#define WR_ENV_MIX "WRINGER_MIX"
// A file that starts with the pass weights of wr_mutation_settings, which may change at any time.
#define WR_ENV_PASS_WEIGHTS "WRINGER_PASS_WEIGHTS"

typedef struct wr_afl_plugin wr_afl_plugin;

wr_afl_plugin *afl_custom_init(void *afl, unsigned seed);
void afl_custom_deinit(wr_afl_plugin *plugin);
unsigned afl_custom_fuzz_count(wr_afl_plugin *plugin, const uint8_t *data, size_t size);
size_t afl_custom_fuzz(wr_afl_plugin *plugin, const uint8_t *data, size_t size,
                       const uint8_t **result, const uint8_t *other, size_t other_size,
                       size_t size_limit);

// The first gives the number of steps, and the last the index of the next.
int32_t afl_custom_init_trim(wr_afl_plugin *plugin, const uint8_t *data, size_t size);
size_t afl_custom_trim(wr_afl_plugin *plugin, const uint8_t **result);
int32_t afl_custom_post_trim(wr_afl_plugin *plugin, uint8_t succeeded);
