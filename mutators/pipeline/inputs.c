#include "mutators/pipeline/pipeline.h"

#include "core/case/message.h"
#include "core/numeric/scalar.h"

// A word's type is unknown here. One that reads as a float of everyday size is taken for one.
static bool looks_like_float(uint32_t word) {
  uint32_t exponent = word >> 23 & 0xff;
  return exponent >= 127 - 10 && exponent <= 127 + 16;
}

static uint32_t mutated_word(wr_random *random, uint32_t word) {
  static const uint32_t edges[] = {0,      1,       0x7f,       0x80,       0xff,      0x7fff,
                                   0x8000, 0x10000, 0x7fffffff, 0x80000000, 0xffffffff};
  if (wr_random_percent(random, looks_like_float(word) ? 90 : 10))
    return (uint32_t)wr_float_encode(wr_random_between(random, -32, 32) / 4.0, 32);
  switch (wr_random_below(random, 5)) {
  case 0: return WR_RANDOM_PICK(random, edges);
  case 1: return word + (uint32_t)wr_random_between(random, -2, 2);
  case 2: return word ^ 1u << wr_random_below(random, 32);
  case 3: return (uint32_t)wr_random_bits(random);
  default: return (uint32_t)wr_random_between(random, -8, 16);
  }
}

static bool mutate_resource(wr_arena *arena, wr_random *random, wr_resource *resource) {
  size_t word_count = resource->data.len / sizeof(uint32_t);
  // Built-ins index memory, and other values than the stage would give them prove nothing.
  if (!word_count || resource->kind == WR_RESOURCE(BUILT_IN)) return false;
  resource->data.data = wr_arena_copy(arena, resource->data.data, resource->data.len);
  wr_words words = wr_field_words(resource->data);
  for (int count = wr_random_between(random, 1, 4); count > 0; count--) {
    uint32_t *word = &words.items[wr_random_below(random, word_count)];
    *word = mutated_word(random, *word);
  }
  return true;
}

void wr_pipeline_mutate_inputs(wr_arena *arena, wr_random *random, wr_case *test_case) {
  for (int attempt = 0; attempt < 4 && test_case->n_inputs; attempt++) {
    wr_input *input = test_case->inputs[wr_random_below(random, test_case->n_inputs)];
    if (!input->n_resources) continue;
    // The first resource is most often what the shader reads.
    size_t index = wr_random_percent(random, 50) ? 0 : wr_random_below(random, input->n_resources);
    if (mutate_resource(arena, random, input->resources[index])) return;
  }
  test_case->input_seed = wr_random_bits(random);
}
