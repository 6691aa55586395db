#include "reducer/order.h"

#include <ctype.h>

#include "core/case/message.h"
#include "core/tools/passes/passes.h"
#include "reducer/spirv/plainness.h"
#include "reducer/text/tokens.h"
#include "reducer/words/spans.h"

static void measure_module(const wr_module *module, uint64_t *measures) {
  bool in_functions = false;
  WR_FOREACH_INSTRUCTION(instruction, module) {
    in_functions |= instruction->opcode == SpvOpFunction;
    measures[WR_MEASURE_CODE] += in_functions;
    measures[WR_MEASURE_ODDITY] += wr_instruction_oddity(instruction);
    measures[WR_MEASURE_MAGNITUDE] += wr_instruction_magnitude(instruction);
  }
}

static void measure_words(wr_arena *arena, wr_bytes bytes, uint64_t *measures) {
  wr_words words = wr_words_from_bytes(arena, bytes);
  const wr_module *module = wr_module_parse(arena, words, NULL);
  if (module) {
    measures[WR_MEASURE_LENGTH] += module->instruction_count;
    measure_module(module, measures);
    return;
  }
  measures[WR_MEASURE_LENGTH] += wr_instruction_spans(arena, words).count;
  WR_FOREACH(word, &words) measures[WR_MEASURE_MAGNITUDE] += *word;
}

static bool starts_with(wr_bytes text, wr_span token, const char *prefix) {
  return token.end - token.start >= strlen(prefix) &&
         !memcmp(text.data + token.start, prefix, strlen(prefix));
}

static void measure_text(wr_arena *arena, wr_bytes text, uint64_t *measures) {
  wr_spans tokens = wr_token_spans(arena, text);
  measures[WR_MEASURE_LENGTH] += tokens.count;
  for (size_t i = 1; i < tokens.count; i++)
    measures[WR_MEASURE_DIRECTIVES] +=
        starts_with(text, tokens.items[i - 1], "#") &&
        (starts_with(text, tokens.items[i], "define") || starts_with(text, tokens.items[i], "if"));
  for (size_t i = 0; i < text.size; i++) {
    measures[WR_MEASURE_CODE] += !isspace(text.data[i]);
    measures[WR_MEASURE_MAGNITUDE] += text.data[i];
  }
}

static void measure_shader(wr_language language, wr_bytes shader, uint64_t *measures) {
  WR_SCOPED_ARENA(arena);
  measures[WR_MEASURE_BYTES] += shader.size;
  (language == WR_LANGUAGE(SPIRV) ? measure_words : measure_text)(&arena, shader, measures);
}

// Fewer bytes always win; among as many, lower ones do.
static uint64_t weigh_bytes(const void *data, size_t size) {
  uint64_t weight = (uint64_t)(size + 1) << 32;
  for (size_t i = 0; i < size; i++) weight += ((const uint8_t *)data)[i] * (1U + i % 4);
  return weight;
}

static uint64_t weigh_flags(wr_strings flags) {
  uint64_t weight = 0;
  WR_FOREACH(flag, &flags) weight += weigh_bytes(*flag, strlen(*flag));
  return weight;
}

static uint64_t weigh_input(const wr_input *input) {
  uint64_t weight = weigh_bytes(input->workgroups, input->n_workgroups * sizeof(uint32_t)) +
                    input->n_base_workgroup + (input->subgroup_size != 0) + input->quad_index +
                    (input->quad_scale != 0);
  for (size_t i = 0; i < input->n_resources; i++)
    weight += weigh_bytes(input->resources[i]->data.data, input->resources[i]->data.len);
  return weight;
}

static bool is_graphics_shader(const wr_case *test_case) {
  if (test_case->language == WR_LANGUAGE(HLSL))
    return *test_case->stage && strcmp(test_case->stage, "comp");
  wr_words words =
      test_case->language == WR_LANGUAGE(SPIRV) ? wr_case_words(test_case) : WR_NO_WORDS;
  WR_SCOPED_ARENA(arena);
  const wr_module *module = wr_module_parse(&arena, words, NULL);
  const wr_instruction *entry = module ? wr_module_entry_point(module, "") : NULL;
  return entry && wr_stage_is_graphics(entry);
}

wr_size wr_size_of(const wr_case *test_case, bool needs_input) {
  wr_size size = {0};
  uint64_t *measures = size.measures;
  wr_strings passes = wr_case_passes(test_case);
  WR_FOREACH(flag, &passes)
    measures[WR_MEASURE_RECIPES] += (wr_pass_has(*flag, WR_PASS_RECIPE)) != 0;
  measures[WR_MEASURE_PASSES] = passes.count;
  measures[WR_MEASURE_FLAGS] = weigh_flags(passes) + weigh_flags(wr_case_options(test_case));
  measures[WR_MEASURE_INPUTS] =
      needs_input && !test_case->n_inputs ? UINT64_MAX : test_case->n_inputs;
  for (size_t i = 0; i < test_case->n_inputs; i++)
    measures[WR_MEASURE_DATA] += weigh_input(test_case->inputs[i]);
  measures[WR_MEASURE_ATTACHMENTS] = test_case->n_attachments;
  measure_shader(test_case->language, wr_case_shader(test_case), measures);
  measures[WR_MEASURE_STAGE] = needs_input && is_graphics_shader(test_case);
  for (size_t i = 0; i < test_case->n_attachments; i++)
    measure_shader(test_case->language, wr_field_bytes(test_case->attachments[i]->data), measures);
  return size;
}

bool wr_size_is_smaller(const wr_size *first, const wr_size *second) {
  for (size_t i = 0; i < WR_MEASURE_COUNT; i++) {
    if (first->measures[i] != second->measures[i]) return first->measures[i] < second->measures[i];
  }
  return false;
}
