// Fuzzes wringer's own readers, and what then works on whatever they let through. $WRINGER_READER
// names a row of READERS, and the inputs are files as users have them.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/encoding.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/features.h"
#include "core/hlsl/parser.h"
#include "core/hlsl/printer.h"
#include "core/import/amber/run.h"
#include "core/import/hex.h"
#include "core/import/test_sources.h"
#include "core/judge/judge.h"
#include "core/refinement/checker.h"
#include "core/refinement/reference.h"
#include "core/refinement/sampling/inputs.h"
#include "core/spirv/cfg.h"
#include "core/spirv/decorations.h"
#include "core/spirv/operands.h"
#include "core/spirv/uses.h"
#include "core/tools/described/compiler.h"
#include "core/tools/passes/flags.h"
#include "fuzzers/patch/diff.h"
#include "mutators/mutate.h"
#include "triage/causes/suppressions.h"
#include "triage/records/record.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

enum { STEP_LIMIT = 2000, SCRIPT_STEP_LIMIT = 50000 };

static void (*chosen_reader)(wr_arena *arena, wr_bytes bytes);
static int memory_file;

static void require(bool holds, const char *promise) {
  if (holds) return;
  fprintf(stderr, "wringer-fuzz-own: it does not hold that %s\n", promise);
  abort();
}

static const char *as_file(wr_arena *arena, wr_bytes bytes) {
  require(!ftruncate(memory_file, 0) &&
              pwrite(memory_file, bytes.data, bytes.size, 0) == (ssize_t)bytes.size,
          "the input can be written");
  return wr_arena_format(arena, "/proc/self/fd/%d", memory_file);
}

static void read_module(wr_arena *arena, wr_bytes bytes) {
  wr_words words = wr_words_from_bytes(arena, bytes);
  wr_module *module = wr_module_parse(arena, words, &(wr_error){0});
  if (!module) return;
  wr_uses uses = wr_uses_collect(arena, module);
  wr_cfg cfg = wr_cfg_build(arena, module);
  wr_decorations decorations = wr_decorations_collect(arena, module);
  WR_FOREACH_INSTRUCTION(instruction, module) {
    wr_uses_any(&uses, instruction->result);
    wr_decorations_value(&decorations, instruction->result, WR_NO_MEMBER, SpvDecorationBinding, 0);
    WR_FOREACH_OPERAND(operand, module, instruction) {
      require(operand->index + operand->word_count <= instruction->operand_count,
              "an operand lies in its instruction");
      wr_instruction_string(instruction, operand->index);
      wr_block *block = wr_cfg_block(&cfg, *operand->words);
      if (block) wr_block_body_start(block);
    }
  }
  wr_module_entry_point(module, "main");
  require(words.items[0] != SpvMagicNumber || wr_words_equal(words, wr_module_write(arena, module)),
          "a module is written as it was read");
}

static void run_source(wr_arena *arena, const wr_case *source) {
  wr_hlsl_program *program = wr_hlsl_load(arena, source);
  wr_hlsl_is_fully_checked(program);
  wr_hlsl_constructs(arena, program, WR_HLSL_AT_ANY_DEPTH);
  wr_hlsl_options options = wr_hlsl_options_of(source);
  options.step_limit = STEP_LIMIT;
  const wr_input *input = source->n_inputs ? source->inputs[0] : NULL;
  wr_reference_run(arena, wr_hlsl_evaluate(arena, program, input, &options), input);
}

// NULL unless the validator accepts the case, for the interpreter may rely on that.
static wr_module *valid_module(wr_arena *arena, const wr_case *test_case) {
  if (test_case->language != WR_LANGUAGE(SPIRV)) return NULL;
  wr_module *module = wr_module_parse(arena, wr_case_words(test_case), NULL);
  if (!module || !wr_target_env_is_known(test_case->target_env)) return NULL;
  wr_tool_request request = wr_case_tool_request(test_case, &wr_validator);
  wr_tool_result result = wr_toolchain_run(arena, &(wr_toolchain){0}, &request);
  return result.status == WR_ENDING(SUCCEEDED) ? module : NULL;
}

