#include "library/wringer.h"

#include "core/base/text.h"
#include "core/spirv/module.h"
#include "mutators/mutate.h"

// A mutation may change only a case's passes or inputs, or make it too large.
enum { ATTEMPTS = 16 };

typedef struct {
  wr_arena arena;
  wr_random random;
  wr_mutation_settings settings;
  wr_language language;
  void *output;
  size_t capacity;
} request;

static request request_for(wringer_kind kind, wr_random random, void *output, size_t capacity) {
  return (request){.random = random,
                   .settings = {.size_limit = capacity,
                                .compute_only = kind == WRINGER_SPIRV_COMPUTE,
                                .kernel_only = kind == WRINGER_SPIRV_KERNEL},
                   .language = kind == WRINGER_HLSL ? WR_LANGUAGE(HLSL) : WR_LANGUAGE(SPIRV),
                   .output = output,
                   .capacity = capacity};
}

// NULL for bytes that are no shader.
static wr_case *case_of(request *call, const uint8_t *data, size_t size) {
  if (!size) return NULL;
  wr_case *test_case = wr_case_create(&call->arena);
  test_case->language = call->language;
  wr_case_set_shader(test_case, (wr_bytes){wr_arena_copy(&call->arena, data, size), size});
  if (call->language == WR_LANGUAGE(HLSL)) return memmem(data, size, "{", 1) ? test_case : NULL;
  const wr_module *module = wr_module_parse(&call->arena, wr_case_words(test_case), NULL);
  return module && wr_module_find(module, SpvOpFunction) ? test_case : NULL;
}

static wr_case *attempt(request *call, const wr_case *receiver, const wr_case *donor) {
  if (!receiver)
    return wr_generate_case(&call->arena, &call->random, &call->settings, WR_TASK(OPTIMIZE),
                            call->language);
  return donor ? wr_cross_cases(&call->arena, &call->random, &call->settings, receiver, donor)
               : wr_mutate_case(&call->arena, &call->random, &call->settings, receiver);
}

// A bare shader cannot say that it is valid only in another environment, or under relaxed rules.
static bool will_do(const request *call, const wr_case *candidate, const wr_case *receiver) {
  wr_bytes shader = wr_case_shader(candidate);
  return shader.size <= call->capacity && !candidate->n_options &&
         (call->settings.kernel_only || wr_string_starts_with(candidate->target_env, "vulkan")) &&
         !(receiver && wr_bytes_equal(shader, wr_case_shader(receiver)));
}

// Either case may be NULL. It ends the request.
static size_t produce(request *call, const wr_case *receiver, const wr_case *donor) {
  size_t size = 0;
  for (unsigned i = 0; i < 2 * ATTEMPTS && !size; i++) {
    const wr_case *candidate = attempt(call, i < ATTEMPTS ? receiver : NULL, donor);
    if (!will_do(call, candidate, receiver)) continue;
    wr_bytes shader = wr_case_shader(candidate);
    memcpy(call->output, shader.data, shader.size);
    size = shader.size;
  }
  wr_arena_release(&call->arena);
  return size;
}

size_t wringer_generate(wringer_kind kind, const uint8_t *choices, size_t size, void *output,
                        size_t capacity) {
  request call =
      request_for(kind, wr_random_from_bytes((wr_bytes){choices, size}), output, capacity);
  return produce(&call, NULL, NULL);
}

size_t wringer_mutate(wringer_kind kind, uint64_t seed, const uint8_t *shader, size_t size,
                      void *output, size_t capacity) {
  return wringer_cross(kind, seed, shader, size, NULL, 0, output, capacity);
}

size_t wringer_cross(wringer_kind kind, uint64_t seed, const uint8_t *receiver,
                     size_t receiver_size, const uint8_t *donor, size_t donor_size, void *output,
                     size_t capacity) {
  request call = request_for(kind, wr_random_from_seed(seed), output, capacity);
  const wr_case *first = case_of(&call, receiver, receiver_size);
  return produce(&call, first, case_of(&call, donor, donor_size));
}