static void run_module(wr_arena *arena, const wr_case *test_case) {
  wr_module *module = valid_module(arena, test_case);
  if (!module) return;
  wr_program_run(arena, wr_program_load(arena, module, test_case->entry_point),
                 test_case->n_inputs ? test_case->inputs[0] : NULL,
                 &(wr_run_options){.step_limit = STEP_LIMIT});
  // With another generator's word, so that it is not taken for unchanged.
  module->generator++;
  wr_artifact same = *test_case;
  wr_case_set_words(&same, wr_module_write(arena, module));
  wr_verdict *verdict =
      wr_refinement_check(arena, &(wr_question){test_case, &same, .effort.step_limit = STEP_LIMIT});
  require(!wr_verdict_is_finding(verdict), "a module is equivalent to itself");
}

static void use_case(wr_arena *arena, const wr_case *test_case) {
  wr_random random = wr_random_from_seed(wr_hash_bytes(wr_case_shader(test_case)));
  wr_mutation_settings settings = {0};
  wr_case *mutant = wr_random_percent(&random, 80)
                        ? wr_mutate_case(arena, &random, &settings, test_case)
                        : wr_cross_cases(arena, &random, &settings, test_case, test_case);
  require(wr_case_decode(arena, wr_case_encode(arena, mutant), NULL), "a mutant can be read again");
  if (test_case->language == WR_LANGUAGE(HLSL)) run_source(arena, test_case);
  run_module(arena, test_case);
}

static void read_stored(wr_arena *arena, wr_bytes bytes) {
  wr_error error;
  wr_finding *finding = wr_finding_decode(arena, bytes, &error);
  wr_case *test_case = finding ? finding->reduced : wr_case_decode(arena, bytes, &error);
  if (test_case) use_case(arena, test_case);
}

static void read_hlsl(wr_arena *arena, wr_bytes bytes) {
  wr_hlsl_tree *tree = wr_hlsl_parse(arena, bytes, &(wr_error){0});
  if (tree) wr_hlsl_print(arena, tree, (wr_hlsl_edits){0});
  wr_case *source = wr_case_create(arena);
  source->language = WR_LANGUAGE(HLSL);
  source->stage = memmem(bytes.data, bytes.size, "numthreads", 10) ? "comp" : "frag";
  wr_case_set_shader(source, bytes);
  use_case(arena, source);
}

// Here and below, an input that would make us open other files is left out.
static void read_amber(wr_arena *arena, wr_bytes bytes) {
  wr_error error;
  const char *text = wr_plain_text_decode(arena, bytes, &error);
  if (!text || strstr(text, "FILE") || strstr(text, "include")) return;
  wr_amber_script *script = wr_amber_parse(arena, "script", text, &error);
  if (script) wr_amber_run(arena, script, &(wr_amber_options){.run.step_limit = SCRIPT_STEP_LIMIT});
}

static void read_flags(wr_arena *arena, const char *text) {
  wr_error error;
  if (!strchr(text, '@')) wr_import_buffer_flag(arena, wr_input_create(arena), text, &error);
  wr_strings flags = {0};
  if (!strchr(text, '/') && wr_pass_flags_parse(arena, text, &flags, &error))
    wr_pass_flags_print(arena, flags);
}

static void read_text(wr_arena *arena, wr_bytes bytes) {
  wr_error error;
  const char *path = as_file(arena, bytes), *text = wr_string_from_bytes(arena, bytes);
  wr_user_file file;
  wr_bytes module;
  if (wr_format_read_file(arena, path, NULL, &file, &error) && file.text)
    wr_hex_read(arena, file.text, &module, &error);
  wr_suppressions suppressions = {0};
  if (wr_suppressions_read(arena, path, &suppressions, &error))
    wr_suppressions_match(suppressions, wr_suppression_parse(arena, text));
  read_flags(arena, text);
  wr_compiler *compiler = wr_compiler_parse(arena, text, &error);
  wr_case *blank = wr_case_create(arena);
  for (size_t i = 0; compiler && i < compiler->steps.count; i++) {
    wr_tool_request request = wr_case_tool_request(blank, compiler->steps.items[i].tool);
    request.tool->command(arena, &request, "input", "output");
  }
}

static void read_checkout(wr_arena *arena, wr_bytes bytes) {
  wr_error error;
  const char *text = wr_string_from_bytes(arena, bytes);
  wr_diff_parse(arena, text, &(wr_diff){0}, &error);
  wr_test_modules modules = wr_test_source_modules(arena, text);
  WR_FOREACH(module, &modules) wr_test_source_used_lines(arena, module->assembly);
  wr_record record = {0};
  if (wr_record_parse(arena, text, &record, &error)) wr_record_kind_in(arena, &record, "2025.1");
}

static const struct {
  const char *name;
  void (*read)(wr_arena *arena, wr_bytes bytes);
} READERS[] = {
    {"spirv", read_module}, {"case", read_stored}, {"hlsl", read_hlsl},
    {"amber", read_amber},  {"text", read_text},   {"checkout", read_checkout},
};

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it so.
int LLVMFuzzerInitialize(int *count __attribute__((unused)),
                         char ***arguments __attribute__((unused))) {
  const char *name = getenv("WRINGER_READER");
  for (size_t i = 0; name && i < WR_COUNT_OF(READERS); i++) {
    if (!strcmp(name, READERS[i].name)) chosen_reader = READERS[i].read;
  }
  memory_file = memfd_create("input", MFD_CLOEXEC);
  if (chosen_reader) return 0;
  fputs("wringer-fuzz-own: set WRINGER_READER to spirv, case, hlsl, amber, text or checkout\n",
        stderr);
  exit(WR_EXIT_BAD_INPUT);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  WR_SCOPED_ARENA(arena);
  chosen_reader(&arena, (wr_bytes){data, size});
  return 0;
}

static uint32_t edge_number(wr_random *random) {
  if (wr_random_percent(random, 40)) return wr_random_below(random, 8);
  uint32_t power = (uint32_t)(UINT64_C(1) << wr_random_below(random, 33));
  return power - wr_random_below(random, 3);
}

static void damage_input(wr_arena *arena, wr_random *random, wr_input *input) {
  if (!input->n_resources) wr_input_add(arena, input, WR_RESOURCE(BUFFER), 0, 0, (wr_bytes){0});
  wr_resource *resource = input->resources[wr_random_below(random, input->n_resources)];
  uint32_t *fields[] = {&resource->binding, &resource->array_element, &resource->format,
                        &resource->memory,  &resource->offset,        &resource->samples};
  uint32_t number = edge_number(random);
  switch (wr_random_below(random, 10)) {
  case 0: resource->kind = (wr_resource_kind)number; break;
  case 1: resource->data.len = WR_MIN(resource->data.len, number); break;
  case 2: WR_FIELD_APPEND(arena, input, workgroups, number); break;
  case 3: WR_FIELD_APPEND(arena, input, resources, wr_message_clone(arena, &resource->base)); break;
  case 4: resource->n_extent = 0; __attribute__((fallthrough));
  case 5: WR_FIELD_APPEND(arena, resource, extent, number); break;
  default: *WR_RANDOM_PICK(random, fields) = number;
  }
}

static wr_input *first_input(wr_arena *arena, wr_case *test_case) {
  if (test_case->n_inputs) return test_case->inputs[0];
  wr_input_request request = {valid_module(arena, test_case), .options.step_limit = STEP_LIMIT};
  if (request.module) request.program = wr_program_load(arena, request.module, "");
  wr_input *input =
      request.module ? wr_inputs_choose(arena, &request).items[0].input : wr_input_create(arena);
  wr_case_add_input(arena, test_case, input);
  return input;
}

// Changes to bytes seldom add a field to a stored case, so half of the time that is done here.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  WR_SCOPED_ARENA(arena);
  wr_random random = wr_random_from_seed(seed);
  wr_case *test_case = wr_case_decode(&arena, (wr_bytes){data, size}, NULL);
  if (!test_case || wr_random_percent(&random, 50)) return LLVMFuzzerMutate(data, size, capacity);
  wr_input *input = first_input(&arena, test_case);
  do damage_input(&arena, &random, input);
  while (wr_random_percent(&random, 60));
  wr_bytes encoded = wr_case_encode(&arena, test_case);
  if (encoded.size > capacity) return LLVMFuzzerMutate(data, size, capacity);
  memcpy(data, encoded.data, encoded.size);
  return encoded.size;
}
